"""Stretches of movement as arrays of one size."""

from __future__ import annotations

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.motions.body_track import BOTH_WRISTS, CHANNELS, TRUNK

POINTS = 40
ONE_ARM_CHANNELS, BOTH_ARMS_CHANNELS = 5, CHANNELS + 6
_CENTRAL_DIFFERENCE = np.gradient(np.eye(POINTS, dtype=np.float32), axis=0)
_STEPS = np.linspace(0, 1, POINTS)
_TREMOR, _SHOULDER_SPAN = 0.02, 0.65  # Arm lengths.
_LOW = -0.6  # Arm lengths: below this a wrist is only on its way up or down.


def resample(progress: Array, values: Array) -> Array:
    """Rows of `values` at equal steps of an increasing quantity."""
    at = np.interp(
        progress[0] + _STEPS * (progress[-1] - progress[0]), progress, np.arange(len(values))
    )
    before = np.minimum(at.astype(int), len(values) - 2)
    share = (at - before)[:, None]
    return np.asarray(values[before] * (1 - share) + values[before + 1] * share, np.float32)


def one_arm(stamps: Array, wrist: Array) -> Array:
    """(POINTS, ONE_ARM_CHANNELS): the wrist's path, its pace, and the turns it has made.

    Points are spaced along the path, and closer where the hand is up, so that neither speed
    nor frame rate nor the way up from the hip shifts the stroke about.
    """
    raised = np.clip((wrist[1:, 1] - _LOW) * 4, 0.15, 1)
    travelled = np.linalg.norm(np.diff(wrist, axis=0), axis=1) + 0.1 * np.diff(stamps)
    path = resample(
        np.append(0, (travelled * raised).cumsum()), np.column_stack((wrist, stamps - stamps[0]))
    )
    steps = np.diff(path[:, 0] + 1j * path[:, 1])
    bends = steps[1:] * steps[:-1].conj()
    # A reversal or a tremor turns neither way.
    turns = (bends.imag / (np.abs(bends) + _TREMOR**2) * (bends.real > 0)).cumsum() / (2 * np.pi)
    # Seconds for each step rather than in all: a quick stroke then looks alike wherever it comes.
    pace = np.log(
        _CENTRAL_DIFFERENCE @ path[:, 3] * POINTS / max(float(travelled @ raised), 0.1) + 0.05
    )
    return np.column_stack((path[:, :3], pace / 3, np.pad(turns, 1, "edge"))).astype(np.float32)


def both_arms(stamps: Array, poses: Array) -> Array:
    """(POINTS, BOTH_ARMS_CHANNELS): the pose, then each wrist's speed along each axis.

    Points are spaced partly by time and partly by how far the wrists have gone. The speeds keep
    a shake that is too quick for the points.
    """
    steps = np.abs(np.diff(poses[:, BOTH_WRISTS], axis=0, prepend=poses[:1, BOTH_WRISTS]))
    travelled = np.linalg.norm(steps, axis=1).cumsum()
    elapsed = stamps - stamps[0]
    progress = 1.5 * travelled / (travelled[-1] + 1) + elapsed / elapsed[-1]
    path = resample(progress, np.column_stack((poses, steps.cumsum(axis=0), elapsed)))
    path[:, TRUNK] = 2 * (path[:, TRUNK] - path[0, TRUNK])
    rates = _CENTRAL_DIFFERENCE @ path[:, CHANNELS:]
    path[:, CHANNELS:-1] = np.sqrt(np.abs(rates[:, :-1]) / np.maximum(rates[:, -1:], 1e-4)) / 2
    return path[:, :-1]


def arm_parts(trajectories: Array) -> tuple[Array, Array, Array]:
    """The wrists, the elbows and the wrists' speeds, each as (samples, POINTS, arms, 3)."""
    wrists, elbows, speeds = (
        trajectories[..., first : first + 6].reshape(-1, POINTS, 2, 3)
        for first in (0, BOTH_WRISTS.stop, CHANNELS)
    )
    return wrists, elbows, speeds


def wrists_apart(wrists: Array) -> Array:
    """The distance between the two wrists that `arm_parts` gives, in arm lengths."""
    between = wrists[:, :, 0] - wrists[:, :, 1] * (-1, 1, 1) + (_SHOULDER_SPAN, 0, 0)
    return np.asarray(np.linalg.norm(between, axis=2))


def wrist_paths(trajectories: Array) -> Array:
    """(samples, hands, POINTS, 3) from either kind of trajectory."""
    hands = 2 if trajectories.shape[2] >= BOTH_WRISTS.stop else 1
    return trajectories[..., : 3 * hands].reshape(-1, POINTS, hands, 3).transpose(0, 2, 1, 3)
