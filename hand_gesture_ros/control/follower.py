"""An arm's tool that follows the hand, in position and orientation."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from hand_gesture_ros.control.config import Follow
from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.rotations import matrix_of, vector_of

# Each second the tool makes up this many times its error. With up to 0.12 s from a command to the
# news of its effect, the box's gain cannot overshoot.
_GAIN, _BOX_GAIN = 5.0, 3.0
_BOX_MARGIN = 0.005  # Metres.
_SPEED_MEMORY, _FILTER_LAG, _MOST_FORESIGHT = 0.04, 0.025, 0.12  # Seconds.
_STILL_FOR, _STILL_WITHIN = 0.3, 0.015  # Seconds and metres, before the clutch closes.
# The clutch slips when the tool is so far behind, or the hand so fast that it is being put down.
_MOST_LAG, _MOST_TWIST, _FASTEST_HAND = 0.1, math.radians(45), 0.6
_FASTEST_TURN = math.radians(400)  # A second. A palm that seems to turn faster has been misread.
_LONGEST_BLINK = 0.21  # Seconds. What the hand did during a longer doubt is not made up for.


@dataclass(frozen=True)
class Placement:
    position: Array
    rotation: Array  # A matrix.

    @classmethod
    def of_palm(cls, hand: Hand) -> Placement | None:
        """A distance guessed from the hand's size would change with every change of shape."""
        place = hand.position if hand.palm is None else hand.palm
        turn = hand.orientation
        if (
            turn is None
            or hand.estimated
            or not (np.isfinite(place).all() and 0.9 < turn @ turn < 1.1)
        ):
            return None
        return cls(place, matrix_of(turn))


class Follower:
    """The clutch closes on a hand that is still. The tool then copies its movement from there."""

    def __init__(self, follow: Follow) -> None:
        self._follow = follow
        self.let_go()

    @property
    def holds(self) -> bool:
        return self._start is not None

    def let_go(self) -> None:
        self._start: tuple[Placement, Placement] | None = None  # The hand's, and the tool's.
        self._resting: tuple[float, Array] | None = None  # Since when, and where.
        self._last: tuple[float, Placement, Placement] | None = None  # A stamp, the hand, the goal.
        self._goal_velocity = np.zeros(6)

    def twist(self, hand: Placement, tool: Placement, stamp: float, age: float) -> Array | None:
        """Linear and angular velocity in the command frame; None while the clutch is open.

        The hand was seen at `stamp`, `age` seconds ago.
        """
        to_frame = self._follow.to_frame
        hand = Placement(to_frame @ hand.position, to_frame @ hand.rotation)
        if self._start is None:
            self._start = (hand, tool) if self._is_still(hand.position, stamp) else None
            return None
        if self._last and stamp - self._last[0] > _LONGEST_BLINK:
            self.let_go()
            self._start = hand, tool
        goal = self._goal(hand, *self._start)
        error = _difference(tool, goal)
        is_behind = math.hypot(*error[:3]) > _MOST_LAG or math.hypot(*error[3:]) > _MOST_TWIST
        if is_behind or self._has_leapt(hand, stamp):
            self.let_go()
            return None
        self._note(goal, hand, stamp)
        since_then = self._goal_velocity * min(max(age, 0) + _FILTER_LAG, _MOST_FORESIGHT)
        twist = self._goal_velocity + _GAIN * (error + since_then)
        low, high = self._follow.box
        twist[:3] = np.clip(
            twist[:3],
            _BOX_GAIN * np.minimum(low + _BOX_MARGIN - tool.position, 0),
            _BOX_GAIN * np.maximum(high - _BOX_MARGIN - tool.position, 0),
        )
        return twist

    def _goal(self, hand: Placement, first_hand: Placement, first_tool: Placement) -> Placement:
        """A tool that began outside the box is not pulled into it, and can only come nearer."""
        began = first_tool.position
        low, high = self._follow.box
        place = began + self._follow.scale * (hand.position - first_hand.position)
        place = np.clip(place, np.minimum(low, began), np.maximum(high, began))
        return Placement(place, hand.rotation @ first_hand.rotation.T @ first_tool.rotation)

    def _has_leapt(self, hand: Placement, stamp: float) -> bool:
        if self._last is None or stamp <= self._last[0]:
            return False
        then, before, _ = self._last
        rates = _difference(before, hand) / (stamp - then)
        return math.hypot(*rates[:3]) > _FASTEST_HAND or math.hypot(*rates[3:]) > _FASTEST_TURN

    def _note(self, goal: Placement, hand: Placement, stamp: float) -> None:
        if self._last:
            then, _, earlier = self._last
            if (step := stamp - then) <= 0:
                return
            change = _difference(earlier, goal) / step - self._goal_velocity
            self._goal_velocity = self._goal_velocity + change * step / (step + _SPEED_MEMORY)
        self._last = stamp, hand, goal

    def _is_still(self, place: Array, stamp: float) -> bool:
        if self._resting is None or math.dist(place, self._resting[1]) > _STILL_WITHIN:
            self._resting = stamp, place
        return stamp - self._resting[0] >= _STILL_FOR


def _difference(start: Placement, end: Placement) -> Array:
    turn = vector_of(end.rotation @ start.rotation.T)
    return np.concatenate((end.position - start.position, turn))
