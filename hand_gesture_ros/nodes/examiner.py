"""Watches a camera for a few seconds, for `hand-gesture doctor`."""

from __future__ import annotations

import time
from typing import Any

from sensor_msgs.msg import CameraInfo

from hand_gesture_ros.cameras import COLOR_TOPIC, DEPTH_TOPIC
from hand_gesture_ros.errors import InputError
from hand_gesture_ros.frames.checks import Finding, check_frame, check_timing
from hand_gesture_ros.frames.decoding import decode_camera, seconds
from hand_gesture_ros.frames.pairing import assemble
from hand_gesture_ros.nodes.base import BaseNode
from hand_gesture_ros.nodes.camera_input import (
    BEST_EFFORT,
    ImageInput,
    info_topic_for,
    is_best_effort,
    why_no_images,
)

_WATCH = 3.5  # Seconds.


class Examiner(BaseNode):
    def __init__(self, arguments: list[str], color: bool) -> None:
        super().__init__("examiner", arguments)
        name, self._color = COLOR_TOPIC if color else DEPTH_TOPIC, color
        self._images = ImageInput(self, name, self._on_image)
        self.create_subscription(CameraInfo, info_topic_for(self, name), self._on_info, BEST_EFFORT)
        self._image = self._info = None
        self._times: list[tuple[float, float, float]] = []
        self._ends = time.monotonic() + _WATCH

    def housekeeping(self) -> None:
        self._images.keep(True)
        self.finished = time.monotonic() > self._ends

    def findings(self) -> list[Finding]:
        topic = self._images.topic
        if self._image is None:
            return [Finding("topic", False, why_no_images(self, topic))]
        findings = [
            Finding("topic", True, f"images arrive on {topic}"),
            Finding("QoS", True, "best effort" if is_best_effort(self, topic) else "reliable"),
            *check_timing(*zip(*self._times, strict=True)),
        ]
        try:
            camera = self._info and decode_camera(self._info)
            images = (None, (self._image, 0.0)) if self._color else (self._image, None)
            return [*findings, *check_frame(assemble(*images, camera, 0))]
        except InputError as error:
            return [*findings, Finding("format", False, str(error))]

    def _on_info(self, info: Any) -> None:
        self._info = info

    def _on_image(self, image: Any) -> None:
        self._image = image
        self._times.append((seconds(image.header.stamp), self.age(image.header), time.monotonic()))
