"""Prints what a controller would receive."""

from __future__ import annotations

import math

from geometry_msgs.msg import PointStamped
from std_msgs.msg import String

from hand_gesture_ros.control.controller import State
from hand_gesture_ros.core.labels import Side
from hand_gesture_ros.io.images.decoding import seconds
from hand_gesture_ros.msg import GestureStamped, TeleopState
from hand_gesture_ros.ros.support.base_node import EVENTS, BaseNode

_ANOTHER_TARGET = 0.5  # Metres.


class Monitor(BaseNode):
    def __init__(self, arguments: list[str] | None = None) -> None:
        super().__init__("monitor", arguments)
        self.count, self._began, self._elapsed = 0, 0.0, 0.0
        self._label, self._state = "", State.DISENGAGED
        self.create_subscription(GestureStamped, "gesture", self._on_posture, EVENTS)
        self.create_subscription(GestureStamped, "gesture/dynamic", self._on_motion, EVENTS)
        self.create_subscription(TeleopState, "teleop/state", self._on_state, EVENTS)
        self.create_subscription(PointStamped, "gesture/pointing_target", self._on_target, EVENTS)
        self.create_subscription(String, "gesture/text", self._on_word, EVENTS)
        self._target = (math.inf,) * 3

    def _on_posture(self, message: GestureStamped) -> None:
        self._began = self._began or seconds(message.header.stamp)
        self.count = self.count + 1
        self._elapsed = seconds(message.header.stamp) - self._began
        if message.label != self._label:
            self._label = message.label
            self._print("gesture", _described(message))

    def _on_motion(self, message: GestureStamped) -> None:
        self._print("gesture/dynamic", _described(message))

    def _on_word(self, word: String) -> None:
        self._print("gesture/text", word.data)

    def _on_target(self, message: PointStamped) -> None:
        target = message.point.x, message.point.y, message.point.z
        if math.dist(target, self._target) > _ANOTHER_TARGET:
            self._target = target
            self._print("pointing", "at x {:.2f}, y {:.2f}, z {:.2f} m".format(*target))

    def _on_state(self, message: TeleopState) -> None:
        if message.state != self._state:
            self._state = State(message.state)
            self._print("teleop/state", f"{self._state.name.lower()}: {message.reason}")

    def _print(self, topic: str, text: str) -> None:
        print(f"{self._elapsed:6.1f} s  {topic:16} {text}", flush=True)


def _described(message: GestureStamped) -> str:
    if not message.confidence:
        return str(message.label)
    hand = f"{Side(message.hand).name.lower()} hand " if message.hand else ""
    return f"{message.label:12} {message.confidence:.2f}  {hand}at {message.position.z:.2f} m"
