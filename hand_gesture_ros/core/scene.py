"""What one frame shows: people, and their hands."""

from __future__ import annotations

from dataclasses import dataclass, field

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.motion import Motion
from hand_gesture_ros.core.pointing import Pointing
from hand_gesture_ros.core.skeleton import Skeleton

MOST_PEOPLE = 6


@dataclass
class Person:
    """Positions are metres in the camera's optical frame."""

    id: int
    position: Array  # The top of the chest; the palm, where only a hand is tracked.
    skeleton: Skeleton | None = None
    completed: Motion | None = None  # A motion of theirs that this frame completes.
    is_operator: bool = False
    pointing: Pointing | None = None

    @property
    def joints(self) -> dict[str, tuple[float, float, float]]:
        return self.skeleton.named() if self.skeleton else {}

    @property
    def motion(self) -> str | None:
        return self.completed.label if self.completed else None


@dataclass
class Scene:
    """Each hand's `operator_id` is the id of one of the people."""

    hands: list[Hand] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)
    up: Array | None = None  # A unit vector against gravity; None where that is not known.
    roll_chances: Array | None = None  # Of `ROLLS`, where the back end has judged this frame.
    shows_trunk: bool = False  # Whether `roll_chances` rest on a plain view of a body.
    problem: str | None = None  # Why the frame could not have shown a hand.
    color_problem: str | None = None  # Why colour could not help depth.

    @property
    def active(self) -> Hand | None:
        return next((hand for hand in self.hands if hand.active), None)

    @property
    def operator(self) -> Person | None:
        return next((person for person in self.people if person.is_operator), None)

    def mark_operator(self, person_id: int, track_id: int) -> None:
        for person in self.people:
            person.is_operator = person.id == person_id
        for hand in self.hands:
            hand.active = hand.track_id == track_id
