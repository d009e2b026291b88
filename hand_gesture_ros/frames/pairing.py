"""Making one frame from a camera's separate messages, the same way live and from a bag."""

from __future__ import annotations

import re

from hand_gesture_ros.frames.camera import Camera
from hand_gesture_ros.frames.decoding import Message, decode_color, decode_depth
from hand_gesture_ros.frames.frame import Frame

# Colour goes with depth by when it arrived, as many drivers stamp it late or not at all.
OLDEST_COLOR = 0.25  # Seconds.


def info_topic(image_topic: str) -> str:
    """Where image_transport puts an image topic's camera info."""
    base = re.sub("/compressed(Depth)?$", "", image_topic)
    return re.sub("[^/]*$", "camera_info", base, count=1)


def assemble(
    depth: Message | None, color: tuple[Message, float] | None, camera: Camera | None, stamp: float
) -> Frame:
    """`color` is the latest colour message, and how many seconds before now it came."""
    return Frame(
        None if depth is None else decode_depth(depth),
        decode_color(color[0]) if color and color[1] <= OLDEST_COLOR else None,
        camera,
        stamp,
    )
