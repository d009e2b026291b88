"""The live baseline: MediaPipe Hands at its defaults, from colour frames to `gesture`.

It runs in MediaPipe's environment; its first argument is where to find ROS.
"""

import sys

import numpy as np
from mediapipe import solutions

sys.path.append(sys.argv[1])

import rclpy
from hand_gesture_ros.msg import GestureStamped
from sensor_msgs.msg import Image

rclpy.init()
node = rclpy.create_node("mediapipe")
hands = solutions.hands.Hands()
output = node.create_publisher(GestureStamped, "gesture", 1)


def on_image(image: Image) -> None:
    result = hands.process(np.frombuffer(image.data, "u1").reshape(image.height, image.width, 3))
    label = "unknown" if result.multi_hand_landmarks else "none"
    output.publish(GestureStamped(header=image.header, label=label))


node.create_subscription(Image, "camera/rgb/image_raw", on_image, 1)
rclpy.spin(node)
