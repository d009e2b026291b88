"""A picture of each gesture."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.hand import palm_centre
from hand_gesture_ros.core.labels import MOTIONS, POSTURES
from hand_gesture_ros.core.window import Window
from hand_gesture_ros.dashboard.animation import animation
from hand_gesture_ros.dashboard.sketches import SKETCHES, recorded
from hand_gesture_ros.drawing import THUMBNAIL, encode, path_picture, shade
from hand_gesture_ros.learning.motions import clips_of
from hand_gesture_ros.motions.trajectory import resample
from hand_gesture_ros.simulation.performance import Actor, Viewpoint
from hand_gesture_ros.simulation.render import render
from hand_gesture_ros.teaching.color_sample import ColorSample
from hand_gesture_ros.teaching.library import Library


def illustration(name: str, library: Library) -> tuple[bytes, str] | None:
    """A file and its media type."""
    if name in POSTURES:
        return encode(built_in_picture(name)), "image/png"
    if name in MOTIONS:
        return animation(SKETCHES[name]()).encode(), "image/svg+xml"
    if (picture := _taught_posture(name, library)) is not None:
        return encode(picture), "image/png"
    for recording in library.motions(only=[name], most=1):
        for clip in clips_of(recording):
            if len(clip.stamps):
                return animation(recorded(clip)).encode(), "image/svg+xml"
    return None


@cache
def built_in_picture(name: str) -> Array:
    """As the operator would see it in a mirror."""
    if name in MOTIONS:
        sketch = SKETCHES[name]()
        wrists = sketch.wrists[: sketch.core.stop].reshape(-1, 6)
        moves = np.ptp(wrists[sketch.core], axis=0).any()
        path = wrists[sketch.core] if moves else wrists
        return path_picture(resample(np.arange(len(path)), path))
    figure = Actor(name).figure(0.5).moved(*Viewpoint().to_optical())
    palm = palm_centre(figure.hands[0].landmarks)
    depth = render(figure.shapes, Window(2 * THUMBNAIL, 0.27).camera(palm))
    return _hand_picture(1000 * depth, 1000 * palm[2])


def _taught_posture(name: str, library: Library) -> Array | None:
    crops = [crop for _, crop in library.postures(only=[name])]
    if not crops:
        return None
    crop = crops[len(crops) // 2]
    if isinstance(crop, ColorSample):
        return cv2.flip(crop.picture, 1)
    if not crop.any():
        return None
    depth = cv2.resize(crop, (THUMBNAIL, THUMBNAIL), interpolation=cv2.INTER_NEAREST)
    return _hand_picture(depth, float(np.percentile(depth[depth > 0], 5)) + 30)


def _hand_picture(depth: Array, distance: float) -> Array:
    return cv2.flip(shade(depth * (depth < distance + 130), distance - 70, distance + 150), 1)
