"""What the camera shows now: the picture, the operator's posture, and everyone in view."""

from __future__ import annotations

import itertools
import math
import time
from collections import deque
from collections.abc import Sequence
from statistics import median
from typing import Any

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.camera import Camera
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.labels import UNKNOWN
from hand_gesture_ros.core.scene import Person
from hand_gesture_ros.dashboard.listing import Listing
from hand_gesture_ros.teaching.library import POSTURE

_RECENT = 2.0  # Seconds over which the rate is measured.
_STALLED = 1.0  # Seconds without a frame.
_NUMBER_KEPT = 5.0  # Seconds for which someone out of view keeps their number.
_FAR, _NEAR = 1.25, 0.5  # Metres: where an unreadable hand is put down to distance.
_LIKELY = 0.5
_ABOVE_PALM = (0, -0.15, 0)  # Metres.
_MOST_NAMED = 3


class Sight:
    def __init__(self) -> None:
        self.camera: Camera | None = None  # The picture's.
        self.frozen = False
        self.selected = 0  # The person for whom the operator's place is kept.
        self._picture: tuple[float, Array] | None = None
        self._frames: deque[tuple[float, float]] = deque(maxlen=30)  # When each came, and its age.
        self._posture: tuple[str, list[tuple[str, float]]] = ("", [])
        self._hand: tuple[bool, bool, float] | None = None
        self._scene: tuple[Sequence[Person], Sequence[Hand]] = ((), ())
        self._numbers: dict[int, tuple[int, float]] = {}  # By id, with when it was last in view.

    def see_picture(self, picture: Array) -> None:
        """One without writing: the page adds the names."""
        self._picture = time.monotonic(), picture

    def see_posture(self, label: str, ranking: list[tuple[str, float]], age: float) -> None:
        self._posture = label, ranking
        self._frames.append((time.monotonic(), age))

    def see_hand(self, shown_readable_distance: tuple[bool, bool, float] | None) -> None:
        self._hand = shown_readable_distance

    def see_people(self, people: Sequence[Person], hands: Sequence[Hand]) -> None:
        """Ids run to ten digits, so each person also gets the lowest number that is free."""
        now = time.monotonic()
        numbers = {
            person_id: (number, seen)
            for person_id, (number, seen) in self._numbers.items()
            if now - seen < _NUMBER_KEPT or person_id == self.selected
        }
        for person in people:
            taken = {number for number, _ in numbers.values()}
            free = next(number for number in itertools.count(1) if number not in taken)
            numbers[person.id] = (numbers[person.id][0] if person.id in numbers else free), now
        self._numbers = numbers
        self._scene = people, hands

    def number_of(self, person_id: int | None) -> int | None:
        known = self._numbers.get(person_id or 0)
        return known[0] if known else None

    def picture(self) -> Array | None:
        """Never an old one, which could pass for live."""
        if self._picture and time.monotonic() - self._picture[0] < _STALLED:
            return self._picture[1]
        return None

    def last_frame(self) -> float:
        return self._frames[-1][0] if self._frames else -math.inf

    def is_live(self) -> bool:
        return time.monotonic() - self.last_frame() < _STALLED

    def state(self) -> dict[str, Any]:
        if not self.is_live():
            return {"label": "", "ranking": [], "people": [], "pace": None}
        label, ranking = self._posture
        people, hands = self._scene
        return {
            "label": label,
            "ranking": ranking,
            "people": [self._describe(person, hands) for person in people],
            "pace": self._pace(),
        }

    def hint(self, listing: Listing) -> str:
        """What would help, while frames arrive."""
        if self.frozen:
            return "The camera repeats one image. Reconnect or restart it."
        if self.selected and all(person.id != self.selected for person in self._scene[0]):
            return "The chosen operator is out of view."
        if not (hand := self._hand):
            return "Show a hand to the camera."
        shown, readable, distance = hand
        if not shown:
            return "Raise your hand."
        if not readable and distance > _FAR:
            return "Come closer."
        if not readable:
            return "Move back." if distance < _NEAR else "Keep your whole hand in view."
        return self._why_unknown(listing) if self._posture[0] == UNKNOWN else ""

    def _why_unknown(self, listing: Listing) -> str:
        postures = {entry.name: entry for entry in listing.entries if entry.kind == POSTURE}
        for likeliest, probability in self._posture[1][:1]:
            if probability > _LIKELY and likeliest in postures:
                if not postures[likeliest].on:
                    return f"That looks like {likeliest}, which is switched off."
                if likeliest not in listing.members:
                    return f"That looks like {likeliest}, which is not in this vocabulary."
        off = [
            entry for entry in postures.values() if not entry.on and entry.name in listing.members
        ]
        # No model is fitted to these while they are off, so they cannot be recognised at all.
        if taught := [entry.name for entry in off if not entry.built_in]:
            names = ", ".join(taught[:_MOST_NAMED]) + ("…" if taught[_MOST_NAMED:] else "")
            return f"That is no posture that is on. Switched off: {names}"
        return "Hold a posture from the guide, facing the camera."

    def _pace(self) -> dict[str, float] | None:
        now = time.monotonic()
        frames = [(came, age) for came, age in list(self._frames) if now - came < _RECENT]
        if len(frames) < 2:
            return None
        return {
            "rate": (len(frames) - 1) / (frames[-1][0] - frames[0][0]),
            "latency": 1000 * median(age for _, age in frames),
        }

    def _describe(self, person: Person, hands: Sequence[Hand]) -> dict[str, Any]:
        return {
            "id": str(person.id),
            "number": self.number_of(person.id),
            "operator": person.is_operator,
            "distance": math.hypot(*person.position.tolist()),
            "at": self._in_picture(person.position),
            "hands": [
                {
                    "label": hand.label,
                    "active": hand.active,
                    "at": self._in_picture(hand.position + _ABOVE_PALM),
                }
                for hand in hands
                if hand.operator_id == person.id and hand.label != UNKNOWN
            ],
        }

    def _in_picture(self, point: Array) -> list[float] | None:
        """As shares of its width and height."""
        if not (self.camera and point[2] > 0):
            return None
        size = (self.camera.width, self.camera.height)
        return (self.camera.project(point) / size).clip(0, 1).tolist()
