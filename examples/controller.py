"""Switches a lamp by hand. Run it beside kinect.launch.py."""

import rclpy
from hand_gesture_ros.msg import GestureStamped
from std_msgs.msg import Bool

SWITCHES = {"thumb_up": True, "thumb_down": False}

rclpy.init()
node = rclpy.create_node("lamp_controller")
lamp = node.create_publisher(Bool, "lamp", 10)


def on_gesture(gesture: GestureStamped) -> None:
    if gesture.label in SWITCHES and gesture.confidence > 0.8:
        lamp.publish(Bool(data=SWITCHES[gesture.label]))


node.create_subscription(GestureStamped, "gesture", on_gesture, 1)
rclpy.spin(node)
