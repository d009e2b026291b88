"""Feeds a live lesson from the running graph."""

from __future__ import annotations

import sys
import time
from functools import partial
from typing import Any

from rcl_interfaces.srv import GetParameters
from rclpy.task import Future
from std_msgs.msg import String

from hand_gesture_ros.ros.support.base_node import LATCHED, BaseNode
from hand_gesture_ros.ros.support.graph_finder import GraphFinder
from hand_gesture_ros.ros.support.lesson_feed import LessonFeed
from hand_gesture_ros.ros.support.vocabulary import VOCABULARY_TOPIC
from hand_gesture_ros.teaching.lesson import Lesson
from hand_gesture_ros.teaching.library import MOTION, Library
from hand_gesture_ros.teaching.vocabularies import DEFAULT


class Teacher(BaseNode):
    """Finds a running graph, and only then counts down."""

    def __init__(
        self,
        arguments: list[str],
        name: str,
        kind: str,
        folder: str,
        vocabulary: str,
        any_namespace: bool,
    ) -> None:
        super().__init__("teacher", arguments)
        self._begin_lesson = partial(Lesson, name, kind, folder, vocabulary=vocabulary)
        self._folder = Library(folder).folder
        self._finder = GraphFinder(self, "skeleton" if kind == MOTION else "hands", any_namespace)
        self._lesson: Lesson | None = None
        self._parameters: Any = None  # The classifier's, until it has been asked.
        self._prompt = ""
        self.every(0.1, self._advance)

    def finish(self) -> str:
        assert self._lesson
        return self._lesson.finish()

    def _advance(self) -> None:
        if self._lesson:
            prompt = self._lesson.prompt(time.monotonic())
            self.finished = prompt is None
            self._say(prompt)
            self._ask_for_the_graphs_folder()
        elif prefix := self._finder.prefix():
            self._lesson = self._begin_lesson(time.monotonic())
            LessonFeed(self, prefix).feed(self._lesson)
            self.create_subscription(
                String, prefix + VOCABULARY_TOPIC, self._on_vocabulary, LATCHED
            )
            self._parameters = self.create_client(
                GetParameters, f"{prefix}classifier/get_parameters"
            )

    def _on_vocabulary(self, name: String) -> None:
        """Unless the user has named one, the lesson goes where it will be recognised."""
        if self._lesson and not self._lesson.vocabulary and name.data != DEFAULT:
            self._lesson.vocabulary = name.data
            self._say(f"Teaching into the vocabulary {name.data}")

    def _ask_for_the_graphs_folder(self) -> None:
        if self._parameters and self._parameters.service_is_ready():
            answer = self._parameters.call_async(GetParameters.Request(names=["gestures"]))
            answer.add_done_callback(self._compare_folders)
            self._parameters = None

    def _compare_folders(self, answer: Future) -> None:
        for value in answer.result().values:
            theirs = Library(value.string_value).folder
            if theirs.resolve() != self._folder.resolve():
                self.get_logger().warning(
                    f"the graph reads its gestures from {theirs}, and will not see this lesson "
                    f"in {self._folder}: stop with Ctrl-C, and give --gestures"
                )

    def _say(self, prompt: str | None) -> None:
        if prompt and prompt != self._prompt:
            self._prompt = prompt
            print(prompt, file=sys.stderr, flush=True)
