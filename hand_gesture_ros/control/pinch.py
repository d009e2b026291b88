"""The pinch as a gripper's switch."""

from __future__ import annotations

from hand_gesture_ros.core.hand import Hand

_CLOSED, _OPEN = 0.04, 0.07  # Metres between the fingertips.
# Seconds. Opening drops a load, and fingers part on their way to any other posture.
_TO_CLOSE, _TO_OPEN = 0.15, 0.4


def is_pinch_grip(hand: Hand) -> bool:
    """Whether the thumb and the index finger meet, or are the only ones that are free."""
    return hand.pinch is not None and (hand.curled or hand.pinch < _CLOSED)


class PinchSwitch:
    """It tells only of changes that it has seen, so that taking hold again moves no gripper."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._is_closed: bool | None = None
        self._since: float | None = None  # When the fingers last came to disagree with that.

    def interrupt(self) -> None:
        """Time for which the fingers were in doubt does not count towards a change."""
        self._since = None

    def see(self, pinch: float, stamp: float, may_open: bool) -> bool | None:
        """True as the pinch closes, False as it opens, and otherwise None."""
        if self._is_closed is None:
            self._is_closed = pinch < (_CLOSED + _OPEN) / 2
        disagrees = (pinch > _OPEN and may_open) if self._is_closed else pinch < _CLOSED
        if not disagrees:
            self._since = None
        elif self._since is None:
            self._since = stamp
        elif stamp - self._since >= (_TO_OPEN if self._is_closed else _TO_CLOSE):
            self._is_closed, self._since = not self._is_closed, None
            return self._is_closed
        return None
