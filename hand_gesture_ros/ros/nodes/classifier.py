"""Names every shown hand's posture, and chooses the operator."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from geometry_msgs.msg import Vector3
from std_msgs.msg import Header, String

from hand_gesture_ros.control.operator import Operator
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.scene import Scene
from hand_gesture_ros.io.images.decoding import seconds
from hand_gesture_ros.msg import Features, GestureStamped, OperatorChoice, People
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.pipeline.stages import classifier_stage
from hand_gesture_ros.pointing.stage import settle_pointing
from hand_gesture_ros.postures.stage import NO_HAND, UNREAD, ClassifierStage, Decision
from hand_gesture_ros.ros.support.base_node import EVENTS, LATCHED, NEWEST
from hand_gesture_ros.ros.support.in_process import Inlet, Outlet
from hand_gesture_ros.ros.support.messages import point
from hand_gesture_ros.ros.support.posture_events import PostureEvents
from hand_gesture_ros.ros.support.scene_messages import hands_from_message, people_to_message
from hand_gesture_ros.ros.support.stage_node import StageNode
from hand_gesture_ros.ros.support.target_outputs import TargetOutputs
from hand_gesture_ros.ros.support.text_output import TextOutput
from hand_gesture_ros.ros.support.vocabulary import VOCABULARY_TOPIC
from hand_gesture_ros.srv import SelectOperator
from hand_gesture_ros.teaching.library import POSTURE, Library
from hand_gesture_ros.teaching.vocabularies import DEFAULT


class Classifier(StageNode[ClassifierStage]):
    gesture_kind = POSTURE

    def __init__(self, arguments: list[str] | None = None) -> None:
        self._extracted = ("", "")  # The extractor's feature and settings.
        self._vocabularies: Outlet | None = None
        super().__init__("classifier", arguments)
        self._vocabularies = Outlet(self, String, VOCABULARY_TOPIC, LATCHED)
        self._announce_vocabulary()
        self._text = TextOutput(self)
        self._operator = Operator()
        self._announced: OperatorChoice | None = None
        self._gestures = self.create_publisher(GestureStamped, "gesture", NEWEST)
        self._people = self.create_publisher(People, "people", NEWEST)
        self._targets = TargetOutputs(self)
        self._choices = Outlet(self, OperatorChoice, "people/operator", LATCHED)
        self._events = PostureEvents(self)
        self.create_service(SelectOperator, "select_operator", self._select_operator)
        self.create_subscription(GestureStamped, "gesture/dynamic", self._on_motion, EVENTS)
        self.input = Inlet(self, Features, "features", self._on_features)

    def build(self, options: Options) -> Iterator[ClassifierStage]:
        """Without a model of the user's, the model is the one for whatever the extractor sends."""
        if not options.model:
            feature, settings = self._extracted
            options = replace(options, feature=feature, settings=f"{options.settings} {settings}")
        if not self.has_taught_stop(options):
            yield classifier_stage(options, taught=False, stop_gestures=self.stop_gestures)
        if Library(options.gestures).revision():
            yield classifier_stage(options, stop_gestures=self.stop_gestures)

    def rebuild(self) -> None:
        super().rebuild()
        self._announce_vocabulary()

    def housekeeping(self) -> None:
        super().housekeeping()
        self._events.expire()
        self._text.expire()
        for warning in self.stage.warnings if self.stage else ():
            self.complain(warning)

    def close(self) -> None:
        self._targets.close()

    def _on_features(self, message: Features) -> None:
        if (message.feature, message.settings) != self._extracted:
            self._extracted = message.feature, message.settings
            self.rebuild()
        try:
            scene = hands_from_message(message.scene)
        except InputError as error:
            self.complain(str(error))
            return
        header, stamp = message.header, seconds(message.header.stamp)
        stage = self._stage_for(message.signature)
        decisions = stage.decide_all(scene.hands, stamp) if stage else {}
        self._operator.choose(scene, stamp)
        if hand := scene.active:
            decision = decisions.get(hand.track_id, UNREAD)
        else:
            decision = UNREAD if message.scene.frozen else NO_HAND
        gesture = self._gesture(header, decision, hand)
        self._gestures.publish(gesture)
        pointing = settle_pointing(scene)
        if self._people.get_subscription_count():
            self._people.publish(people_to_message(scene, header))
        self._announce_operator(scene)
        if self._operator.locked_to and not scene.operator:
            self.complain("the selected operator is out of view: select_operator with 0 frees it")
        self._events.see(gesture)
        if stage and stage.spells:
            self._text.see(decision, stamp)
        self._targets.publish(pointing, hand, header)
        self.handled(header)

    def _stage_for(self, signature: str) -> ClassifierStage | None:
        """No vector is ever classified by a model that was made for another feature."""
        stage = self.stage
        if stage and signature and signature != stage.signature:
            self.complain(
                f"the model needs the feature {stage.signature}, but gets {signature}: "
                "give feature_extractor the same model"
            )
        return stage if stage and signature == stage.signature else None

    def _gesture(self, header: Header, decision: Decision, hand: Hand | None) -> GestureStamped:
        gesture = GestureStamped(
            header=header,
            label=decision.label,
            confidence=decision.confidence,
            model_revision=self.revision,
            likeliest_labels=[label for label, _ in decision.ranking],
            likeliest_confidences=[chance for _, chance in decision.ranking],
        )
        if hand:
            gesture.hand = int(hand.side)
            gesture.position = point(hand.position)
            gesture.track_id, gesture.operator_id = hand.track_id, hand.operator_id
            if hand.body_offset is not None:
                gesture.has_body_offset = True
                gesture.body_offset = point(hand.body_offset, Vector3)
        return gesture

    def _announce_vocabulary(self) -> None:
        if self._vocabularies:
            self._vocabularies.publish(String(data=self.options.vocabulary or DEFAULT))

    def _announce_operator(self, scene: Scene) -> None:
        choice = OperatorChoice(
            operator_id=self._operator.person_id,
            track_id=scene.active.track_id if scene.active else 0,
            held=self._operator.is_held,
            selected=bool(self._operator.locked_to),
        )
        if choice != self._announced:
            self._announced = choice
            self._choices.publish(choice)

    def _on_motion(self, motion: GestureStamped) -> None:
        self._operator.note_motion(motion.operator_id)

    def _select_operator(
        self, request: SelectOperator.Request, response: SelectOperator.Response
    ) -> SelectOperator.Response:
        try:
            self._operator.lock(request.operator_id)
        except InputError as error:
            response.message = str(error)
            return response
        response.success = True
        response.message = "the place is kept for them" if request.operator_id else "it is free"
        return response
