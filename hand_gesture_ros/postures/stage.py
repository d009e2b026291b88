"""From a hand's vector to the label that a robot may act on."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.hand import THUMB_TIP, Hand
from hand_gesture_ros.core.labels import NONE, UNKNOWN
from hand_gesture_ros.perception.color.bundle import color_bundle
from hand_gesture_ros.perception.color.posture_network import LABELS
from hand_gesture_ros.postures.classifiers.registry import classify
from hand_gesture_ros.postures.features.stage import FeatureStage
from hand_gesture_ros.postures.fusion import Chances, fused
from hand_gesture_ros.postures.letters import is_letter
from hand_gesture_ros.postures.model import PostureModel
from hand_gesture_ros.postures.steadying import Steadying
from hand_gesture_ros.postures.taught import TaughtPostures

_KEEP = 0.75  # The share of the threshold that a posture already held still needs.
_THUMBS = ("thumb_up", "thumb_down")


@dataclass(frozen=True)
class Decision:
    label: str
    confidence: float = 0.0  # 0 for `unknown` and `none`.
    frame_label: str = NONE  # What this frame alone shows, before steadying.
    ranking: tuple[tuple[str, float], ...] = ()  # The likeliest postures, whatever was decided.


NO_HAND = Decision(NONE)
UNREAD = Decision(UNKNOWN, frame_label=UNKNOWN)


@dataclass(frozen=True)
class Guard:
    """Postures that are looked for first, as if nothing else had been taught."""

    labels: Collection[str]
    taught: TaughtPostures | None  # Those of them that have samples.


class ClassifierStage:
    def __init__(
        self,
        model: PostureModel,
        threshold: float,
        taught: TaughtPostures | None = None,
        switched_off: frozenset[str] = frozenset(),
        guard: Guard | None = None,
    ) -> None:
        self.model, self._taught = model, taught
        self._guard = guard
        features = FeatureStage(model.feature)
        self.signature = features.signature
        self._threshold = max(threshold, float(model.classifier.arrays.get("threshold", 0)))
        self._refused = switched_off | {UNKNOWN, NONE}
        self.labels = {*model.labels, *(taught.labels if taught else ())} - self._refused
        self.spells = any(map(is_letter, self.labels))
        self._thumbs_alike = set(_THUMBS) <= set(model.labels) and not features.reads_embedding
        self._is_built_in = "mean" not in model.classifier.arrays  # Fitted models have one.
        self.warnings: list[str] = []  # What was left out in making this stage.
        self._steadying = Steadying()

    def decide_all(self, hands: Sequence[Hand], stamp: float | None) -> dict[int, Decision]:
        """Labels each hand of one frame from its vector. The decisions are by track id."""
        self._steadying.next_frame(stamp)
        decisions = {}
        for hand in hands:
            decision = decisions[hand.track_id] = self._decide(hand)
            hand.label, hand.confidence = decision.label, decision.confidence
        return decisions

    def decide(self, hand: Hand, vector: Array | None, stamp: float | None) -> Decision:
        """For a frame with one hand, which is left as it is."""
        return self.decide_all([replace(hand, vector=vector)], stamp)[hand.track_id]

    def _decide(self, hand: Hand) -> Decision:
        chances, familiar = self._chances(hand.upright())
        if not chances:
            return UNREAD
        ranking = sorted(chances.items(), key=lambda pair: -pair[1])
        label, confidence = ranking[0]
        likeliest = tuple(pair for pair in ranking[:5] if pair[0] not in (UNKNOWN, NONE))[:3]
        needed = self._threshold
        if self._steadying.is_held(hand.track_id, label):
            needed *= _KEEP
        if label in self._refused or confidence < needed or not familiar:
            return Decision(UNKNOWN, 0.0, UNKNOWN, likeliest)
        if not self._steadying.see(hand.track_id, label):
            return Decision(UNKNOWN, 0.0, label, likeliest)
        return Decision(label, confidence, label, likeliest)

    def _chances(self, hand: Hand) -> tuple[Chances, bool]:
        """They are empty where neither stream has read the hand."""
        chances, familiar = ({}, True) if hand.vector is None else self._by_model(hand, hand.vector)
        if hand.color_chances is not None and self._is_built_in and hand.shown:
            by_color = dict(zip(LABELS, hand.color_chances.tolist(), strict=True))
            chances = fused(chances, by_color, color_bundle().fusion) if chances else by_color
        if not (chances and self._taught):
            return chances, familiar
        if guard := self._guard:
            guarded, is_known = _with_taught(guard.taught, chances, familiar, hand)
            if is_known and any(guarded.get(name, 0) >= self._threshold for name in guard.labels):
                return guarded, True
        return _with_taught(self._taught, chances, familiar, hand)

    def _by_model(self, hand: Hand, vector: Array) -> tuple[Chances, bool]:
        probabilities, familiar = classify(self.model.classifier, vector[None])
        chances = dict(
            zip(self.model.labels, (probabilities[0] * hand.presence).tolist(), strict=True)
        )
        if self._thumbs_alike and hand.landmarks is not None:
            # Turned upright, the two are one shape: only the thumb's direction tells them apart.
            thumb = hand.landmarks[THUMB_TIP] - hand.landmarks[THUMB_TIP - 2]
            fall = thumb[1] / (math.hypot(*thumb) + 1e-9)
            either = sum(chances[label] for label in _THUMBS)
            chances |= {"thumb_up": either * (fall < 0.15), "thumb_down": either * (fall > 0.5)}
        return chances, bool(familiar[0])


def _with_taught(
    taught: TaughtPostures | None, chances: Chances, familiar: bool, hand: Hand
) -> tuple[Chances, bool]:
    if not taught:
        return chances, familiar
    merged = taught.merge(chances, hand)
    return merged, familiar or max(merged, key=merged.__getitem__) in taught.labels
