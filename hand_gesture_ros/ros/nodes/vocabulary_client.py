"""Switches the running graph's vocabulary, for `hand-gesture vocabulary use`."""

from __future__ import annotations

import math
import time
from typing import Any

from rcl_interfaces.srv import SetParameters

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.ros.support.base_node import BaseNode
from hand_gesture_ros.ros.support.graph_finder import GraphFinder
from hand_gesture_ros.ros.support.vocabulary import (
    SWITCH_SERVICE,
    VOCABULARY_TOPIC,
    check_switched,
    switch_request,
)

# Seconds.
_PATIENCE = 10.0
_ASK_AGAIN = 1.0  # The reply's channel can connect later than the request's.


class VocabularyClient(BaseNode):
    """It finishes once the classifier has agreed, or raises `InputError` from a callback."""

    def __init__(self, arguments: list[str], name: str, any_namespace: bool) -> None:
        super().__init__(f"vocabulary_client_{time.time_ns()}", arguments)
        self._request = switch_request(name)
        self._finder = GraphFinder(self, VOCABULARY_TOPIC, any_namespace)
        self._client: Any = None
        self._answers: list[Any] = []
        self._began = time.monotonic()
        self._asked = -math.inf
        self.every(0.02, self._advance)

    def _advance(self) -> None:
        now = time.monotonic()
        if answered := [answer for answer in self._answers if answer.done()]:
            check_switched(answered[0].result())
            self.finished = True
        elif not self._client:
            if prefix := self._finder.prefix():
                self._client = self.create_client(SetParameters, prefix + SWITCH_SERVICE)
        elif now - self._began > _PATIENCE:
            raise InputError(f"{self._client.srv_name} does not answer")
        elif self._client.service_is_ready() and now - self._asked > _ASK_AGAIN:
            self._asked = now
            self._answers.append(self._client.call_async(self._request))
