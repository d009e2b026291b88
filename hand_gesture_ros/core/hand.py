"""A hand, as segmentation hands it on."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.labels import UNKNOWN, Side
from hand_gesture_ros.core.roll import turned
from hand_gesture_ros.core.window import Window

PATCH = Window(pixels=112, width=0.336)
# Landmarks are in MediaPipe's order: the wrist, then four for each digit from base to tip.
LANDMARKS = 21
WRIST, THUMB_TIP, INDEX_KNUCKLE, INDEX_TIP, MIDDLE_KNUCKLE = 0, 4, 5, 8, 9
BONES = tuple((0 if joint % 4 == 1 else joint - 1, joint) for joint in range(1, LANDMARKS))

_PALM_WEIGHTS = np.zeros(LANDMARKS)
_PALM_WEIGHTS[[WRIST, INDEX_KNUCKLE, MIDDLE_KNUCKLE, 13]] = 0.22, 0.26, 0.26, 0.26


def palm_centre(landmarks: Array) -> Array:
    """A point in the upper palm: about the middle of an open hand, and unmoved by the fingers."""
    return np.asarray(_PALM_WEIGHTS @ landmarks)


@dataclass
class Hand:
    """Positions are metres in the camera's optical frame. Colour segmenters give no landmarks."""

    position: Array
    landmarks: Array | None = None  # (21, 3)
    embedding: Array | None = None
    depth_chances: Array | None = None  # Of `POSTURES` and `unknown`, by the built-in classifier.
    color_chances: Array | None = None  # Likewise, where colour has read it.
    presence: float = 1.0  # The probability that this is a hand.
    shown: bool = True  # Held up to be seen, rather than hanging or lying.
    readable: bool = True  # Near enough, and far enough inside the view, to read its fingers.
    estimated: bool = False  # Its distance is a guess from its size, for want of depth.
    # What `PATCH` covers, centred on `position`. Without a mask, depth and landmarks imply one.
    depth: Array | None = None
    color: Array | None = None
    mask: Array | None = None
    tilt: float = 0.0  # Radians clockwise in the image, for a hand without landmarks.
    roll: float = 0.0  # The camera's. The patches and the embedding are upright whatever it is.
    body_offset: Array | None = None  # Right, up and forward from the shoulders, a frame ago.
    # The next four are steadied, and set only for a hand that is shown and readable.
    palm: Array | None = None  # Its position.
    orientation: Array | None = None  # x, y, z, w: x lies along the fingers, z out of the palm.
    pinch: float | None = None  # Metres between the tips of the thumb and the index finger.
    curled: bool = False  # The middle, ring and little fingers are folded into the palm.
    side: Side = Side.UNKNOWN
    track_id: int = 0
    operator_id: int = 0  # The id of the person whose hand it is.
    prominence: float = 0.0  # How plainly it is held up, to compare with the others in its frame.
    # The later stages fill in the rest.
    vector: Array | None = None  # Its feature; None where no posture can be read.
    label: str = UNKNOWN
    confidence: float = 0.0
    active: bool = False  # It is the operator's, and the one that `gesture` describes.

    def turned(self, degrees: float) -> Hand:
        """As a camera with that much more roll would see it."""
        landmarks = None if self.landmarks is None else turned(self.landmarks, degrees)
        position = turned(self.position, degrees)
        return replace(self, position=position, landmarks=landmarks, roll=self.roll + degrees)

    def upright(self) -> Hand:
        return self.turned(-self.roll) if self.roll else self
