"""Which way is up, judged from a depth image with people in it.

A trunk is roughly upright and shoulders are roughly level. That is enough to tell floors and tables
from walls, which then give the direction to a degree or two.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import cv2
import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.camera import Camera
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.scene import Person
from hand_gesture_ros.core.skeleton import LEFT_SHOULDER, RIGHT_SHOULDER

_PERIOD, _MEMORY = 0.29, 1.0  # Seconds between estimates, and for which one holds.
_STEADY = math.cos(math.radians(6))  # A smaller change is noise, and a larger one a moved camera.
_IMAGE_UP = np.array([0.0, -1.0, 0.0])

# The image is sampled on a grid, and a plane is fitted to each square block of the samples.
_BLOCK, _BLOCKS_ACROSS, _BLOCKS_DOWN = 6, 12, 9
_DESIGN = np.column_stack(
    (*(np.indices((_BLOCK, _BLOCK))[::-1].reshape(2, -1) - (_BLOCK - 1) / 2), np.ones(_BLOCK**2))
)
_SOLVER = np.linalg.pinv(_DESIGN)
_FLAT = 0.004  # Inverse metres, in which a depth camera's noise is the same at every distance.
_BODY_REACH = 0.7  # Metres from a chest within which a flat patch may be clothing.

_CHEST_THICKNESS = 0.11  # Metres from inside the chest to the front of the trunk.
_TRUNK_FROM, _TRUNK_TO, _TRUNK_HALF_WIDTH = 0.25, 0.55, 0.1  # Metres from the chest.
_MOST_PITCH = math.radians(65)
_LEAST_TRUNK_SAMPLES = 6
_BODY_WEIGHT = 2.0  # A trunk, and a pair of shoulders, each count as this many flat patches.
_TOLERANCES = (25, 12, 7)  # Degrees from level or upright within which a patch counts, in turn.
_FIRST_TOLERANCE_WITHOUT_TRUNK = 42


class UpEstimate:
    """Follows the direction from frame to frame, looking again a few times a second."""

    def __init__(self) -> None:
        self.direction: Array | None = None
        self._looked = self._found = -math.inf

    def update(self, frame: Frame, people: Sequence[Person]) -> None:
        now = frame.stamp or 0.0
        if now - self._found > _MEMORY:
            self.direction = None
        bodies = [person for person in people if _shoulder_line(person) is not None]
        if frame.depth is None or not bodies or now - self._looked < _PERIOD:
            return
        self._looked = now
        up = find_up(frame.depth, frame.intrinsics(), bodies)
        if up is None:
            return
        if self.direction is not None and self.direction @ up > _STEADY:
            up = _unit(2 * self.direction + up)
        self.direction, self._found = up, now


def find_up(depth: Array, camera: Camera, bodies: Sequence[Person]) -> Array | None:
    """A unit vector, from people whose shoulders are tracked and from the room round them."""
    grid = camera.resized(_BLOCK * _BLOCKS_ACROSS, _BLOCK * _BLOCKS_DOWN)
    metres = cv2.resize(depth, (grid.width, grid.height), interpolation=cv2.INTER_NEAREST_EXACT)
    metres = metres * 0.001
    nearest = min(bodies, key=lambda person: person.position[2])
    across = _shoulder_line(nearest)
    assert across is not None
    trunk = _trunk_direction(metres, grid, nearest.position, across)
    normals = _flat_patches(metres, grid, [person.position for person in bodies])

    # Each piece of evidence adds to a quadratic cost, whose cheapest direction is up.
    body_cost = _BODY_WEIGHT * np.outer(across, across)
    up, tolerances = _IMAGE_UP, [_FIRST_TOLERANCE_WITHOUT_TRUNK, *_TOLERANCES]
    if trunk is not None:
        body_cost += _BODY_WEIGHT * (np.eye(3) - np.outer(trunk, trunk))
        up, tolerances = trunk, tolerances[1:]
    for tolerance in map(math.radians, tolerances):
        rise = np.abs(normals @ up)
        walls, floors = normals[rise < math.sin(tolerance)], normals[rise > math.cos(tolerance)]
        cost = body_cost + walls.T @ walls + len(floors) * np.eye(3) - floors.T @ floors
        costs, directions = np.linalg.eigh(cost)
        if costs[1] - costs[0] < _BODY_WEIGHT / 2:  # A second direction fits about as well.
            return None
        up = directions[:, 0] * np.sign(directions[:, 0] @ up)
    return up


def _shoulder_line(person: Person) -> Array | None:
    """The direction of the person's right."""
    if not person.skeleton:
        return None
    line = person.skeleton.points[RIGHT_SHOULDER] - person.skeleton.points[LEFT_SHOULDER]
    length = math.hypot(*line)
    return line / length if length > 0.1 else None


def _trunk_direction(metres: Array, grid: Camera, chest: Array, across: Array) -> Array | None:
    """From the belly to the chest, along the front of the trunk."""
    columns = (np.arange(grid.width) - grid.cx) / grid.fx
    rows = (np.arange(grid.height)[:, None] - grid.cy) / grid.fy
    points = np.dstack((columns * metres, rows * metres, metres))[metres > 0]
    down = _unit(across * (across @ _IMAGE_UP) - _IMAGE_UP)
    away = np.cross(across, down)
    away *= np.sign(away[2])
    sideways, below, behind = np.array((across, down, away)) @ (points - chest).T
    central = (np.abs(sideways) < _TRUNK_HALF_WIDTH) & (below > 0)
    below, behind = below[central], behind[central]
    distance = np.hypot(below, behind)
    on_trunk = (distance > _TRUNK_FROM) & (distance < _TRUNK_TO)
    # The angle at which a line from the chest runs the trunk's thickness behind each point.
    pitches = np.arctan2(behind, below)[on_trunk] + np.arcsin(_CHEST_THICKNESS / distance[on_trunk])
    pitches = pitches[np.abs(pitches) < _MOST_PITCH]
    if len(pitches) < _LEAST_TRUNK_SAMPLES:
        return None
    pitch = np.sort(pitches)[len(pitches) * 2 // 3]  # Arms and desks lie before it, never behind.
    return np.asarray(-down * math.cos(pitch) - away * math.sin(pitch))


def _flat_patches(metres: Array, grid: Camera, chests: Sequence[Array]) -> Array:
    """The normal of each block that is flat. On a plane, inverse depth is linear in the pixels."""
    squares = metres.reshape(_BLOCKS_DOWN, _BLOCK, _BLOCKS_ACROSS, _BLOCK).swapaxes(1, 2)
    blocks = squares.reshape(-1, _BLOCK**2)
    (whole,) = np.nonzero(blocks.all(axis=1))
    inverse = 1 / blocks[whole]
    planes = inverse @ _SOLVER.T
    usable = ((planes @ _DESIGN.T - inverse) ** 2).mean(axis=1) < _FLAT**2
    rows, columns = np.array(np.divmod(whole, _BLOCKS_ACROSS)) * _BLOCK + (_BLOCK - 1) / 2
    x, y = (columns - grid.cx) / grid.fx, (rows - grid.cy) / grid.fy
    centres = np.column_stack((x, y, np.ones_like(x))) / planes[:, 2:]
    for chest in chests:
        usable &= np.linalg.norm(centres - chest, axis=1) > _BODY_REACH
    per_x, per_y = planes[:, 0] * grid.fx, planes[:, 1] * grid.fy
    normals = np.column_stack((per_x, per_y, planes[:, 2] - per_x * x - per_y * y))[usable]
    return np.asarray(normals / np.linalg.norm(normals, axis=1, keepdims=True))


def _unit(vector: Array) -> Array:
    return vector / math.hypot(*vector)
