"""What a sample is taken for by the gestures that exist already."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from hand_gesture_ros.core.labels import NONE
from hand_gesture_ros.io.datasets.recordings import Recording
from hand_gesture_ros.motions.model import MotionModel
from hand_gesture_ros.motions.stage import MotionStage
from hand_gesture_ros.perception.backends import FROM_DEPTH
from hand_gesture_ros.perception.blobs.segmenters import ReadyCrop
from hand_gesture_ros.postures.model import PostureModel
from hand_gesture_ros.postures.stage import ClassifierStage
from hand_gesture_ros.teaching.color_sample import PostureSample
from hand_gesture_ros.teaching.fitting import with_taught_motions, with_taught_postures
from hand_gesture_ros.teaching.library import Library
from hand_gesture_ros.teaching.samples import first_motion_in, hand_in


def posture_reader(library: Library, left_out: frozenset[str]) -> Callable[[PostureSample], str]:
    """A function from a sample to its label. It fits nothing until it is first called."""

    @cache
    def fitted() -> tuple[ReadyCrop, ClassifierStage]:
        return ReadyCrop(FROM_DEPTH), with_taught_postures(
            PostureModel.built_in(), library, left_out
        )

    def read(crop: PostureSample) -> str:
        segmenter, classifier = fitted()
        hand = hand_in(crop, segmenter)
        return classifier.decide(hand, hand.embedding, None).label if hand else NONE

    return read


def motion_reader(library: Library, left_out: frozenset[str]) -> Callable[[Recording], str]:
    """A function from a recording to the first motion spotted in it."""

    @cache
    def fitted() -> MotionStage:
        return with_taught_motions(MotionModel.built_in(), library, left_out)

    return lambda recording: first_motion_in(recording, fitted())
