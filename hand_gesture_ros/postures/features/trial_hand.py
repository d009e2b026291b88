"""One open hand on which users' features are tried. Models store the result: never change it."""

from __future__ import annotations

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.hand import BONES, Hand, palm_centre
from hand_gesture_ros.postures.features.cutout import SIDE, Cutout

# Pixels of the cutout, from the thumb to the little finger.
_WRIST = (48, 74)
_KNUCKLES = ((39, 66), (38, 44), (46, 42), (54, 44), (61, 48))
_TIPS = ((17, 46), (28, 16), (46, 10), (60, 14), (76, 28))
_HALF_WIDTH = 3.2
_METRES_A_PIXEL = 0.0028


def trial_hand() -> Hand:
    across = (_joints() - SIDE / 2) * _METRES_A_PIXEL
    depths = 0.8 + 0.2 * across[:, 1] + 0.1 * across[:, 0]
    landmarks = np.column_stack((across, depths))
    return Hand(palm_centre(landmarks), landmarks)


def trial_cutout() -> Cutout:
    """Drawn in NumPy alone, so that it is the same under every version of OpenCV."""
    y, x = np.indices((SIDE, SIDE))
    joints = _joints()
    along_bones = np.vstack([np.linspace(joints[start], joints[end], 6) for start, end in BONES])
    to_bones = np.hypot(x[..., None] - along_bones[:, 0], y[..., None] - along_bones[:, 1])
    nearest = to_bones.min(axis=2)
    inside = (nearest < _HALF_WIDTH) | (np.hypot(x - 49, y - 58) < 16.5)
    grey = (inside * (200 - y / 2 - 6 * np.minimum(nearest, 5))).astype(np.uint8)
    return Cutout(inside.astype(np.uint8) * 255, grey, grey.copy())


def _joints() -> Array:
    digits = [np.linspace(knuckle, tip, 4) for knuckle, tip in zip(_KNUCKLES, _TIPS, strict=True)]
    return np.vstack([_WRIST, *digits])
