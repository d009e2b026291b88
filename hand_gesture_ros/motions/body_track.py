"""Joints in the operator's own terms, whatever their place, heading and size."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.labels import Side
from hand_gesture_ros.core.roll import turned
from hand_gesture_ros.core.skeleton import LEFT_SHOULDER, RIGHT_SHOULDER, Skeleton, in_body_frame

# A pose's channels, three each. Arms are in arm lengths from their own shoulder: outwards, up and
# forwards, so that the two arms read alike. The trunk is in metres, in the upright optical frame.
WRISTS = {Side.RIGHT: slice(0, 3), Side.LEFT: slice(3, 6)}
BOTH_WRISTS = slice(0, 6)
ARMS = slice(0, 12)
TRUNK = slice(12, 15)
CHANNELS = 15
HANGING = np.array([0.1, -0.95, 0.1])
_LIMBS, _SHOULDERS = [5, 2, 4, 1], [3, 0, 3, 0]
_OUTWARDS = np.array([[1, 1, 1], [-1, 1, 1]] * 2)
_ARM_PER_SPAN = 1.5
_FOREARM, _CUT_SHORT = 0.9, 0.7  # In upper arms.
_STEEP = math.sin(math.radians(50))
_SIZE_MEMORY = 5.0  # Seconds.
_MOST_TURNED = math.cos(math.radians(65))


@dataclass(frozen=True)
class Pose:
    stamp: float
    channels: Array
    tracked: tuple[Side, ...]  # The arms whose wrists are known; another counts as hanging.
    facing: bool  # Turned towards the camera, more or less.


class BodyTrack:
    def __init__(self) -> None:
        self._arm = self._weight = 0.0
        self._stamp = -math.inf

    def pose(self, skeleton: Skeleton, stamp: float) -> Pose | None:
        points = _with_raised_wrists(turned(skeleton.points, -skeleton.roll))
        left, left_elbow, left_wrist, right, right_elbow, right_wrist = points.tolist()
        span = math.dist(left, right)
        if not span > 0.08:
            return None
        lengths = [
            length
            for length in (
                math.dist(left, left_elbow) + math.dist(left_elbow, left_wrist),
                math.dist(right, right_elbow) + math.dist(right_elbow, right_wrist),
            )
            if length > 0.15
        ]
        self._weight *= math.exp(min(self._stamp - stamp, 0) / _SIZE_MEMORY)
        self._stamp, trust = stamp, len(lengths) or 0.01
        self._weight += trust
        measured = sum(lengths) / len(lengths) if lengths else _ARM_PER_SPAN * span
        self._arm += (measured - self._arm) * trust / self._weight

        local = in_body_frame(points, points)
        limbs = (local[_LIMBS] - local[_SHOULDERS]) * (_OUTWARDS / self._arm)
        tracked = tuple(
            s for s, w in zip(WRISTS, (right_wrist, left_wrist), strict=True) if w[0] == w[0]
        )
        if len(lengths) < 2:
            limbs[:2] = np.where(np.isnan(limbs[:2]), HANGING, limbs[:2])
            limbs[2:] = np.where(np.isnan(limbs[2:]), limbs[:2] / 2, limbs[2:])
        x, y, z = ((a + b) / 2 for a, b in zip(left, right, strict=True))
        across = (left[0] - right[0]) * z - (left[2] - right[2]) * x
        facing = across > _MOST_TURNED * span * math.hypot(x, z)
        return Pose(stamp, np.append(limbs, (x, y, z)), tracked, facing)


def _with_raised_wrists(points: Array) -> Array:
    """Puts a wrist that has left the top of the view in line with its upper arm.

    A tracker loses such a wrist, or draws it where the forearm crosses the image's edge.
    """
    joints = points.tolist()
    for first in (LEFT_SHOULDER, RIGHT_SHOULDER):
        shoulder, elbow, wrist = joints[first : first + 3]
        upper_arm = math.dist(shoulder, elbow)
        is_raised = shoulder[1] - elbow[1] > _STEEP * upper_arm
        is_seen = math.dist(elbow, wrist) > _CUT_SHORT * upper_arm or wrist[1] > elbow[1]
        if is_raised and not is_seen:
            points = points.copy()
            points[first + 2] = points[first + 1] + _FOREARM * (points[first + 1] - points[first])
    return points
