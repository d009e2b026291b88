"""Publishes the frames that `hand-gesture sandbox` hands it, as a webcam's driver would."""

from __future__ import annotations

import time
from collections.abc import Iterator

from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.ros.support.camera_frames import frame_id
from hand_gesture_ros.ros.support.camera_output import CameraNode
from hand_gesture_ros.ros.support.messages import header_at

_HEAD_START = 10.0  # Seconds for the graph to connect.


class Webcam(CameraNode):
    def __init__(self, arguments: list[str] | None, frames: Iterator[Frame]) -> None:
        super().__init__("webcam", arguments)
        self._frames = frames

    def stream(self) -> None:
        self.await_graph(_HEAD_START)
        for frame in self._frames:
            if self.closing.is_set():
                return
            if frame.color is not None:
                header = header_at(time.time(), frame_id(self, "rgb"))
                self.color.publish(frame.color, frame.color_camera or frame.camera, header)
                self.handled(header)
