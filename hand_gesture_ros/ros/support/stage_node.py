"""A node around one stage, which can be replaced while frames keep coming."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from typing import Generic, TypeVar

from rclpy.qos import DurabilityPolicy, QoSProfile

from hand_gesture_ros.control.roles import STOP
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.ids import new_id
from hand_gesture_ros.core.labels import MOTIONS, POSTURES
from hand_gesture_ros.msg import TeleopMapping
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.pipeline.stages import check
from hand_gesture_ros.ros.graph import NODE_OPTIONS
from hand_gesture_ros.ros.support.base_node import BaseNode, OptionalSubscriptions
from hand_gesture_ros.ros.support.in_process import Inlet
from hand_gesture_ros.ros.support.mapping import MAPPING_TOPIC
from hand_gesture_ros.ros.support.model_sync import ModelSync
from hand_gesture_ros.teaching.library import Library

Stage = TypeVar("Stage")
_QUICK = 0.05  # Seconds: a stage built this fast is waited for, and no frame goes without one.
_LIBRARY_PERIOD = 0.15  # Seconds.
_FROM_EVERY_ROBOT = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class StageNode(BaseNode, Generic[Stage]):
    """`stage` is None while a new one is loaded or fitted, which happens on another thread."""

    input: Inlet
    gesture_kind = ""  # Of the taught gestures that its stage holds, if any.

    def __init__(self, name: str, arguments: list[str] | None) -> None:
        super().__init__(name, arguments)
        self.stage: Stage | None = None
        self.revision = 0  # Changes whenever the stage does.
        self._builds = 0
        self._failure = ""
        self._building = threading.Lock()
        self._swapping = threading.Lock()
        self.stop_gestures: frozenset[str] = frozenset()  # Every vocabulary keeps them.
        self._watching: object = None  # A timer, which only those who teach gestures pay for.
        self._mappings = OptionalSubscriptions(
            self, (TeleopMapping, MAPPING_TOPIC, self._on_mapping), qos=_FROM_EVERY_ROBOT
        )
        self.options: Options = self.declare(Options, NODE_OPTIONS[name], self._configure)
        check(self.options)
        self.rebuild()
        shares_model = "model" in NODE_OPTIONS[name]
        self._model_sync = ModelSync(self, self.options.model) if shares_model else None

    def build(self, options: Options) -> Iterator[Stage]:
        """Yields the stage; or first a simpler one, to serve while the whole one is fitted."""
        raise NotImplementedError

    def rebuild(self) -> None:
        library = Library(self.options.gestures)
        self._library = library.revision(self.gesture_kind)
        if self.gesture_kind and self._library and not self._watching:
            self._watching = self.every(_LIBRARY_PERIOD, self._follow_library)
        self._mappings.set(bool(self.gesture_kind) and library.vocabulary_table.exists())
        with self._swapping:
            self._builds += 1
            self.stage, self.revision, self._failure = None, new_id(), ""
        arguments = (self.options, self._builds)
        thread = threading.Thread(target=self._build, args=arguments, daemon=True)
        thread.start()
        thread.join(_QUICK)

    def has_taught_stop(self, options: Options) -> bool:
        """Then a stage without the taught gestures must not serve, even for a moment."""
        not_built_in = self.stop_gestures.difference(POSTURES, MOTIONS)
        index = Library(options.gestures).indexes[self.gesture_kind]
        return bool(not_built_in) and any(row.label in not_built_in for row in index.rows())

    def housekeeping(self) -> None:
        self._follow_library()
        if self._failure:
            self.complain(self._failure, failure=True)

    def why_silent(self) -> str | None:
        return f"nothing arrives on {self.input.topic}: see the log of the node that sends it"

    def _follow_library(self) -> None:
        kind = self.gesture_kind
        if kind and Library(self.options.gestures).revision(kind) != self._library:
            self.rebuild()

    def _on_mapping(self, mapping: TeleopMapping) -> None:
        """None is ever dropped, as there may be several robots, and one may be restarting."""
        named = {role.gesture for role in mapping.roles if role.key == STOP}
        if not named <= self.stop_gestures:
            self.stop_gestures |= named
            self.rebuild()

    def _configure(self, options: Options) -> None:
        check(options)
        if self._model_sync and options.model != self.options.model:
            self._model_sync.announce(options.model)
        self.options = options
        self.rebuild()

    def _build(self, options: Options, number: int) -> None:
        with self._building:
            try:
                for stage in self.build(options) if number == self._builds else ():
                    with self._swapping:
                        if number != self._builds:
                            return
                        self.stage, self.revision = stage, new_id()
            except Exception as error:  # On this thread, any other would go unnoticed.
                if number == self._builds:
                    self._failure = str(error) if isinstance(error, InputError) else repr(error)
