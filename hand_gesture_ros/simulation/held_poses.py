"""Arms that point or make a two-arm signal. The frame is that of `arms`."""

from __future__ import annotations

import math

import cv2
import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.labels import ARMS_CROSSED, BOTH_HANDS_UP, TIME_OUT, Side
from hand_gesture_ros.simulation.arms import FOREARM, UPPER_ARM, Arm, hand_axes
from hand_gesture_ros.simulation.geometry import X, Y, Z, across, cross, rotation, unit
from hand_gesture_ros.simulation.person import MIRROR, Person

ArmPair = tuple[Arm, Arm]  # The right arm, and the left one given as a right arm.

# For each arm, the directions of its upper arm, its forearm and its palm.
_RAISED = ((-0.45, -0.85, -0.15), (0.05, -1, -0.1), -Z)
_SIGNALS = {
    ARMS_CROSSED: (
        ((0.25, 0.66, -0.72), (0.74, -0.64, -0.22), Z + X),
        ((0.25, 0.76, -0.58), (0.74, -0.66, -0.05), Z + X),
    ),
    BOTH_HANDS_UP: (_RAISED, _RAISED),
    TIME_OUT: (
        ((0.3, 0.85, -0.42), (0.25, -0.9, -0.4), X),
        ((-0.4, -0.1, -0.9), (1, -0.1, 0), Y),
    ),
}


def pointing_arm(direction: Array, shape: Array, bend: float = 12.0) -> Arm:
    """Its wrist lies in `direction` from its shoulder. The elbow is bent by `bend` degrees."""
    direction = unit(direction)
    hinge = cross(direction, across(Y - 0.4 * X, direction))
    upper = rotation(hinge, bend * FOREARM / (UPPER_ARM + FOREARM)) @ direction
    forearm = rotation(hinge, -bend) @ upper
    return Arm(upper, forearm, hand_axes(direction, Y + 0.5 * X), shape)


def pointing_at(target: Array, person: Person, shape: Array, idle: Arm) -> ArmPair:
    """The nearer arm points at a place: metres to the right, up and forwards from the feet."""
    from_chest = Y * person.chest_height - target
    is_left = target[0] < 0
    if is_left:
        from_chest = MIRROR @ from_chest
    rough = pointing_arm(from_chest + X * person.half_width, shape)
    shoulder = person.arm(rough, Side.RIGHT).hands[0].joints[1]  # It moves as the arm rises.
    arm = pointing_arm(from_chest - shoulder, shape)
    return (idle, arm) if is_left else (arm, idle)


def signal_arms(
    name: str, shape: Array, rng: np.random.Generator | None = None, slip: float = 0.07
) -> ArmPair:
    """One of `SIGNALS`: neat, or with `rng` as loosely as people make it."""
    arms = []
    for upper, forearm, palm in _SIGNALS[name]:
        slips = rng.normal(0, slip, (2, 3)) if rng else np.zeros((2, 3))
        along = unit(forearm + slips[1])
        arms.append(Arm(unit(upper + slips[0]), along, hand_axes(along, palm), shape))
    if rng and rng.random() < 0.5:
        arms.reverse()
    return arms[0], arms[1]


def blended(start: Arm, end: Arm, share: float) -> Arm:
    """An arm on its way. It swings through the space before the body, unless it stays put."""
    if share >= 1:
        return end
    forwards = -Z * share * (1 - share)

    def between(first: Array, last: Array) -> Array:
        way = last - first
        return unit(first + way * share + forwards * min(math.hypot(*way), 1))

    turn = cv2.Rodrigues(end.hand_axes @ start.hand_axes.T)[0]
    return Arm(
        between(start.upper_direction, end.upper_direction),
        between(start.forearm_direction, end.forearm_direction),
        cv2.Rodrigues(turn * share)[0] @ start.hand_axes,
        start.shape + (end.shape - start.shape) * share,
    )
