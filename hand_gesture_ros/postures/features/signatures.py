"""The shape features of Trigueiros, Ribeiro and Reis. All start at the wrist."""

from __future__ import annotations

from functools import cache
from typing import Annotated

import cv2
import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.settings import Between
from hand_gesture_ros.postures.features.cutout import SIDE, Cutout

_Samples = Annotated[int, Between(8, 1024)]
_Coefficients = Annotated[int, Between(2, 50)]
_MIDDLE = (SIDE - 1) / 2
# About the centroid the first harmonic can vanish; this share of the mean stands in for it then.
_LEAST_FIRST_HARMONIC = 0.04


def radial_signature(hand: Cutout, *, rays: _Samples = 100) -> Array:
    """Hand pixels along each ray from the centroid, over the most on any ray."""
    counts = cv2.remap(hand.mask, *_ray_points(rays), cv2.INTER_LINEAR).sum(axis=1)
    return np.asarray(counts / max(counts.max(), 1))


def centroid_distance(hand: Cutout, *, points: _Samples = 128) -> Array:
    """Distance from the centroid at equally spaced points of the contour, over the greatest."""
    outlines = cv2.findContours(hand.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    x, y = max(outlines, key=len)[:, 0].T - _MIDDLE
    contour = x + 1j * y
    wrist = int((y - 4 * np.abs(x)).argmax())
    loop = np.concatenate((contour[wrist:], contour[: wrist + 1]))
    travelled = np.append(0, np.abs(np.diff(loop)).cumsum())
    distances = np.interp(np.arange(points) * travelled[-1] / points, travelled, np.abs(loop))
    return np.asarray(distances / distances.max())


def radial_fourier(hand: Cutout, *, coefficients: _Coefficients = 20, phase: bool = True) -> Array:
    """The radial signature's lowest harmonics. Without phase, the paper's magnitudes."""
    return (_harmonics if phase else _magnitudes)(radial_signature(hand), coefficients)


def centroid_fourier(
    hand: Cutout, *, coefficients: _Coefficients = 20, phase: bool = True
) -> Array:
    """The centroid distance's lowest harmonics. Without phase, the paper's magnitudes."""
    return (_harmonics if phase else _magnitudes)(centroid_distance(hand), coefficients)


def _harmonics(signature: Array, coefficients: int) -> Array:
    """Two numbers for each. Magnitudes alone do not say how far from the wrist a finger stands."""
    spectrum = np.fft.rfft(signature)
    harmonics = spectrum[1:] / max(spectrum[0].real, 1e-9)
    # The sine's sign tells only a left hand from a right one.
    pairs = np.column_stack((harmonics.real, np.abs(harmonics.imag)))
    return pairs.ravel()[:coefficients]


def _magnitudes(signature: Array, coefficients: int) -> Array:
    magnitudes = np.abs(np.fft.rfft(signature))
    first = max(magnitudes[1], _LEAST_FIRST_HARMONIC * magnitudes[0], 1e-9)
    return np.asarray(magnitudes[1 : coefficients + 1] / first)


@cache
def _ray_points(rays: int) -> tuple[Array, Array]:
    turns = np.arange(rays)[:, None] * 2 * np.pi / rays
    steps = np.arange(SIDE * 0.7) + 0.5
    x = _MIDDLE + steps * np.sin(turns)
    y = _MIDDLE + steps * np.cos(turns)
    return x.astype(np.float32), y.astype(np.float32)
