"""From what was seen to what is stored, and from what is stored to what is compared."""

from __future__ import annotations

import hashlib
from dataclasses import replace

import cv2
import numpy as np

from hand_gesture_ros.core.camera import KINECT
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.hand import PATCH, Hand, palm_centre
from hand_gesture_ros.core.labels import NONE, ONE_ARM_MOTIONS
from hand_gesture_ros.core.skeleton import Skeleton
from hand_gesture_ros.io.datasets.recordings import Recording, Span
from hand_gesture_ros.learning.motions import clips_of
from hand_gesture_ros.motions.body_track import BOTH_WRISTS, WRISTS
from hand_gesture_ros.motions.stage import MotionStage
from hand_gesture_ros.perception.blobs.segmenters import ReadyCrop
from hand_gesture_ros.perception.color.bundle import color_bundle
from hand_gesture_ros.perception.color.space import as_seen
from hand_gesture_ros.teaching.color_sample import ColorSample, PostureSample

_AT_REST = 0.12  # Arm lengths from where the wrists began or ended.
_LEAST_MOVEMENT = 0.25
_LEAD = 0.2  # Seconds kept either side of the movement.
_CONTEXT = 1.0  # Seconds stored either side of a span.
_HELD = np.arange(1, 10) / 10  # Seconds for which the last skeleton is repeated, to end a motion.
# A clap holds a wave, but a model of a clap takes no waves. A push is made with two arms too.
_ONE_ARMED = set(ONE_ARM_MOTIONS) - {"push"}
_COMPARABLE = 0.6  # The share of the busier wrist's travel from which the other counts as moving.


def is_teachable(hand: Hand) -> bool:
    has_picture = hand.depth is not None or (hand.color is not None and hand.landmarks is not None)
    return hand.shown and hand.readable and has_picture


def crop_of(hand: Hand) -> PostureSample:
    """Depth is stored at the size a Kinect would see it, which is how data sets hold crops."""
    hand = hand.upright()
    if hand.depth is None:
        assert hand.color is not None and hand.landmarks is not None
        return ColorSample(hand.color, hand.landmarks)
    side = round(PATCH.width * KINECT.fx / hand.position[2])
    return cv2.resize(hand.depth, (side, side), interpolation=cv2.INTER_NEAREST_EXACT)


def hand_in(crop: PostureSample, segmenter: ReadyCrop) -> Hand | None:
    if isinstance(crop, ColorSample):
        chances = color_bundle().postures.judge(as_seen(crop.landmarks)).chances
        return Hand(palm_centre(crop.landmarks), crop.landmarks, color_chances=chances)
    return next(iter(segmenter.segment(Frame(np.ascontiguousarray(crop))).hands), None)


def first_motion_in(recording: Recording, stage: MotionStage) -> str:
    stage.process(None, None)
    stamps = np.append(recording.stamps, recording.stamps[-1] + _HELD)
    points = np.pad(recording.points, ((0, len(_HELD)), (0, 0), (0, 0)), "edge")
    for stamp, joints in zip(stamps.tolist(), points, strict=True):
        _, motion = stage.process(Skeleton.of(joints), stamp)
        if motion and not (motion.label in _ONE_ARMED and _moves_both_arms(recording)):
            return motion.label
    return NONE


def _moves_both_arms(recording: Recording) -> bool:
    poses = clips_of(recording)[0].poses
    travels = [np.ptp(poses[:, wrist], axis=0).max() for wrist in WRISTS.values()]
    return bool(min(travels) > _COMPARABLE * max(travels))


def fingerprint(sample: PostureSample | Recording) -> str:
    """The same for a sample and its stored copy."""
    if isinstance(sample, Recording):
        sample = np.nan_to_num(sample.points).round(4) + 0.0  # Adding makes -0.0 into 0.0.
    elif isinstance(sample, ColorSample):
        sample = sample.picture
    return hashlib.sha256(sample.tobytes()).hexdigest()


def with_movement_marked(recording: Recording, label: str) -> Recording | None:
    """Labels the stretch in which the arms move, if they do."""
    (clip,) = clips_of(replace(recording, spans=[Span(0, 0, NONE)]))
    if len(clip.stamps) < 5:
        return None
    wrists = clip.poses[:, BOTH_WRISTS]
    if np.ptp(wrists, axis=0).max() < _LEAST_MOVEMENT:
        return None
    begun = np.abs(wrists - wrists[0]).max(axis=1) > _AT_REST
    unfinished = np.abs(wrists - wrists[-1]).max(axis=1) > _AT_REST
    start = float(clip.stamps[begun][0]) - _LEAD
    end = float(clip.stamps[unfinished][-1]) + _LEAD
    return excerpt(recording, Span(max(start, clip.stamps[0]), min(end, clip.stamps[-1]), label))


def excerpt(recording: Recording, span: Span) -> Recording:
    """One span with its surroundings, timed from zero. Neighbouring spans are left out."""
    first = span.start - _CONTEXT
    last = span.end + _CONTEXT
    for other in recording.spans:
        if other.start < span.start:
            first = max(first, min(other.end, span.start))
        elif other.start > span.start:
            last = min(last, max(other.start, span.end))
    kept = (recording.stamps >= first - 1e-3) & (recording.stamps <= last + 1e-3)
    origin = float(recording.stamps[kept][0]) if kept.any() else span.start
    shifted = Span(span.start - origin, span.end - origin, span.label)
    return Recording(
        recording.name, recording.stamps[kept] - origin, recording.points[kept], [shifted]
    )
