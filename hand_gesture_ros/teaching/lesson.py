"""The timing of a live lesson, for the command line and the dashboard alike."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.scene import Person
from hand_gesture_ros.core.skeleton import Skeleton
from hand_gesture_ros.io.datasets.recordings import Recording
from hand_gesture_ros.io.files import check_writable
from hand_gesture_ros.teaching.demonstrator import Demonstrator
from hand_gesture_ros.teaching.library import MOTION, POSTURE, Library
from hand_gesture_ros.teaching.samples import with_movement_marked
from hand_gesture_ros.teaching.teacher import KEPT, teach_motions, teach_postures

COUNTDOWN = 3.0  # Seconds.
_ROUNDS = {POSTURE: (1, 5.0), MOTION: (3, 4.0)}  # How many, and the seconds of each.
_USUAL_SAMPLES = {POSTURE: KEPT[POSTURE], MOTION: _ROUNDS[MOTION][0]}
_LEAST_FRAMES = 5
_LEAST_REPETITIONS = 2


def check_lesson(name: str, kind: str, folder: str, vocabulary: str = "") -> str:
    """The name as it will be stored. Refuses now whatever would be refused after the lesson."""
    library = Library(folder)
    name = library.check_name(name, kind)
    library.check_room(kind, [name] * _USUAL_SAMPLES[kind])
    library.vocabularies().spelt(vocabulary)
    check_writable(library.folder)
    return name


class Lesson:
    """`now` is any steady clock: a lesson ends on time even if no frame comes."""

    def __init__(self, name: str, kind: str, folder: str, now: float, vocabulary: str = "") -> None:
        self.name = check_lesson(name, kind, folder, vocabulary)
        self.vocabulary = vocabulary
        self._kind = kind
        self._folder = folder
        self._began = now
        self._rounds, self._seconds = _ROUNDS[kind]
        self._hands: list[Hand] = []
        self._skeletons: list[list[tuple[float, Skeleton]]] = [[] for _ in range(self._rounds)]
        self.demonstrator = Demonstrator()
        self._frames = 0  # Those that came while it recorded.
        self._frozen = False

    def prompt(self, now: float) -> str | None:
        """What to tell the teacher; None once the lesson is over."""
        number, recorded = self._place(now)
        if number >= self._rounds:
            return None
        if recorded < 0:
            return f"Get ready: {math.ceil(-recorded)}"
        left = math.ceil(self._seconds - recorded)
        if self._kind == POSTURE:
            return f"Hold the posture, turning it a little: {left}"
        return f"Make the motion once ({number + 1} of {self._rounds}): {left}"

    def progress(self, now: float) -> float | None:
        """The share of this round that has been recorded; None during a countdown."""
        return self._place(now)[1] / self._seconds if self._is_recording(now) else None

    def see_hand(self, hand: Hand, now: float) -> None:
        """For a frame with one hand."""
        self.see_scene([hand], [Person(hand.operator_id, hand.position)], now, now)

    def see_scene(
        self, hands: Sequence[Hand], people: Sequence[Person], stamp: float, now: float
    ) -> None:
        """Takes every frame. The operator's arms come through `see_skeleton`."""
        recording = self._is_recording(now)
        self._frames += recording
        self.demonstrator.see_people(people)
        if self._kind == POSTURE:
            if (hand := self.demonstrator.hand_among(hands)) and recording:
                self.demonstrator.settle()
                self._hands.append(hand)
            return
        for person in people:
            displaced = person.id == self.demonstrator.person_id and not person.is_operator
            if displaced and person.skeleton:
                self._record(person.skeleton, stamp, now)

    def see_frozen_frame(self, now: float) -> None:
        self._frozen |= self._is_recording(now)

    def see_skeleton(self, skeleton: Skeleton, stamp: float, now: float) -> None:
        self._frames += self._is_recording(now)
        if self._kind == MOTION and self.demonstrator.claim(skeleton.operator_id):
            self._record(skeleton, stamp, now)

    def finish(self) -> str:
        if self._frames < _LEAST_FRAMES:
            fault = "the camera's image was frozen" if self._frozen else "the camera sent no frames"
            raise InputError(f"{fault}, so nothing was stored")
        if self._kind == POSTURE:
            hands = self._hands if len(self._hands) >= _LEAST_FRAMES else []
            return teach_postures({self.name: hands}, self._folder, self.vocabulary)[0]
        if not any(self._skeletons):
            raise InputError(
                "no arms were tracked, so nothing was stored: "
                "motions must be on, and both shoulders in view"
            )
        marked = []
        for seen in self._skeletons:
            stamps = np.array([stamp for stamp, _ in seen])
            points = np.array([skeleton.points for _, skeleton in seen])
            if recording := with_movement_marked(Recording(self.name, stamps, points), self.name):
                marked.append(recording)
        if 0 < len(marked) < _LEAST_REPETITIONS:
            raise InputError("the arms moved in only one repetition, so nothing was stored")
        return teach_motions({self.name: marked}, self._folder, self.vocabulary)[0]

    def _record(self, skeleton: Skeleton, stamp: float, now: float) -> None:
        if self._is_recording(now):
            self.demonstrator.settle()
            seen = self._skeletons[self._place(now)[0]]
            if not seen or stamp > seen[-1][0]:
                seen.append((stamp, skeleton))

    def _is_recording(self, now: float) -> bool:
        number, recorded = self._place(now)
        return number < self._rounds and recorded >= 0

    def _place(self, now: float) -> tuple[int, float]:
        """The round, and the seconds recorded in it: negative during its countdown."""
        number, within = divmod(now - self._began, COUNTDOWN + self._seconds)
        return int(number), within - COUNTDOWN
