"""Everyone's pointing, with what it points at."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.hand import INDEX_KNUCKLE, INDEX_TIP, MIDDLE_KNUCKLE, WRIST, Hand
from hand_gesture_ros.core.pointing import Pointing
from hand_gesture_ros.core.scene import Person, Scene
from hand_gesture_ros.core.skeleton import Skeleton
from hand_gesture_ros.core.stamps import follows
from hand_gesture_ros.pointing.arms import ArmPointing
from hand_gesture_ros.pointing.surfaces import first_hit, floor_level, is_supported, on_floor

_OWN_HAND = 0.2  # Metres from a wrist to its palm, at most.
_BENT_BACK = math.cos(math.radians(58))  # A hand so far out of line shows its palm.
_LONGEST_REPEAT = 0.1  # Seconds for which a bystander keeps one skeleton.
_FLOOR_PERIOD = 0.4  # Seconds between looks for the floor.
_CAST_PERIOD = 0.09  # Seconds for which a ray that keeps its aim keeps its target.
_SAME_AIM = math.cos(math.radians(0.5))
_FINGER_UNCERTAINTY = math.radians(12)
_ANSWERS = ("thumb_up", "thumb_down")  # People hold these out at arm's length too.


@dataclass
class _Followed:
    arm: ArmPointing = field(default_factory=ArmPointing)
    skeleton: Skeleton | None = None  # The last one judged.
    stamp: float = 0.0
    pointing: Pointing | None = None
    cast: Pointing | None = None  # The last ray that was followed through the image.
    cast_at: float = 0.0


class PointingStage:
    def __init__(self) -> None:
        self._known_floor: float | None = None
        self._followed: dict[int, _Followed] = {}  # By person.
        self._stamp: float | None = None
        self._floor: float | None = None
        self._floor_sought = -math.inf

    def process(self, scene: Scene, frame: Frame, known_floor: float | None = None) -> None:
        """Gives each person their pointing. Without depth it goes by the joints alone.

        `known_floor` is how far up from the camera the floor is, for when the image shows none.
        """
        self._known_floor = known_floor
        if not follows(frame.stamp, self._stamp):
            self._followed, self._floor_sought = {}, -math.inf
        self._stamp = frame.stamp
        self._followed = {p.id: self._followed.get(p.id) or _Followed() for p in scene.people}
        for person in scene.people:
            followed = self._followed[person.id]
            now = frame.stamp or 0.0
            if person.skeleton is not followed.skeleton or now - followed.stamp > _LONGEST_REPEAT:
                followed.skeleton, followed.stamp = person.skeleton, now
                followed.pointing = self._pointing(followed, person, scene, frame)
            person.pointing = followed.pointing

    def recall(self, scene: Scene) -> None:
        """Gives the next frame's people the pointing that goes with the joints they still have."""
        for person in scene.people:
            if person.skeleton and (followed := self._followed.get(person.id)):
                person.pointing = followed.pointing

    def _pointing(
        self, followed: _Followed, person: Person, scene: Scene, frame: Frame
    ) -> Pointing | None:
        arm = followed.arm
        skeleton = person.skeleton
        if skeleton is None:
            return arm.update(None, np.zeros(3), frame.stamp, None)
        up = skeleton.image_up() if scene.up is None else scene.up
        if frame.depth is None:
            return arm.update(skeleton, up, frame.stamp, None)
        is_free = partial(_is_free, frame, scene.hands, up)
        pointing = arm.update(skeleton, up, frame.stamp, is_free, scene.hands)
        if pointing is None:
            return None
        origin, direction = pointing.origin, pointing.direction
        cast = followed.cast
        is_recent = followed.stamp - followed.cast_at < _CAST_PERIOD
        if (
            cast
            and is_recent
            and cast.side == pointing.side
            and cast.direction @ direction > _SAME_AIM
        ):
            return replace(pointing, target=cast.target)
        target = first_hit(frame.depth, frame.intrinsics(), origin, direction)
        if target is None and scene.up is not None and direction @ up < 0:
            floor = self._floor_level(frame, up, person.position)
            target = None if floor is None else on_floor(origin, direction, up, floor)
        followed.cast = replace(pointing, target=target)
        followed.cast_at = followed.stamp
        return followed.cast

    def _floor_level(self, frame: Frame, up: Array, chest: Array) -> float | None:
        assert frame.depth is not None
        now = frame.stamp or 0.0
        if now - self._floor_sought > _FLOOR_PERIOD:
            self._floor_sought = now
            self._floor = floor_level(frame.depth, frame.intrinsics(), up, chest)
        return self._known_floor if self._floor is None else self._floor


def _is_free(frame: Frame, hands: list[Hand], up: Array, wrist: Array, direction: Array) -> bool:
    assert frame.depth is not None
    camera = frame.intrinsics()
    if wrist[2] <= 0 or not camera.sees_all(wrist[None]):  # It is only guessed at.
        return False
    hand = _hand_at(wrist, hands)
    if hand and hand.shown and hand.landmarks is not None:
        along = hand.landmarks[MIDDLE_KNUCKLE] - hand.landmarks[WRIST]
        if along @ direction < _BENT_BACK * math.hypot(*along):
            return False
    return not is_supported(frame.depth, camera, wrist, direction, up)


def _hand_at(wrist: Array, hands: list[Hand]) -> Hand | None:
    place = wrist.tolist()
    near = (hand for hand in hands if math.dist(hand.position.tolist(), place) < _OWN_HAND)
    return next(near, None)


def settle_pointing(scene: Scene) -> Pointing | None:
    """Lets the hands' labels have their say, and returns the operator's arm's or finger's ray."""
    for person in scene.people:
        hand = person.pointing and _hand_at(person.pointing.origin, scene.hands)
        if hand and hand.label in _ANSWERS:
            person.pointing = None
    if scene.operator and scene.operator.pointing:
        return scene.operator.pointing
    hand = scene.active
    if hand is None or hand.label != "one" or hand.landmarks is None:
        return None
    tip = hand.landmarks[INDEX_TIP]
    along = tip - hand.landmarks[INDEX_KNUCKLE]
    return Pointing(tip, along / (math.hypot(*along) + 1e-12), _FINGER_UNCERTAINTY, hand.side)
