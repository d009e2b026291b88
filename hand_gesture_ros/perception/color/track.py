"""One hand, followed in colour alone. Its distance is estimated from its size."""

from __future__ import annotations

import math

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.camera import Camera
from hand_gesture_ros.core.hand import Hand, palm_centre
from hand_gesture_ros.core.ids import new_id
from hand_gesture_ros.core.labels import Side
from hand_gesture_ros.perception.color.bundle import ReadingThresholds
from hand_gesture_ros.perception.color.reader import ColorReading
from hand_gesture_ros.perception.color.space import in_metres
from hand_gesture_ros.perception.depth.onnx_network import logit, probability

_RISING = 0.3  # Sides of its box a second: a lowered hand is on its way up.
# Seconds.
_SHOWN_LOOK, _LOWERED_LOOK = 0.05, 0.19  # Between readings of a hand that keeps changing.
_STALE, _LOWERED_STALE = 0.3, 1.0  # After which one that seems unchanged is read again.
_LONGEST_COAST = 0.1
_CLOSE_UP = 0.45  # A hand's box, as a share of the picture's shorter side.
_OUTDATED = 0.15  # For which a changed hand keeps its posture while it waits for its turn.


class ColorTrack:
    def __init__(self, reading: ColorReading, thresholds: ReadingThresholds, now: float) -> None:
        self._thresholds = thresholds
        self.id = new_id()
        self.reading = reading
        self.visible = True
        self.shown = False
        self.known_at = now  # When the reading was last known to fit the picture.
        self.rightness = 0.0  # The evidence so far that this is a right hand, from -1 to 1.
        self._pixel_size = reading.pixel_size
        self.resume(reading, now)

    def due_at(self) -> float:
        rising = -self._velocity[1] > _RISING * self.reading.box.side
        return self.reading.read_at + (_SHOWN_LOOK if self.shown or rising else _LOWERED_LOOK)

    def keep_up(self, image: Array, now: float) -> bool:
        if kept := self.reading.keep_up(image, now, _STALE if self.shown else _LOWERED_STALE):
            self._take_place(now)
        return kept

    def coast(self, now: float) -> None:
        """Moves on as it was moving, until it is read."""
        box = self.reading.box
        expected = self._place + 0.8 * self._velocity * min(now - self.known_at, _LONGEST_COAST)
        self.reading.move(expected[0] - box.x, expected[1] - box.y)

    def follow(self, image: Array, now: float) -> None:
        self.visible = self.reading.follow(image, now)
        if self.visible:
            self._take_place(now)

    def resume(self, reading: ColorReading, now: float) -> None:
        self.reading, self.visible, self.known_at = reading, True, now
        self._place = np.array((reading.box.x, reading.box.y))
        self._velocity = np.zeros(2)  # Pixels a second.

    def is_gesturing(self) -> bool:
        shown = self.reading.shown > logit(self._thresholds.becomes_shown)
        return shown and float(self.reading.chances[:-1].max()) > self._thresholds.settled

    def report(self, image: Array, camera: Camera, stamp: float | None) -> Hand:
        """To be called once a frame, as it also steadies what it reports."""
        reading, thresholds = self.reading, self._thresholds
        needed = thresholds.stays_shown if self.shown else thresholds.becomes_shown
        self.shown = reading.shown > logit(needed)
        self.rightness += 0.4 * (2 * reading.right - 1 - self.rightness)
        self._pixel_size += 0.3 * (reading.pixel_size - self._pixel_size)
        side = Side.UNKNOWN
        if abs(self.rightness) > 0.2:
            side = Side.RIGHT if self.rightness > 0 else Side.LEFT
        landmarks = in_metres(reading.landmarks, camera, self._pixel_size * camera.fx)
        readable = reading.is_readable(image) and (stamp or 0.0) - self.known_at < _OUTDATED
        # A photograph of just a hand may be taught and read, however it is turned.
        is_close_up = stamp is None and reading.box.side > _CLOSE_UP * min(image.shape[:2])
        chances = self._chances(in_stream=stamp is not None)
        return Hand(
            palm_centre(landmarks),
            landmarks,
            presence=reading.presence,
            shown=self.shown or is_close_up,
            readable=readable,
            color_chances=chances if readable else None,
            estimated=True,
            side=side,
            track_id=self.id,
            prominence=_prominence(reading, chances),
        )

    def _chances(self, in_stream: bool) -> Array:
        postures, unknown = self.reading.chances[:-1], self.reading.chances[-1]
        if not self.shown:
            return np.append(np.zeros_like(postures), 1.0)
        if in_stream:  # Unlike a photograph's, most of its hands mean nothing.
            unknown = self._thresholds.idle_odds * (unknown + probability(-self.reading.shown))
        # With no depth to confirm the hand, a posture is no surer than the hand itself is.
        postures = self.reading.presence * postures / (postures.sum() + unknown)
        return np.append(postures, 1 - postures.sum())

    def _take_place(self, now: float) -> None:
        place = np.array((self.reading.box.x, self.reading.box.y))
        self._velocity = (place - self._place) / max(now - self.known_at, 0.01)
        self._place, self.known_at = place, now


def _prominence(reading: ColorReading, chances: Array) -> float:
    """A large, plain posture comes first, and of two alike the higher."""
    box = reading.box
    plain = min(reading.shown, 5) + 4 * float(chances[:-1].max())
    return plain + 4 * math.log(box.side / 100) - box.y / box.side
