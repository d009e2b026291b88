"""Telling from one person's joints whether an arm points, and steadying its ray."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.hand import WRIST, Hand
from hand_gesture_ros.core.labels import Side
from hand_gesture_ros.core.pointing import Pointing
from hand_gesture_ros.core.skeleton import LEFT_SHOULDER, RIGHT_SHOULDER, Skeleton
from hand_gesture_ros.core.stamps import follows

# Given a wrist and the arm's direction, it says whether the hand is free to point.
HandCheck = Callable[[Array, Array], bool]

_FIRST_JOINT = {Side.LEFT: LEFT_SHOULDER, Side.RIGHT: RIGHT_SHOULDER}
_OTHER = {Side.LEFT: Side.RIGHT, Side.RIGHT: Side.LEFT}
# The least reach of an arm: as a share of its own length, and in shoulder widths.
_STRAIGHT, _STAYS_STRAIGHT, _HELD_OUT = (0.93, 1.18), (0.89, 1.05), (0.8, 1.05)
_WITHOUT_ELBOW, _LONGEST = 1.35, 3.0  # Its reach, in shoulder widths.
# Sines of the arm's elevation. Only depth tells a low arm that points from one on a knee.
_LOWEST, _LOWEST_UNCHECKED = math.sin(math.radians(-52)), math.sin(math.radians(-30))
_HIGHEST = math.sin(math.radians(60))
_LOW, _HIGH = math.sin(math.radians(-38)), math.sin(math.radians(25))  # Beyond: a longer hold.
_LEVEL_WITH = math.radians(18)  # Two arms whose slopes differ by less are held out together.
# Radians a second. A faster arm is on its way somewhere, or waves; one that points may sweep.
_FASTEST_START, _FASTEST_SWEEP = math.radians(55), math.radians(250)
_MOST_RISE = 0.07  # Metres that a shoulder may rise or sink meanwhile: sitting down takes arms.
_WOBBLE = math.radians(7)  # By which joints alone may turn the ray between frames.
_FOLLOWS_AT = math.radians(9)  # A ray this far off is followed at once.
_HOLD, _LONG_HOLD, _GRACE, _SMOOTHING = 0.3, 0.45, 0.15, 0.25  # Seconds.
_CHECK_PERIOD = 0.09  # Seconds between looks at whether a pointing hand is still free.
_SAME_WRIST = 0.15  # Metres.
_MOST_CORRECTION, _HANDS_SAY = 0.08, 0.75  # Metres, and a share.
_JOINT_ERROR, _ERROR_PER_METRE = 0.014, 0.004  # Metres, between shoulder and wrist.


@dataclass
class _Ray:
    side: Side
    shoulder: Array
    wrist: Array
    direction: Array
    reach: float


class _WristCorrection:
    """A hand is read from closer than the arms are, and so places its wrist better.

    It is not read on every frame, so the last correction stands until it is read again.
    """

    def __init__(self) -> None:
        self._read_at: list[float] | None = None
        self._shift: Array | float = 0.0

    def apply(self, ray: _Ray, hands: Sequence[Hand]) -> _Ray:
        joint = ray.wrist.tolist()
        wrists = (hand.landmarks[WRIST].tolist() for hand in hands if hand.landmarks is not None)
        read_at = next((each for each in wrists if math.dist(each, joint) < _MOST_CORRECTION), None)
        if read_at != self._read_at:
            self._read_at = read_at
            self._shift = _HANDS_SAY * (read_at - ray.wrist) if read_at else 0.0
        wrist = ray.wrist + self._shift
        along = wrist - ray.shoulder
        return _Ray(ray.side, ray.shoulder, wrist, along / math.hypot(*along.tolist()), ray.reach)


class ArmPointing:
    def __init__(self) -> None:
        self.current: Pointing | None = None
        self._last: _Ray | None = None  # As measured.
        self._first: _Ray | None = None  # As the hold began.
        self._steady: _Ray | None = None
        self._wrist_correction = _WristCorrection()
        self._since = self._seen = self._checked = 0.0
        self._scatter = 0.0  # The mean square of the angle between the last and the steady.

    def update(
        self,
        skeleton: Skeleton | None,
        up: Array,
        stamp: float | None,
        check: HandCheck | None,
        hands: Sequence[Hand] = (),
    ) -> Pointing | None:
        """A still picture, which has no stamp, is judged by itself."""
        if check and self.current and stamp is not None and stamp - self._checked < _CHECK_PERIOD:
            check = partial(_is_as_before, self.current)
        else:
            self._checked = stamp or 0.0
        ray = self._only_ray(skeleton, up, check) if skeleton else None
        if ray:
            ray = self._wrist_correction.apply(ray, hands)
        if stamp is None:
            self._last = None
            self.current = self._pointing(ray) if ray else None
        elif ray:
            self._follow(ray, up, stamp)
        elif not 0 <= stamp - self._seen <= _GRACE:
            self._last = self.current = None
        return self.current

    def _only_ray(self, skeleton: Skeleton, up: Array, check: HandCheck | None) -> _Ray | None:
        """Two arms held out carry something, stretch or signal."""
        rays = []
        for side in _FIRST_JOINT:
            is_pointing = self.current and self.current.side == side
            ray = _straight_arm(skeleton, side, _STAYS_STRAIGHT if is_pointing else _STRAIGHT)
            if ray is None or ray.direction @ up < (_LOWEST if check else _LOWEST_UNCHECKED):
                continue
            if check is None or check(ray.wrist, ray.direction):
                rays.append(ray)
        if len(rays) != 1 or rays[0].direction @ up > _HIGHEST:
            return None
        (ray,) = rays
        other = _straight_arm(skeleton, _OTHER[ray.side], _HELD_OUT)
        if other and abs(_angle(other.direction, up) - _angle(ray.direction, up)) < _LEVEL_WITH:
            return None
        return ray

    def _continues(self, ray: _Ray, up: Array, stamp: float) -> bool:
        last, first = self._last, self._first
        if not (last and first and last.side == ray.side and follows(stamp, self._seen)):
            return False
        if self.current:
            turn = _angle(last.direction, ray.direction)
            return turn < _WOBBLE + _FASTEST_SWEEP * (stamp - self._seen)
        turn = _angle(first.direction, ray.direction)
        is_slow = turn < _WOBBLE + _FASTEST_START * (stamp - self._since)
        return is_slow and abs((ray.shoulder - first.shoulder) @ up) < _MOST_RISE

    def _follow(self, ray: _Ray, up: Array, stamp: float) -> None:
        steady = self._steady if self._continues(ray, up, stamp) else None
        step = stamp - self._seen
        self._last, self._seen = ray, stamp
        if steady is None:
            self._first = self._steady = ray
            self._since, self._scatter = stamp, 0.0
            self.current = None
            return
        off = _angle(steady.direction, ray.direction)
        slowly = 1 - math.exp(-step / _SMOOTHING)
        share = min(slowly + (off / _FOLLOWS_AT) ** 2, 1)
        self._scatter += (off**2 - self._scatter) * slowly
        direction = steady.direction + (ray.direction - steady.direction) * share
        wrist = steady.wrist + (ray.wrist - steady.wrist) * max(share, 0.5)
        self._steady = replace(ray, wrist=wrist, direction=direction / math.hypot(*direction))
        hold = _HOLD if _LOW < direction @ up < _HIGH else _LONG_HOLD
        if self.current or stamp - self._since >= hold:
            self.current = self._pointing(self._steady)

    def _pointing(self, ray: _Ray) -> Pointing:
        error = (_JOINT_ERROR + _ERROR_PER_METRE * float(ray.wrist[2])) / ray.reach
        return Pointing(ray.wrist, ray.direction, math.sqrt(error**2 + self._scatter / 2), ray.side)


def _is_as_before(pointing: Pointing, wrist: Array, _: Array) -> bool:
    return math.dist(wrist, pointing.origin) < _SAME_WRIST


def _straight_arm(skeleton: Skeleton, side: Side, least: tuple[float, float]) -> _Ray | None:
    """Every comparison fails for a joint that is not tracked."""
    straightness, shortest = least
    joints = skeleton.points.tolist()
    first = _FIRST_JOINT[side]
    shoulder, elbow, wrist = joints[first : first + 3]
    width = math.dist(joints[LEFT_SHOULDER], joints[RIGHT_SHOULDER])
    reach = math.dist(shoulder, wrist)
    length = math.dist(shoulder, elbow) + math.dist(elbow, wrist)
    if math.isnan(length):  # A hand that points at the camera hides its elbow.
        is_straight = reach > _WITHOUT_ELBOW * width
    else:
        is_straight = reach > straightness * length
    if not (is_straight and shortest * width < reach < _LONGEST * width):
        return None
    start, end = skeleton.points[first], skeleton.points[first + 2]
    return _Ray(side, start, end, (end - start) / reach, reach)


def _angle(a: Array, b: Array) -> float:
    return math.acos(max(-1.0, min(1.0, float(a @ b))))
