"""The features as scikit-learn transformers, and labelled hands to feed them."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.evaluation.gathering import Gatherer
from hand_gesture_ros.evaluation.running import Complaints
from hand_gesture_ros.io.sources import ReadOptions, open_sources
from hand_gesture_ros.perception.backends import DEFAULT_BACKEND
from hand_gesture_ros.perception.interfaces import Data
from hand_gesture_ros.perception.stage import SegmentationStage
from hand_gesture_ros.pipeline.models import checked_settings
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.postures.features.registry import feature_step
from hand_gesture_ros.postures.features.stage import Description, FeatureStage

_READS = {"depth": Data.DEPTH, "color": Data.COLOR, "landmarks": Data.LANDMARKS}


class LabelledHands(NamedTuple):
    hands: list[Hand]
    labels: Array
    subjects: Array


def load_hands(
    path: str | os.PathLike[str], segmenter: str = DEFAULT_BACKEND, reads: str = "depth"
) -> LabelledHands:
    """The hand in each labelled picture of a data set or recording, where one is found.

    `reads` is what the features will need of a hand: `depth`, `color` or `landmarks`.
    """
    if reads not in _READS:
        raise InputError(f"reads is {reads!r}, but must be one of {', '.join(_READS)}")
    warn = logging.getLogger(__name__).warning
    segmentation = SegmentationStage(segmenter, {}, _READS[reads], use_color=True)
    options = ReadOptions(*segmentation.streams, for_training=True)
    sources = open_sources(Path(path).expanduser(), options)
    examples = Gatherer(segmentation, Complaints(warn)).examples(sources)
    found = [example for example in examples if example.hand]
    if len(found) < len(examples):
        warn(f"no hand was found in {len(examples) - len(found)} of {len(examples)} pictures")
    return LabelledHands(
        [example.hand for example in found if example.hand],
        np.array([example.label for example in found]),
        np.array([example.subject for example in found]),
    )


class HandFeatures(TransformerMixin, BaseEstimator):
    """Turns hands into rows of numbers. A hand that the feature cannot describe gives NaNs.

    `feature` and `settings` are written as on the command line.
    """

    def __init__(self, feature: str = "learned", settings: str = "") -> None:
        self.feature = feature
        self.settings = settings

    def fit(self, hands: Sequence[Hand], labels: Sequence[Any] | None = None) -> HandFeatures:
        settings = checked_settings(Options(settings=self.settings))
        stage = FeatureStage(feature_step(self.feature, settings))
        descriptions = _described(stage, hands)
        usable = [description for description in descriptions if description]
        if not usable:
            raise InputError(f"none of the hands has what the feature {self.feature} reads")
        known = np.zeros(len(descriptions)) if labels is None else np.asarray(labels)
        classes = np.unique(known[list(map(bool, descriptions))], return_inverse=True)[1]
        stage = stage.fitted(usable, classes)
        self.step_ = stage.step  # Plain data, so that joblib can pass it between processes.
        self.length_ = len(np.hstack(stage.encode(usable[0])))
        return self

    def transform(self, hands: Sequence[Hand]) -> Array:
        check_is_fitted(self)
        stage = FeatureStage(self.step_)
        rows = np.full((len(hands), self.length_), np.nan, np.float32)
        for row, description in zip(rows, _described(stage, hands), strict=True):
            if description:
                row[:] = np.hstack(stage.encode(description))
        return rows


def _described(stage: FeatureStage, hands: Iterable[Hand]) -> list[Description | None]:
    if not all(isinstance(hand, Hand) for hand in hands):
        raise InputError("HandFeatures takes hands, from load_hands or from a result's hands")
    return [stage.describe(hand) for hand in hands]
