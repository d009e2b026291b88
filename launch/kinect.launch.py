"""A camera and recognition. It commands nothing: teleop.launch.py does that."""

from hand_gesture_ros.graph import Setup, recognition_graph
from hand_gesture_ros.nodes.launching import describe
from hand_gesture_ros.options import Options
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return describe(recognition_graph, {Setup: (), Options: ()})
