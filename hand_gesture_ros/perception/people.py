"""Who is in view, whose each hand is, and where their arms are."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.ids import new_id
from hand_gesture_ros.core.scene import MOST_PEOPLE, Person
from hand_gesture_ros.core.skeleton import JOINTS, LEFT_WRIST, RIGHT_WRIST, Skeleton
from hand_gesture_ros.perception.hand_tracks import Track
from hand_gesture_ros.perception.interfaces import NEAREST, ArmsReader, Chest
from hand_gesture_ros.perception.own_arms import without_borrowed_joints

_WRISTS = [LEFT_WRIST, RIGHT_WRIST]
# Metres.
_SAME_PERSON = 0.42  # Between two sightings of one chest.
_FURTHEST_RETURN = 0.8  # From where a hidden person is expected.
_ONE_BODY = 0.2  # Two chests cannot be nearer.
_HALF_WIDTH, _HEAD = 0.24, 0.3  # Of a body that hides another: from its chest, sideways and up.
_SIDE_LEANING = 0.15
_STIR = 0.03  # A wrist that moves this far between readings may be starting a motion.
# Seconds.
_IN_VIEW = 0.35  # For which someone just seen is still reported.
_GLIMPSE_MEMORY, _MEMORY = 1.0, 2.5  # For which something like a chest, and a person, keep an id.
_VELOCITY_MEMORY = 0.3
_COASTING = 1.5  # For which an unseen person is expected to walk on.
_STILL_LOOK = 0.09  # Between readings of a bystander who keeps still.
_BRISK_LOOK = 0.06  # Of one who moves, and of an operator who does not.
_STIR_LASTS = 0.3
_DOUBT_LOOK = 0.45  # Between readings of something that has never had a skeleton.


class PersonTrack:
    def __init__(self, chest: Array, now: float) -> None:
        self.id = new_id()
        self.chest = chest
        self.seen = now  # Their chest, or one of their hands.
        self.found = False  # The last search found the chest itself, and not just a hand.
        self.sure = False  # A search has had no doubt that this is a person.
        self.verified = False  # They have had a convincing skeleton.
        self.skeleton: Skeleton | None = None
        self.last_joints = np.full((len(JOINTS), 3), np.nan)  # Where each was last tracked.
        self.read = self.stirred = self.showed = -math.inf
        self._placed = now
        self._velocity = np.zeros(3)

    def expected(self, now: float) -> Array:
        return self.chest + self._velocity * min(now - self._placed, _COASTING)

    def place(self, chest: Array, now: float) -> None:
        if (step := now - self._placed) > 0:
            velocity = (chest - self.chest) / step
            self._velocity += (velocity - self._velocity) * (1 - math.exp(-step / _VELOCITY_MEMORY))
        self.chest = chest
        self.seen = self._placed = now

    def mismatch(self, chest: Array, now: float) -> float:
        """Below 1 where that chest could be theirs. A hidden person may have gone on or stopped."""
        distance = min(_apart(self.expected(now), chest), _apart(self.chest, chest))
        hidden_for = max(now - self._placed - _IN_VIEW, 0)
        return distance / min(_SAME_PERSON + 0.5 * hidden_for, _FURTHEST_RETURN)


class People:
    def __init__(self, arms: ArmsReader) -> None:
        self._arms = arms
        self._tracks: dict[int, PersonTrack] = {}

    def take_search(self, chests: list[Chest], hands: list[Track], now: float) -> None:
        for person in self._tracks.values():
            person.found = False
        for chest in chests:
            person = self._person_at(chest.position, now)
            if not person.found:
                person.found = True
                person.sure |= chest.sure
                if not person.skeleton:  # Otherwise the skeleton places the chest, and better.
                    self._place_unless_hidden(person, chest.position, now)
        for hand in hands:
            owner = self._tracks.get(hand.person)
            if owner is None:
                hand.person = self._owner_of(hand, now).id
            elif hand.confirmed == now and not (owner.found or owner.skeleton):
                self._place_unless_hidden(owner, hand.palm.chest, now)

    def keep_up(self, hands: list[Track], now: float) -> None:
        """A person is there for as long as their hand is, and is forgotten some time after."""
        for hand in hands:
            if owner := self._tracks.get(hand.person):
                owner.seen = max(owner.seen, hand.seen)
                owner.showed = max(owner.showed, hand.last_shown)
        self._tracks = {
            key: person
            for key, person in self._tracks.items()
            if now - person.seen < (_MEMORY if person.verified or person.sure else _GLIMPSE_MEMORY)
        }

    def follow_arms(self, frame: Frame, operator_id: int, now: float) -> None:
        """A moving operator is read on every frame. Joints stand between readings."""
        in_view = [person for person in self._tracks.values() if now - person.seen < _IN_VIEW]
        in_view.sort(key=lambda person: (person.id != operator_id, *_remoteness(person)))
        for rank, person in enumerate(in_view):
            if rank >= MOST_PEOPLE:
                person.skeleton = None
            elif now - person.read > _look_period(person, now, is_first=rank == 0):
                self._read_arms(person, frame, now)

    def report(self, hands: list[Hand], now: float) -> list[Person]:
        """Furniture may pass for a chest, so a doubtful one needs a hand or a skeleton."""
        owners = {hand.operator_id for hand in hands}
        return [
            Person(person.id, person.chest, person.skeleton)
            for person in self._tracks.values()
            if person.id in owners or (now - person.seen < _IN_VIEW and _is_credible(person))
        ]

    def _read_arms(self, person: PersonTrack, frame: Frame, now: float) -> None:
        before, person.skeleton = person.skeleton, None
        person.read = now
        expected = person.expected(now)
        if expected[2] < 2 * NEAREST or self._is_hidden(expected, person):
            return
        found = self._arms.read(frame, expected, known=person.verified)
        if not found or self._is_taken(found[0], person):
            return
        chest, skeleton = found
        neighbours = (other.skeleton for other in self._tracks.values() if other.skeleton)
        skeleton = without_borrowed_joints(skeleton, person.last_joints, neighbours)
        np.copyto(person.last_joints, skeleton.points, where=np.isfinite(skeleton.points))
        person.place(chest, now)
        person.verified = True
        person.skeleton = replace(skeleton, operator_id=person.id)
        if before and (np.abs(skeleton.points - before.points)[_WRISTS] > _STIR).any():
            person.stirred = now

    def _place_unless_hidden(self, person: PersonTrack, chest: Array, now: float) -> None:
        """The part of a hidden person that still shows would make them seem to have stopped."""
        has_come_out = not self._is_hidden(chest, person, margin=_HALF_WIDTH / 2)
        if self._is_hidden(person.expected(now), person) and not has_come_out:
            person.seen = now
        else:
            person.place(chest, now)

    def _is_hidden(self, chest: Array, person: PersonTrack, margin: float = 0.0) -> bool:
        """Whether somebody stands before it. A reading would then be mere guesswork."""
        x, y, z = chest.tolist()
        for other in self._tracks.values():
            other_x, other_y, other_z = other.chest.tolist()
            is_there = other.skeleton or (other.sure and other.found)
            if is_there and other is not person and other_z < z - _SAME_PERSON:
                scale = other_z / z
                if abs(x * scale - other_x) < _HALF_WIDTH + margin and y * scale > other_y - _HEAD:
                    return True
        return False

    def _is_taken(self, chest: Array, reader: PersonTrack) -> bool:
        """Whether this is somebody else's chest, as when one person passes behind another."""
        own_distance = math.dist(reader.chest, chest)
        return any(
            other.skeleton and math.dist(other.chest, chest) < max(_ONE_BODY, own_distance)
            for other in self._tracks.values()
        )

    def _owner_of(self, hand: Track, now: float) -> PersonTrack:
        """Midway between two people, a right hand is theirs who has it on their right."""
        rightness = math.tanh((hand.reading.right + hand.palm.right) / 2)
        return self._person_at(hand.palm.chest, now, leaning=_SIDE_LEANING * rightness)

    def _person_at(self, chest: Array, now: float, leaning: float = 0.0) -> PersonTrack:
        """`leaning` is metres along x, towards which a choice between people is tipped."""
        likeliest = chest + (leaning, 0, 0)
        candidates = [person for person in self._tracks.values() if person.mismatch(chest, now) < 1]
        if candidates:
            candidates += [p for p in self._tracks.values() if p.mismatch(likeliest, now) < 1]
            return min(candidates, key=lambda person: _apart(person.expected(now), likeliest))
        person = PersonTrack(chest, now)
        self._tracks[person.id] = person
        return person


def _is_credible(person: PersonTrack) -> bool:
    arms_were_read = person.read > -math.inf
    return person.verified if arms_were_read else person.sure


def _look_period(person: PersonTrack, now: float, is_first: bool) -> float:
    if now - person.stirred < _STIR_LASTS:
        return 0.0 if is_first else _BRISK_LOOK
    if is_first:
        return _BRISK_LOOK if person.skeleton else 0.0
    if person.verified or person.sure or now - person.showed < _IN_VIEW:
        return _STILL_LOOK
    return _DOUBT_LOOK


def _apart(a: Array, b: Array) -> float:
    """Distance, trusting depth less: a hand before the chest throws it off."""
    x, y, z = (a - b).tolist()
    return math.hypot(x, y, 0.7 * z)


def _remoteness(person: PersonTrack) -> tuple[bool, bool, float]:
    return not person.verified, not person.found, person.chest[2] + abs(person.chest[0])
