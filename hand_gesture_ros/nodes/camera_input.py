"""Subscribing to any camera, whatever its QoS and transport."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from hand_gesture_ros.cameras import COLOR_TOPIC, DEPTH_TOPIC
from hand_gesture_ros.errors import InputError
from hand_gesture_ros.frames.camera import Camera
from hand_gesture_ros.frames.decoding import Message, decode_camera, seconds
from hand_gesture_ros.frames.frame import Frame
from hand_gesture_ros.frames.pairing import OLDEST_COLOR, assemble, info_topic
from hand_gesture_ros.nodes.base import NEWEST, PATIENCE, BaseNode

BEST_EFFORT = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
_ENOUGH_TO_JUDGE = 60  # Frames.
_LOST_IMAGES = "A best-effort driver needs room for large images: see docs/cameras.md, Lost images"


def is_best_effort(node: BaseNode, topic: str) -> bool:
    offers = (info.qos_profile.reliability for info in node.get_publishers_info_by_topic(topic))
    return ReliabilityPolicy.BEST_EFFORT in offers


def image_type(topic: str) -> type:
    return CompressedImage if topic.endswith(("/compressed", "/compressedDepth")) else Image


def info_topic_for(node: BaseNode, name: str) -> str:
    """Beside wherever the image is remapped to, unless it is remapped itself."""
    usual = info_topic(name)
    if node.resolve_topic_name(usual) != node.resolve_topic_name(usual, only_expand=True):
        return node.resolve_topic_name(usual)
    return info_topic(node.resolve_topic_name(name))


def why_no_images(node: BaseNode, topic: str) -> str:
    if not node.count_publishers(topic):
        others = [
            name
            for name, types in node.get_topic_names_and_types()
            if "sensor_msgs/msg/Image" in types
            and node.count_publishers(name)
            and "debug_image" not in name
        ]
        remedy = (
            f"there are images on {', '.join(others[:8])}" if others else "is its driver running?"
        )
        return f"nobody publishes {topic}: {remedy}"
    if is_best_effort(node, topic):
        return f"no images arrive on {topic}. {_LOST_IMAGES}"
    return f"no images arrive on {topic}, though it has a publisher: see that driver's log"


class ImageInput:
    """Reliable where the camera is, as large best-effort images are easily lost."""

    def __init__(
        self,
        node: BaseNode,
        name: str,
        callback: Callable[[Any], None],
        qos: QoSProfile = NEWEST,
        raw: bool = False,
    ) -> None:
        self._node, self._callback, self._qos, self._raw = node, callback, qos, raw
        self.topic: str = node.resolve_topic_name(name)
        self._subscription: Any = None
        self.best_effort = False

    def keep(self, wanted: bool) -> None:
        best_effort = wanted and is_best_effort(self._node, self.topic)
        if self._subscription and (not wanted or best_effort != self.best_effort):
            self._node.destroy_subscription(self._subscription)
            self._subscription = None
        if wanted and not self._subscription:
            qos = BEST_EFFORT if best_effort else self._qos
            subscribe = self._node.create_subscription
            self._subscription = subscribe(
                image_type(self.topic), self.topic, self._callback, qos, raw=self._raw
            )
        self.best_effort = best_effort


class CameraInput:
    """Passes on a function that decodes each frame; depth sets the pace where it is used."""

    def __init__(
        self, node: BaseNode, on_frame: Callable[[Callable[[], Frame], Message], None]
    ) -> None:
        self._node, self._on_frame = node, on_frame
        self._depth = ImageInput(node, DEPTH_TOPIC, self._on_depth)
        self._color = ImageInput(node, COLOR_TOPIC, self._on_color)
        self._streams = (False, False)
        self._info: Any = None
        self._camera: Camera | None = None
        self._latest_color: tuple[Message, float] | None = None
        self._first_frame = self._last_frame = 0.0
        self._infos = self._images = 0

    def keep(self, depth: bool, color: bool) -> None:
        """To be called now and then: it follows the cameras' QoS as they come and go."""
        self._depth.keep(depth)
        self._color.keep(color)
        if (depth, color) != self._streams:
            self._streams, self._camera, self._first_frame = (depth, color), None, 0.0
            if self._info:
                self._node.destroy_subscription(self._info)
            topic = info_topic_for(self._node, DEPTH_TOPIC if depth else COLOR_TOPIC)
            subscribe = self._node.create_subscription
            self._info = (depth or color) and subscribe(
                CameraInfo, topic, self._on_info, BEST_EFFORT
            )

    def problem(self) -> str | None:
        """What is wrong, once frames have been coming for a while."""
        now, (depth, color) = time.monotonic(), self._streams
        if (
            not self._first_frame
            or now - self._first_frame < PATIENCE
            or now - self._last_frame > 1
        ):
            return None
        if depth and color and now - (self._latest_color or (None, 0))[1] > 4 * OLDEST_COLOR:
            return f"the model needs colour, but {why_no_images(self._node, self._color.topic)}"
        if self._infos > _ENOUGH_TO_JUDGE:  # Camera info is small, so it shows what was sent.
            arrived, self._infos, self._images = self._images / self._infos, 0, 0
            if arrived < 0.7 and self._depth.best_effort:
                return f"many images on {self._depth.topic} are lost. {_LOST_IMAGES}"
        if depth and not self._camera:
            return f"no calibration on {self._info.topic_name}: assuming a Kinect's field of view"
        return None

    def why_silent(self) -> str | None:
        if time.monotonic() - self._last_frame < PATIENCE:
            return None  # They arrive, and what is wrong with them has been said.
        return why_no_images(self._node, (self._depth if self._streams[0] else self._color).topic)

    def _on_info(self, info: CameraInfo) -> None:
        self._infos += 1
        try:
            self._camera = decode_camera(info)
        except InputError as error:
            self._node.complain(f"camera info: {error}")

    def _on_color(self, message: Message) -> None:
        self._latest_color = message, time.monotonic()
        if not self._streams[0]:
            self._deliver(None, message)

    def _on_depth(self, message: Message) -> None:
        self._deliver(message, message)

    def _deliver(self, depth: Message | None, main: Message) -> None:
        now = self._last_frame = time.monotonic()
        self._first_frame, self._images = self._first_frame or now, self._images + 1
        latest = self._latest_color if self._streams[1] else None
        color = latest and (latest[0], now - latest[1])
        if not seconds(main.header.stamp):
            self._node.complain("the images are stamped 0: using their time of arrival instead")
            main.header.stamp = self._node.get_clock().now().to_msg()
        self._on_frame(
            lambda: assemble(depth, color, self._camera, seconds(main.header.stamp)), main.header
        )
