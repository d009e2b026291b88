"""Publishing what the operator spells."""

from __future__ import annotations

import time

from std_msgs.msg import String

from hand_gesture_ros.postures.spelling import PAUSE, Speller
from hand_gesture_ros.postures.stage import Decision
from hand_gesture_ros.ros.support.base_node import EVENTS, LATCHED, BaseNode


class TextOutput:
    def __init__(self, node: BaseNode) -> None:
        self._words = node.create_publisher(String, "gesture/text", EVENTS)
        self._letters = node.create_publisher(String, "gesture/spelling", LATCHED)
        self._speller = Speller()
        self._published = ""
        self._heard = 0.0

    def see(self, decision: Decision, stamp: float) -> None:
        self._heard = time.monotonic()
        self._publish(self._speller.see(decision, stamp))

    def expire(self) -> None:
        """Completes a word whose frames have stopped, or whose letters are no longer in use."""
        if time.monotonic() - self._heard > PAUSE:
            self._publish(self._speller.finish())

    def _publish(self, word: str | None) -> None:
        if word:
            self._words.publish(String(data=word))
        if self._speller.text != self._published:
            self._published = self._speller.text
            self._letters.publish(String(data=self._published))
