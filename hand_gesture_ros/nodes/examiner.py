"""Watches a camera for a few seconds, for `hand-gesture doctor`."""

from __future__ import annotations

import time

from hand_gesture_ros.cameras import COLOR_TOPIC, DEPTH_TOPIC
from hand_gesture_ros.errors import InputError
from hand_gesture_ros.frames.checks import Finding, check_frame, check_rate, check_stamps
from hand_gesture_ros.frames.decoding import seconds
from hand_gesture_ros.frames.pairing import Shot, assemble
from hand_gesture_ros.nodes.base import BaseNode
from hand_gesture_ros.nodes.camera_input import CalibratedInput, why_no_images

_WATCH = 3.5  # Seconds.


class Examiner(BaseNode):
    def __init__(self, arguments: list[str], color: bool) -> None:
        super().__init__("examiner", arguments)
        self._color = color
        self._input = CalibratedInput(self, COLOR_TOPIC if color else DEPTH_TOPIC, self._on_shot)
        self._shot: Shot | None = None
        self._times: list[tuple[float, float, float]] = []
        self._ends = time.monotonic() + _WATCH

    def housekeeping(self) -> None:
        self._input.keep(True)
        self.finished = time.monotonic() > self._ends

    def findings(self) -> list[Finding]:
        images = self._input.images
        if self._shot is None:
            return [Finding("topic", False, why_no_images(self, images.topic))]
        stamps, ages, arrivals = zip(*self._times, strict=True)
        loss = self._input.loss()
        findings = [
            Finding("topic", True, f"images arrive on {images.topic}"),
            Finding("QoS", not loss, loss or ("best effort" if images.best_effort else "reliable")),
            check_rate(arrivals),
            check_stamps(stamps, ages),
        ]
        depth, color = (None, self._shot) if self._color else (self._shot, None)
        try:
            return [*findings, *check_frame(assemble(depth, color, 0))]
        except InputError as error:
            return [*findings, Finding("format", False, str(error))]

    def _on_shot(self, shot: Shot) -> None:
        self._shot, header = shot, shot.message.header
        self._times.append((seconds(header.stamp), self.age(header), time.monotonic()))
