"""The SIFT bag of words of Pol, Nalbalwar and Jadhav."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from functools import cache
from itertools import compress
from typing import Annotated, Any

import cv2
import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.settings import Between
from hand_gesture_ros.postures.features.cutout import Cutout

_MOST_PER_CLASS = 2500  # Descriptors clustered.


def sift_descriptors(
    hand: Cutout,
    *,
    clusters: Annotated[int, Between(1, 500)] = 40,
    words: Annotated[int, Between(1, 500)] = 32,
) -> Array:
    """A histogram of SIFT descriptors over a codebook of each class's commonest clusters."""
    del clusters, words  # They set `fit_codebook`.
    descriptors = keypoints(hand)[1]
    return np.empty((0, 128), np.uint8) if descriptors is None else descriptors.astype(np.uint8)


def keypoints(hand: Cutout) -> tuple[Any, Array | None]:
    return _sift().detectAndCompute(hand.grey, None)


def fit_codebook(descriptors: Sequence[Array], classes: Array, settings: dict[str, Any]) -> Array:
    from sklearn.cluster import KMeans

    rng = np.random.default_rng(0)
    codebook = [np.empty((0, 128), np.float32)]
    for one_class in np.unique(classes):
        points = np.vstack(list(compress(descriptors, classes == one_class)))
        if len(points):
            points = rng.permutation(points)[:_MOST_PER_CLASS].astype(np.float32)
            count = min(settings["clusters"], len(points))
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # Fewer distinct points than clusters is harmless.
                means = KMeans(count, init="random", n_init=1, max_iter=15, random_state=0).fit(
                    points
                )
            hits = np.bincount(means.labels_, minlength=count)
            codebook.append(means.cluster_centers_[np.argsort(-hits)[: settings["words"]]])
    return np.vstack(codebook).astype(np.float32)


def word_histogram(descriptors: Array, codebook: Array) -> Array:
    if not len(codebook):
        return np.zeros(1)
    closeness = descriptors.astype(np.float32) @ codebook.T - (codebook**2).sum(axis=1) / 2
    counts = np.bincount(closeness.argmax(axis=1), minlength=len(codebook))
    return counts / max(len(descriptors), 1)


@cache
def _sift() -> Any:
    return cv2.SIFT_create(contrastThreshold=0.01)
