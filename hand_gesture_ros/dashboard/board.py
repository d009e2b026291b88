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
from hand_gesture_ros.dashboard.listing import Listing
from hand_gesture_ros.dashboard.sight import Sight
from hand_gesture_ros.dashboard.transcript import Transcript
from hand_gesture_ros.dashboard.words import words_for
from hand_gesture_ros.teaching.arranging import add_to_vocabulary, delete_vocabulary
from hand_gesture_ros.teaching.lesson import Lesson
from hand_gesture_ros.teaching.library import Library
from hand_gesture_ros.teaching.names import quoted
from hand_gesture_ros.teaching.vocabularies import DEFAULT

_RECENT = 2.0  # Seconds for which anything heard still holds.
_CONNECTING = 3.5  # Seconds from opening the page: Fast DDS can take 3 s to connect two programs.
_NO_FRAMES = "No frames are arriving. Run hand-gesture doctor."


class Question(Exception):
    """A change that is made only once the user has agreed to this."""


class Board:
    """`select_operator` takes a person's id, or 0 to free the place, and `use_vocabulary` a name.

    Either may raise `InputError`. Whoever makes the switch then sets `vocabulary`.
    """

    def __init__(
        self,
        gestures: str,
        select_operator: Callable[[int], None],
        use_vocabulary: Callable[[str], None],
    ) -> None:
        self.library = Library(gestures)
        self.select_operator = select_operator
        self._use_vocabulary = use_vocabulary
        self.vocabulary = DEFAULT
        self.transcript = Transcript()
        self.sight = Sight()
        self.driving = Driving()
        self.classroom = Classroom(self.library)
        self._folder = gestures
        self._opened = self._watched = -math.inf
        self._motions: deque[tuple[float, str]] = deque(maxlen=3)
        self._problems: dict[str, float] = {}  # When each was last reported.
        self._listed = Listing()

    def is_watched(self) -> bool:
        return time.monotonic() - self._watched < _RECENT

    def see_motion(self, label: str) -> None:
        self._motions.appendleft((time.monotonic(), label))

    def see_problem(self, problem: str) -> None:
        """It is shown for as long as it keeps being reported."""
        self._problems = self._current_problems() | {problem: time.monotonic()}

    def teach(self, name: str, kind: str, agreed: bool = False) -> None:
        lesson = Lesson(name, kind, self._folder, time.monotonic(), self.vocabulary)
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

    def use_vocabulary(self, name: str, agreed: bool = False) -> None:
        name = self.library.vocabularies().find(name)
        self._confirm_stop(agreed)
        self._use_vocabulary(name)

    def create_vocabulary(self, text: str, agreed: bool = False) -> None:
        vocabularies = self.library.vocabularies()
        if (name := vocabularies.spelt(text or " ")) in vocabularies.names:
            raise InputError(f"there is a vocabulary named {quoted(name)} already")
        self._confirm_stop(agreed)
        add_to_vocabulary(self.library, name, [])
        self._use_vocabulary(name)

    def delete_vocabulary(self, name: str) -> None:
        if self.library.vocabularies().find(name) == self._listing().vocabulary:
            self._use_vocabulary(DEFAULT)
        delete_vocabulary(self.library, name)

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
        listing = self._listing()
        selected = self.sight.selected
        return {
            **self.sight.state(),
            **self.classroom.state(self.sight.number_of),
            "selected": str(selected) if selected else None,
            "hint": self._hint(listing),
            "problems": [*self._current_problems(), *filter(None, [listing.fault])],
            "motions": [(name, now - when) for when, name in list(self._motions)],
            "teleop": self.driving.state(),
            "vocabulary": listing.vocabulary,
            "vocabularies": listing.vocabularies,
            "text": self.transcript.state()
            if listing.spells or self.transcript.is_in_use
            else None,
            "revision": str(listing.source),
            "robot": self.driving.robot,
        }

    def gestures(self) -> list[dict[str, Any]]:
        listing = self._listing()
        return [
            asdict(entry) | {"words": words_for(entry), "member": entry.name in listing.members}
            for entry in listing.entries
        ]

    def _listing(self) -> Listing:
        wanted = self.library.revision(), self.vocabulary
        if wanted != self._listed.source:
            self._listed = Listing.read(self.library, *wanted)
        return self._listed

    def _confirm_stop(self, agreed: bool) -> None:
        if self.driving.is_in_control() and not agreed:
            raise Question("Someone is driving the robot. A change of vocabulary stops it.")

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

    def _hint(self, listing: Listing) -> str:
        if self.sight.is_live():
            return self.sight.hint(listing)
        return "Connecting to the camera…" if self._is_connecting() else _NO_FRAMES

    def _current_problems(self) -> dict[str, float]:
        now = time.monotonic()
        return {problem: at for problem, at in self._problems.items() if now - at < _RECENT}
