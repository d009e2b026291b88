"""Sparing the hand network a window in which nothing has changed since it was read."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.perception.depth.inputs import HAND_WINDOW
from hand_gesture_ros.perception.interfaces import HandReader, Reading
from hand_gesture_ros.perception.patches import require_depth

_LASTS = 0.075  # Seconds: at 30 Hz, at least every third frame is read.
_SAME_PLACE = 0.012  # Metres.
_GLANCE = (16, 16)  # A cell is about as wide as a finger.
# A finger that comes or goes changes a cell by about 1. A sensor's noise stays below both.
_MOST_IN_A_CELL, _MOST_IN_ALL = 0.45, 6.0


class _Memory(NamedTuple):
    stamp: float
    centre: Array
    glance: Array
    reading: Reading


class RepeatingReader:
    """Gives a shown hand's last reading again while the hand keeps still."""

    def __init__(self, reader: HandReader) -> None:
        self._reader = reader
        self._memories: list[_Memory] = []

    def read(self, frame: Frame, centre: Array) -> Reading:
        now = frame.stamp
        if now is None:
            self._memories = []
            return self._reader.read(frame, centre)
        self._memories = [each for each in self._memories if 0 <= now - each.stamp < _LASTS]
        for memory in self._memories:
            if memory.stamp < now and math.dist(memory.centre, centre) < _SAME_PLACE:
                if _is_unchanged(frame, memory):
                    return memory.reading
                self._memories = [each for each in self._memories if each is not memory]
                break
        reading = self._reader.read(frame, centre)
        if reading.hand.shown and math.dist(reading.hand.position, centre) < _SAME_PLACE:
            self._memories.append(_Memory(now, centre, _glance(frame, centre), reading))
        return reading


def _is_unchanged(frame: Frame, memory: _Memory) -> bool:
    glance = _glance(frame, memory.centre)
    return (
        cv2.norm(glance, memory.glance, cv2.NORM_INF) < _MOST_IN_A_CELL
        and cv2.norm(glance, memory.glance, cv2.NORM_L1) < _MOST_IN_ALL
    )


def _glance(frame: Frame, centre: Array) -> Array:
    crop = HAND_WINDOW.nearness(require_depth(frame), frame.intrinsics(), centre)
    return cv2.resize(crop, _GLANCE, interpolation=cv2.INTER_AREA)
