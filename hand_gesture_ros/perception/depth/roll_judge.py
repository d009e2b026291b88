"""From the body network's votes to the chance of each roll."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.roll import NEAR_ROLLS, ROLLS
from hand_gesture_ros.perception.depth.bundle import RollThresholds

_QUARTER = len(ROLLS) // 4
# Seconds between closer looks at a stream, as each costs three more searches.
_PERIOD, _SETTLED_PERIOD = 0.5, 3.0


class RollJudge:
    def __init__(self, votes_for: Callable[[Array], Array], thresholds: RollThresholds) -> None:
        self._votes_for = votes_for
        self._thresholds = thresholds
        self._looked = -math.inf
        self._was_upright = False  # Clearly so, when there was last a verdict.

    def chances(self, channels: Array, votes: Array, stamp: float | None) -> Array | None:
        """An unclear frame is also judged in its other three quarter turns, or not at all."""
        chances = _chances(_logits(votes))
        if (NEAR_ROLLS @ chances).max() <= self._thresholds.clear:
            if stamp is not None and self._can_wait(chances, stamp):
                return None
            self._looked = -math.inf if stamp is None else stamp
            chances = self._from_four_sides(channels, votes)
        self._was_upright = stamp is not None and NEAR_ROLLS[0] @ chances > self._thresholds.clear
        return chances

    def _can_wait(self, chances: Array, stamp: float) -> bool:
        as_before = self._was_upright and NEAR_ROLLS[0] @ chances > 0.5
        return 0 < stamp - self._looked < (_SETTLED_PERIOD if as_before else _PERIOD)

    def _from_four_sides(self, channels: Array, votes: Array) -> Array:
        logits = _logits(votes)
        for turns in (1, 2, 3):  # Each is anticlockwise, and so lessens the roll.
            turned = np.ascontiguousarray(np.rot90(channels, turns, axes=(1, 2)))
            logits += np.roll(_logits(self._votes_for(turned)), turns * _QUARTER)
        # The four looks share their errors, and their own leanings to upright cancel.
        return _chances(logits / 2 + self._thresholds.upright_prior * NEAR_ROLLS[0])


def _logits(votes: Array) -> Array:
    return np.asarray(votes.sum(axis=(1, 2)) / votes[0].size)


def _chances(logits: Array) -> Array:
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum())
