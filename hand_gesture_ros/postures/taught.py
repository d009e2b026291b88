"""Postures learnt from a few samples, beside the built-in ones.

Depth's hands are compared by the hand network's embedding. Either stream gives landmarks, so a
hand is compared by their shape wherever it, or the lesson, has no embedding.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.perception.color.bundle import color_bundle
from hand_gesture_ros.perception.color.space import as_seen
from hand_gesture_ros.perception.depth.bundle import installed_bundle
from hand_gesture_ros.postures.details import Details
from hand_gesture_ros.postures.fusion import Chances
from hand_gesture_ros.postures.likeness import Likeness


@dataclass(frozen=True)
class TaughtHands:
    """What the networks make of some samples. Each array has a row for each sample.

    The second axis of the last two is for the hand, and for its mirror image.
    """

    labels: Array
    from_depth: Array
    landmarks: Array  # As a camera sees them.
    shapes: Array
    embeddings: Array  # Zeros for a sample from colour.

    def rows(self, chosen: Array) -> TaughtHands:
        if chosen.dtype == bool and chosen.all():  # A full library is too large to copy idly.
            return self
        return TaughtHands(**{name: array[chosen] for name, array in vars(self).items()})

    def named(self, labels: Collection[str]) -> TaughtHands:
        return self.rows(np.isin(self.labels, list(labels)))


class TaughtPostures:
    """The built-in postures that are `left_out` do not compete with these."""

    def __init__(self, hands: TaughtHands, left_out: Collection[str]) -> None:
        self.labels: list[str] = np.unique(hands.labels).tolist()
        self._from_color = set(hands.labels[~hands.from_depth].tolist())
        self._landmarks = hands.landmarks
        color = color_bundle()
        prior = color.folder / "teaching.npz"
        self._by_shape = Likeness(hands.labels, hands.shapes, prior, color.teaching, left_out)
        self._by_embedding: Likeness | None = None
        if hands.from_depth.any():
            depth, embedded = installed_bundle(), hands.rows(hands.from_depth)
            prior = depth.folder / "teaching.npz"
            self._by_embedding = Likeness(
                embedded.labels, embedded.embeddings, prior, depth.teaching, left_out
            )

    def merge(self, chances: Chances, hand: Hand) -> Chances:
        if hand.landmarks is None:
            return chances
        if hand.embedding is None or not self._by_embedding:
            return self._merge_by_shape(chances, hand.landmarks, hand.presence)
        merged = self._by_embedding.merge(chances, hand.embedding, hand.presence)
        if not self._from_color:
            return merged
        # The embedding judges what it was taught, and the shape the lessons that colour gave.
        by_shape = self._merge_by_shape({}, hand.landmarks, hand.presence)
        from_color = {label: by_shape[label] for label in self._from_color}
        rest = 1 - sum(from_color.values())
        return {
            label: rest * merged.get(label, 0.0) + from_color.get(label, 0.0)
            for label in (*merged, *from_color)
        }

    @cached_property
    def _details(self) -> Details:
        return Details(self._landmarks, self._by_shape.classes)

    def _merge_by_shape(self, chances: Chances, landmarks: Array, presence: float) -> Chances:
        seen = as_seen(landmarks)
        shape = color_bundle().postures.teaching_vectors(seen[None])[0]
        return self._by_shape.merge(
            chances, shape, presence, lambda alike: self._details.logits(seen, alike)
        )
