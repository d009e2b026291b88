"""Telling apart letters that have one shape, such as u, v and r.

The shape that likeness compares leaves out how far fingers are spread and where the thumb rests,
which is what lets it read strangers. This measures distances between the landmarks themselves.
"""

from __future__ import annotations

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.perception.color.posture_network import describe

_LEAST_VARIANCE = 0.0003  # Of each input: one lesson varies less than people do.
_TEMPERATURE = 2.0
_MIRROR = np.array((-1, 1, 1), np.float32)


class Details:
    """Landmarks are as a camera sees them. Either hand counts alike."""

    def __init__(self, landmarks: Array, classes: Array) -> None:
        groups = [_as_one_hand(landmarks[classes == c]) for c in range(classes.max() + 1)]
        residuals = np.vstack([group - group.mean(axis=0) for group in groups])
        spread = residuals.T @ residuals / len(residuals)
        spread += _LEAST_VARIANCE * np.eye(len(spread))
        self._whitening = np.linalg.inv(np.linalg.cholesky(spread)).T.astype(np.float32)
        self._groups = [np.vstack((g.mean(axis=0), g)) @ self._whitening for g in groups]

    def logits(self, landmarks: Array, classes: Array) -> Array:
        """For each class, from one hand's distance to its centre and to its nearest sample."""
        either_hand = describe(np.stack((landmarks, landmarks * _MIRROR))) @ self._whitening
        distances = []
        for number in classes:
            squared = ((either_hand[:, None] - self._groups[number]) ** 2).sum(axis=2)
            distances.append((squared[:, 0] + squared[:, 1:].min(axis=1)).min() / 2)
        return -np.array(distances) / (2 * _TEMPERATURE)


def _as_one_hand(landmarks: Array) -> Array:
    """Each sample or its mirror image, whichever is more like the first sample."""
    own, mirrored = describe(landmarks), describe(landmarks * _MIRROR)
    is_other_hand = np.abs(mirrored - own[0]).sum(axis=1) < np.abs(own - own[0]).sum(axis=1)
    return np.where(is_other_hand[:, None], mirrored, own)
