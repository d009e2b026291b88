"""Roll: degrees clockwise from the top of an image to up. A camera on its side has 90 or 270."""

from __future__ import annotations

import math

import numpy as np

from hand_gesture_ros.core.arrays import Array

ROLLS = np.arange(0, 360, 15)  # Those that a back end tells apart.


def turned(points: Array, degrees: float) -> Array:
    """Points (..., 3) turned clockwise about the line of sight."""
    if not degrees:
        return points
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.asarray(points @ np.array(((cos, sin, 0), (-sin, cos, 0), (0, 0, 1))))


def difference(degrees: Array | float, other: Array | float) -> Array:
    """From -180 to 180."""
    return np.asarray((degrees - other + 180) % 360 - 180)


NEAR_ROLLS = np.abs(difference(ROLLS[:, None], ROLLS)) <= 30  # Which count as about the same.
