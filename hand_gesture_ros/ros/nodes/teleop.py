"""Drives a robot from gestures, and stops it whenever in doubt."""

from __future__ import annotations

import time
from dataclasses import replace
from pathlib import Path

from geometry_msgs.msg import Twist, TwistStamped
from rcl_interfaces.msg import ParameterEvent
from rclpy.qos import QoSProfile, ReliabilityPolicy
from std_msgs.msg import String

from hand_gesture_ros.control.config import Action, Config, load_config
from hand_gesture_ros.control.controller import Controller, Reason, State
from hand_gesture_ros.control.sightings import Sighting, Surroundings
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.labels import NONE, UNKNOWN
from hand_gesture_ros.core.scene import Scene
from hand_gesture_ros.io.images.decoding import seconds
from hand_gesture_ros.io.model_file import ModelFile
from hand_gesture_ros.msg import GestureStamped, People, TeleopState
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.ros.graph import NODE_OPTIONS
from hand_gesture_ros.ros.support.actions import make_trigger
from hand_gesture_ros.ros.support.base_node import EVENTS, LATCHED, BaseNode
from hand_gesture_ros.ros.support.mapping import publish_mapping
from hand_gesture_ros.ros.support.messages import xyz
from hand_gesture_ros.ros.support.scene_messages import labelled_hands, people_from_message
from hand_gesture_ros.ros.support.servo_output import ServoOutput
from hand_gesture_ros.ros.support.suspension import before_suspension
from hand_gesture_ros.ros.support.tool_input import ToolInput
from hand_gesture_ros.ros.support.velocity_outputs import JoyOutput, Output
from hand_gesture_ros.ros.teleop_graph import TeleopSetup
from hand_gesture_ros.ros.transport import config_folder
from hand_gesture_ros.teaching.library import Library
from hand_gesture_ros.teaching.uses import note_use

# A short stall must not skip the few frames that show a stop posture.
_NO_STOP_LOST = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
_TICK = 0.02  # Seconds.
_LONGEST_GAP = 0.045  # Between commands, where gestures come slowly or not at all.


class Teleop(BaseNode):
    def __init__(self, arguments: list[str] | None = None) -> None:
        super().__init__("teleop", arguments)
        setup = self.declare(TeleopSetup, ["config", "cmd_vel_topic"])
        path = _path_of(setup.config)
        config = _load(path, self.declare(Options, ["model", "motion_model", "gestures"]))
        publish_mapping(self, config, path)
        self._controller = Controller(config)
        self._triggers = [(action, make_trigger(self, action)) for action in config.all_actions]
        self._tool = ToolInput(self, config.follow, config.frame) if config.follow else None
        self._output = _make_output(self, config, setup.cmd_vel_topic or config.topic)
        self._states = self.create_publisher(TeleopState, "teleop/state", LATCHED)
        self._told: tuple[State, str] | None = None
        self._sent = 0.0
        self._input = self.create_subscription(
            GestureStamped, "gesture", self._on_posture, _NO_STOP_LOST
        )
        self.create_subscription(People, "people", self._on_people, _NO_STOP_LOST)
        self.create_subscription(GestureStamped, "gesture/dynamic", self._on_motion, EVENTS)
        self.create_subscription(GestureStamped, "people/motions", self._on_anyones_motion, EVENTS)
        self.create_subscription(ParameterEvent, "/parameter_events", self._on_parameters, EVENTS)
        self.create_subscription(String, "gesture/lesson", self._on_lesson, EVENTS)
        self.every(_TICK, self._tick)
        before_suspension(self, self._suspend)

    def housekeeping(self) -> None:
        self._output.housekeeping(self._controller.in_control)
        self._publish_state()
        if self._controller.reason in (Reason.OLD_STAMP, Reason.NO_UP, Reason.NO_TOOL):
            self.complain(self._controller.reason.value)

    def why_silent(self) -> str | None:
        return f"nothing arrives on {self._input.topic_name}: is recognition running there?"

    def close(self) -> None:
        self._stop_for_good(Reason.SHUTDOWN)
        if self._tool:
            self._tool.close()

    def _suspend(self) -> bool:
        self._stop_for_good(Reason.SUSPENDED)
        return True

    def _stop_for_good(self, reason: Reason) -> None:
        self._controller.stop(reason, time.monotonic())
        for _ in range(3 if self._controller.in_control else 0):
            self._command()
            time.sleep(_TICK)  # Time for a lost zero to be sent again.

    def _on_posture(self, message: GestureStamped) -> None:
        was_in_control = self._controller.in_control
        self._controller.tool = self._tool.placement() if self._tool else None
        triggered = self._controller.see_posture(self._sighting(message), time.monotonic())
        if self._controller.in_control and not was_in_control:
            self._output.housekeeping(engaged=True)
        self._command()
        self._trigger(triggered)
        self.handled(message.header)

    def _on_people(self, message: People) -> None:
        surroundings = Surroundings.of(_scene(message), seconds(message.header.stamp))
        self._controller.see_surroundings(surroundings, time.monotonic())
        if self._is_slowing() or self._controller.is_leading:
            self._command()

    def _on_motion(self, message: GestureStamped) -> None:
        self._trigger(self._controller.see_motion(self._sighting(message), time.monotonic()))

    def _on_anyones_motion(self, message: GestureStamped) -> None:
        self._controller.see_anyones_motion(message.label, time.monotonic())
        if self._is_slowing():
            self._command()

    def _on_lesson(self, _: String) -> None:
        self._controller.see_lesson(time.monotonic())
        self._command()

    def _on_parameters(self, event: ParameterEvent) -> None:
        namespace = self._input.topic_name.rpartition("/")[0]
        if event.changed_parameters and event.node in (f"{namespace}/{n}" for n in NODE_OPTIONS):
            self._controller.stop(Reason.MODEL_CHANGED, time.monotonic())
            self._command()

    def _trigger(self, triggered: list[Action]) -> None:
        for action, trigger in self._triggers:
            if any(action is each for each in triggered):
                trigger()

    def _tick(self) -> None:
        before = self._controller.state
        self._controller.expire(time.monotonic())
        is_due = time.monotonic() - self._sent > _LONGEST_GAP
        if is_due or self._is_slowing() or self._controller.state != before:
            self._command()

    def _is_slowing(self) -> bool:
        controller = self._controller
        return controller.reason != Reason.MOVING and bool(controller.commanded.any())

    def _command(self) -> None:
        self._sent = time.monotonic()
        if (velocity := self._controller.command(self._sent)) is not None:
            self._output.send(velocity)
        if self._told != (self._controller.state, self._reason()):
            self._publish_state()

    def _reason(self) -> str:
        hindrance = self._controller.state == State.ENGAGED and self._output.hindrance()
        return hindrance or self._controller.reason.value

    def _publish_state(self) -> None:
        controller = self._controller
        reason = self._reason()
        self._told = controller.state, reason
        message = TeleopState(state=int(controller.state), reason=reason)
        message.header.stamp = self.get_clock().now().to_msg()
        if controller.owner and controller.in_control:
            message.track_id = controller.owner.track_id
        self._states.publish(message)

    def _sighting(self, message: GestureStamped) -> Sighting:
        ranking = zip(message.likeliest_labels, message.likeliest_confidences, strict=False)
        return Sighting(
            message.label,
            message.confidence,
            seconds(message.header.stamp),
            self.age(message.header),
            message.track_id,
            message.operator_id,
            message.hand,
            xyz(message.position),
            xyz(message.body_offset) if message.has_body_offset else None,
            message.model_revision,
            message.duration,
            next(ranking, (NONE, 0.0)),
        )


def _scene(message: People) -> Scene:
    hands = labelled_hands(message)
    try:
        return replace(people_from_message(message), hands=hands)
    except InputError:  # Malformed joints must not hide a stop posture.
        return Scene(hands)


def _make_output(node: BaseNode, config: Config, topic: str) -> Output:
    if config.output == "servo":
        return ServoOutput(node, topic, config)
    if config.output == "joy":
        return JoyOutput(node, topic or "joy", config.gamepad)
    kind = {"auto": None, "twist": Twist, "twist_stamped": TwistStamped}[config.message]
    return Output(node, topic or "cmd_vel", kind, config.frame)


def _path_of(name: str) -> Path:
    is_preset = name in ("base", "arm", "follow")
    return config_folder() / f"teleop_{name}.yaml" if is_preset else Path(name).expanduser()


def _load(path: Path, options: Options) -> Config:
    library = Library(options.gestures)
    kinds = {entry.name: entry.kind for entry in library.entries()}
    in_models: dict[str, str] = {}
    for model_path in filter(None, (options.model, options.motion_model)):
        model = ModelFile.load(Path(model_path).expanduser())
        in_models |= {label: model.kind for label in model.labels if label not in (NONE, UNKNOWN)}
    config = load_config(path, kinds | in_models)
    note_use(library.folder, path, in_models)
    for label in library.switched_off().intersection(config.stop):
        raise InputError(
            f"the stop posture {label} is switched off: run `hand-gesture gestures on {label}`, "
            f"or name another in {path}"
        )
    return config
