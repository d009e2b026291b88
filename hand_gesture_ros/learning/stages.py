"""The deciding stages as options call for them, with the user's taught gestures fitted in."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from hand_gesture_ros.classifiers.stage import ClassifierStage
from hand_gesture_ros.classifiers.taught import TaughtPostures
from hand_gesture_ros.frames.recordings import Recording
from hand_gesture_ros.learning.motions import clips_of, fit_motions
from hand_gesture_ros.learning.selection import motion_model, posture_model
from hand_gesture_ros.motion.model import MotionModel, motion_classifier_step
from hand_gesture_ros.motion.stage import MotionStage
from hand_gesture_ros.options import Options
from hand_gesture_ros.segmentation.simple_segmenters import ReadyCrop
from hand_gesture_ros.segmentation.view import Needs
from hand_gesture_ros.teaching.library import Crops, Library
from hand_gesture_ros.teaching.samples import hand_in


def classifier_stage(options: Options) -> ClassifierStage:
    library = Library(options.gestures)
    off = library.switched_off()
    taught = taught_postures([crop for crop in library.postures() if crop[0] not in off], off)
    return ClassifierStage(posture_model(options), options.confidence, taught, off)


def motion_stage(options: Options) -> MotionStage:
    library = Library(options.gestures)
    off = library.switched_off()
    taught = taught_motions([r for r in library.motions() if r.spans[0].label not in off])
    return MotionStage([*filter(None, [taught]), motion_model(options)], off)


def taught_postures(crops: Crops, switched_off: Collection[str] = ()) -> TaughtPostures | None:
    segmenter, labels, embeddings = ReadyCrop(Needs()), [], []
    for label, depth in crops:
        hand = hand_in(depth, segmenter)
        mirrored = hand_in(depth[:, ::-1], segmenter)
        if hand and mirrored:
            labels.append(label)
            embeddings.append((hand.embedding, mirrored.embedding))
    if not labels:
        return None
    own, other = np.array(embeddings).transpose(1, 0, 2)
    return TaughtPostures(own, other, labels, switched_off)


def taught_motions(recordings: Sequence[Recording]) -> MotionModel | None:
    clips = [clip for recording in recordings for clip in clips_of(recording)]
    quick = motion_classifier_step("rocket", {"rocket": {"kernels": 1000}})
    return fit_motions(quick, clips) if clips else None
