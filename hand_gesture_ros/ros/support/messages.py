"""Between the core's values and ROS messages."""

from __future__ import annotations

import array
import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Pose, Quaternion
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from hand_gesture_ros import msg
from hand_gesture_ros.core import stamps
from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.camera import Camera
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.hand import LANDMARKS, PATCH, Hand
from hand_gesture_ros.core.labels import POSTURES, Side
from hand_gesture_ros.core.skeleton import FURTHEST_JOINT, JOINTS, Skeleton

_SQUARE = (PATCH.pixels, PATCH.pixels)
_IMAGES = {"depth": ("H", _SQUARE), "color": ("B", (*_SQUARE, 3)), "mask": ("B", _SQUARE)}
_VECTORS = {
    "position": ("f", (3,)),
    "landmarks": ("f", (LANDMARKS, 3)),
    "body_offset": ("f", (3,)),
    "palm": ("f", (3,)),
    "orientation": ("f", (4,)),
    "embedding": ("f", (-1,)),
    "vector": ("f", (-1,)),
    "color_chances": ("f", (len(POSTURES) + 1,)),
}
_SCALARS = (
    "track_id",
    "operator_id",
    "active",
    "shown",
    "readable",
    "estimated",
    "curled",
    "presence",
    "tilt",
    "roll",
    "prominence",
)


def packed(values: Array, code: str = "f") -> array.array[Any]:
    """rclpy copies an `array` in one go, but any other sequence element by element."""
    return array.array(code, values.astype(code, copy=False).tobytes())


def hand_to_message(hand: Hand) -> msg.Hand:
    message = msg.Hand(hand=int(hand.side), **{name: getattr(hand, name) for name in _SCALARS})
    message.pinch = -1.0 if hand.pinch is None else hand.pinch
    for name, (code, _) in (_VECTORS | _IMAGES).items():
        if (values := getattr(hand, name)) is not None:
            setattr(message, name, packed(values, code))
    return message


def hand_from_message(message: msg.Hand) -> Hand:
    try:
        arrays = {
            name: np.frombuffer(values, code).reshape(shape)
            for name, (code, shape) in (_VECTORS | _IMAGES).items()
            if len(values := getattr(message, name))
        }
        scalars = {name: getattr(message, name) for name in _SCALARS}
        pinch = message.pinch if message.pinch >= 0 else None
        return Hand(side=Side(message.hand), pinch=pinch, **arrays, **scalars)  # type: ignore[arg-type]
    except (ValueError, TypeError) as error:
        raise InputError(f"a Hand message is malformed: {error}") from error


def active_hand(message: msg.Hands) -> msg.Hand | None:
    return next((hand for hand in message.hands if hand.active), None)


def drop_images(message: msg.Hand) -> None:
    for name, (code, _) in _IMAGES.items():
        setattr(message, name, array.array(code))


def point(xyz: Array, kind: type = Point) -> Any:
    x, y, z = xyz.tolist()
    return kind(x=x, y=y, z=z)


def pose(position: Array, orientation: Array) -> Pose:
    x, y, z, w = orientation.tolist()
    return Pose(position=point(position), orientation=Quaternion(x=x, y=y, z=z, w=w))


def xyz(message: Any) -> Array:
    return np.array((message.x, message.y, message.z))


def skeleton_to_message(skeleton: Skeleton | None, header: Header) -> msg.Skeleton:
    message = msg.Skeleton(header=header)
    if skeleton:
        message.operator_id = skeleton.operator_id
        message.confidences = packed(skeleton.confidence)
        message.joints = joint_points(skeleton.points)
    return message


def joint_points(joints: Array) -> list[Point]:
    """A joint that is not tracked is at zero."""
    return [Point() if math.isnan(z) else Point(x=x, y=y, z=z) for x, y, z in joints.tolist()]


def skeleton_from_message(message: msg.Skeleton) -> Skeleton | None:
    return skeleton_of(message.joints, message.confidences, message.operator_id)


def skeleton_of(
    joints: Sequence[Point], confidences: Sequence[float], owner: int
) -> Skeleton | None:
    if not joints:
        return None
    if len(joints) != len(JOINTS) or len(confidences) not in (0, len(JOINTS)):
        raise InputError(f"a Skeleton needs {len(JOINTS)} joints, and as many confidences or none")
    rows = []
    for joint, confidence in zip(joints, confidences or [1.0] * len(JOINTS), strict=True):
        x, y, z = joint.x, joint.y, joint.z
        tracked = confidence > 0 and 0 < math.hypot(x, y, z) < FURTHEST_JOINT
        rows.append((x, y, z, confidence) if tracked else (math.nan, math.nan, math.nan, 0.0))
    table = np.array(rows)
    return Skeleton(table[:, :3], table[:, 3], owner)


def header_at(stamp: float, frame_id: str) -> Header:
    sec, nanosec = stamps.split(stamp)
    return Header(stamp=Time(sec=sec, nanosec=nanosec), frame_id=frame_id)


def image_message(pixels: Array, header: Header) -> Image:
    """16-bit depth or RGB."""
    message = _bridge().cv2_to_imgmsg(pixels)
    message.encoding, message.header = "16UC1" if pixels.ndim == 2 else "rgb8", header
    return message


def camera_info(camera: Camera, header: Header) -> CameraInfo:
    info = CameraInfo(header=header, width=camera.width, height=camera.height)
    info.distortion_model, info.d = "plumb_bob", [0.0] * 5
    info.k = camera.matrix().ravel()
    info.r = np.eye(3).ravel()
    info.p = (camera.matrix() @ np.eye(3, 4)).ravel()
    return info


@cache
def _bridge() -> Any:
    from cv_bridge import CvBridge

    return CvBridge()
