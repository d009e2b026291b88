"""The features by name, and their settings."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Annotated, Any

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.settings import Between, Settings, Share, choose, complete
from hand_gesture_ros.io.model_file import Step
from hand_gesture_ros.perception.depth.bundle import installed_bundle
from hand_gesture_ros.perception.interfaces import Data
from hand_gesture_ros.postures import own_methods
from hand_gesture_ros.postures.features import (
    from_network,
    own,
    sift_bow,
    signatures,
    texture,
    wavelet,
)

_OWN = "own features"  # In a step's settings: the record of each part that is the user's.


@dataclass(frozen=True)
class Feature:
    describe: Callable[..., Array | None]
    reads: Data | None = None  # What it needs of a hand, if not a cutout of depth or colour.
    # For a feature that is fitted: what is learnt from descriptions, and how it makes a vector.
    fit: Callable[[Sequence[Array], Array, dict[str, Any]], Array] | None = None
    encode: Callable[[Array, Array], Array] | None = None


FEATURES = {
    "learned": Feature(from_network.learned, Data.EMBEDDING),
    "landmarks": Feature(from_network.landmarks, Data.LANDMARKS),
    "radial_signature": Feature(signatures.radial_signature),
    "centroid_distance": Feature(signatures.centroid_distance),
    "radial_fourier": Feature(signatures.radial_fourier),
    "centroid_fourier": Feature(signatures.centroid_fourier),
    "lbp": Feature(texture.lbp),
    "hog": Feature(texture.hog),
    "hog_cells": Feature(texture.hog_cells),
    "corners": Feature(texture.corners),
    "wavelet": Feature(wavelet.wavelet),
    "sift_bow": Feature(
        sift_bow.sift_descriptors, fit=sift_bow.fit_codebook, encode=sift_bow.word_histogram
    ),
}


def image(
    *, color: bool = False, median: Annotated[int, Between(1, 9)] = 1, memory: Share = 0.0
) -> None:
    """Which crop the features read, and its filters: a median's size, a running mean's seconds."""


def feature_step(name: str, given: Settings) -> Step:
    """A feature with all its settings, not yet fitted. Any part of the user's own is imported."""
    settings = _built_in_settings([part for part in name.split("+") if part in FEATURES], given)
    for part in name.split("+"):
        if part not in FEATURES:
            function = own_methods.load(part, "feature", FEATURES)
            settings[part] = own.settings_of(part, function, given.get(part, {}))
            settings.setdefault(_OWN, {})[part] = own.record_of(part, function, settings[part])
    return Step(name, settings)


def completed(step: Step) -> Step:
    """With its settings checked, and any that it lacks at their defaults. Nothing is imported."""
    built_in = [part for part in step.name.split("+") if not _is_own(part, step)]
    given = {name: values for name, values in step.settings.items() if name != "learned"}
    settings = given | _built_in_settings(built_in, given)
    if "learned" in step.settings:
        settings["learned"] = step.settings["learned"]
    return replace(step, settings=settings)


def parts_of(step: Step) -> dict[str, Feature]:
    """Each part's `describe` has its settings already, and takes just the hand or the cutout."""
    parts = {}
    for name in step.name.split("+"):
        settings = step.settings[name]
        if _is_own(name, step):
            record = step.settings[_OWN][name]
            describe = own.OwnFeature(name, settings, record, step.named)
            parts[name] = Feature(describe, Data.LANDMARKS if record["landmarks"] else None)
        elif (feature := FEATURES[name]).reads:
            parts[name] = feature
        else:
            parts[name] = replace(feature, describe=partial(feature.describe, **settings))
    return parts


def data_read_by(step: Step) -> Data:
    """What a back end has to give with each hand for this feature."""
    cutout = Data.COLOR if step.settings["image"]["color"] else Data.DEPTH
    return reduce(operator.or_, (part.reads or cutout for part in parts_of(step).values()))


def _is_own(part: str, step: Step) -> bool:
    is_name = re.fullmatch(r"[\w.:-]+", part)  # Messages invite the user to type it.
    return bool(is_name) and part not in FEATURES and part in step.settings.get(_OWN, {})


def _built_in_settings(parts: Sequence[str], given: Settings) -> Settings:
    methods = {part: choose(FEATURES, part, "feature").describe for part in parts}
    settings = complete({"image": image, **methods}, given)
    if "learned" in parts:
        settings["learned"] = {"network": installed_bundle().hand_fingerprint}
    return settings
