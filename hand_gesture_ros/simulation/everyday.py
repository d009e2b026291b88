"""Arms that show no posture, but carry, swing or signal. The frame is that of `arms`."""

from __future__ import annotations

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.simulation.arms import UPPER_ARM, Arm, hand_axes
from hand_gesture_ros.simulation.geometry import UP, X, Y, Z, random_rotation, unit
from hand_gesture_ros.simulation.hand import HandBuild
from hand_gesture_ros.simulation.objects import Rng, handheld_object, random_form
from hand_gesture_ros.simulation.postures import make_shape
from hand_gesture_ros.simulation.shapes import NOTHING, Shapes, solid


def handling_arm(build: HandBuild, rng: Rng) -> Arm:
    """An arm that holds or fiddles with something before the body, or lifts it to the face."""
    names = ("gripping", "half_closed", "fist", "relaxed", "bunched")
    name = str(rng.choice(names, p=(0.36, 0.22, 0.22, 0.15, 0.05)))
    if name != "fist" and rng.random() < 0.15:
        upper = unit(rng.uniform((-0.4, 0.4, -1), (0.1, 0.9, -0.6)))
        before_the_chin = rng.normal((0.1, -0.03, -0.17), 0.03)
        forearm = unit(before_the_chin - upper * UPPER_ARM)
    else:
        upper = unit(rng.uniform((-0.3, 1, -0.4), (0.05, 1, 0.2)))
        forearm = unit(rng.uniform((0.15, -0.45, -1), (1.2, 0.6, -0.45)))
    fingers = unit(forearm + 0.2 * X + rng.normal(0, 0.15, 3))
    palm_towards = X + Z + Y * rng.normal(0, 0.9)
    shape = make_shape(name, build, rng)
    holds = name == "gripping" or rng.random() < 0.25
    prop = _carried(shape, rng) if holds else NOTHING
    return Arm(upper, forearm, hand_axes(fingers, palm_towards), shape, prop=prop)


def swinging_arm(build: HandBuild, rng: Rng) -> Arm:
    """The arm of someone who walks or jogs."""
    swing = rng.uniform(-0.6, 0.5)
    upper = unit(Y + Z * swing - X * rng.uniform(0.05, 0.25))
    bend = rng.exponential(0.55)
    forearm = unit(upper + min(bend, 2.5) * (-Z + X * rng.uniform(0, 0.5) + 0.2 * UP))
    shape = make_shape(str(rng.choice(("relaxed", "half_closed", "fist"))), build, rng)
    fingers = unit(forearm + rng.normal(0, 0.12, 3))
    return Arm(upper, forearm, hand_axes(fingers, X + Z * rng.normal(0.3, 0.5)), shape)


def crossing_arm(build: HandBuild, rng: Rng) -> Arm:
    """A forearm held before the chest at any slant: two of them may make an X."""
    slant = np.radians(rng.choice((0, 45, 80)) + rng.normal(0, 10))
    forearm = unit(X * np.cos(slant) + UP * np.sin(slant) - Z * rng.uniform(0, 0.35))
    upper = unit(rng.normal((0.45 * np.sin(slant) - 0.15, 0.65, -0.8), 0.17))
    shape = make_shape(str(rng.choice(("five", "relaxed", "fist"))), build, rng)
    axes = hand_axes(unit(forearm + rng.normal(0, 0.1, 3)), rng.normal(size=3))
    return Arm(upper, forearm, axes, shape, shown=True)


def squared_arm(build: HandBuild, rng: Rng) -> Arm:
    """The stem or the bar of a T: a forearm upright before the chest, or level at the chin."""
    if rng.random() < 0.5:
        upper, forearm = (0.3, 0.82, -0.48), (0.2, -0.9, -0.35)
    else:
        upper, forearm = (-0.35, 0.05, -0.9), (1.0, -0.1, 0.0)
    along = unit(rng.normal(forearm, 0.14))
    axes = hand_axes(along, X + Y + rng.normal(0, 0.3, 3))
    return Arm(
        unit(rng.normal(upper, 0.16)), along, axes, make_shape("five", build, rng), shown=True
    )


def stretched_arm(build: HandBuild, rng: Rng) -> Arm:
    """An arm that points anywhere it can, or is raised above the head."""
    raised = rng.random() < 0.3
    while True:
        aim = unit(rng.normal((-0.25, -1, -0.2), 0.25) if raised else rng.normal(size=3))
        if aim[2] < 0.25 and aim[0] < 0.15 - 0.7 * aim[2]:
            break
    slack = 0.3 if raised else 0.1
    forearm = unit(aim + rng.normal(0, slack, 3))
    shape = make_shape(str(rng.choice(("one", "five"))), build, rng)
    axes = hand_axes(unit(forearm + rng.normal(0, 0.1, 3)), rng.normal(size=3))
    return Arm(unit(aim + rng.normal(0, slack, 3)), forearm, axes, shape, shown=aim[1] < 0.4)


def _carried(shape: Array, rng: Rng) -> Shapes:
    if rng.random() < 0.75:
        return handheld_object(shape, rng)
    half_size = rng.uniform((0.06, 0.08, 0.01), (0.16, 0.16, 0.13))  # A book, a box or a bag.
    centre = shape[9] + Z * (half_size[2] + 0.02) + Y * half_size[1] / 2
    return solid(random_form(rng), centre, half_size, random_rotation(rng, 12))
