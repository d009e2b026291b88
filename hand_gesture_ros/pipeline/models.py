"""The models that options call for: the user's, the shipped ones, or ones fitted on first use."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.settings import Settings, choose, complete, parse_settings
from hand_gesture_ros.io.files import locked, user_folder
from hand_gesture_ros.io.model_file import SHIPPED, Step, checking
from hand_gesture_ros.learning import simulated_motions, simulated_postures
from hand_gesture_ros.motions.model import MOTION_CLASSIFIERS, MotionModel, motion_classifier_step
from hand_gesture_ros.perception.backends import BACKENDS
from hand_gesture_ros.perception.depth.bundle import installed_bundle
from hand_gesture_ros.perception.depth.onnx_network import fingerprint
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.postures import own_methods
from hand_gesture_ros.postures.classifiers.registry import CLASSIFIERS, classifier_step
from hand_gesture_ros.postures.features.registry import FEATURES, feature_step, image
from hand_gesture_ros.postures.features.stage import FeatureStage
from hand_gesture_ros.postures.model import PostureModel

METHODS: dict[str, dict[str, Callable[..., object]]] = {
    "segmenter": {name: backend.make for name, backend in BACKENDS.items()},
    "feature": {name: feature.describe for name, feature in FEATURES.items()},
    "classifier": {name: classifier.fit for name, classifier in CLASSIFIERS.items()},
    "motion_classifier": {name: classifier.fit for name, classifier in MOTION_CLASSIFIERS.items()},
    "input": {"image": image},
}
_PERFORMANCES = 5000  # Simulated motions for a model fitted on first use.
Model = TypeVar("Model", PostureModel, MotionModel)


def checked_settings(options: Options) -> Settings:
    """Those of the user's own methods stay text, and are checked where the method is used."""
    given = _parsed(options.settings.split())
    everything = {name: method for table in METHODS.values() for name, method in table.items()}
    ours = [name for name in given if name in everything or not own_methods.exists(name)]
    checked = complete({name: choose(everything, name, "method") for name in ours}, given)
    return given | {name: {key: checked[name][key] for key in given[name]} for name in ours}


def _parsed(words: list[str]) -> Settings:
    """In `sklearn.svm:SVC.C=3`, the method's name has dots and capitals of its own."""
    settings: Settings = {}
    for word in words:
        if own := re.fullmatch(r"([^=:]+:[^=.]+)\.([^=]+)=(.*)", word):
            parsed = {own[1]: {own[2]: own[3]}}
        else:
            parsed = parse_settings([word])
        for method, values in parsed.items():
            settings.setdefault(method, {}).update(values)
    return settings


def fitted_feature(options: Options) -> FeatureStage:
    if options.model:
        return _models_feature(options)
    stage = FeatureStage(feature_step(options.feature or "learned", checked_settings(options)))
    if not stage.needs_fitting:
        return stage
    # Every process takes the codebook from this one cached model, so that their vectors agree.
    cached = _simulated_postures(stage, classifier_step("svm", {})).feature
    return FeatureStage(replace(stage.step, arrays=cached.arrays))


def _models_feature(options: Options) -> FeatureStage:
    feature = posture_model(options).feature
    named = options.feature == feature.name
    if own_methods.is_reference(feature.name) and not named:
        raise InputError(
            f"{options.model} uses a feature whose code is run only if you name it. If you trust "
            f"that code, give {feature.name!r} as the feature too"
        )
    with checking(Path(options.model)):
        stage = FeatureStage(replace(feature, named=named))
        stage.import_own_parts()
    return stage


def posture_model(options: Options) -> PostureModel:
    if options.model:
        model = _users_model(PostureModel, options.model)
        _check_agrees(options.model, "feature", options.feature, model.feature)
        _check_agrees(options.model, "classifier", options.classifier, model.classifier)
        return model
    settings = checked_settings(options)
    if options.feature in ("", "learned") and options.classifier in ("", "linear"):
        shipped = PostureModel.built_in()
        return replace(shipped, feature=fitted_feature(options).step)
    classifier = classifier_step(options.classifier or "svm", settings)
    return _simulated_postures(fitted_feature(options), classifier)


def motion_model(options: Options) -> MotionModel:
    if options.motion_model:
        model = _users_model(MotionModel, options.motion_model)
        _check_agrees(
            options.motion_model, "classifier", options.motion_classifier, model.classifier
        )
        return model
    name = options.motion_classifier or "fhnn"
    settings = checked_settings(options)
    if name == "fhnn" and name not in settings:
        return MotionModel.built_in()
    step = motion_classifier_step(name, simulated_motions.HIDDEN | settings)

    def fit() -> MotionModel:
        return simulated_motions.fit_to_simulator(step, _PERFORMANCES, np.random.default_rng(0))

    return _cached(
        MotionModel, name, (step.settings, fingerprint((SHIPPED / "motions.npz").read_bytes())), fit
    )


def _users_model(kind: type[Model], name: str) -> Model:
    """Every stage asks for it, so it is read and tried out only when the file has changed."""
    path = Path(name).expanduser()
    with checking(path):
        status = path.stat()
    return _loaded(kind.load, path, status.st_ino, status.st_size, status.st_ctime_ns)


@lru_cache(maxsize=2)
def _loaded(load: Callable[[Path], Model], path: Path, *_version: int) -> Model:
    return load(path)


def _check_agrees(path: str, what: str, asked: str, stored: Step) -> None:
    if asked not in ("", stored.name):
        raise InputError(f"{path} was made for the {what} {stored.name}, not {asked}")


def _simulated_postures(features: FeatureStage, classifier: Step) -> PostureModel:
    def fit() -> PostureModel:
        return simulated_postures.fit_to_simulator(features, classifier)

    edits = map(own_methods.edited_at, features.import_own_parts())
    network = installed_bundle().hand_fingerprint
    recipe = (features.step.settings, classifier.settings, network, *edits)
    return _cached(PostureModel, f"{features.step.name[:80]}.{classifier.name}", recipe, fit)


def _cached(kind: type[Model], name: str, recipe: object, fit: Callable[[], Model]) -> Model:
    digest = hashlib.sha256(repr((name, recipe)).encode()).hexdigest()[:12]
    path = user_folder("XDG_CACHE_HOME", ".cache") / f"{name}.{digest}.npz"
    with locked(path.with_suffix(".lock")):
        try:
            return kind.load(path)
        except InputError:  # Absent or damaged: either way it is made again.
            fit().save(path)
            return kind.load(path)
