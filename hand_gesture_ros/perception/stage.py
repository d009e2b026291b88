"""From frames to scenes, through any back end."""

from __future__ import annotations

from dataclasses import replace

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.frame import Frame, depth_problem
from hand_gesture_ros.core.scene import Scene
from hand_gesture_ros.core.settings import Settings, complete
from hand_gesture_ros.core.skeleton import body_offset
from hand_gesture_ros.core.stamps import follows
from hand_gesture_ros.io.items import Streams
from hand_gesture_ros.io.model_file import Step
from hand_gesture_ros.perception.backends import backend_named, required_modes
from hand_gesture_ros.perception.color import store
from hand_gesture_ros.perception.hand_pose import HandPoses
from hand_gesture_ros.perception.interfaces import (
    AsksForColor,
    Data,
    FollowsArms,
    Mode,
    StoresBackground,
)
from hand_gesture_ros.perception.mounting import Mounting
from hand_gesture_ros.perception.patches import NEEDS_DEPTH
from hand_gesture_ros.perception.up import UpEstimate
from hand_gesture_ros.pointing.stage import PointingStage

WITHOUT_NETWORKS = (
    "the colour networks are not installed. They would read postures beyond depth's range, and "
    f"from any webcam: {store.HOW_TO_FETCH}"
)


class SegmentationStage:
    def __init__(
        self,
        name: str,
        settings: Settings,
        wanted: Data = Data.DEPTH,
        mirror: bool = False,
        use_color: bool = False,
    ) -> None:
        self._backend = backend_named(name)
        self._modes = required_modes(name, wanted, use_color and store.is_installed())
        self.lacks_color_networks = self._modes != required_modes(name, wanted, use_color)
        self.mode = self._modes[0]
        self._without_depth = next((m for m in self._modes if Data.DEPTH not in m.needs), None)
        self.needs_depth = Data.DEPTH in self.mode.needs  # These two are of the preferred mode.
        self.needs_color = Data.COLOR in self.mode.needs
        self.uses_color = Data.COLOR in self.mode.needs | self.mode.helped_by
        either = self.lacks_color_networks or len(self._modes) > 1
        notice = WITHOUT_NETWORKS if self.lacks_color_networks else ""
        self.streams = Streams(self.needs_depth, self.uses_color, either, notice)
        self.step = Step(name, complete({name: self._backend.make}, settings))
        self.known_up: Array | None = None  # Set by whoever knows better than the depth image.
        self.known_floor: float | None = None  # How far up from the camera it is, likewise.
        self._mirror = mirror
        self._frame = Frame()
        self._offsets: dict[int, Array] = {}  # By track id.
        self.reset()

    @property
    def wants_color(self) -> bool:
        """Whether the next frame's colour is worth decoding."""
        return self._asker.wants_color if self._asker else self.uses_color

    def reset(self) -> None:
        self._start(self.mode)

    def process(self, frame: Frame) -> Scene:
        """The hands and people. Joints, pointing and body offsets are still the last frame's."""
        mode = self.mode_without_depth() if frame.depth is None else self.mode
        if mode is not self._running:
            self._start(mode)
        if not follows(frame.stamp, self._frame.stamp):
            self._seen_up, self._offsets = UpEstimate(), {}
        frame = self._frame = self._prepared(frame)
        scene = self._mounting.segment(self._segmenter, frame, self.known_up)
        scene.up = self._up()
        self._hand_poses.process(scene.hands, frame.stamp)
        self._pointing.recall(scene)
        for hand in scene.hands:
            hand.body_offset = self._offsets.get(hand.track_id)
        self._offsets = {}
        if not scene.hands and self.needs_depth and frame.depth is not None:
            scene.problem = depth_problem(frame.depth)
        return scene

    def mode_without_depth(self) -> Mode:
        if self.lacks_color_networks:
            raise InputError(
                f"colour without depth needs the colour networks: {store.HOW_TO_FETCH}"
            )
        if not self._without_depth:
            raise InputError(NEEDS_DEPTH)
        return self._without_depth

    def follow_arms(self, scene: Scene) -> None:
        """Gives the latest scene's people their joints, which takes longer than finding hands."""
        if self._arms:
            self._arms.follow_arms(self._mounting.upright, scene)
        if self.known_up is None:
            self._seen_up.update(self._mounting.upright, scene.people)
        scene.people = self._mounting.people_as_mounted(scene.people)
        scene.up = self._up()
        self._pointing.process(scene, self._frame, self.known_floor)
        if scene.up is None:
            return
        skeletons = {person.id: person.skeleton for person in scene.people}
        for hand in scene.hands:
            if (hand.shown or hand.active) and (skeleton := skeletons.get(hand.operator_id)):
                self._offsets[hand.track_id] = body_offset(hand.position, skeleton.points, scene.up)

    def retake_background(self) -> None:
        if not isinstance(self._segmenter, StoresBackground):
            raise InputError("only the background segmenter stores a background")
        self._segmenter.retake_background()

    def _up(self) -> Array | None:
        if self.known_up is not None:
            return self.known_up
        return self._mounting.up_as_mounted(self._seen_up.direction)

    def _start(self, mode: Mode) -> None:
        self._running = mode
        self._segmenter = self._backend.segmenter(mode, **self.step.settings[self.step.name])
        self._arms = self._segmenter if isinstance(self._segmenter, FollowsArms) else None
        self._asker = self._segmenter if isinstance(self._segmenter, AsksForColor) else None
        self._frame = Frame()
        self._mounting = Mounting()
        self._hand_poses = HandPoses()
        self._pointing = PointingStage()
        self._seen_up = UpEstimate()

    def _prepared(self, frame: Frame) -> Frame:
        if not self.uses_color and frame.color is not None and frame.depth is not None:
            frame = replace(frame, color=None)
        return frame.mirrored() if self._mirror else frame
