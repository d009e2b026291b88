"""`sandbox`: the live graph and teleoperation, between a webcam and the simulated robot."""

from __future__ import annotations

import math
from argparse import Namespace
from contextlib import closing

from hand_gesture_ros.cli.parser import tell, values_of
from hand_gesture_ros.cli.viewing import frames_of
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.evaluation.running import Complaints
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.ros.cameras import COLOR_TOPIC
from hand_gesture_ros.ros.graph import NodeSpec, Setup, recognition_graph
from hand_gesture_ros.ros.process import graph_arguments, ros_process
from hand_gesture_ros.ros.teleop_graph import TeleopSetup, teleop_graph
from hand_gesture_ros.ros.transport import stay_on_this_host


def sandbox(arguments: Namespace) -> None:
    stay_on_this_host()
    options = values_of(Options, arguments, motions=False)
    # In this namespace teleoperation refuses every name that could lead to a real robot.
    setup = values_of(
        Setup,
        arguments,
        camera="webcam",
        color_topic=COLOR_TOPIC,
        namespace="simulated",
        dashboard=True,
    )
    graph = recognition_graph(setup, options)
    graph.nodes += teleop_graph(setup, TeleopSetup(arguments.config, watchdog=False), options).nodes
    graph.nodes += [NodeSpec("simulated_robot"), NodeSpec("monitor")]
    with closing(frames_of(arguments.source, options, arguments.loop, Complaints(tell))) as frames:
        if next(frames).color is None:  # A source that fails does so before any node starts.
            raise InputError(f"{arguments.source} holds no colour, and so cannot be a webcam")
        with ros_process(own_camera=True, arguments=graph_arguments(graph)) as process:
            process.add_nodes(graph.nodes)
            process.add("webcam", frames=frames)
            process.spin()
            robot = process.node("simulated_robot")
    print(
        f"The robot ended {robot.x:.2f} m ahead of its start and {robot.y:.2f} m to the left, "
        f"turned {math.degrees(robot.heading):.0f} degrees to the left."
    )
