"""The default segmenter: networks that find, follow and tell apart hands and people."""

from __future__ import annotations

import math

import numpy as np

from hand_gesture_ros.arrays import Array
from hand_gesture_ros.frames.camera import Camera
from hand_gesture_ros.frames.frame import Frame
from hand_gesture_ros.segmentation.hand_tracks import HandTracks
from hand_gesture_ros.segmentation.networks import NEAREST, ArmsNetwork, BodyNetwork
from hand_gesture_ros.segmentation.people import People
from hand_gesture_ros.segmentation.view import Needs, View, cut_patches, require_depth
from hand_gesture_ros.skeleton.joints import Skeleton, in_body_frame
from hand_gesture_ros.stamps import follows

# Seconds between searches of the whole frame, without and with a hand being shown.
_IDLE_SEARCH, _BUSY_SEARCH = 0.09, 0.29
# Mean confidence of the chest and shoulders, to start a skeleton and to keep one; then of a joint.
_NEW_TRUNK, _KNOWN_TRUNK, _LEAST_JOINT = 0.68, 0.45, 0.12


class NetworkSegmenter:
    """Networks trained on simulation."""

    def __init__(self, needs: Needs) -> None:
        self._body, self._hands = BodyNetwork(), HandTracks()
        self._arms = ArmsNetwork() if needs.skeleton else None
        self._people = People()
        self._stamp: float | None = None
        self._searched = -math.inf

    def segment(self, frame: Frame) -> View:
        depth, camera, now = require_depth(frame), frame.intrinsics(), frame.stamp or 0.0
        if not follows(frame.stamp, self._stamp):
            self._hands.tracks, self._people, self._searched = [], People(), -math.inf
        self._stamp, people = frame.stamp, self._people

        lost = self._hands.follow(depth, camera, now)
        busy = self._hands.any_shown()
        if lost or now - self._searched > (_BUSY_SEARCH if busy else _IDLE_SEARCH):
            palms, chests = self._body.find(depth, camera)
            self._hands.adopt(palms, depth, camera, now)
            people.sight(chests, self._hands.tracks, now)
            self._searched = now
        people.choose(self._hands.tracks, now)

        view = View([track.report() for track in self._hands.tracks if track.visible])
        view.skeleton = self._skeleton(depth, camera, now)
        for hand in view.hands:
            hand.active = hand.track_id == people.active
        if active := view.active:
            cut_patches(active, frame, camera)
            if view.skeleton:
                active.body_offset = in_body_frame(active.position[None], view.skeleton.points)[0]
        return view

    def _skeleton(self, depth: Array, camera: Camera, now: float) -> Skeleton | None:
        operator = self._people.operator
        if not (self._arms and operator and operator.chest[2] > 2 * NEAREST):
            return None
        points, confidence = self._arms.read(depth, camera, operator.chest)
        # The whole-person check: furniture may pass for a chest, but hardly with two shoulders.
        trunk, span = confidence[[0, 1, 4]], math.dist(points[1], points[4])
        if (
            trunk.mean() < (_KNOWN_TRUNK if operator.verified else _NEW_TRUNK)
            or not 0.18 < span < 0.6
        ):
            return None
        operator.chest, operator.seen, operator.sighted = points[0].copy(), now, True
        operator.verified = True
        tracked = confidence[1:] > _LEAST_JOINT
        joints = np.where(tracked[:, None], points[1:], np.nan)
        return Skeleton(joints, confidence[1:] * tracked, operator.id)
