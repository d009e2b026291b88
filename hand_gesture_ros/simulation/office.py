"""Desks seen from close by. The tops of posts and the corners of screens can pass for hands."""

from __future__ import annotations

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.simulation.geometry import UP, X, Y, Z, random_rotation, rotation
from hand_gesture_ros.simulation.objects import Rng, random_form, small_object
from hand_gesture_ros.simulation.shapes import Form, Shapes, capsule, joined, solid


def cluttered_desk(rng: Rng, count: int) -> tuple[Shapes, Array]:
    """Things round the origin of the level frame, and the point of each that sticks out most."""
    makers = (_post, _post, _monitor, _chair_back, _partition, _stack)
    parts, tips = [], []
    for _ in range(count):
        thing, tip = makers[rng.integers(len(makers))](rng)
        turn = rotation(Y, rng.normal(0, 50)) @ random_rotation(rng, rng.choice((2, 2, 25)))
        place = rng.normal(0, 0.07 * count, 3) * (1, 0, 0.6)
        parts.append(thing.moved(turn, place))
        tips.append(turn @ tip + place)
    if rng.random() < 0.7:
        parts.append(solid(Form.BOX, 0.02 * Y, (rng.uniform(0.4, 1.2), 0.02, 0.4)))
    return joined(parts), np.array(tips)


def _post(rng: Rng) -> tuple[Shapes, Array]:
    half_size = rng.uniform((0.012, 0.08, 0.012), (0.055, 0.35, 0.055))
    top = 2 * half_size[1] * UP
    post = solid(Form(int(rng.integers(2))), top / 2, half_size)
    if rng.random() < 0.4:  # A knob, a clamp or a bracket.
        centre = top + rng.normal(0, 0.025, 3) + Y * rng.uniform(0, 0.1)
        post += solid(random_form(rng), centre, rng.uniform(0.015, 0.055, 3))
    if rng.random() < 0.4:  # A rail or a panel that it carries.
        panel = rng.uniform((0.1, 0.015, 0.008), (0.4, 0.2, 0.03))
        drop = Y * (panel[1] + rng.uniform(0, 0.12))
        post += solid(Form.BOX, top + X * panel[0] + drop, panel)
    return post, top + 0.05 * Y


def _monitor(rng: Rng) -> tuple[Shapes, Array]:
    half_size = rng.uniform((0.14, 0.1, 0.006), (0.33, 0.2, 0.035))
    centre = UP * (half_size[1] + rng.uniform(0, 0.2))
    screen = solid(Form.BOX, centre, half_size) + capsule(0.04 * Z, centre + 0.04 * Z, 0.028)
    if rng.random() < 0.3:  # A webcam.
        screen += solid(random_form(rng), centre + UP * half_size[1], (0.04, 0.04, 0.025))
    return screen, centre + (half_size - 0.03) * (rng.choice((-1, 0, 1)), rng.choice((-1, 1)), 0)


def _chair_back(rng: Rng) -> tuple[Shapes, Array]:
    half_size = rng.uniform((0.15, 0.15, 0.02), (0.26, 0.35, 0.07))
    top = UP * rng.uniform(0.05, 0.45)
    back = solid(Form(rng.choice((0, 2))), top + Y * half_size[1], half_size)
    if rng.random() < 0.5:
        headrest = rng.uniform((0.06, 0.035, 0.025), (0.15, 0.08, 0.05))
        top = top + UP * rng.uniform(0.06, 0.15)
        back += capsule(top, top + 0.25 * Y, 0.018) + solid(Form.ELLIPSOID, top, headrest)
        return back, top + X * headrest[0] * rng.uniform(-0.7, 0.7)
    corner = top + X * half_size[0] + UP * rng.uniform(0, 0.08)
    return back + capsule(corner, corner + 0.6 * Y, rng.uniform(0.012, 0.035)), corner + 0.04 * Y


def _partition(rng: Rng) -> tuple[Shapes, Array]:
    half_size = rng.uniform((0.015, 0.1, 0.2), (0.04, 0.35, 0.5))
    centre = UP * half_size[1] + Z * half_size[2]
    return solid(Form.BOX, centre, half_size), UP * (2 * half_size[1] - 0.04)


def _stack(rng: Rng) -> tuple[Shapes, Array]:
    half_size = rng.uniform(0.04, 0.15, 3)
    top = 2 * half_size[1] * UP
    things = solid(Form.BOX, top / 2, half_size) + small_object(rng).moved(np.eye(3), top)
    return things, top + UP * rng.uniform(0, 0.12)
