"""A motion in a few numbers: how the leading arm is held at its height, and how it moves there.

The way up and the way down look alike in most motions, so they count for little. The extremes of
what the trunk and the two arms together do come last.
"""

from __future__ import annotations

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.motions.body_track import HANGING, TRUNK
from hand_gesture_ros.motions.trajectory import POINTS, arm_parts, wrists_apart

# The ends of a clip often belong to what came before or after it.
_CENTRALITY = np.sin(np.linspace(0.01, 0.99, POINTS, dtype=np.float32) * np.pi) ** 2
_MIDDLE = _CENTRALITY > 0.25
_NEAR_THE_TOP = 0.2  # Arm lengths below the highest point at which a point's weight is a third.
_SLOW = 0.05  # A squared speed, in the trajectory's units.


def summary(trajectories: Array) -> Array:
    """A row for each trajectory of both arms. It reads alike whichever arm leads."""
    arms = arm_parts(trajectories)
    return np.hstack((_leading_arm(*arms), _whole_body(*arms, trajectories[..., TRUNK])))


def _whole_body(wrists: Array, elbows: Array, speeds: Array, trunk: Array) -> Array:
    outwards, up, forwards = np.moveaxis(wrists, 3, 0)
    channels = np.dstack(
        (
            trunk,
            np.sqrt(np.abs(np.gradient(trunk, axis=1))),
            wrists_apart(wrists),
            outwards.sum(axis=2),
            elbows[..., 0].sum(axis=2),
            up.min(axis=2),
            forwards.min(axis=2),
            forwards.sum(axis=2),
            speeds.sum(axis=3).min(axis=2),
        )
    )
    return np.hstack((channels.min(axis=1), channels.max(axis=1)))


def _leading_arm(wrists: Array, elbows: Array, speeds: Array) -> Array:
    lifted = _CENTRALITY @ np.linalg.norm(wrists - HANGING, axis=3)
    leading = np.arange(len(wrists)), slice(None), lifted.argmax(axis=1)
    wrist, elbow, speed = wrists[leading], elbows[leading], speeds[leading]

    forearm = _unit(wrist - elbow)
    straightness = (forearm * _unit(elbow)).sum(axis=2)
    reach = np.linalg.norm(wrist, axis=2)
    pose = np.dstack((wrist, elbow, forearm, straightness, reach, speed))

    height = wrist[..., 1]
    below_top = np.maximum(height[:, _MIDDLE].max(axis=1, keepdims=True) - height, 0)
    high = _CENTRALITY * np.exp(-below_top / _NEAR_THE_TOP)
    high_and_still = high / (speed.sum(axis=2) ** 2 + _SLOW)
    usual = _mean(pose, high)
    spread = _mean((pose - usual[:, None]) ** 2, high) ** 0.25
    return np.hstack((usual, spread, _mean(pose, high_and_still), _turning(wrist, high)))


def _turning(wrist: Array, high: Array) -> Array:
    """About each axis: the area swept high up, the area swept in all, and the path's bend."""
    steps = np.gradient(wrist, axis=1)
    swept_high = _mean(np.cross(wrist - _mean(wrist, high)[:, None], steps), high) * POINTS
    swept = np.cross(wrist - wrist.mean(axis=1, keepdims=True), steps).sum(axis=1)
    areas = np.hstack((swept_high, swept))
    headings = _unit(steps)
    bend = _mean(np.cross(headings[:, :-1], headings[:, 1:]), high[:, 1:])
    return np.hstack((np.sign(areas) * np.sqrt(np.abs(areas)), bend))


def _mean(values: Array, weights: Array) -> Array:
    return np.asarray((weights[:, None] @ values)[:, 0] / weights.sum(axis=1, keepdims=True))


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6))
