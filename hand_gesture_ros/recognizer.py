"""Recognition for Python callers. It chains the stages that the nodes run one each."""

from __future__ import annotations

import logging
import os
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from hand_gesture_ros.control.operator import Operator
from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.camera import Camera
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.labels import NONE
from hand_gesture_ros.core.motion import Motion
from hand_gesture_ros.core.pointing import Pointing
from hand_gesture_ros.core.scene import Person, Scene
from hand_gesture_ros.core.skeleton import Skeleton
from hand_gesture_ros.motions.everyone import EveryonesMotions
from hand_gesture_ros.motions.stage import MotionStage
from hand_gesture_ros.perception.stage import WITHOUT_NETWORKS
from hand_gesture_ros.pipeline import stages
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.pointing.stage import PointingStage, settle_pointing
from hand_gesture_ros.postures.spelling import Speller
from hand_gesture_ros.postures.stage import NO_HAND

__all__ = ["Camera", "Recognizer", "Result"]

Point = tuple[float, float, float]


@dataclass
class Result:
    """`hands` and `people` are the whole scene. The rest is about the operator."""

    stamp: float | None
    label: str = NONE
    confidence: float = 0.0
    position: Point | None = None  # Of the active hand's palm.
    hands: list[Hand] = field(default_factory=list)  # Everyone's, each with its label.
    people: list[Person] = field(default_factory=list)
    up: Array | None = None  # A unit vector against gravity, where the depth image shows it.
    features: Array | None = None  # The active hand's vector.
    joints: dict[str, Point] = field(default_factory=dict)
    completed: Motion | None = None
    pointing: Pointing | None = None  # The arm's ray; or during `one`, the finger's.
    frame_label: str = NONE  # What this frame alone shows, before steadying.
    ranking: tuple[tuple[str, float], ...] = ()
    spelling: str = ""  # The letters of the word that is being spelt.
    word: str | None = None  # The word that this frame completes.
    problem: str | None = None  # Why this input cannot give a good result, if it cannot.

    @property
    def estimated(self) -> bool:
        """Whether `position` is a guess from the hand's size, for want of depth."""
        return any(hand.active and hand.estimated for hand in self.hands)

    @property
    def motion(self) -> str | None:
        return self.completed.label if self.completed else None


class Recognizer:
    """Takes the fields of `Options` as keywords. One instance follows one camera."""

    options: Options
    motion_stage: MotionStage | None
    _speller: Speller | None

    def __init__(
        self, model: str | os.PathLike[str] = "", motions: bool = False, **options: Any
    ) -> None:
        given = {"model": model, "motions": motions, **options}
        chosen = {
            name: os.fspath(value) if isinstance(value, os.PathLike) else value
            for name, value in given.items()
            if value is not None
        }
        self.options = Options(**chosen)
        stages.check(self.options)
        self._segmentation = stages.segmentation_stage(self.options)
        self._features = stages.feature_stage(self.options)
        self._operator = Operator()
        self._pointing = PointingStage()  # For joints from another tracker.
        self._load_gestures(self.options)
        self._owes_notice = self._segmentation.lacks_color_networks
        self.needs_color = self._segmentation.needs_color
        self.needs_depth = self._segmentation.needs_depth

    def process(
        self,
        depth: Array | None = None,
        stamp: float | None = None,
        *,
        color: Array | None = None,
        camera: Camera | None = None,
        color_camera: Camera | None = None,
    ) -> Result:
        """Recognises one frame: depth in uint16 millimetres or float metres, RGB, or both.

        Without a stamp in seconds the frame is a still picture, with no tracking or steadying.
        `color_camera` is for colour that is not registered to depth; it is found without, too.
        Raises `InputError` for an array that is no such image.
        """
        frame = Frame.checked(depth, color, camera, stamp)
        return self.process_frame(
            replace(frame, color_camera=color_camera) if color_camera else frame
        )

    def process_frame(self, frame: Frame) -> Result:
        scene = self._segmentation.process(frame)
        if self._owes_notice and frame.color is not None:
            self._owes_notice = False
            logging.getLogger(__name__).warning(WITHOUT_NETWORKS)
        self._features.extract_all(scene.hands, frame.stamp)
        decisions = self._classifier.decide_all(scene.hands, frame.stamp)
        self._operator.choose(scene, frame.stamp)
        hand = scene.active
        decision = decisions[hand.track_id] if hand else NO_HAND
        result = Result(
            frame.stamp,
            decision.label,
            decision.confidence,
            position=tuple(hand.position.tolist()) if hand else None,
            hands=scene.hands,
            features=hand.vector if hand else None,
            frame_label=decision.frame_label,
            ranking=decision.ranking,
            problem=scene.problem or scene.color_problem,
        )
        if self._speller and frame.stamp is not None:
            result.word = self._speller.see(decision, frame.stamp)
            result.spelling = self._speller.text
        if self._motions:
            self._segmentation.follow_arms(scene)
            self._add_motions(scene, result, self._motions)
        result.people, result.up = scene.people, scene.up
        result.pointing = settle_pointing(scene)
        return result

    def process_skeleton(self, skeleton: Skeleton | None, stamp: float | None) -> Result:
        """Spots motions and pointing in one person's joints from another tracker."""
        if self.motion_stage is None:
            return Result(stamp)
        person = Person(skeleton.operator_id if skeleton else 0, np.zeros(3), skeleton)
        self._pointing.process(Scene(people=[person]), Frame(stamp=stamp))
        skeleton, motion = self.motion_stage.process(skeleton, stamp)
        joints = skeleton.named() if skeleton else {}
        problem = self.motion_stage.problem
        return Result(
            stamp, joints=joints, completed=motion, pointing=person.pointing, problem=problem
        )

    def select_operator(self, person_id: int) -> None:
        """Keeps the operator's place for one of the last result's `people`; 0 frees it."""
        self._operator.lock(person_id)

    def use_vocabulary(self, name: str) -> None:
        """From the next frame on. It also takes in whatever has been taught meanwhile.

        Raises `InputError`, and changes nothing, if there is no such vocabulary.
        """
        self._load_gestures(replace(self.options, vocabulary=name))

    def finish_word(self) -> str | None:
        """Completes the word that is being spelt, without waiting for a pause."""
        return self._speller.finish() if self._speller else None

    def reset(self) -> None:
        """Forgets the frames so far, before those of another recording."""
        self._segmentation.reset()
        self._operator = Operator()
        self._speller = self._speller and Speller()
        self.process_skeleton(None, None)

    def retake_background(self) -> None:
        """Makes the next frame the `background` segmenter's background."""
        self._segmentation.retake_background()

    def _load_gestures(self, options: Options) -> None:
        classifier = stages.classifier_stage(options)
        self.motion_stage = stages.motion_stage(options) if options.motions else None
        self.options = options
        self._classifier = classifier
        self._speller = Speller() if classifier.spells else None
        self._motions = EveryonesMotions(self.motion_stage) if self.motion_stage else None
        self.model = classifier.model
        self.labels = set(classifier.labels)
        self.warnings = list(classifier.warnings)  # Taught samples that could not be used.
        if self.motion_stage:
            self.labels |= self.motion_stage.labels
            self.warnings += self.motion_stage.warnings

    def _add_motions(self, scene: Scene, result: Result, motions: EveryonesMotions) -> None:
        motions.process(scene.people, result.stamp, scene.up)
        result.problem = result.problem or motions.problem
        if result.stamp is None:  # A still has no next frame on which the skeletons could count.
            self._operator.choose(scene, None)
        for person in scene.people:
            if person.completed and self._operator.note_motion(person.id):
                result.completed = person.completed
        result.joints = scene.operator.joints if scene.operator else {}
