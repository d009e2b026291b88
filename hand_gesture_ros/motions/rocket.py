"""Random convolutions and ridge regression, after Dempster, Petitjean and Webb's ROCKET.

Motions of both arms also get Rahimi and Recht's random waves over their summary. With those, the
same linear classifier can ask how near a summary lies to those that it has learnt.
"""

from __future__ import annotations

import math

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.settings import Count, Positive
from hand_gesture_ros.io.model_file import Arrays
from hand_gesture_ros.motions.summary import summary
from hand_gesture_ros.motions.trajectory import BOTH_ARMS_CHANNELS, POINTS, arm_parts, wrists_apart
from hand_gesture_ros.postures.classifiers.neural import softmax

_TAPS = 5
_DILATIONS = np.array([1, 2, 4, 7])
_WINDOWS = np.clip(
    np.arange(0, POINTS, 2)[:, None] + _DILATIONS[:, None, None] * (np.arange(_TAPS) - _TAPS // 2),
    0,
    POINTS - 1,
)
_SHARPNESS = 9.0
_CHUNK = 16
_RIDGE = 0.15
_WAVE_FREQUENCY = 0.77  # Radians over a typical summary's distance from the mean of all.
_WAVE_WEIGHT = 3.0  # The waves' say, where the convolutions have 1.


def fit_rocket(x: Array, y: Array, *, kernels: Count = 2000, ridge: Positive = _RIDGE) -> Arrays:
    """Random convolutions over wrists, elbows and trunk, into a linear classifier."""
    from sklearn.linear_model import Ridge

    arrays = random_projections(x, y, kernels)
    columns = features(arrays, x)
    scale, penalty = scale_and_penalty(arrays, columns.std(axis=0), ridge)
    columns *= scale
    model = Ridge(alpha=penalty, solver="cholesky", copy_X=False)
    model.fit(columns, np.eye(y.max() + 1, dtype=np.float32)[y])
    return arrays | {"weights": (model.coef_ * scale).T.copy(), "bias": model.intercept_}


def predict(arrays: Arrays, x: Array) -> Array:
    return softmax(_SHARPNESS * (features(arrays, x) @ arrays["weights"] + arrays["bias"]))


def random_projections(x: Array, y: Array, kernels: int) -> Arrays:
    """All that is drawn before the regression. The samples only set its scales."""
    rng = np.random.default_rng(0)
    arrays = _random_kernels(_enriched(x), kernels, rng)
    if x.shape[2] == BOTH_ARMS_CHANNELS:
        arrays |= _random_waves(summary(x), y, kernels, rng)
    return arrays


def features(arrays: Arrays, x: Array) -> Array:
    """The kernels' columns, and then the waves' if the model has any."""
    pooled = _pooled_responses(arrays, _enriched(x))
    if "waves" not in arrays:
        return pooled
    angles = summary(x).astype(np.float32) @ arrays["waves"] + arrays["phases"]
    return np.hstack((pooled, np.cos(angles)))


def scale_and_penalty(
    arrays: Arrays, deviations: Array, ridge: float = _RIDGE
) -> tuple[Array, float]:
    """For the regression, from the standard deviation of each column of `features`."""
    waves = len(arrays.get("phases", ()))
    pooled = len(deviations) - waves
    wave_height = math.sqrt(2 * _WAVE_WEIGHT * pooled / max(waves, 1))
    scale = np.append(_evening_scale(deviations[:pooled]), np.full(waves, wave_height))
    return scale.astype(np.float32), ridge * pooled


def _evening_scale(deviations: Array) -> Array:
    """Gives each column a like spread, without blowing up one that hardly varies."""
    return np.asarray(1 / (deviations + 0.1 * deviations.mean() + 1e-9))


def _random_waves(summaries: Array, y: Array, count: int, rng: np.random.Generator) -> Arrays:
    """A number that varies little within each class counts for more."""
    deviations = summaries.copy()
    for label in np.unique(y):
        deviations[y == label] -= summaries[y == label].mean(axis=0)
    scale = _evening_scale(deviations.std(axis=0))
    radius = math.sqrt((summaries * scale).var(axis=0).sum()) + 1e-9
    waves = rng.normal(0, _WAVE_FREQUENCY / radius, (len(scale), count)) * scale[:, None]
    phases = rng.uniform(0, 2 * math.pi, count)
    return {"waves": waves.astype(np.float32), "phases": phases.astype(np.float32)}


def _random_kernels(x: Array, kernels: int, rng: np.random.Generator) -> Arrays:
    channels = x.shape[2]
    shape = (len(_DILATIONS), _TAPS, channels, max(kernels // len(_DILATIONS), 1))
    weights = rng.normal(size=shape)
    # Most kernels see change alone; the rest also see where the arm is.
    weights -= weights.mean(axis=1, keepdims=True) * (rng.random(shape[3]) < 0.6)
    ranks = rng.random((shape[0], 1, *shape[2:])).argsort(axis=2)
    weights *= ranks < rng.integers(1, 5, shape[3])
    arrays = {"kernels": weights.reshape(shape[0], -1, shape[3]).astype(np.float32)}
    # Each threshold is a value that its kernel really gives.
    responses = _convolve(arrays, x[rng.integers(len(x), size=64)])
    picked = rng.integers(64, size=shape[3]), rng.integers(responses.shape[2], size=shape[3])
    arrays["thresholds"] = responses[picked[0], :, picked[1], np.arange(shape[3])].T[:, None]
    return arrays


def _enriched(x: Array) -> Array:
    """Adds what no linear kernel could find: distances, and the busier arm whichever it is."""
    if x.shape[2] != BOTH_ARMS_CHANNELS:
        return x
    wrists, elbows, speeds = arm_parts(x)
    reach = np.linalg.norm(wrists, axis=3)
    busier = (np.ptp(wrists, axis=1).sum(axis=2) + wrists[..., 1].mean(axis=1)).argmax(axis=1)
    leading = [part[np.arange(len(x)), :, busier] for part in (wrists, elbows, speeds, reach)]
    return np.dstack((x, reach, wrists_apart(wrists), *leading)).astype(np.float32)


def _convolve(arrays: Arrays, x: Array) -> Array:
    """(samples, dilations, positions, kernels)."""
    windows = x[:, _WINDOWS].reshape(len(x), *_WINDOWS.shape[:2], -1)
    return np.asarray(windows @ arrays["kernels"])


def _pooled_responses(arrays: Arrays, x: Array) -> Array:
    rows = []
    for first in range(0, len(x), _CHUNK):
        responses = _convolve(arrays, x[first : first + _CHUNK])
        above = (responses > arrays["thresholds"]).mean(axis=2, dtype=np.float32)
        pooled = (above, responses.max(axis=2), responses.min(axis=2))
        rows.append(np.concatenate(pooled, axis=2).reshape(len(responses), -1))
    return np.vstack(rows)
