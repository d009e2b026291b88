"""The page's lesson, from its start to its result, and the way back."""

from __future__ import annotations

import itertools
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.teaching.arranging import remove_from_vocabulary
from hand_gesture_ros.teaching.lesson import Lesson
from hand_gesture_ros.teaching.library import Library

_NUMBERS = itertools.count(time.time_ns() // 1_000_000)  # A restart must not repeat one.


@dataclass(frozen=True)
class Outcome:
    text: str
    failed: bool = False
    files: frozenset[str] = frozenset()  # The samples that it stored.
    joined: tuple[str, frozenset[str]] = ("", frozenset())  # A vocabulary, and its new members.
    number: int = field(default_factory=lambda: next(_NUMBERS))


class Classroom:
    """The server's threads start and cancel a lesson, the node's feeds it, and a third ends it."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._lesson: Lesson | None = None
        self._learning = False  # Its recording is over.
        self._outcome: Outcome | None = None

    def begin(self, lesson: Lesson) -> None:
        with self._lock:
            if self._lesson:
                raise InputError("a lesson is going on already")
            self._lesson = lesson
            self._outcome = None

    def advance(self, now: float) -> Lesson | None:
        """The lesson that is going on, if any."""
        with self._lock:
            if self._lesson and not self._learning and self._lesson.prompt(now) is None:
                self._learning = True
                threading.Thread(target=self._finish, args=(self._lesson,)).start()
            return self._lesson

    def cancel(self) -> None:
        with self._lock:
            if self._learning or not self._lesson:
                raise InputError("the lesson is over already: undo it instead")
            self._lesson = None
            self._outcome = Outcome("Cancelled. Nothing was stored.")

    def undo(self, number: str) -> None:
        """`number` is that of the outcome which the user saw."""
        with self._lock:
            outcome = self._outcome
            if not (outcome and outcome.files and str(outcome.number) == number):
                raise InputError("only the latest lesson can be undone")
            self._library.remove_samples(outcome.files)
            self._leave(*outcome.joined)
            self._outcome = Outcome("Undone. The gestures are as they were before the lesson.")

    def dismiss(self, number: str) -> None:
        with self._lock:
            if self._outcome and str(self._outcome.number) == number:
                self._outcome = None

    def state(self, number_of: Callable[[int | None], int | None]) -> dict[str, Any]:
        now = time.monotonic()
        state: dict[str, Any] = {"lesson": None, "outcome": None}
        if lesson := self._lesson:
            prompt = lesson.prompt(now)
            state["lesson"] = {
                "name": lesson.name,
                "prompt": prompt or "Learning…",
                "progress": lesson.progress(now),
                "cancellable": prompt is not None,
                "person": number_of(lesson.demonstrator.person_id),
            }
        elif outcome := self._outcome:
            state["outcome"] = {
                "number": str(outcome.number),
                "text": outcome.text,
                "failed": outcome.failed,
                "undoable": bool(outcome.files),
            }
        return state

    def _members(self, vocabulary: str) -> frozenset[str]:
        vocabularies = self._library.vocabularies()
        return frozenset(vocabularies.members(vocabularies.spelt(vocabulary)))

    def _leave(self, vocabulary: str, labels: frozenset[str]) -> None:
        """For the gestures that were there before the lesson, but not in its vocabulary."""
        if remaining := labels & self._members(vocabulary):
            remove_from_vocabulary(self._library, vocabulary, list(remaining))

    def _finish(self, lesson: Lesson) -> None:
        outcome = Outcome("Not learnt: the dashboard's log has the error.", failed=True)
        try:
            before = self._library.sample_files()
            members = self._members(lesson.vocabulary)
            text = lesson.finish()
            files = frozenset(self._library.sample_files() - before)
            joined = lesson.vocabulary, self._members(lesson.vocabulary) - members
            outcome = Outcome(text, files=files, joined=joined)
        except InputError as error:
            outcome = Outcome(f"Not learnt: {error}.", failed=True)
        finally:
            with self._lock:
                self._outcome = outcome
                self._lesson = None
                self._learning = False
