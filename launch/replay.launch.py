"""A bag through the live graph, on simulated time and in a namespace of its own."""

from hand_gesture_ros.graph import Setup, replay_graph
from hand_gesture_ros.nodes.launching import describe
from hand_gesture_ros.options import Options
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return describe(replay_graph, {Setup: (), Options: ()})
