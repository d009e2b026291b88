"""When to search the whole frame for hands, which costs more than following them."""

from __future__ import annotations

import math

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.perception.patches import require_depth

_PERIOD = 0.29  # Seconds between searches.
_BRISK_PERIOD = 0.09  # While no hand is shown, and something in view moves.
_SAMPLES_PER_RADIAN = 40
_WITHIN, _NEARER_BY = 1500, 70  # Millimetres.
_MOVED_BY = 150  # Millimetres, which a sensor's noise stays below across a room.
_LEAST_SAMPLES = 12  # About a palm at a metre, or an arm at three.


class DepthSchedule:
    def __init__(self) -> None:
        self._searched = -math.inf
        self._scene: Array = np.empty(0)  # Samples of the frame that was last searched.

    def is_due(self, frame: Frame, *, shown: bool, readable: bool, lost: bool) -> bool:
        """While no hand can be read, something that comes forward is looked at without waiting."""
        now = frame.stamp or 0.0
        waited = now - self._searched
        due = lost or waited > _PERIOD
        if readable and not due:
            return False
        step = max(round(frame.intrinsics().fx / _SAMPLES_PER_RADIAN), 1)
        samples = require_depth(frame)[::step, ::step].astype(np.int32)
        if (
            due
            or samples.shape != self._scene.shape
            or self._has_come_forward(samples)
            or (not shown and waited > _BRISK_PERIOD and self._has_moved(samples))
        ):
            self._searched, self._scene = now, samples
            return True
        return False

    def _has_come_forward(self, samples: Array) -> bool:
        nearer = (np.minimum(self._scene, _WITHIN) - samples > _NEARER_BY) & (samples > 0)
        return int(np.count_nonzero(nearer)) >= _LEAST_SAMPLES

    def _has_moved(self, samples: Array) -> bool:
        """Holes flicker, so they count for nothing."""
        both_read = np.minimum(samples, self._scene) > 0
        moved = (np.abs(samples - self._scene) > _MOVED_BY) & both_read
        return int(np.count_nonzero(moved)) >= _LEAST_SAMPLES
