"""Random still scenes, in the optical frame, with the truth about every hand in them."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.camera import KINECT, Camera
from hand_gesture_ros.core.hand import palm_centre
from hand_gesture_ros.core.labels import POSTURES, SIGNALS
from hand_gesture_ros.simulation.arms import BADLY_HELD, moving_arm, resting_arm, showing_arm
from hand_gesture_ros.simulation.everyday import (
    crossing_arm,
    handling_arm,
    squared_arm,
    stretched_arm,
    swinging_arm,
)
from hand_gesture_ros.simulation.geometry import UP, X, Y, Z, random_rotation, rotation, unit
from hand_gesture_ros.simulation.held_poses import signal_arms
from hand_gesture_ros.simulation.manner import USUAL, Manner
from hand_gesture_ros.simulation.objects import Rng
from hand_gesture_ros.simulation.office import cluttered_desk
from hand_gesture_ros.simulation.person import MIRROR, Figure, Person
from hand_gesture_ros.simulation.postures import OTHER_SHAPES, make_shape
from hand_gesture_ros.simulation.render import render
from hand_gesture_ros.simulation.room import chair, furniture, random_room, things_on_a_surface
from hand_gesture_ros.simulation.sensor import Sensor
from hand_gesture_ros.simulation.shapes import Form, solid

RESTING, MOVING = "resting", "moving"
HANDLING, SWINGING = "handling", "swinging"
CROSSING, SQUARED, STRETCHED = "crossing", "squared", "stretched"
_IDLE_ARMS = {
    RESTING: resting_arm,
    MOVING: moving_arm,
    HANDLING: handling_arm,
    SWINGING: swinging_arm,
    CROSSING: crossing_arm,
    SQUARED: squared_arm,
    STRETCHED: stretched_arm,
}
SHAPES = (*POSTURES, *OTHER_SHAPES, *BADLY_HELD, *_IDLE_ARMS, *SIGNALS)
KINECT_SENSOR = Sensor()


def photograph(
    scene: Figure, rng: Rng, camera: Camera = KINECT, sensor: Sensor = KINECT_SENSOR
) -> Array:
    """The depth image, in millimetres, that a camera takes of a scene."""
    return sensor.observe(render(scene.shapes, camera), camera, rng)


def person_scene(
    rng: Rng,
    shape: str,
    distance: float,
    camera: Camera = KINECT,
    *,
    furnished: bool = True,
    other_shape: str = RESTING,
    margin: float = 0.15,
    manner: Manner = USUAL,
) -> Figure:
    """A person whose first hand makes one of `SHAPES`, `distance` metres from the camera.

    That hand's palm is at least `margin` metres inside the view. The camera is 0.2 to 2 m high
    and pitched by up to 35 degrees.
    """
    free = np.array([camera.width / camera.fx, camera.height / camera.fy]) / 2 * distance - margin
    seated = bool(rng.random() < 0.5) and not manner.walking
    person = Person(rng, seated, manner)
    while True:
        palm = np.array([*np.maximum(free, 0) * rng.uniform(-1, 1, 2), distance])
        to_optical = _mounting(rng, float(np.clip(rng.normal(0, 17), -35, 35)))
        ray = to_optical.T @ unit(palm)
        height = person.chest_height + ray[1] * distance
        if 0.2 < height < 2.0:
            break
    # People face the camera and tip the hand towards it, but only roughly.
    facing = rotation(Y, math.degrees(math.atan2(ray[0], ray[2])) * rng.uniform(0.4, 1))
    stance = rotation(Y, manner.heading + rng.normal(0, 30 if shape == RESTING else 15))
    stance = stance @ rotation(X, rng.normal(3, 7))
    stance = stance @ rotation(Z, rng.normal(0, 4))
    sight = rotation(X, -math.degrees(math.asin(ray[1])) * rng.uniform(0.4, 1))
    if shape in SIGNALS:
        fingers = make_shape(str(rng.choice(("five", "five", "relaxed", "fist"))), person.hand, rng)
        first, second = signal_arms(shape, fingers, rng, slip=rng.uniform(0.05, 0.16))
    else:
        first, second = (
            _IDLE_ARMS[name](person.hand, rng)
            if name in _IDLE_ARMS
            else showing_arm(name, person.hand, stance.T @ sight, rng, manner)
            for name in (shape, other_shape)
        )
    if shape == other_shape and rng.random() < 0.3:
        second = first
    if rng.random() < 0.5:
        figure = person.figure(first, second)
    else:
        figure = person.figure(second, first)
        stance = MIRROR @ stance @ MIRROR
        figure = replace(figure, hands=figure.hands[::-1])
    if seated and furnished:
        figure += Figure(chair(rng).moved(np.eye(3), Y * person.chest_height))
    turn = facing @ stance
    chest = to_optical.T @ palm - turn @ palm_centre(figure.hands[0].landmarks)
    figure = figure.moved(turn, chest)
    if furnished:
        floor = max(chest[1] + person.chest_height, 0.2)
        figure += Figure(random_room(rng, max(chest[2], 0.3)).moved(np.eye(3), Y * floor))
        if rng.random() < 0.2:
            figure += _bystander(rng, chest, floor)
    return figure.moved(to_optical, np.zeros(3))


def empty_room(rng: Rng) -> Figure:
    """A room with nobody in it, and furniture where the camera looks."""
    distance = rng.uniform(0.9, 3)
    height = rng.uniform(0.3, 1.8)
    room = random_room(rng, distance)
    for place in rng.normal((0, 0, distance), (0.3 * distance, 0, 0.3), (rng.integers(1, 4), 3)):
        room += furniture(rng).moved(rotation(Y, rng.uniform(0, 360)), place)
    pitch = math.degrees(math.atan2(height - 0.8, distance)) + rng.normal(0, 9)
    return Figure(room.moved(np.eye(3), Y * height).moved(_mounting(rng, pitch, 8), (0, 0, 0)))


def tabletop(rng: Rng, distance: float, count: int) -> Figure:
    """Things on a table, with nobody there."""
    reach = 0.03 * count * (0.5 + distance)
    things = things_on_a_surface(rng, reach, reach, count)
    if rng.random() < 0.85:
        things += solid(Form.BOX, (0, 0.02, 0), (rng.uniform(0.2, 1), 0.02, rng.uniform(0.15, 0.8)))
    if rng.random() < 0.6:
        things += solid(Form.BOX, (0, 0, rng.uniform(0.15, 1.5)), (4, 3, 0.02))
    view = _mounting(rng, rng.uniform(-10, 70), 6) @ random_rotation(rng, 8)
    return Figure(things.moved(view, Z * distance - view @ UP * 0.08))


def office(rng: Rng, distance: float, count: int) -> tuple[Figure, Array]:
    """Posts, screens and chair backs with nobody there, and the point of each that sticks out.

    The first of those points is straight ahead.
    """
    things, tips = cluttered_desk(rng, count)
    if rng.random() < 0.6:
        things += solid(Form.BOX, (0, 0, rng.uniform(0.3, 2.5)), (5, 3, 0.02))
    view = _mounting(rng, rng.uniform(-15, 40), 5)
    shift = Z * distance - view @ tips[0]
    return Figure(things.moved(view, shift)), tips @ view.T + shift


def _mounting(rng: Rng, pitch_down: float, roll_spread: float = 2.5) -> Array:
    """The rotation from the level frame to the optical frame."""
    return np.asarray(rotation(Z, rng.normal(0, roll_spread)) @ rotation(X, pitch_down))


def _bystander(rng: Rng, beside: Array, floor: float) -> Figure:
    person = Person(rng)
    figure = person.figure(resting_arm(person.hand, rng), resting_arm(person.hand, rng))
    x = beside[0] + rng.choice((-1, 1)) * rng.uniform(0.6, 1.4)
    place = np.array([x, floor - person.chest_height, beside[2] + rng.uniform(0, 1.5)])
    return figure.moved(rotation(Y, rng.normal(0, 60)), place)
