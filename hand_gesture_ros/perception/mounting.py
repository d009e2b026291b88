"""Reading a camera as if it were upright, however it is mounted.

A back end that can tell gives its `roll_chances` with each search. Frames are turned upright
before it sees them, and what it finds is turned back into the camera's own optical frame.
A known direction of up counts as strong evidence, which only a plain view can overrule.
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TypeGuard

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.labels import POSTURES
from hand_gesture_ros.core.roll import NEAR_ROLLS, ROLLS, difference, turned
from hand_gesture_ros.core.scene import Person, Scene
from hand_gesture_ros.core.stamps import follows
from hand_gesture_ros.perception.interfaces import Segmenter
from hand_gesture_ros.perception.turning import turned_frame

UNKNOWN_ROLL = "no posture is read, as it is not clear which way up the camera is: show more body"
# Probabilities that a frame is upright: to believe it as it came, to believe it once it has been
# turned, which is far rarer, and to give either belief up.
_SURE, _SURE_ONCE_TURNED, _REFUTED = 0.75, 0.92, 0.05
# A lone arm with its thumb down, turned over, is the very picture of one with its thumb up. So
# thumbs need more where only an arm is seen, and a thumb up needs what only the room can give.
_SURE_FROM_AN_ARM, _SURE_FROM_THE_ROOM = 0.96, 0.999
_CLOSE_UP = 1.1  # Metres. Round a hand that is further off, more than its arm is in view.
_KNOWN_UP_ODDS = 3000
_LEAST_LEVEL = 0.5  # The part of up that lies in the image, below which a camera has no roll.
# Enough to read other postures as they came: most cameras are upright, and a roll that is missed
# seldom makes one of them look like another.
_PLAUSIBLE = 0.3
_WORTH_A_TURN = 0.5
# Degrees: that the networks put up with, and within which a camera is taken to be square.
_TOLERATED, _SQUARE = 20, 14
_THUMB_UP = [POSTURES.index("thumb_up")]
_THUMBS = [*_THUMB_UP, POSTURES.index("thumb_down")]
_HINT = 0.1  # The chance from which a hand may be showing a posture.
_MOST_TURNS = 2  # For one frame.
_PATIENCE = 2  # Searches in a row that refute a known roll before another is tried.


class Mounting:
    def __init__(self) -> None:
        self.upright = Frame()  # The latest frame, as the back end saw it.
        self.roll = 0.0
        self._start_over()

    def segment(self, segmenter: Segmenter, frame: Frame, known_up: Array | None = None) -> Scene:
        if not follows(frame.stamp, self.upright.stamp):
            self._start_over()
        for turns in range(_MOST_TURNS + 1):
            self.upright = turned_frame(frame, -self.roll)
            scene = segmenter.segment(self.upright)  # A repeated stamp makes it start over.
            if scene.roll_chances is None:
                break
            chances = self._with_known_up(scene.roll_chances, known_up)
            better = self._better_roll(chances)
            if better == self.roll or turns == _MOST_TURNS:
                self._weigh(chances, scene, has_footing=scene.shows_trunk or _tells_roll(known_up))
                break
            self.roll = better
        if frame.stamp is None and self.roll and self._in_doubt:
            # The turn has proved nothing, and a still picture gets no other chance.
            self.roll, self.upright, self._turn_failed = 0.0, frame, True
            scene = segmenter.segment(frame)
        self._has_withheld = False
        scene.hands = [self._hand_as_mounted(hand, frame) for hand in scene.hands]
        scene.people = self.people_as_mounted(scene.people)
        if self._has_withheld and not any(hand.readable for hand in scene.hands if hand.shown):
            scene.problem = UNKNOWN_ROLL
        return scene

    def up_as_mounted(self, up: Array | None) -> Array | None:
        return None if up is None or self._in_doubt else turned(up, self.roll)

    def people_as_mounted(self, people: list[Person]) -> list[Person]:
        """People found in `upright`. Joints count for nothing while the roll is in doubt."""
        if self._in_doubt:
            people = [replace(person, skeleton=None) for person in people]
        if not self.roll:
            return people
        return [
            replace(
                person,
                position=turned(person.position, self.roll),
                skeleton=person.skeleton and person.skeleton.turned(self.roll),
            )
            for person in people
        ]

    def _start_over(self) -> None:
        self.roll = 0.0
        self._in_doubt: bool = False  # A back end that never says is taken as it comes.
        self._may_be_upright = self._turn_failed = self._has_withheld = False
        self._doubts_thumbs: bool | None = None  # None until a back end has said.
        self._credit = 0  # Searches that may yet refute the roll.

    def _with_known_up(self, chances: Array, up: Array | None) -> Array:
        if not _tells_roll(up):
            return chances
        misses = difference(ROLLS, math.degrees(math.atan2(up[0], -up[1])) - self.roll)
        odds = chances * (1 + _KNOWN_UP_ODDS * np.exp(-0.5 * (misses / _SQUARE) ** 2))
        return np.asarray(odds / odds.sum())

    def _weigh(self, chances: Array, scene: Scene, has_footing: bool) -> None:
        """A view that is merely unclear changes nothing, and a room alone is never proof.

        An arm can come from any side, so a turn needs the footing of a trunk or of a known up.
        """
        can_prove = bool(scene.hands or scene.people) and (has_footing or not self.roll)
        upright = float(NEAR_ROLLS[0] @ chances)
        is_proved = can_prove and upright > (_SURE_ONCE_TURNED if self.roll else _SURE)
        if is_proved:
            self._credit = _PATIENCE
        elif upright < _REFUTED:
            self._credit = max(self._credit - 1, 0)
        self._in_doubt = self._credit < _PATIENCE
        if is_proved and (has_footing or upright > _needed_for_thumbs(scene.hands)):
            self._doubts_thumbs = False
        elif self._in_doubt or self._doubts_thumbs is None:
            self._doubts_thumbs = True
        self._may_be_upright = not self.roll and upright > _PLAUSIBLE

    def _better_roll(self, chances: Array) -> float:
        if self._credit:
            return self.roll
        best = int((NEAR_ROLLS @ chances + chances).argmax())
        as_it_came = NEAR_ROLLS[np.abs(difference(ROLLS, -self.roll)).argmin()]
        is_a_rival = not (as_it_came & NEAR_ROLLS[best]).any()
        if is_a_rival and as_it_came @ chances > _PLAUSIBLE:
            return 0.0
        weights = NEAR_ROLLS[best] * chances
        if weights.sum() < _WORTH_A_TURN:
            return self.roll
        nearest = float(ROLLS[best])
        offset = nearest + float(difference(ROLLS, nearest) @ weights / weights.sum())
        if abs(difference(offset, 0)) < _TOLERATED:
            return self.roll
        roll = self.roll + offset
        square = 90 * round(roll / 90)
        return float(square if abs(roll - square) < _SQUARE else round(roll)) % 360

    def _hand_as_mounted(self, hand: Hand, frame: Frame) -> Hand:
        if self.roll:
            hand = hand.turned(self.roll)
            if hand.landmarks is not None:  # The turned frame's blank corners are outside the view.
                hand.readable &= frame.intrinsics().sees_all(hand.landmarks[2:])
        if not self._can_be_read(hand):
            self._has_withheld |= hand.shown
            hand.readable, hand.color_chances = False, None
        return hand

    def _can_be_read(self, hand: Hand) -> bool:
        color_sees_it_upright = self._turn_failed and _is_read_by_color_alone(hand)
        if self._in_doubt and not (self._may_be_upright or color_sees_it_upright):
            return False
        return not (self._doubts_thumbs and _may_be(hand, _THUMBS))


def _needed_for_thumbs(hands: list[Hand]) -> float:
    """The probability of being upright, in a view with no trunk."""
    near = [hand for hand in hands if hand.position[2] < _CLOSE_UP]
    if any(_may_be(hand, _THUMB_UP) for hand in near):
        return _SURE_FROM_THE_ROOM
    return _SURE_FROM_AN_ARM if near or not hands else _SURE


def _tells_roll(up: Array | None) -> TypeGuard[Array]:
    return up is not None and math.hypot(up[0], up[1]) >= _LEAST_LEVEL


def _is_read_by_color_alone(hand: Hand) -> bool:
    return hand.color_chances is not None and hand.embedding is None


def _may_be(hand: Hand, postures: list[int]) -> bool:
    by_depth = None if _is_read_by_color_alone(hand) else hand.depth_chances
    opinions = (chances for chances in (by_depth, hand.color_chances) if chances is not None)
    return any(chances[postures].sum() > _HINT for chances in opinions)
