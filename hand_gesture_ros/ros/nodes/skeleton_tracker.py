"""Steadies everyone's joints, and spots motions in them."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from std_msgs.msg import Header, String
from visualization_msgs.msg import MarkerArray

from hand_gesture_ros import msg
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.fields import described
from hand_gesture_ros.core.labels import MOTIONS, Side
from hand_gesture_ros.core.motion import Motion
from hand_gesture_ros.core.scene import Person, Scene
from hand_gesture_ros.core.skeleton import LEFT_WRIST, RIGHT_WRIST, Skeleton
from hand_gesture_ros.io.images.decoding import seconds
from hand_gesture_ros.motions.everyone import EveryonesMotions
from hand_gesture_ros.motions.stage import MotionStage
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.pipeline.stages import motion_stage
from hand_gesture_ros.ros.support.azure import AzureBodies
from hand_gesture_ros.ros.support.base_node import (
    EVENTS,
    LATCHED,
    NEWEST,
    PATIENCE,
    OptionalSubscriptions,
)
from hand_gesture_ros.ros.support.camera_input import BEST_EFFORT
from hand_gesture_ros.ros.support.in_process import Inlet
from hand_gesture_ros.ros.support.messages import point, skeleton_from_message, skeleton_to_message
from hand_gesture_ros.ros.support.scene_messages import people_from_message
from hand_gesture_ros.ros.support.stage_node import StageNode
from hand_gesture_ros.ros.support.vocabulary import VOCABULARY_TOPIC
from hand_gesture_ros.teaching.library import MOTION, Library
from hand_gesture_ros.teaching.vocabularies import DEFAULT


@dataclass(frozen=True)
class Parameters:
    azure: bool = described(False, "`joints` is an Azure Kinect's MarkerArray, not a Skeleton")


class SkeletonTracker(StageNode[MotionStage]):
    """It reads `people/joints`; or `joints`, where that comes from another tracker."""

    gesture_kind = MOTION

    def __init__(self, arguments: list[str] | None = None) -> None:
        self._vocabulary = ""  # The classifier's.
        self._stand_in = MotionStage([])  # While there is no stage.
        super().__init__("skeleton_tracker", arguments)
        Inlet(self, String, VOCABULARY_TOPIC, self._on_vocabulary, LATCHED)
        self._skeletons = self.create_publisher(msg.Skeleton, "skeleton", NEWEST)
        self._operators_motions = self.create_publisher(
            msg.GestureStamped, "gesture/dynamic", EVENTS
        )
        self._all_motions = self.create_publisher(msg.GestureStamped, "people/motions", EVENTS)
        self._motions = EveryonesMotions(self._stand_in)
        self._azure = AzureBodies()
        self._choice = msg.OperatorChoice()
        self._people_heard = -math.inf
        self._plain_joints: OptionalSubscriptions | None = None
        if self.declare(Parameters).azure:
            self.input = Inlet(self, MarkerArray, "joints", self._on_markers, BEST_EFFORT)
        elif self.resolve_topic_name("joints") != self.resolve_topic_name(
            "joints", only_expand=True
        ):
            self.input = Inlet(self, msg.Skeleton, "joints", self._on_joints, BEST_EFFORT)
        else:
            self.input = Inlet(self, msg.People, "people/joints", self._on_people, BEST_EFFORT)
            Inlet(self, msg.OperatorChoice, "people/operator", self._on_choice, LATCHED)
            joints = (msg.Skeleton, "joints", self._on_joints)
            self._plain_joints = OptionalSubscriptions(self, joints, qos=BEST_EFFORT)

    def build(self, options: Options) -> Iterator[MotionStage]:
        options = replace(options, vocabulary=self._vocabulary)
        if not self.has_taught_stop(options):
            yield motion_stage(options, taught=False, stop_gestures=self.stop_gestures)
        if Library(options.gestures).revision():
            yield motion_stage(options, stop_gestures=self.stop_gestures)

    def rebuild(self) -> None:
        """The old models go on spotting the stop gestures until the new ones are ready."""
        if (old := self.stage) and self.stop_gestures:
            known = set(MOTIONS).union(*(model.labels for model in old.models))
            self._stand_in = MotionStage([*old.models], known - (old.labels & self.stop_gestures))
        super().rebuild()

    def housekeeping(self) -> None:
        super().housekeeping()
        if self._plain_joints:
            self._plain_joints.set(not self._hears_segmentation())
        for warning in self.stage.warnings if self.stage else ():
            self.complain(warning)

    def why_silent(self) -> str | None:
        """Segmentation is silent on purpose with `motions` off, and otherwise says why itself."""
        if self._plain_joints and self.count_publishers(self.input.topic):
            return None
        return super().why_silent()

    def _hears_segmentation(self) -> bool:
        return time.monotonic() - self._people_heard < PATIENCE

    def _on_vocabulary(self, name: String) -> None:
        if name.data != (self._vocabulary or DEFAULT):
            self._vocabulary = name.data
            self.rebuild()

    def _on_choice(self, choice: msg.OperatorChoice) -> None:
        self._choice = choice

    def _on_people(self, message: msg.People) -> None:
        self._people_heard = time.monotonic()
        try:
            scene = people_from_message(message)
        except InputError as error:
            self.complain(str(error))
            return
        if self._choice.held:
            scene.mark_operator(self._choice.operator_id, self._choice.track_id)
        self._track(scene, message.header, place_is_free=not self._choice.held)

    def _on_joints(self, message: msg.Skeleton) -> None:
        if self._hears_segmentation():
            return
        try:
            skeleton = skeleton_from_message(message)
        except InputError as error:
            self.complain(str(error))
            return
        # One id serves for all: the stage itself starts over when the skeleton's id changes.
        person = Person(0, np.zeros(3), skeleton, is_operator=True)
        self._track(Scene(people=[person]), message.header)

    def _on_markers(self, message: MarkerArray) -> None:
        # Only markers have stamps, so an empty array has none.
        now = Header(stamp=self.get_clock().now().to_msg())
        header = message.markers[0].header if message.markers else now
        self._track(Scene(people=self._azure.people(message.markers)), header)

    def _track(self, scene: Scene, header: Header, place_is_free: bool = False) -> None:
        self._motions.template = self.stage or self._stand_in
        self._motions.process(scene.people, seconds(header.stamp), scene.up)
        for person in scene.people:
            if person.completed and person.skeleton:
                gesture = self._gesture(person.completed, person.skeleton, header)
                self._all_motions.publish(gesture)
                if person.is_operator or place_is_free:  # Then the motion makes them the operator.
                    self._operators_motions.publish(gesture)
        if self._skeletons.get_subscription_count():
            skeleton = scene.operator.skeleton if scene.operator else None
            self._skeletons.publish(skeleton_to_message(skeleton, header))
        self.handled(header)
        if self._motions.problem:
            self.complain(self._motions.problem)

    def _gesture(self, motion: Motion, skeleton: Skeleton, header: Header) -> msg.GestureStamped:
        wrist = skeleton.points[LEFT_WRIST if motion.side == Side.LEFT else RIGHT_WRIST]
        return msg.GestureStamped(
            header=header,
            label=motion.label,
            confidence=motion.confidence,
            hand=int(motion.side),
            operator_id=skeleton.operator_id,
            position=point(np.nan_to_num(wrist)),
            duration=seconds(header.stamp) - motion.start,
            model_revision=self.revision,
        )
