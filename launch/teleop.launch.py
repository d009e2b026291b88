"""Driving a robot from the gestures that kinect.launch.py publishes."""

from hand_gesture_ros.graph import Setup, TeleopSetup, teleop_graph
from hand_gesture_ros.nodes.launching import describe
from hand_gesture_ros.options import Options
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    arguments = {
        Setup: ("namespace", "params_file", "use_sim_time"),
        TeleopSetup: (),
        Options: ("model", "motion_model", "gestures"),
    }
    return describe(teleop_graph, arguments)
