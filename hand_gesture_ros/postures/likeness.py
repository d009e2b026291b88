"""The chances of taught postures, from how like their few samples a hand is."""

from __future__ import annotations

from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.labels import POSTURES
from hand_gesture_ros.perception.depth.bundle import TeachingThresholds
from hand_gesture_ros.postures.classifiers import familiarity
from hand_gesture_ros.postures.classifiers.neural import softmax
from hand_gesture_ros.postures.fusion import Chances
from hand_gesture_ros.postures.letters import is_letter

_RULED_OUT = 0.05  # A built-in posture that its own classifier puts below this is no rival.
_CLOSE = 0.15  # A cosine: postures this near the likeliest are its look-alikes.


class Likeness:
    def __init__(
        self,
        labels: Array,
        vectors: Array,
        prior_file: Path,
        thresholds: TeachingThresholds,
        left_out: Collection[str],
    ) -> None:
        """`vectors` holds two for each label: the sample's, and its mirror image's."""
        self._thresholds = thresholds
        names, self.classes = np.unique(labels, return_inverse=True)
        self.labels: list[str] = names.tolist()
        self._letters = np.array([is_letter(label) for label in self.labels])
        prior = familiarity.Prior(prior_file, thresholds)
        self._arrays = prior.fit(vectors[:, 0], self.classes, not_rivals={*left_out, *self.labels})
        groups = [
            familiarity.directions(self._arrays, vectors[self.classes == number, side])
            for side in range(2)
            for number in range(len(names))
        ]
        self._arrays |= familiarity.grouped_exemplars(groups)

    def merge(
        self,
        chances: Chances,
        vector: Array,
        presence: float,
        second_opinion: Callable[[Array], Array] | None = None,
    ) -> Chances:
        """The other postures share whatever probability the taught ones leave.

        `second_opinion` gives a logit for each number of a letter that looks like the hand. Other
        look-alikes stay in doubt, as a wrong guess between them could move a robot.
        """
        direction = familiarity.directions(self._arrays, vector.astype(np.float32, copy=False))
        own, other = familiarity.likeness(self._arrays, direction).reshape(2, -1)
        possible = np.array([*(chances.get(p, 1.0) > _RULED_OUT for p in POSTURES), True])
        rival = familiarity.needed_likeness(self._arrays, direction, possible)
        likeness = np.maximum(own, other - self._thresholds.mirror_handicap)
        logits = np.append(likeness, rival) / self._thresholds.temperature
        shares = softmax(logits)
        alike = np.flatnonzero(self._letters & (likeness > likeness.max() - _CLOSE))
        if second_opinion and len(alike) > 1 and shares[-1] < 1 - _RULED_OUT:
            shares[alike] = shares[alike].sum() * softmax(logits[alike] + second_opinion(alike))
        *taught, rest = shares.tolist()
        merged = {label: chance * rest for label, chance in chances.items()}
        for label, chance in zip(self.labels, taught, strict=True):
            merged[label] = merged.get(label, 0.0) + chance * presence
        return merged
