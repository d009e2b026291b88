"""Pictures of what is recognised, for the debug topic, the dashboard and reports. All are RGB."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.camera import Camera
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.hand import BONES, PATCH, Hand
from hand_gesture_ros.core.labels import UNKNOWN
from hand_gesture_ros.core.pointing import Pointing
from hand_gesture_ros.core.scene import Person
from hand_gesture_ros.io.images.lettering import write_name
from hand_gesture_ros.motions.trajectory import wrist_paths

Color = tuple[int, int, int]
ACTIVE, OTHER, ARMS, TRAIL = (64, 255, 160), (150, 170, 190), (255, 190, 70), (255, 110, 190)
RAY = (255, 80, 80)
_RAY_LENGTH, _TARGET_SIZE = 2.0, 0.08  # Metres: of a ray that meets nothing, and of a cross.
_NO_READING, _FIGURE = (14, 17, 22), (52, 62, 78)
_ARM_BONES = ((0, 1), (1, 2), (3, 4), (4, 5), (0, 3))
_WIDTH, THUMBNAIL = 640, 112


@dataclass(frozen=True)
class Lines:
    name: str
    color: Color
    width: float  # Metres.
    segments: Array  # (n, 2, 3)


@dataclass(frozen=True)
class Caption:
    text: str
    color: Color
    position: Array


def overlay(
    hands: Sequence[Hand], people: Sequence[Person], trail: Sequence[Array] = ()
) -> Iterator[Lines]:
    """What is drawn over the scene, in space. `trail` holds the operator's recent wrists."""
    candidates = []
    if len(trail) > 1:
        steps = np.stack((np.array(trail)[:-1], np.array(trail)[1:]), axis=2)
        candidates.append(Lines("trails", TRAIL, 0.006, steps.reshape(-1, 2, 3)))
    for index, person in enumerate(people):
        if person.skeleton:
            name, color = ("arms", ARMS) if person.is_operator else (f"arms {index}", OTHER)
            bones = person.skeleton.points[np.array(_ARM_BONES)]
            candidates.append(Lines(name, color, 0.012, bones))
        if person.pointing:
            candidates.append(Lines(f"pointing {index}", RAY, 0.01, _ray(person.pointing)))
    for index, hand in enumerate(hands):
        if hand.landmarks is not None:
            color = ACTIVE if hand.active else OTHER
            candidates.append(Lines(f"hand {index}", color, 0.005, hand.landmarks[np.array(BONES)]))
    for lines in candidates:
        visible = (lines.segments[..., 2] > 0.05).all(axis=1)
        yield Lines(lines.name, lines.color, lines.width, lines.segments[visible])


def _ray(pointing: Pointing) -> Array:
    """A dashed line, so that what passes behind the camera can be left off, and a cross."""
    origin, target = pointing.origin, pointing.target
    end = origin + _RAY_LENGTH * pointing.direction if target is None else target
    dashes = np.linspace(origin, end, 24).reshape(-1, 2, 3)
    if target is None:
        return dashes
    arms = _TARGET_SIZE * np.eye(3)
    return np.vstack((dashes, np.stack((target - arms, target + arms), axis=1)))


def captions(hands: Sequence[Hand]) -> list[Caption]:
    """Each posture's name, above the hand that shows it."""
    return [
        Caption(hand.label, ACTIVE if hand.active else OTHER, hand.position - (0, 0.17, 0))
        for hand in hands
        if hand.label != UNKNOWN
    ]


def shade(depth: Array, near: float = 400, far: float = 4000) -> Array:
    """Nearer is brighter, evenly in the logarithm of depth."""
    levels = np.log(np.clip(depth, near, far, dtype=np.float32) / far) * (255 / np.log(near / far))
    picture = cv2.cvtColor(
        cv2.applyColorMap(levels.astype("u1"), cv2.COLORMAP_BONE), cv2.COLOR_BGR2RGB
    )
    picture[depth == 0] = _NO_READING
    return picture


def draw_scene(
    frame: Frame, lines: Iterable[Lines], title: str = "", labels: Sequence[Caption] = ()
) -> Array:
    camera = frame.intrinsics()
    camera = camera.resized(_WIDTH, max(min(_WIDTH * camera.height // camera.width, 2 * _WIDTH), 1))
    picture = _background(frame, camera)
    for group in lines:
        for segment, ends in zip(group.segments, camera.project(group.segments), strict=True):
            start, end = (tuple(np.clip(point, -9999, 9999).astype(int).tolist()) for point in ends)
            width = int(np.clip(group.width * camera.fx / segment[0, 2], 1, 8))
            cv2.line(picture, start, end, group.color, width, cv2.LINE_AA)
    for label in labels:
        column, row = np.clip(camera.project(label.position), 0, 9999).astype(int).tolist()
        _write(picture, label.text, (column - 6 * len(label.text), max(row, 16)), 0.65, label.color)
    _write(picture, title, (16, 42), 1.1, ACTIVE)
    return picture


def annotated(frame: Frame, hands: Sequence[Hand], people: Sequence[Person], title: str) -> Array:
    return draw_scene(frame, overlay(hands, people), title, captions(hands))


def _write(picture: Array, text: str, at: tuple[int, int], size: float, color: Color) -> None:
    if not text.isascii() and write_name(picture, text, at, round(30 * size), color, _NO_READING):
        return
    for ink, width in ((_NO_READING, 6), (color, 2)):
        cv2.putText(picture, text, at, cv2.FONT_HERSHEY_SIMPLEX, size, ink, width, cv2.LINE_AA)


def thumbnail(subject: Hand | Frame) -> Array:
    if isinstance(subject, Frame):
        return _background(subject, subject.intrinsics().resized(THUMBNAIL, THUMBNAIL))
    if subject.color is not None:
        return subject.color
    if subject.depth is None:
        return _landmarks_picture(subject)
    z = 1000 * float(subject.position[2])
    return shade(subject.depth, z - 80, z + 200)


def _landmarks_picture(hand: Hand) -> Array:
    """For a hand that was read from colour alone, and so has no patch."""
    assert hand.landmarks is not None
    picture = np.full((PATCH.pixels, PATCH.pixels, 3), _NO_READING, np.uint8)
    pixels = PATCH.camera(hand.position).project(hand.landmarks)
    bones = np.clip(pixels[np.array(BONES)], -9999, 9999).astype(np.int32)
    return cv2.polylines(picture, list(bones), False, ACTIVE, 2, cv2.LINE_AA)


def path_picture(trajectory: Array) -> Array:
    """The wrists' paths over a figure: as in a mirror, or side-on if they run forwards."""
    side = 2 * THUMBNAIL
    picture = np.full((side, side, 3), _NO_READING, np.uint8)
    paths = wrist_paths(trajectory[None])[0]
    from_side = np.ptp(paths[0], axis=0).argmax() == 2

    def pixel(x: float, y: float) -> tuple[int, int]:
        column, row = np.clip((0.5 + 0.33 * (x - 0.4 * from_side), 0.5 - 0.33 * y), -1, 2) * side
        return int(column), int(row)

    half = 0.15 if from_side else 0.33
    cv2.circle(picture, pixel(0, 0.42), side // 14, _FIGURE, cv2.FILLED, cv2.LINE_AA)
    cv2.rectangle(picture, pixel(-half, 0.1), pixel(half, -1.1), _FIGURE, cv2.FILLED)
    for path, sign, color in zip(paths, (1, -1), (ACTIVE, ARMS), strict=False):
        corners = [pixel(z if from_side else sign * (x + half), y) for x, y, z in path.tolist()]
        for step in range(1, len(corners)):
            faded = [channel * (0.45 + 0.55 * step / len(corners)) for channel in color]
            cv2.line(picture, corners[step - 1], corners[step], faded, 3, cv2.LINE_AA)
        if tails := [corner for corner in corners if math.dist(corner, corners[-1]) > 12]:
            cv2.arrowedLine(picture, tails[-1], corners[-1], color, 3, cv2.LINE_AA, tipLength=0.9)
    return picture


def encode(picture: Array, suffix: str = ".png") -> bytes:
    return cv2.imencode(suffix, cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))[1].tobytes()


def _background(frame: Frame, camera: Camera) -> Array:
    size = (camera.width, camera.height)
    if frame.depth is not None:
        return shade(cv2.resize(frame.depth, size, interpolation=cv2.INTER_NEAREST))
    assert frame.color is not None
    return cv2.resize(frame.color, size, interpolation=cv2.INTER_AREA)
