"""A person who follows a script before a camera that may be carried about."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.camera import KINECT, Camera
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.labels import POSTURES, SIGNALS, UNKNOWN
from hand_gesture_ros.simulation.arms import FOREARM, PALM_FORWARD, UPPER_ARM, Arm, arm_reaching
from hand_gesture_ros.simulation.geometry import UP, X, Y, Z, rotation
from hand_gesture_ros.simulation.held_poses import ArmPair, blended, pointing_at, signal_arms
from hand_gesture_ros.simulation.movements import RIGHT_ARM_MOTIONS, Movement, neat_movement
from hand_gesture_ros.simulation.person import Figure, Person
from hand_gesture_ros.simulation.postures import TEACHABLE, make_shape
from hand_gesture_ros.simulation.render import render
from hand_gesture_ros.simulation.sensor import Sensor
from hand_gesture_ros.simulation.shapes import Form, Shapes, joined, solid

REST, POINT = "rest", "point"
STEP_NAMES = (REST, "relaxed", *POSTURES, *TEACHABLE, *RIGHT_ARM_MOTIONS, *SIGNALS, POINT)
DEMO = (
    "rest:0.6 five:1.2 two:0.8 ok:0.8 rock:0.8 thumb_up:1.6 one:1.8 l_shape:1.6 one:1.4 five:1 "
    "rest:0.6 swipe_left wave circle_cw rest:0.5"
)
# Where the wrist is, in arm lengths from the shoulder: outwards, up and forwards.
_SHOWING = np.array([0.1, 0.03, 0.62])
_HANGING = np.array([0.125, -0.95, 0.1])
_TO_LEVEL = np.array([-1, -1, -1]) * (UPPER_ARM + FOREARM)
_CHANGE, _TRAVEL = 0.1, 0.8  # Seconds for the fingers to change, and for the arm to move.
_USUAL_TARGET = (1.5, 0.0, 1.0)
_FURTHEST_SHIFT, _FURTHEST_TARGET = 1, 20  # Metres.
_THUMB_TURNS = {
    "thumb_up": rotation(Z, 68) @ rotation(Y, 165),
    "thumb_down": rotation(Z, 115),
}


@dataclass(frozen=True)
class Viewpoint:
    """The camera's place on the floor (x right, z towards the person) and its turns in degrees."""

    x: float = 0.0
    z: float = 0.0
    yaw: float = 0.0  # To the left.
    pitch: float = 0.0  # Down.
    height: float = 1.3
    roll: float = 0.0  # About the line of sight.

    def to_optical(self) -> tuple[Array, Array]:
        turn = rotation(Z, self.roll) @ rotation(X, self.pitch) @ rotation(Y, self.yaw)
        return turn, turn @ -np.array([self.x, -self.height, self.z])


@dataclass(frozen=True)
class _Step:
    name: str
    begins: float
    place: Array
    shape: Array
    move: Movement | None
    held: ArmPair | None  # Both arms, where the step is more than a place for the right hand.


class Actor:
    """Follows a script such as `five:2 fist:1:0.1,0,0 wave`.

    A step is one of `STEP_NAMES`. A posture takes its seconds, and then may take how far the hand
    is moved, in metres: to the person's right, up and forwards. For `point`, those three are the
    target's place from the person's feet. `walking` carries the person along x, in metres a second.
    `perform` gives the wrist's path for a motion.
    """

    def __init__(
        self,
        script: str,
        x: float = 0.1,
        distance: float = 1.6,
        seed: int = 26,
        walking: float = 0.0,
        perform: Callable[[str], Movement] = neat_movement,
    ) -> None:
        self._perform = perform
        self._walking = walking
        rng = np.random.default_rng(seed)
        self._person = Person(rng)
        self._chest = np.array([x, -self._person.chest_height, distance])
        names = ("relaxed", *POSTURES, *TEACHABLE)
        self._shapes = {name: make_shape(name, self._person.hand, rng, neat=True) for name in names}
        self._hanging = _arm(_HANGING, self._shapes["relaxed"], REST)
        self._steps: list[_Step] = []
        self.seconds = 0.0
        for word in script.split() or [REST]:
            self._add(word)

    def _add(self, word: str) -> None:
        name, *details = word.split(":")
        try:
            seconds = float(details[0]) if details else 1.0
            usual = _USUAL_TARGET if name == POINT else (0, 0, 0)
            shift = np.array([float(n) for n in details[1].split(",")] if details[1:] else usual)
            furthest = _FURTHEST_TARGET if name == POINT else _FURTHEST_SHIFT
            if (
                name not in STEP_NAMES
                or not 0 < seconds < 1e5
                or not np.abs(shift.reshape(3)).max() < furthest
            ):
                raise ValueError
        except ValueError:
            names = ", ".join(STEP_NAMES)
            raise InputError(
                f"the step {word!r} should read like five:2, with one of {names}"
            ) from None
        place = _SHOWING + shift / (UPPER_ARM + FOREARM) if name in self._shapes else _HANGING
        move = None
        if name in RIGHT_ARM_MOTIONS:
            move = self._perform(name)
            seconds = move.end + 0.3
        shape = self._shapes.get(name, self._shapes["relaxed"])
        held = None
        if name == POINT:
            held = pointing_at(shift, self._person, self._shapes["one"], self._hanging)
        elif name in SIGNALS:
            held = signal_arms(name, self._shapes["five"])
        self._steps.append(_Step(name, self.seconds, place, shape, move, held))
        self.seconds += seconds

    def at_chest_height(self) -> Viewpoint:
        return Viewpoint(height=self._person.chest_height)

    def figure(self, time: float) -> Figure:
        """The script repeats."""
        index = max(i for i, step in enumerate(self._steps) if step.begins <= time % self.seconds)
        step = self._steps[index]
        before = self._steps[max(index - 1, 0)]
        within = time % self.seconds - step.begins
        arrived = 0.5 - 0.5 * math.cos(math.pi * min(within / _TRAVEL, 1))
        place = step.move.at(np.array([within]))[0] if step.move else step.place
        place = place + (before.place - step.place) * (1 - arrived)
        shape = before.shape + (step.shape - before.shape) * min(within / _CHANGE, 1)
        right, left = step.held or (_arm(place, shape, step.name), self._hanging)
        if step.held or before.held:
            was = before.held or (_arm(before.place, before.shape, before.name), self._hanging)
            right, left = blended(was[0], right, arrived), blended(was[1], left, arrived)
        figure = self._person.figure(right, left)
        return figure.moved(np.eye(3), self._chest + X * self._walking * time)


def _arm(place: Array, shape: Array, name: str) -> Arm:
    axes = _THUMB_TURNS.get(name, rotation(Z, 8)) @ PALM_FORWARD
    lowered = float(np.clip((-0.4 - place[1]) / 0.45, 0, 1))
    label = name if name in POSTURES else UNKNOWN
    return arm_reaching(
        place * _TO_LEVEL, rotation(X, 172 * lowered) @ axes, shape, label, lowered == 0
    )


class Studio:
    """A plain room with actors in it, as a Kinect sees it."""

    def __init__(
        self, *actors: Actor, camera: Camera = KINECT, seed: int = 0, room: Shapes | None = None
    ) -> None:
        self._furniture = _room() if room is None else room
        self._actors, self.camera = actors, camera
        self._sensor = replace(Sensor(), nearest=0.25)
        self._rng = np.random.default_rng(seed)
        self._room: tuple[Viewpoint, Array] | None = None
        self._latest: tuple[bytes, Array] | None = None

    def frame(self, time: float, viewpoint: Viewpoint = Viewpoint()) -> Frame:
        pose = viewpoint.to_optical()
        if not self._room or self._room[0] != viewpoint:
            self._room = (viewpoint, render(self._furniture.moved(*pose), self.camera))
            self._latest = None
        people = joined(actor.figure(time).shapes for actor in self._actors).moved(*pose)
        # Most frames repeat the one before, but for the noise.
        if not self._latest or self._latest[0] != people.capsules.tobytes():
            truth = np.minimum(render(people, self.camera), self._room[1])
            self._latest = people.capsules.tobytes(), truth
        depth = self._sensor.observe(self._latest[1], self.camera, self._rng)
        return Frame(depth, None, self.camera, time)


def _room() -> Shapes:
    return joined(
        (
            solid(Form.BOX, (0, 0.05, 2), (6, 0.05, 6)),
            solid(Form.BOX, (0, -1.5, 3.6), (6, 1.6, 0.05)),
            solid(Form.BOX, np.array([-1.25, 0, 3.2]) + 0.9 * UP, (0.4, 0.9, 0.25)),
            solid(Form.BOX, np.array([1.4, 0, 3.0]) + 0.4 * UP, (0.5, 0.4, 0.3)),
        )
    )
