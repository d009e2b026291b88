"""What the page shows, and what it may change. The node writes to it, and the server reads."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.dashboard.classroom import Classroom
from hand_gesture_ros.dashboard.driving import Driving
from hand_gesture_ros.dashboard.sight import Sight
from hand_gesture_ros.dashboard.words import words_for
from hand_gesture_ros.teaching.lesson import Lesson
from hand_gesture_ros.teaching.library import Entry, Library
from hand_gesture_ros.teaching.names import quoted

_RECENT = 2.0  # Seconds for which anything heard still holds.
_CONNECTING = 3.5  # Seconds from opening the page: Fast DDS can take 3 s to connect two programs.
_NO_FRAMES = "No frames are arriving. Run hand-gesture doctor."


class Question(Exception):
    """A change that is made only once the user has agreed to this."""


class Board:
    """`select_operator` takes a person's id, or 0 to free the place, and may raise `InputError`."""

    def __init__(self, gestures: str, select_operator: Callable[[int], None]) -> None:
        self.library = Library(gestures)
        self.select_operator = select_operator
        self.sight = Sight()
        self.driving = Driving()
        self.classroom = Classroom(self.library)
        self._folder = gestures
        self._opened = self._watched = -math.inf
        self._motions: deque[tuple[float, str]] = deque(maxlen=3)
        self._problems: dict[str, float] = {}  # When each was last reported.
        self._listed: tuple[str, list[Entry], str] = ("", [], "")  # Revision, entries, fault.

    def is_watched(self) -> bool:
        return time.monotonic() - self._watched < _RECENT

    def see_motion(self, label: str) -> None:
        self._motions.appendleft((time.monotonic(), label))

    def see_problem(self, problem: str) -> None:
        """It is shown for as long as it keeps being reported."""
        self._problems = self._current_problems() | {problem: time.monotonic()}

    def teach(self, name: str, kind: str, agreed: bool = False) -> None:
        lesson = Lesson(name, kind, self._folder, time.monotonic())
        if self.sight.frozen and self.sight.is_live():
            raise InputError("the camera repeats one image, so there is nothing to learn from")
        if not (self.sight.is_live() or self._is_connecting()):
            raise InputError("the camera sends no frames, so there is nothing to learn from")
        if not agreed and (concerns := self._concerns(lesson.name)):
            raise Question(" ".join(concerns))
        self.classroom.begin(lesson)

    def switch(self, name: str, on: bool) -> None:
        if not on:
            self.driving.check_may_switch_off(name)
        self.library.switch(name, on=on)

    def rename(self, old: str, new: str) -> None:
        self.driving.check_may_lose(old)
        self.library.rename(old, new)

    def remove(self, name: str) -> None:
        if not any(entry.name == name and entry.built_in for entry in self.library.entries()):
            self.driving.check_may_lose(name)
        self.library.remove(name)

    def state(self) -> dict[str, Any]:
        now = time.monotonic()
        if not self.is_watched():
            self._opened = now
        self._watched = now
        revision, entries, fault = self._list()
        selected = self.sight.selected
        return {
            **self.sight.state(),
            **self.classroom.state(self.sight.number_of),
            "selected": str(selected) if selected else None,
            "hint": self._hint(entries),
            "problems": [*self._current_problems(), *filter(None, [fault])],
            "motions": [(name, now - when) for when, name in list(self._motions)],
            "teleop": self.driving.state(),
            "robot": self.driving.robot,
            "revision": revision,
        }

    def gestures(self) -> list[dict[str, Any]]:
        return [asdict(entry) | {"words": words_for(entry)} for entry in self._list()[1]]

    def _list(self) -> tuple[str, list[Entry], str]:
        revision = str(self.library.revision())
        if revision != self._listed[0]:
            try:
                self._listed = revision, self.library.entries(), ""
            except InputError as error:  # The camera and the robot are still worth showing.
                self._listed = revision, [], str(error)
        return self._listed

    def _concerns(self, name: str) -> list[str]:
        concerns = [
            f"There is a {entry.kind} named {quoted(name)} already. This lesson adds samples to it."
            for entry in self.library.entries()
            if entry.name == name
        ]
        if self.driving.is_in_control():
            concerns.append("Someone is driving the robot. It stops until the lesson is over.")
        return concerns

    def _is_connecting(self) -> bool:
        """The node listens only while a page is open, so the first frames take a moment."""
        just_opened = time.monotonic() - self._opened < _CONNECTING
        return just_opened and self.sight.last_frame() < self._opened

    def _hint(self, entries: list[Entry]) -> str:
        if self.sight.is_live():
            return self.sight.hint(entries)
        return "Connecting to the camera…" if self._is_connecting() else _NO_FRAMES

    def _current_problems(self) -> dict[str, float]:
        now = time.monotonic()
        return {problem: at for problem, at in self._problems.items() if now - at < _RECENT}
