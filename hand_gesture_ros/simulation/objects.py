"""Things that are not hands, many chosen because they look a little like one.

Each stands on the origin of the level frame, so it rises towards negative y.
"""

from __future__ import annotations

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.simulation.geometry import UP, X, Y, random_rotation, rotation, unit
from hand_gesture_ros.simulation.shapes import Form, Shapes, capsule, chain, joined, solid

Rng = np.random.Generator


def random_form(rng: Rng) -> Form:
    return Form(int(rng.integers(len(Form))))


def small_object(rng: Rng) -> Shapes:
    makers = (_block, _block, _bottle, _mug, _toy, _toy, _plant, _cable, _pen_pot, _heap, _lamp)
    thing = makers[rng.integers(len(makers))](rng)
    if rng.random() < 0.2:
        return thing.moved(random_rotation(rng), 0.05 * UP)
    return thing.moved(rotation(Y, rng.uniform(0, 360)), (0, 0, 0))


def handheld_object(shape: Array, rng: Rng) -> Shapes:
    """A cup, ball, phone or tool in the grip of a hand with these landmarks."""
    grip = (shape[9] + shape[12] + shape[4]) / 3 + (0, 0, 0.008)
    kind = rng.integers(4)
    if kind == 0:
        radius = rng.uniform(0.026, 0.043)
        half_size = (radius, rng.uniform(0.055, 0.13), radius)
        return solid(Form.CYLINDER, grip + 0.02 * X, half_size, np.eye(3)[[1, 0, 2]])
    if kind == 1:
        return solid(Form.ELLIPSOID, grip + (0, 0, 0.012), rng.uniform(0.035, 0.058, 3))
    if kind == 2:
        half_size_of_slab = rng.uniform((0.033, 0.065, 0.005), (0.07, 0.11, 0.02))
        return solid(Form.BOX, grip + 0.03 * Y, half_size_of_slab, random_rotation(rng, 20))
    length = unit(X + 0.4 * Y + rng.normal(0, 0.2, 3)) * rng.uniform(0.15, 0.3)
    return capsule(grip - 0.4 * length, grip + length, rng.uniform(0.013, 0.024))


def _block(rng: Rng) -> Shapes:
    half_size = np.exp(rng.uniform(np.log(0.012), np.log(0.15), 3))
    return solid(random_form(rng), UP * half_size[1], half_size)


def _bottle(rng: Rng) -> Shapes:
    radius = rng.uniform(0.02, 0.05)
    height = rng.uniform(0.08, 0.22)
    body = solid(Form.CYLINDER, UP * height / 2, (radius, height / 2, radius))
    heights = height + np.array([0, radius, radius + rng.uniform(0.02, 0.08)])
    neck = rng.uniform(0.009, 0.02)
    return body + chain(np.outer(heights, UP), np.array([radius, neck, neck]))


def _mug(rng: Rng) -> Shapes:
    radius = rng.uniform(0.033, 0.08)
    half_height = rng.uniform(0.035, 0.08)
    angles = np.linspace(0, np.pi, 5)
    loop = np.outer(radius + 0.035 * np.sin(angles), X)
    loop += np.outer(half_height * (1 + 0.65 * np.cos(angles)), UP)
    body = solid(Form.CYLINDER, UP * half_height, (radius, half_height, radius))
    return body + chain(loop, np.full(5, 0.007))


def _toy(rng: Rng) -> Shapes:
    half_size = rng.uniform(0.025, 0.1, 3)
    centre = UP * half_size[1] * rng.uniform(1, 1.6)
    parts = [solid(random_form(rng), centre, half_size, random_rotation(rng, 20))]
    for _ in range(rng.integers(1, 7)):
        limb = unit(rng.normal(size=3)) * half_size
        radii = rng.uniform(0.006, 0.035, 2)
        parts.append(capsule(centre + 0.6 * limb, centre + limb * rng.uniform(1.1, 2.4), *radii))
    return joined(parts)


def _plant(rng: Rng) -> Shapes:
    pot = rng.uniform(0.03, 0.08)
    size = rng.uniform(0.08, 0.3)
    parts = [solid(Form.CYLINDER, UP * pot, (pot, pot, pot))]
    for _ in range(rng.integers(4, 13)):
        turn = random_rotation(rng, 35)
        tip = 2 * pot * UP + turn @ UP * size * rng.uniform(0.4, 1)
        leaf = (rng.uniform(0.008, 0.04), size * rng.uniform(0.2, 0.5), 0.004)
        parts += [capsule(2 * pot * UP, tip, 0.004), solid(Form.ELLIPSOID, tip, leaf, turn)]
    return joined(parts)


def _cable(rng: Rng) -> Shapes:
    steps = (rng.normal(0, 0.025, (7, 3)).cumsum(axis=0) + 0.03 * UP).cumsum(axis=0) * 0.6
    return chain(steps, np.full(7, rng.uniform(0.004, 0.025)))


def _pen_pot(rng: Rng) -> Shapes:
    radius = rng.uniform(0.03, 0.06)
    half_height = rng.uniform(0.04, 0.08)
    pot = solid(Form.CYLINDER, UP * half_height, (radius, half_height, radius))
    tips: Array = rng.uniform((-0.07, -0.14, -0.07), (0.07, -0.04, 0.07), (6, 3))
    tips += UP * 2 * half_height
    pens = (capsule((0, 0, 0), tip, rng.uniform(0.004, 0.011)) for tip in tips[rng.integers(6) :])
    return pot + joined(pens)


def _heap(rng: Rng) -> Shapes:
    """Fruit, crumpled cloth or a bag."""
    size = rng.uniform(0.03, 0.12)
    ends = rng.normal(0, size * 0.7, (rng.integers(3, 10), 2, 3)) + UP * size
    return joined(capsule(a, b, *rng.uniform(0.2, 0.7, 2) * size) for a, b in ends)


def _lamp(rng: Rng) -> Shapes:
    """Also a tap, a microphone or a robot's arm: a lump on the end of a limb."""
    joints = np.vstack((np.zeros(3), rng.normal(0, 0.09, (2, 3)) + 0.15 * UP)).cumsum(axis=0)
    head = solid(random_form(rng), joints[2], rng.uniform(0.02, 0.09, 3), random_rotation(rng))
    return head + chain(joints, np.full(3, rng.uniform(0.006, 0.03)))
