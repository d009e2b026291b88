"""The four stages, as options call for them."""

from __future__ import annotations

from collections.abc import Collection

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.motions.model import motion_classifier_step
from hand_gesture_ros.motions.stage import MotionStage
from hand_gesture_ros.perception.backends import DEFAULT_BACKEND, backend_named
from hand_gesture_ros.perception.interfaces import Data
from hand_gesture_ros.perception.stage import SegmentationStage
from hand_gesture_ros.pipeline.models import (
    checked_settings,
    fitted_feature,
    motion_model,
    posture_model,
)
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.postures.classifiers.registry import classifier_step
from hand_gesture_ros.postures.features.registry import data_read_by, feature_step
from hand_gesture_ros.postures.features.stage import FeatureStage
from hand_gesture_ros.postures.stage import ClassifierStage
from hand_gesture_ros.teaching.fitting import with_taught_motions, with_taught_postures
from hand_gesture_ros.teaching.library import Library


def check(options: Options) -> None:
    """Finds what is wrong with options without fitting anything."""
    settings = checked_settings(options)
    segmentation_stage(options)
    feature_step(options.feature or "learned", settings)
    classifier_step(options.classifier or "svm", settings)
    motion_classifier_step(options.motion_classifier or "fhnn", settings)
    if options.motion_model:
        motion_model(options)
    if options.vocabulary:
        Library(options.gestures).vocabularies().find(options.vocabulary)


def segmentation_stage(options: Options) -> SegmentationStage:
    settings = checked_settings(options)
    if options.model:
        model = posture_model(options)
        name = options.segmenter or model.segmenter.name
        settings[name] = model.segmenter.settings.get(name, {}) | settings.get(name, {})
        wanted = data_read_by(model.feature)
        return SegmentationStage(name, settings, wanted, options.mirror, options.use_color)
    name = options.segmenter or DEFAULT_BACKEND
    if settings.get("image", {}).get("color") or not backend_named(name).mode_for(Data.LANDMARKS):
        raise InputError("no built-in model reads colour crops: make one with `hand-gesture train`")
    use_color = options.use_color and options.feature in ("", "learned", "landmarks")
    return SegmentationStage(name, settings, Data.LANDMARKS, options.mirror, use_color)


def feature_stage(options: Options) -> FeatureStage:
    return fitted_feature(options)


def classifier_stage(
    options: Options, taught: bool = True, stop_gestures: Collection[str] = ()
) -> ClassifierStage:
    """Without `taught` it is ready at once, and can serve while the taught postures are fitted.

    The `stop_gestures` are recognised whatever the vocabulary, and nothing takes their place.
    """
    model, library = posture_model(options), Library(options.gestures)
    left_out = library.left_out(options.vocabulary, stop_gestures, model.labels, taught)
    if taught:
        return with_taught_postures(model, library, left_out, options.confidence, stop_gestures)
    return ClassifierStage(model, options.confidence, switched_off=left_out)


def motion_stage(
    options: Options, taught: bool = True, stop_gestures: Collection[str] = ()
) -> MotionStage:
    """It takes the same arguments as `classifier_stage`."""
    model, library = motion_model(options), Library(options.gestures)
    left_out = library.left_out(options.vocabulary, stop_gestures, model.labels, taught)
    if taught:
        return with_taught_motions(model, library, left_out, stop_gestures)
    return MotionStage([model], left_out)
