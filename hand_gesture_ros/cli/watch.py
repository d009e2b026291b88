"""`watch`: recognition and the dashboard in one process, with no ROS."""

from __future__ import annotations

import time
from argparse import Namespace
from contextlib import closing
from dataclasses import asdict

from hand_gesture_ros.cli.parser import tell, values_of
from hand_gesture_ros.cli.viewing import frames_of
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.dashboard.board import Board
from hand_gesture_ros.dashboard.server import Server
from hand_gesture_ros.drawing import draw_scene, overlay
from hand_gesture_ros.evaluation.running import Complaints
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.recognizer import Recognizer, Result
from hand_gesture_ros.teaching.vocabularies import DEFAULT

_DRAWING_PERIOD = 0.06  # Seconds: every other frame is enough for the eye.
_LIBRARY_PERIOD = 0.5


def watch(arguments: Namespace) -> None:
    options = values_of(Options, arguments)
    complaints = Complaints(tell)
    frames = frames_of(arguments.source, options, arguments.loop, complaints)
    viewer = _Viewer(options, complaints)
    with closing(frames):
        viewer.show(next(frames))  # A source that fails does so before an address is given out.
        server = Server(viewer.board, arguments.dashboard_host, arguments.dashboard_port)
        with closing(server):
            tell(server.invitation())
            for frame in frames:
                viewer.show(frame)
            viewer.finish_word()


class _Viewer:
    """Recognises each frame, prints what changes, and keeps the dashboard up to date."""

    def __init__(self, options: Options, complaints: Complaints) -> None:
        self.board = Board(options.gestures, self._select_operator, self._use_vocabulary)
        self.board.vocabulary = options.vocabulary or DEFAULT
        self._options, self._complaints = options, complaints
        self._label = ""
        self._drawn = self._checked = 0.0
        self._loaded = self._wanted()
        self._recognizer = Recognizer(**asdict(options))

    def show(self, frame: Frame) -> None:
        began = time.monotonic()
        if began - self._checked > _LIBRARY_PERIOD:
            self._checked = began
            self._follow_the_library()
        result = self._recognizer.process_frame(frame)
        sight = self.board.sight
        sight.see_posture(result.label, list(result.ranking), time.monotonic() - began)
        sight.see_people(result.people, result.hands)
        hand = next((hand for hand in result.hands if hand.active), None)
        sight.see_hand((hand.shown, hand.readable, hand.position[2]) if hand else None)
        if lesson := self.board.classroom.advance(began):
            lesson.see_scene(result.hands, result.people, frame.stamp or began, began)
            for person in result.people:
                if person.is_operator and person.skeleton:
                    lesson.see_skeleton(person.skeleton, frame.stamp or began, began)
        if self.board.is_watched() and began - self._drawn > _DRAWING_PERIOD:
            self._drawn = began
            shown = frame.mirrored() if self._options.mirror else frame
            sight.camera = shown.intrinsics()
            sight.see_picture(draw_scene(shown, overlay(result.hands, result.people)))
        self._report(result)

    def finish_word(self) -> None:
        if word := self._recognizer.finish_word():
            self._report_word(word)

    def _select_operator(self, person_id: int) -> None:
        self._recognizer.select_operator(person_id)
        self.board.sight.selected = person_id

    def _use_vocabulary(self, name: str) -> None:
        """Runs on one of the server's threads, so the loading is left to the next frame."""
        self.board.vocabulary = name
        self._checked = 0.0

    def _wanted(self) -> tuple[object, str]:
        return self.board.library.revision(), self.board.vocabulary

    def _follow_the_library(self) -> None:
        if (wanted := self._wanted()) != self._loaded:
            self._loaded = wanted
            self.finish_word()
            try:
                self._recognizer.use_vocabulary(wanted[1])
            except InputError as error:
                self._complaints.note(str(error))
        for warning in self._recognizer.warnings:
            self._complaints.note(warning)

    def _report_word(self, word: str) -> None:
        self.board.transcript.add(word)
        print(f"word: {word}", flush=True)

    def _report(self, result: Result) -> None:
        if result.problem:
            self._complaints.note(result.problem)
            self.board.see_problem(result.problem)
        if result.label != self._label:
            self._label = result.label
            print(result.label, flush=True)
        self.board.transcript.spelling = result.spelling
        if result.word:
            self._report_word(result.word)
        if result.motion:
            self.board.see_motion(result.motion)
            print(f"motion: {result.motion}", flush=True)
