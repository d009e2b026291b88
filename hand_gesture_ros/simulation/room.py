"""Furnished rooms, in the level frame with the origin on the floor below the camera."""

from __future__ import annotations

import numpy as np

from hand_gesture_ros.simulation.geometry import UP, X, Y, Z, random_rotation, rotation
from hand_gesture_ros.simulation.objects import Rng, small_object
from hand_gesture_ros.simulation.shapes import Form, Shapes, capsule, joined, solid


def random_room(rng: Rng, clear_to: float) -> Shapes:
    """A room whose back wall, and most of whose furniture, is further than `clear_to` metres."""
    back = clear_to + 0.25 + rng.exponential(1.3)
    turn = rotation(Y, rng.normal(0, 14))
    parts = [
        solid(Form.BOX, (0, 0.05, 4), (8, 0.05, 8)),
        solid(Form.BOX, (0, -2, back + 0.3), (8, 3, 0.05), turn),
    ]
    if rng.random() < 0.5:
        x = rng.choice((-1, 1)) * (0.45 * clear_to + rng.uniform(0.5, 2))
        parts.append(solid(Form.BOX, (x, -2, clear_to), (0.05, 3, 6), turn))
    if rng.random() < 0.4:
        parts.append(solid(Form.BOX, (0, -rng.uniform(2.4, 3), 4), (8, 0.05, 8)))
    for _ in range(rng.integers(1, 7)):
        z = rng.uniform(0.5, back)
        x = rng.uniform(-0.7, 0.7) * z
        if z < clear_to + 0.5:
            x = np.sign(x) * rng.uniform(0.85, 1.3) + 0.3 * x
        parts.append(furniture(rng).moved(rotation(Y, rng.uniform(0, 360)), (x, 0, z)))
    return joined(parts)


def furniture(rng: Rng) -> Shapes:
    makers = (_table, _table, chair, chair, _shelves, _cabinet, _stand, _sofa)
    return makers[rng.integers(len(makers))](rng)


def things_on_a_surface(rng: Rng, half_width: float, half_depth: float, count: int) -> Shapes:
    places = rng.uniform((-half_width, 0, -half_depth), (half_width, 0, half_depth), (count, 3))
    return joined(small_object(rng).moved(np.eye(3), place) for place in places)


def chair(rng: Rng) -> Shapes:
    half = rng.uniform(0.19, 0.27)
    seat = rng.uniform(0.4, 0.5)
    top = rng.uniform(0.8, 1.15)
    parts = [_on_legs(half, seat, half, rng)]
    posts = [np.array([x, 0, half]) for x in (-half, half)]
    parts += [capsule(post + UP * seat, post + UP * top, 0.018) for post in posts]
    style, slat = rng.integers(3), rng.uniform(0.008, 0.03)
    if style == 0:
        back = (half, rng.uniform(0.12, 0.3), rng.uniform(0.02, 0.06))
        parts.append(solid(Form(rng.choice((0, 2))), UP * (top - 0.15) + Z * half, back))
    for share in np.linspace(0, 1, rng.integers(3, 8) if style else 0):
        if style == 1:
            parts.append(solid(Form.BOX, (0, share * 0.35 - top, half), (half, slat, 0.01)))
        else:
            foot = posts[0] + X * 2 * half * share
            parts.append(capsule(foot + UP * seat, foot + UP * top, slat * 0.6))
    if rng.random() < 0.4:
        for post in posts:
            rest = post + UP * (seat + 0.22)
            parts.append(capsule(rest, rest - Z * 1.7 * half, rng.uniform(0.015, 0.035)))
    return joined(parts)


def _on_legs(half_width: float, height: float, half_depth: float, rng: Rng) -> Shapes:
    radius = rng.uniform(0.012, 0.035)
    corners = np.array([[1, 0, 1], [1, 0, -1], [-1, 0, 1], [-1, 0, -1]])
    feet = corners * (half_width - radius, 0, half_depth - radius)
    top = solid(Form.BOX, UP * (height - 0.02), (half_width, 0.02, half_depth))
    return top + joined(capsule(foot, foot + UP * (height - 0.04), radius) for foot in feet)


def _table(rng: Rng) -> Shapes:
    half_width, height, half_depth = rng.uniform((0.3, 0.45, 0.25), (0.8, 1.0, 0.45))
    things = things_on_a_surface(rng, half_width, half_depth, int(rng.integers(5)))
    if rng.random() < 0.3:
        things += solid(Form.BOX, 0.3 * UP, (0.25, 0.16, 0.02)) + capsule(0 * Y, 0.2 * UP, 0.025)
    return _on_legs(half_width, height, half_depth, rng) + things.moved(np.eye(3), UP * height)


def _shelves(rng: Rng) -> Shapes:
    half_width = rng.uniform(0.3, 0.6)
    top = rng.uniform(1, 2.1)
    sides = (-half_width, half_width)
    parts = [solid(Form.BOX, (x, -top / 2, 0), (0.012, top / 2, 0.15)) for x in sides]
    for height in np.arange(0.3, top, rng.uniform(0.3, 0.5)):
        parts.append(solid(Form.BOX, UP * height, (half_width, 0.012, 0.15)))
        parts.append(things_on_a_surface(rng, half_width, 0.1, 1).moved(np.eye(3), UP * height))
    return joined(parts)


def _cabinet(rng: Rng) -> Shapes:
    half_size = rng.uniform((0.15, 0.2, 0.05), (0.5, 1.0, 0.35))
    things = things_on_a_surface(rng, half_size[0], half_size[2], int(rng.integers(3)))
    body = solid(Form.BOX, UP * half_size[1], half_size)
    return body + things.moved(np.eye(3), UP * 2 * half_size[1])


def _stand(rng: Rng) -> Shapes:
    """A floor lamp, tall plant, tripod or coat stand."""
    top = UP * rng.uniform(0.6, 1.8)
    pole = capsule((0, 0, 0), top, rng.uniform(0.01, 0.04))
    if rng.random() < 0.3:
        pole += solid(Form.ELLIPSOID, top * 0.75, rng.uniform((0.12, 0.3, 0.08), (0.25, 0.5, 0.2)))
    return pole + small_object(rng).moved(np.eye(3), top)


def _sofa(rng: Rng) -> Shapes:
    half_width = rng.uniform(0.35, 0.9)
    parts = [
        solid(Form.BOX, 0.22 * UP, (half_width, 0.22, 0.4)),
        capsule((-half_width, -0.65, 0.3), (half_width, -0.65, 0.3), 0.2),
        *(capsule((x, -0.52, 0.3), (x, -0.52, -0.3), 0.1) for x in (-half_width, half_width)),
        solid(Form.ELLIPSOID, 0.6 * UP, (0.22, 0.22, 0.08), random_rotation(rng, 30)),
    ]
    return joined(parts)
