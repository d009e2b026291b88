"""Spots the signals that both arms hold, from the slant and the place of the forearms."""

from __future__ import annotations

import math
from typing import NamedTuple

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.labels import ARMS_CROSSED, BOTH_HANDS_UP, TIME_OUT
from hand_gesture_ros.core.motion import Motion
from hand_gesture_ros.core.skeleton import Skeleton, body_offset

# Seconds.
_HOLDS = {ARMS_CROSSED: 0.3, BOTH_HANDS_UP: 0.6, TIME_OUT: 0.45}
_GRACE = 0.15  # For which joints may stray while a signal is held.
_APART = 0.6  # For which the arms must leave a signal before it counts again.
_LOWERING = 0.3  # After a signal, a stroke that begins within this is only the way back.
# Lengths are in arm lengths, from the middle of the shoulders.
_HAND = 0.3
_HIPS, _RIBS, _CHEST, _ABOVE_HEAD = -0.7, -0.28, -0.24, 0.42
_MOST_DRIFT = 0.22  # Of a wrist that is held, and does not wave.
_LEAST_CONFIDENCE = 0.5


class Forearm(NamedTuple):
    """As seen from the front. `x` is towards the other shoulder, so the two arms read alike."""

    elbow_x: float
    elbow_y: float
    x: float  # The wrist's.
    y: float
    forward: float

    @property
    def slant(self) -> float:
        """Degrees: 0 lies across the body, 90 stands upright."""
        return math.degrees(math.atan2(self.y - self.elbow_y, self.x - self.elbow_x))

    @property
    def length(self) -> float:
        return math.hypot(self.x - self.elbow_x, self.y - self.elbow_y)


class TwoArmSpotter:
    def __init__(self) -> None:
        self._label: str | None = None
        self._since = self._seen = -math.inf
        self._began_as: list[Forearm] = []
        self._reported = False

    def add(self, skeleton: Skeleton, up: Array, stamp: float) -> Motion | None:
        """Each signal is reported once, however long it is held."""
        arms = _raised_forearms(skeleton, up)
        if stamp - self._seen > (_APART if self._reported else _GRACE) and not self._goes_on(arms):
            self._label = None
        label = self._label if self._goes_on(arms) else _signal(arms)
        if label is None:
            return None
        if label != self._label or (not self._reported and self._has_drifted(arms)):
            self._label, self._since, self._began_as, self._reported = label, stamp, arms, False
        self._seen = stamp
        if self._reported or stamp - self._since < _HOLDS[label]:
            return None
        self._reported = True
        confidence = _LEAST_CONFIDENCE + (1 - _LEAST_CONFIDENCE) * float(skeleton.confidence.mean())
        return Motion(label, min(confidence, 1.0), self._since, stamp)

    def explains(self, stroke: Motion) -> bool:
        """Whether one arm's stroke is only the way into a signal, or out of it."""
        is_signal = self._label is not None or self._reported
        return is_signal and stroke.start < self._seen + _LOWERING

    def _goes_on(self, arms: list[Forearm]) -> bool:
        if self._label == ARMS_CROSSED and arms and _are_tangled(*arms) and not _make_a_t(*arms):
            return True
        if self._label == TIME_OUT and arms and _make_a_t(*arms, loosely=True):
            return True
        return self._label is not None and self._label == _signal(arms)

    def _has_drifted(self, arms: list[Forearm]) -> bool:
        """Trackers confuse wrists that touch, so in the other signals they may seem to move."""
        return self._label == BOTH_HANDS_UP and any(
            math.hypot(now.x - then.x, now.y - then.y) > _MOST_DRIFT
            for now, then in zip(arms, self._began_as, strict=True)
        )


def _raised_forearms(skeleton: Skeleton, up: Array) -> list[Forearm]:
    """The left and the right; none unless both are tracked, and one is above the ribs."""
    points = skeleton.points
    heights = (points @ up).tolist()
    joints = points.tolist()
    length = sum(math.dist(joints[n], joints[n + 1]) for n in (0, 1, 3, 4)) / 2
    if not math.dist(joints[0], joints[3]) > 0.2 * length > 0:
        return []
    shoulders = (heights[0] + heights[3]) / 2
    lower, higher = sorted((heights[wrist] - shoulders) / length for wrist in (2, 5))
    if lower < _HIPS or higher < _RIBS:
        return []
    arms = []
    for elbow, inwards in ((1, 1), (4, -1)):
        elbow_x, elbow_y, _ = (body_offset(points[elbow], points, up) / length).tolist()
        x, y, forward = (body_offset(points[elbow + 1], points, up) / length).tolist()
        arms.append(Forearm(inwards * elbow_x, elbow_y, inwards * x, y, forward))
    return arms


def _signal(arms: list[Forearm]) -> str | None:
    if not arms:
        return None
    if _make_a_t(*arms):
        return TIME_OUT
    if _make_an_x(*arms):
        return ARMS_CROSSED
    if all(arm.y > _ABOVE_HEAD and 55 < arm.slant < 145 for arm in arms):
        return BOTH_HANDS_UP
    return None


def _overlap(left: Forearm, right: Forearm) -> float:
    """How far the wrists have passed each other; negative while they are apart."""
    return left.x + right.x


def _make_an_x(left: Forearm, right: Forearm) -> bool:
    """Folded forearms lie level, and the wrists of hands that are clasped or clap do not pass."""
    slanted = all(12 < arm.slant < 80 and arm.length > 0.2 for arm in (left, right))
    steep = 52 < left.slant + right.slant < 140
    both_high = min(left.y, right.y) > _RIBS  # Not so where one forearm props up the other.
    if slanted and steep and both_high and _overlap(left, right) > 0.02:
        return _are_tangled(left, right)
    front, behind = (left, right) if left.y > right.y else (right, left)
    return _hides(front, behind)


def _hides(front: Forearm, behind: Forearm) -> bool:
    """Half of an X: a tracker lets the forearm behind sink, or leaves it on its way forwards."""
    reaches_over = 33 < front.slant < 80 and front.x > 0 and front.y > -0.16
    has_sunk = behind.length > 0.2
    is_left_out = front.x > 0.3 and behind.forward > front.forward
    is_under = behind.y < front.y - 0.1 and _overlap(front, behind) > 0.2
    is_before_chest = front.forward > 0.2
    return reaches_over and is_before_chest and is_under and (has_sunk or is_left_out)


def _are_tangled(left: Forearm, right: Forearm) -> bool:
    """What is left of an X when a tracker confuses the two forearms."""
    before_chest = min(left.forward, right.forward) > 0.1 and max(left.y, right.y) > _CHEST
    return before_chest and _overlap(left, right) > -0.12


def _make_a_t(left: Forearm, right: Forearm, *, loosely: bool = False) -> bool:
    """`loosely` is for a T that has been seen already, whose wrists a tracker may confuse."""
    for stem, bar in ((left, right), (right, left)):
        # The bar lies on the stem's hand. Under its elbow, it would only prop it up.
        on_top = -0.1 < bar.y - stem.y < 2 * _HAND and bar.elbow_y - stem.elbow_y > 0.27
        if not (on_top and abs(bar.slant) < 25 and min(stem.forward, bar.forward) > 0.2):
            continue
        square = 42 < stem.slant < 115 and stem.slant - bar.slant > 35
        under_bar = bar.elbow_x < -stem.x < bar.x + 1.3 * _HAND
        if loosely and stem.slant > 30:
            return True
        if square and under_bar and min(stem.length, bar.length) > 0.27:
            return True
    return False
