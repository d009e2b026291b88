"""Each shown hand's palm, its orientation and its pinch, steadied with little lag."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.hand import (
    INDEX_KNUCKLE,
    INDEX_TIP,
    MIDDLE_KNUCKLE,
    THUMB_TIP,
    WRIST,
    Hand,
)
from hand_gesture_ros.core.labels import Side
from hand_gesture_ros.core.stamps import follows

_RING_KNUCKLE, _LITTLE_KNUCKLE = 13, 17
_FINGERTIPS = (4, 12, 16, 20)
# A fingertip's distance from the wrist, over its knuckle's: under 1 in a fist, 2 when straight.
_CURLED = 1.4
_SPEED_MEMORY = 0.2  # Seconds.
# A fist looks much alike from several sides, so a reading may leap. It is believed if it lasts.
_FASTEST_TURN = math.radians(540)  # A second.
_LONGEST_MISREADING = 0.11  # Seconds.
_LONGEST_BLINK = 0.2  # Seconds without a reading that a filter outlasts.

Vector = Sequence[float]  # Plain floats: on three or four numbers, NumPy takes five times as long.


class _Filter:
    """After Casiez's One Euro filter. Its cutoff, in hertz, has doubled at the speed `brisk`.

    The cutoff rises with the cube of the speed, so that noise hardly opens it and movement does.
    """

    def __init__(self, value: Vector, resting_cutoff: float, brisk: float) -> None:
        self.value = self.raw = value
        self._resting_cutoff = resting_cutoff
        self._brisk = brisk
        self._velocity: Vector = [0.0] * len(value)

    def follow(self, raw: Vector, step: float) -> None:
        velocity = [(now - then) / step for now, then in zip(raw, self.raw, strict=True)]
        self._velocity = _blend(self._velocity, velocity, step / (step + _SPEED_MEMORY))
        cutoff = self._resting_cutoff * (1 + (math.hypot(*self._velocity) / self._brisk) ** 3)
        self.value = _blend(self.value, raw, step / (step + 1 / (2 * math.pi * cutoff)))
        self.raw = raw


class _Track:
    def __init__(self, hand: Hand, points: list[Vector], stamp: float | None) -> None:
        self.stamp = stamp
        self._turned = stamp or 0.0  # When a reading of the orientation was last believed.
        self.is_right = _is_right(hand, points)
        self.palm = _Filter(hand.position.tolist(), 2.0, brisk=0.03)
        # A quaternion moves at half the speed of its turn.
        self.orientation = _Filter(_orientation(points, self.is_right), 0.4, math.radians(18) / 2)
        self.pinch = _Filter(_pinch(points), 1.5, brisk=0.04)

    def follow(self, hand: Hand, points: list[Vector], stamp: float) -> None:
        assert self.stamp is not None
        step, self.stamp = stamp - self.stamp, stamp
        turn = _orientation(points, self.is_right)
        if _dot(turn, self.orientation.value) < 0:  # Both signs mean one turn.
            turn = [-part for part in turn]
        self.palm.follow(hand.position.tolist(), step)
        since_turned = stamp - self._turned
        is_possible = _dot(turn, self.orientation.raw) > math.cos(_FASTEST_TURN * step / 2)
        if is_possible or since_turned > _LONGEST_MISREADING:
            self.orientation.follow(turn, since_turned)
            self._turned = stamp
        self.pinch.follow(_pinch(points), step)


class HandPoses:
    def __init__(self) -> None:
        self._tracks: dict[int, _Track] = {}

    def process(self, hands: Sequence[Hand], stamp: float | None) -> None:
        """Sets `palm`, `orientation`, `pinch` and `curled` of each shown hand that can be read."""
        self._tracks = {
            key: track
            for key, track in self._tracks.items()
            if follows(stamp, track.stamp) and (stamp or 0) - (track.stamp or 0) < _LONGEST_BLINK
        }
        for hand in hands:
            if not (hand.shown and hand.readable) or hand.landmarks is None:
                continue
            points = hand.landmarks.tolist()
            track = self._tracks.get(hand.track_id)
            is_same = track and (not hand.side or track.is_right == (hand.side == Side.RIGHT))
            if track and is_same and stamp is not None:
                track.follow(hand, points, stamp)
            else:
                track = self._tracks[hand.track_id] = _Track(hand, points, stamp)
            hand.palm = np.array(track.palm.value)
            hand.orientation = np.array(_unit(track.orientation.value))
            (hand.pinch,) = track.pinch.value
            hand.curled = _are_three_curled(points)


def palm_orientation(landmarks: Array, side: Side) -> Array:
    """The quaternion x, y, z, w of the frame with x along the fingers and z out of the palm."""
    return np.array(_orientation(landmarks.tolist(), side == Side.RIGHT))


def _axes(points: list[Vector], is_right: bool) -> tuple[Vector, Vector, Vector]:
    x = _unit(_from_to(points[WRIST], points[MIDDLE_KNUCKLE]))
    thumbwards = _from_to(points[_LITTLE_KNUCKLE], points[INDEX_KNUCKLE])
    z = _unit(_cross(thumbwards, x) if is_right else _cross(x, thumbwards))
    return x, _cross(z, x), z


def _orientation(points: list[Vector], is_right: bool) -> Vector:
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = _axes(points, is_right)
    # Each row is the quaternion times one of its own parts. The longest is the most exact.
    rows = (
        (1 + xx - yy - zz, xy + yx, xz + zx, yz - zy),
        (xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz),
        (xz + zx, yz + zy, 1 - xx - yy + zz, xy - yx),
        (yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz),
    )
    return _unit(rows[max(range(4), key=lambda index: rows[index][index])])


def _is_right(hand: Hand, points: list[Vector]) -> bool:
    """Where the side is not known, the fingers tell: they bend towards the palm."""
    if hand.side:
        return hand.side == Side.RIGHT
    _, _, z = _axes(points, is_right=True)
    return sum(_dot(_from_to(points[WRIST], points[tip]), z) for tip in _FINGERTIPS) > 0


def _pinch(points: list[Vector]) -> Vector:
    return [math.dist(points[THUMB_TIP], points[INDEX_TIP])]


def _are_three_curled(points: list[Vector]) -> bool:
    wrist = points[WRIST]
    return all(
        math.dist(wrist, points[knuckle + 3]) < _CURLED * math.dist(wrist, points[knuckle])
        for knuckle in (MIDDLE_KNUCKLE, _RING_KNUCKLE, _LITTLE_KNUCKLE)
    )


def _from_to(start: Vector, end: Vector) -> Vector:
    return end[0] - start[0], end[1] - start[1], end[2] - start[2]


def _blend(start: Vector, end: Vector, share: float) -> Vector:
    return [a + (b - a) * share for a, b in zip(start, end, strict=True)]


def _dot(a: Vector, b: Vector) -> float:
    return sum(p * q for p, q in zip(a, b, strict=True))


def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _unit(vector: Vector) -> Vector:
    length = math.hypot(*vector) or 1.0
    return [part / length for part in vector]
