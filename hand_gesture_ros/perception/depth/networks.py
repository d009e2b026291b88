"""The three networks, from depth frames to points in space."""

from __future__ import annotations

import math
from functools import partial

import cv2
import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.camera import Camera
from hand_gesture_ros.core.frame import MIN_SIDE, Frame
from hand_gesture_ros.core.hand import Hand, palm_centre
from hand_gesture_ros.core.scene import MOST_PEOPLE
from hand_gesture_ros.core.skeleton import Skeleton
from hand_gesture_ros.perception.depth.bundle import Bundle
from hand_gesture_ros.perception.depth.inputs import (
    ARMS_WINDOW,
    CLOSER_HAND_WINDOW,
    HAND_WINDOW,
    overview_camera,
    overview_channels,
    shrink,
)
from hand_gesture_ros.perception.depth.onnx_network import OnnxNetwork, logit, probability
from hand_gesture_ros.perception.depth.outputs import (
    DEPTH_UNIT,
    OFFSET_UNIT,
    STRIDE,
    ArmsOutput,
    BodyOutput,
    HandOutput,
)
from hand_gesture_ros.perception.depth.posture_head import PostureHead
from hand_gesture_ros.perception.depth.roll_judge import RollJudge
from hand_gesture_ros.perception.depth.streaks import without_streaks
from hand_gesture_ros.perception.interfaces import FURTHEST, NEAREST, Chest, Palm, Reading
from hand_gesture_ros.perception.patches import require_depth

_WRISTS = [ArmsOutput.JOINTS.index(f"{side}_wrist") for side in ("left", "right")]
_SHOULDER_GIRDLE = [
    ArmsOutput.JOINTS.index(name) for name in ("chest", "left_shoulder", "right_shoulder")
]
_FOREARMS = [i for i, name in enumerate(ArmsOutput.JOINTS) if name.endswith(("elbow", "wrist"))]
_BELOW_SHOULDERS = _FOREARMS + [ArmsOutput.JOINTS.index(hip) for hip in ("left_hip", "right_hip")]
_WRIST_RADIUS = 0.025  # Metres, as are the next.
_NARROWEST_SHOULDERS, _WIDEST_SHOULDERS = 0.18, 0.6
_CLOSE_UP, _LOWER_EDGE = 1.1, 0.13
_THICKEST_ARM, _THICKEST_CHEST = 0.09, 0.25  # From a surface to the joint inside it.
_SPARE_PALMS = 3  # Beyond two for each person: each costs a reading, and most are furniture.
_AROUND = np.ones((3, 3), np.uint8)

Cell = list[float]  # The channels at one place in a map.


class BodyNetwork:
    def __init__(self, bundle: Bundle) -> None:
        self._network = OnnxNetwork(partial(bundle.weights, "body"))
        self._thresholds = bundle.detection
        self._judge = RollJudge(self._votes_for, bundle.roll)
        # These two are of the frame that was last searched.
        self.roll_chances: Array | None = None
        self.saw_trunk = False

    def find(self, frame: Frame) -> tuple[list[Palm], list[Chest]]:
        thresholds = self._thresholds
        overview = overview_camera(frame.intrinsics())
        shrunk = shrink(require_depth(frame), overview)
        channels = overview_channels(shrunk, overview)
        output, votes = self._network.named_outputs(channels, BodyOutput.NAMES)
        palm_maps, chest_maps = output.reshape(-1, BodyOutput.CHANNELS, *output.shape[1:])
        chests = [
            Chest(position, sure=probability(cell[BodyOutput.HEAT]) > thresholds.sure_chest)
            for column, row, cell in _peaks(chest_maps, thresholds.least_chest, MOST_PEOPLE)
            if (position := _chest_at(column, row, shrunk, overview)) is not None
        ]
        if (close_up := _without_blank_margins(frame, shrunk)) is not None:
            channels, votes = close_up, self._votes_for(close_up)
        self.roll_chances = self._judge.chances(channels, votes, frame.stamp)
        self.saw_trunk = any(chest.sure for chest in chests)
        most_palms = _SPARE_PALMS + 2 * max(len(chests), 1)
        palms = [
            self._palm(position, cell)
            for column, row, cell in _peaks(palm_maps, thresholds.least_palm, most_palms)
            if (position := _palm_at(column, row, shrunk, overview)) is not None
        ]
        return palms, chests

    def _votes_for(self, channels: Array) -> Array:
        return self._network.named_outputs(channels, BodyOutput.NAMES)[1]

    def _palm(self, position: Array, cell: Cell) -> Palm:
        heat = probability(cell[BodyOutput.HEAT])
        (cold, most), (hot, least) = self._thresholds.needed_presence
        warmth = min(max((heat - cold) / (hot - cold), 0), 1)
        return Palm(
            position,
            chest=position + [step * DEPTH_UNIT for step in cell[BodyOutput.TO_CHEST]],
            heat=heat,
            shown=cell[BodyOutput.SHOWN],
            right=cell[BodyOutput.RIGHT],
            faint=heat < self._thresholds.faint_palm,
            needed_presence=probability(most + warmth * (least - most)),
        )


def _without_blank_margins(frame: Frame, shrunk: Array) -> Array | None:
    """The channels of the part that has readings, if that is small: blanks dilute the votes."""
    _, _, width, height = cv2.boundingRect((shrunk > 0).view(np.uint8))
    if min(width, height) < MIN_SIDE or width * height > shrunk.size / 2:
        return None
    depth = require_depth(frame)
    left, top, width, height = cv2.boundingRect((depth > 0).view(np.uint8))
    overview = overview_camera(frame.intrinsics().cropped(left, top, width, height))
    part = depth[top : top + height, left : left + width]
    return overview_channels(shrink(part, overview), overview)


def _peaks(maps: Array, least: float, most: int) -> list[tuple[float, float, Cell]]:
    """The column and row in the overview of the highest peaks, each with its cell's channels."""
    heat = maps[BodyOutput.HEAT]
    rows, columns = np.nonzero(heat >= np.maximum(cv2.dilate(heat, _AROUND), logit(least)))
    cells = maps[:, rows, columns].T.tolist()
    peaks = []
    for row, column, cell in zip(rows.tolist(), columns.tolist(), cells, strict=True):
        u = (column + cell[BodyOutput.COLUMN] + 0.5) * STRIDE - 0.5
        v = (row + cell[BodyOutput.ROW] + 0.5) * STRIDE - 0.5
        peaks.append((u, v, cell))
    return sorted(peaks, key=lambda peak: -peak[2][BodyOutput.HEAT])[:most]


def _point_at(
    u: float, v: float, shrunk: Array, overview: Camera, *, reach: int, share: float, inside: float
) -> Array | None:
    """`inside` metres behind the `share` quantile of the depths within `reach` pixels."""
    left = max(round(u) - reach, 0)
    top = max(round(v) - reach, 0)
    around = shrunk[top : top + 2 * reach + 1, left : left + 2 * reach + 1].ravel().tolist()
    if not (readings := sorted(filter(None, around))):
        return None
    z = readings[int(len(readings) * share)] / 1000 + inside
    return overview.point_at(u, v, z) if NEAREST < z < FURTHEST else None


# A palm is the near part of its surroundings. A chest may have a hand before it, and is thick.
_palm_at = partial(_point_at, reach=1, share=0.3, inside=0.015)
_chest_at = partial(_point_at, reach=3, share=0.6, inside=0.08)


class HandNetwork:
    def __init__(self, bundle: Bundle) -> None:
        self._network = OnnxNetwork(partial(bundle.weights, "hand"))
        self._thresholds = bundle.hand
        self._head = PostureHead(bundle)

    def read(self, frame: Frame, centre: Array) -> Reading:
        thresholds, camera = self._thresholds, frame.intrinsics()
        depth, lens = without_streaks(require_depth(frame), camera, centre)
        output = self._network(HAND_WINDOW.nearness(depth, lens, centre)[None])
        offsets = output[HandOutput.OFFSETS].reshape(-1, 3) * OFFSET_UNIT
        landmarks = HAND_WINDOW.to_points(offsets, centre)
        present, shown, right = output[: HandOutput.OFFSETS.start].tolist()
        position = palm_centre(landmarks)
        z = float(position[2])
        pixel = z / min(camera.fx, camera.fy)
        resolved = z < thresholds.readable_distance and pixel < thresholds.readable_pixel
        hand = Hand(
            position,
            landmarks,
            output[HandOutput.EMBEDDING],
            self._head.chances_of(output[HandOutput.EMBEDDING]),
            presence=probability(present) if z > NEAREST / 2 else 0.0,
            shown=probability(shown) > thresholds.becomes_shown,
            readable=resolved and camera.sees_all(landmarks[2:]),
        )
        if hand.shown and hand.readable and hand.presence > thresholds.present:
            self._settle_doubt(hand, depth, lens, is_still=frame.stamp is None)
        return Reading(
            hand,
            present=hand.presence > thresholds.present,
            sure=hand.presence > thresholds.sure,
            stays_shown=probability(shown) > thresholds.stays_shown,
            shown=shown,
            right=right,
        )

    def _settle_doubt(self, hand: Hand, depth: Array, camera: Camera, is_still: bool) -> None:
        """Looks again at a doubtful posture: in a mirror, and if it is a still, from closer too.

        The network's errors in these views differ, so together they are right more often.
        """
        assert hand.embedding is not None and hand.depth_chances is not None
        own, mirrored = [hand.embedding], []
        least, most = self._thresholds.doubtful
        for window in (HAND_WINDOW, CLOSER_HAND_WINDOW) if is_still else (HAND_WINDOW,):
            if not least < hand.depth_chances[:-1].max() < most:
                return
            crop = window.nearness(depth, camera, hand.position)
            mirrored.append(self._network(cv2.flip(crop, 1)[None])[HandOutput.EMBEDDING])
            if is_still:  # In a stream, the first look was centred on the hand already.
                own.append(self._network(crop[None])[HandOutput.EMBEDDING])
            hand.embedding = self._head.pooled(np.mean(own, axis=0), np.mean(mirrored, axis=0))
            hand.depth_chances = self._head.chances_of(hand.embedding)


class ArmsNetwork:
    def __init__(self, bundle: Bundle) -> None:
        self._network = OnnxNetwork(partial(bundle.weights, "arms"))
        self._thresholds = bundle.arms

    def read(self, frame: Frame, chest: Array, known: bool) -> tuple[Array, Skeleton] | None:
        thresholds = self._thresholds
        points, confidence = self.joints(require_depth(frame), frame.intrinsics(), chest)
        # Furniture may pass for a chest, but hardly with two shoulders.
        if confidence[_SHOULDER_GIRDLE].mean() < (
            thresholds.known_trunk if known else thresholds.new_trunk
        ):
            return None
        chest, left_shoulder, right_shoulder = points[_SHOULDER_GIRDLE]
        if not _NARROWEST_SHOULDERS < math.dist(left_shoulder, right_shoulder) < _WIDEST_SHOULDERS:
            return None
        camera = frame.intrinsics()
        tracked = (confidence > thresholds.least_joint) & camera.sees(points)
        if chest[2] < _CLOSE_UP:  # Arms that hang below the view get drawn along its lower edge.
            tracked[_BELOW_SHOULDERS] &= camera.sees(points[_BELOW_SHOULDERS] + (0, _LOWER_EDGE, 0))
            for joint in _FOREARMS:  # Or behind the trunk, where nothing contradicts them.
                if tracked[joint] and _is_behind_trunk(frame, points[joint], chest):
                    tracked[joint] = False
        joints = np.where(tracked[:, None], points, np.nan)
        arms = ArmsOutput.ARMS
        return chest, Skeleton(
            joints[arms], (confidence * tracked)[arms], trunk=joints[ArmsOutput.TRUNK]
        )

    def joints(self, depth: Array, camera: Camera, chest: Array) -> tuple[Array, Array]:
        """`ArmsOutput.JOINTS` of the person whose chest is near a point, and their confidences."""
        output = self._network(ARMS_WINDOW.nearness(depth, camera, chest)[None])
        side = output.shape[-1]
        maps = output.reshape(-1, ArmsOutput.CHANNELS, side * side)
        joints = np.arange(len(maps))[:, None]
        best = maps[:, ArmsOutput.HEAT].argmax(axis=1)
        # Every cell around a peak has an opinion; their mean is steadier than the peak's own.
        rows = np.clip(best[:, None] // side + _ROW_STEPS, 0, side - 1)
        columns = np.clip(best[:, None] % side + _COLUMN_STEPS, 0, side - 1)
        cells = maps[joints, :, rows * side + columns]
        heat = 0.5 + 0.5 * np.tanh(cells[..., ArmsOutput.HEAT] / 2)
        cells[..., ArmsOutput.COLUMN] += columns
        cells[..., ArmsOutput.ROW] += rows
        weights = heat * heat + 1e-12
        means = (weights[:, None] @ cells)[:, 0, 1:] / weights.sum(axis=1, keepdims=True)
        cell = ARMS_WINDOW.width / side
        offsets = (means - ((side - 1) / 2, (side - 1) / 2, 0)) * (cell, cell, DEPTH_UNIT)
        points = ARMS_WINDOW.to_points(offsets, chest)
        for wrist in _WRISTS:
            points[wrist] *= 1 + _depth_correction(depth, camera, points[wrist]) / points[wrist, 2]
        return points, heat.max(axis=1)


def _is_behind_trunk(frame: Frame, joint: Array, chest: Array) -> bool:
    column, row = frame.intrinsics().project(joint).astype(int).tolist()
    surface = require_depth(frame)[row, column] / 1000
    return bool(chest[2] - _THICKEST_CHEST < surface < joint[2] - _THICKEST_ARM)


def _depth_correction(depth: Array, camera: Camera, wrist: Array) -> float:
    """Half of the way to just inside the surface seen there, if that surface is the arm's."""
    x, y, z = wrist.tolist()
    column = round(camera.cx + camera.fx * x / z)
    row = round(camera.cy + camera.fy * y / z)
    step = max(round(0.01 * camera.fx / z), 1)
    if min(column, row) < 2 * step:
        return 0.0
    around = depth[row - 2 * step :: step, column - 2 * step :: step][:5, :5].ravel().tolist()
    near = sorted(reading for reading in around if abs(reading / 1000 - z) < 0.12)
    return (near[len(near) // 2] / 1000 + _WRIST_RADIUS - z) / 2 if len(near) > 3 else 0.0


_ROW_STEPS, _COLUMN_STEPS = np.mgrid[-1:2, -1:2].reshape(2, -1)
