"""The pinhole camera model. Points are metres in the optical frame: x right, y down, z forward."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.errors import InputError

_LEAST_FOCUS, _MOST_FOCUS = 20, 50_000  # Pixels.


@dataclass(frozen=True)
class Camera:
    """Intrinsics in pixels. Pixel centres lie at whole numbers, as in `sensor_msgs/CameraInfo`."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    def __post_init__(self) -> None:
        positive = (self.width, self.height, self.fx, self.fy)
        if not (math.isfinite(sum(positive) + self.cx + self.cy) and min(positive) > 0):
            raise InputError(f"intrinsics must be finite, with positive size and focus: {self}")

    @classmethod
    def centred(cls, width: int, height: int, focal_length: float) -> Camera:
        return cls(width, height, focal_length, focal_length, (width - 1) / 2, (height - 1) / 2)

    def checked(self) -> Camera:
        """For intrinsics from outside: through no real lens, no hand would ever be found."""
        if not _LEAST_FOCUS < min(self.fx, self.fy) <= max(self.fx, self.fy) < _MOST_FOCUS:
            raise InputError(
                f"the focal length is {self.fx:g} by {self.fy:g}: it must be in pixels"
            )
        return self

    def resized(self, width: int, height: int) -> Camera:
        """The same view at another resolution."""
        if (width, height) == (self.width, self.height):
            return self
        across, down = width / self.width, height / self.height
        cx, cy = (self.cx + 0.5) * across - 0.5, (self.cy + 0.5) * down - 0.5
        return Camera(width, height, self.fx * across, self.fy * down, cx, cy)

    def cropped(self, left: float, top: float, width: int, height: int) -> Camera:
        return Camera(width, height, self.fx, self.fy, self.cx - left, self.cy - top)

    def mirrored(self) -> Camera:
        return replace(self, cx=self.width - 1 - self.cx)

    def matrix(self) -> Array:
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1.0]])

    def project(self, points: Array) -> Array:
        """Pixel column and row of points shaped (..., 3)."""
        return points[..., :2] / points[..., 2:] * (self.fx, self.fy) + (self.cx, self.cy)

    def point_at(self, column: float, row: float, z: float) -> Array:
        return np.array(((column - self.cx) / self.fx * z, (row - self.cy) / self.fy * z, z))

    def sees(self, points: Array) -> Array:
        """Whether each point falls inside the image."""
        offsets = np.abs(self.project(points) - ((self.width - 1) / 2, (self.height - 1) / 2))
        inside = (offsets < (self.width / 2, self.height / 2)).all(axis=-1)
        return np.asarray(inside & (points[..., 2] > 0))

    def sees_all(self, points: Array) -> bool:
        """`sees(points).all()` for points before the camera, quick enough for every frame."""
        across, down = (points[:, :2] / points[:, 2:]).T.tolist()
        return bool(
            min(across) * self.fx + self.cx > -0.5 < min(down) * self.fy + self.cy
            and max(across) * self.fx + self.cx < self.width - 0.5
            and max(down) * self.fy + self.cy < self.height - 0.5
        )


# Published calibrations of the depth camera give 585 to 594 px and disagree on the centre.
KINECT = Camera.centred(640, 480, 585.0)
KINECT_COLOR = Camera.centred(640, 480, 525.0)


@lru_cache(maxsize=8)
def kinect_like(width: int, height: int) -> Camera:
    """The Kinect's field of view along the longer side, for a frame of unknown intrinsics."""
    return Camera.centred(width, height, KINECT.fx * max(width, height) / KINECT.width)
