"""Feeds the dashboard. It sends no command, so a page can stop the robot but never drive it."""

from __future__ import annotations

import math
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import PoseStamped
from rcl_interfaces.srv import SetParameters
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import String

from hand_gesture_ros.control.controller import State
from hand_gesture_ros.core.camera import Camera
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.fields import described
from hand_gesture_ros.dashboard.board import Board
from hand_gesture_ros.dashboard.server import Server
from hand_gesture_ros.io.images.decoding import decode_color
from hand_gesture_ros.msg import (
    GestureStamped,
    Hands,
    OperatorChoice,
    People,
    TeleopMapping,
    TeleopState,
)
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.ros.graph import Setup
from hand_gesture_ros.ros.support.base_node import (
    EVENTS,
    LATCHED,
    BaseNode,
    OptionalSubscriptions,
)
from hand_gesture_ros.ros.support.lesson_feed import LessonFeed
from hand_gesture_ros.ros.support.mapping import MAPPING_TOPIC, roles_from_message
from hand_gesture_ros.ros.support.messages import active_hand
from hand_gesture_ros.ros.support.scene_messages import labelled_hands, people_from_message
from hand_gesture_ros.ros.support.vocabulary import (
    SWITCH_SERVICE,
    VOCABULARY_TOPIC,
    check_switched,
    switch_request,
)
from hand_gesture_ros.srv import SelectOperator

_PERIOD = 0.1  # Seconds between looks at what the page wants.
_ANSWER_WITHIN = 2.0


@dataclass(frozen=True)
class Parameters:
    token: str = described(
        "", "The dashboard's token; empty makes a random one where one is needed"
    )


class Dashboard(BaseNode):
    def __init__(self, arguments: list[str] | None = None) -> None:
        super().__init__("dashboard", arguments)
        address = self.declare(Setup, ["dashboard_host", "dashboard_port"])
        gestures = self.declare(Options, ["gestures"]).gestures
        self._board = Board(gestures, self._select_operator, self._use_vocabulary)
        self._sight = self._board.sight
        self._lessons = LessonFeed(self)
        self._selection = self.create_client(SelectOperator, "select_operator")
        self._switching = self.create_client(SetParameters, SWITCH_SERVICE)
        self._frames = OptionalSubscriptions(
            self,
            (Image, "gesture/view/image", self._on_picture),
            (CameraInfo, "gesture/view/camera_info", self._on_camera),
            (GestureStamped, "gesture", self._on_posture),
            (Hands, "hands", self._on_hands),
            (People, "people", self._on_people),
            (PoseStamped, "robot_pose", self._on_robot),
        )
        self._events = OptionalSubscriptions(
            self,
            (GestureStamped, "gesture/dynamic", lambda made: self._board.see_motion(made.label)),
            (DiagnosticArray, "/diagnostics", self._on_diagnostics),
            qos=EVENTS,
        )
        self.create_subscription(OperatorChoice, "people/operator", self._on_choice, LATCHED)
        self.create_subscription(TeleopState, "teleop/state", self._on_teleop, LATCHED)
        self.create_subscription(TeleopMapping, MAPPING_TOPIC, self._on_mapping, LATCHED)
        self.create_subscription(String, VOCABULARY_TOPIC, self._on_vocabulary, LATCHED)
        self.create_subscription(String, "gesture/spelling", self._on_spelling, LATCHED)
        self.create_subscription(
            String, "gesture/text", lambda word: self._board.transcript.add(word.data), EVENTS
        )
        token = self.declare(Parameters).token
        self._server = Server(self._board, address.dashboard_host, address.dashboard_port, token)
        self.get_logger().info(self._server.invitation())
        self.every(_PERIOD, self._follow_the_page)

    def close(self) -> None:
        self._server.close()

    def _follow_the_page(self) -> None:
        for inputs in (self._frames, self._events):
            inputs.set(self._board.is_watched())
        self._lessons.feed(self._board.classroom.advance(time.monotonic()))

    def _select_operator(self, person_id: int) -> None:
        if not self._call(self._selection, SelectOperator.Request(operator_id=person_id)).success:
            raise InputError("that person is no longer in view")

    def _use_vocabulary(self, name: str) -> None:
        check_switched(self._call(self._switching, switch_request(name)))

    def _call(self, client: Any, request: Any) -> Any:
        """Runs on one of the server's threads, while this node's own takes the answer."""
        answered = threading.Event()
        answer = client.call_async(request)
        answer.add_done_callback(lambda _: answered.set())
        if not answered.wait(_ANSWER_WITHIN):
            client.remove_pending_request(answer)
            raise InputError(f"the classifier does not answer on {client.srv_name}")
        return answer.result()

    def _on_vocabulary(self, name: String) -> None:
        self._board.vocabulary = name.data

    def _on_spelling(self, letters: String) -> None:
        self._board.transcript.spelling = letters.data

    def _on_picture(self, message: Image) -> None:
        self._sight.see_picture(decode_color(message))

    def _on_camera(self, message: CameraInfo) -> None:
        fx, _, cx, _, fy, cy, *_ = message.k.tolist()
        self._sight.camera = Camera(message.width, message.height, fx, fy, cx, cy)

    def _on_posture(self, message: GestureStamped) -> None:
        ranking = zip(message.likeliest_labels, message.likeliest_confidences, strict=False)
        self._sight.see_posture(message.label, list(ranking), self.age(message.header))
        self.handled(message.header)

    def _on_hands(self, message: Hands) -> None:
        hand = active_hand(message)
        self._sight.see_hand(hand and (hand.shown, hand.readable, hand.position[2]))
        self._sight.frozen = message.frozen

    def _on_people(self, message: People) -> None:
        with suppress(InputError):  # The nodes before this one have said why.
            self._sight.see_people(people_from_message(message).people, labelled_hands(message))

    def _on_choice(self, choice: OperatorChoice) -> None:
        self._sight.selected = choice.operator_id if choice.selected else 0

    def _on_teleop(self, message: TeleopState) -> None:
        self._board.driving.see_state(State(message.state), message.reason)

    def _on_robot(self, message: PoseStamped) -> None:
        place, turn = message.pose.position, message.pose.orientation
        self._board.driving.see_robot(place.x, place.y, 2 * math.atan2(turn.z, turn.w))

    def _on_mapping(self, message: TeleopMapping) -> None:
        self._board.driving.see_mapping(message.file, roles_from_message(message))

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        for status in message.status:
            namespace, _, node = status.name.rpartition("/")
            is_ours = status.hardware_id == "hand_gesture_ros"
            is_beside = namespace == self.get_namespace().rstrip("/")
            if is_ours and is_beside and status.level != DiagnosticStatus.OK:
                self._board.see_problem(f"{node}: {status.message}")
