"""What the networks see. Training uses these same functions."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from hand_gesture_ros.arrays import Array
from hand_gesture_ros.frames.camera import Camera

OVERVIEW_WIDTH, OVERVIEW_HEIGHT = 128, 96
_LEAST_FOCUS = 100  # Pixels.
_NO_READING = 9000  # Millimetres: a hole looks like distant background.


@dataclass(frozen=True)
class Window:
    """A square of fixed size in metres, facing the camera, that makes all distances look alike."""

    pixels: int
    width: float
    reach: float = 1.0  # Metres kept before and behind the centre.

    def camera(self, centre: Array) -> Camera:
        """The camera that would see just the window."""
        x, y, z = centre.tolist()
        scale, middle = self.pixels / self.width, (self.pixels - 1) / 2
        focus = scale * z
        return Camera(
            self.pixels, self.pixels, focus, focus, middle - x * scale, middle - y * scale
        )

    def cut(
        self, image: Array, camera: Camera, centre: Array, outside: int = 0, smooth: bool = False
    ) -> Array:
        x, y, z = centre.tolist()
        step = self.width / self.pixels
        half = step * (self.pixels - 1) / 2
        across, down = camera.fx / z, camera.fy / z
        to_image = np.array(
            (
                (across * step, 0, camera.cx + across * (x - half)),
                (0, down * step, camera.cy + down * (y - half)),
            )
        )
        flags = (cv2.INTER_LINEAR if smooth else cv2.INTER_NEAREST) | cv2.WARP_INVERSE_MAP
        size = (self.pixels, self.pixels)
        return cv2.warpAffine(image, to_image, size, flags=flags, borderValue=(outside,))

    def nearness(self, depth: Array, camera: Camera, centre: Array) -> Array:
        """A network's input: 0 for background or no reading, 1 at the centre, 2 for the nearest.

        What lies outside the frame counts as near, like anything else that may hide a part.
        """
        crop = self.cut(depth, camera, centre, outside=1)
        crop -= 1  # No reading wraps round to the furthest value.
        nearness = crop.astype(np.float32)
        nearness *= -0.001 / self.reach
        nearness += (float(centre[2]) - 0.001) / self.reach + 1
        return np.minimum(np.maximum(nearness, 0, out=nearness), 2, out=nearness)

    @staticmethod
    def to_offsets(points: Array, centre: Array) -> Array:
        """Points as a network reports them: across the window, and behind it, in metres."""
        offsets = points * (centre[2] / points[:, 2:]) - centre
        offsets[:, 2] = points[:, 2] - centre[2]
        return np.asarray(offsets)

    @staticmethod
    def to_points(offsets: Array, centre: Array) -> Array:
        points = offsets + centre
        points[:, :2] *= points[:, 2:] / centre[2]
        return np.asarray(points)


HAND_WINDOW = Window(pixels=64, width=0.29, reach=0.13)
ARMS_WINDOW = Window(pixels=96, width=2.0, reach=0.75)


@lru_cache(maxsize=8)
def overview_camera(camera: Camera) -> Camera:
    """The camera of the shrunk frame: as many pixels whatever the original has, or more if
    its lens is so wide that a hand would be a speck.
    """
    scale = math.sqrt(OVERVIEW_WIDTH * OVERVIEW_HEIGHT / (camera.width * camera.height))
    scale = max(scale, min(_LEAST_FOCUS / camera.fx, 1.8 * scale))
    width, height = (
        16 * min(max(round(side * scale / 16), 2), 16) for side in (camera.width, camera.height)
    )
    return camera.resized(width, height)


def shrink(depth: Array, overview: Camera) -> Array:
    size = (overview.width, overview.height)
    return cv2.resize(depth, size, interpolation=cv2.INTER_NEAREST_EXACT)


def overview_channels(shrunk: Array, overview: Camera) -> Array:
    """The size of a pixel in metres, on a log scale, and relief at two scales."""
    z = np.minimum(shrunk - np.uint16(1), _NO_READING).astype(np.float32) + 50
    channels = np.empty((3, *z.shape), np.float32)
    channels[0] = cv2.log(z * (1 / (15 * overview.fx)))
    channels[1] = (z - cv2.erode(z, np.ones((5, 5), np.uint8))) * (1 / 60)
    channels[2] = (z - cv2.erode(z, np.ones((19, 19), np.uint8))) * (1 / 200)
    np.minimum(channels[1:], 2, out=channels[1:])
    return channels
