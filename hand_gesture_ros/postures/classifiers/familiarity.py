"""Judging whether a hand resembles a few samples, for taught postures and trained models alike.

Hands are compared by the angle between their vectors, after discounting the ways in which one
posture varies: across the simulator's people and views, and among the samples themselves.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.io.model_file import Arrays, ModelFile
from hand_gesture_ros.perception.depth.bundle import TeachingThresholds


@dataclass(frozen=True)
class Prior:
    """What the simulator knows of one kind of vector."""

    path: Path
    thresholds: TeachingThresholds

    def fit(self, vectors: Array, classes: Array, not_rivals: Collection[str]) -> Arrays:
        """The arrays that the functions below take.

        The simulator's postures and idle hands, but for `not_rivals`, compete with the samples.
        """
        stored = ModelFile.load(self.path)
        prior, thresholds = stored.steps["prior"].arrays, self.thresholds
        spread = np.zeros((len(prior["mean"]),) * 2)
        spread[np.triu_indices_from(spread)] = prior["spread"]
        spread += np.triu(spread, 1).T
        means = np.array([vectors[classes == c].mean(axis=0) for c in range(classes.max() + 1)])
        residuals = vectors - means[classes]
        spread = thresholds.prior_samples * spread + residuals.T @ residuals
        spread += thresholds.shrinkage * np.trace(spread) / len(spread) * np.eye(len(spread))
        arrays = {
            "mean": prior["mean"],
            "whitening": np.linalg.inv(np.linalg.cholesky(spread)).T.astype(np.float32),
            "least_likeness": np.array(thresholds.least_likeness),
        }
        rivals = [stored.labels[owner] not in not_rivals for owner in prior["owners"]]
        arrays["rivals"] = directions(arrays, prior["anchors"][rivals])
        return arrays | {"rival_owners": prior["owners"][rivals]}


def directions(arrays: Arrays, vectors: Array) -> Array:
    return _unit((vectors - arrays["mean"]) @ arrays["whitening"])


def exemplars(samples: Array, classes: Array) -> Arrays:
    """Takes directions, and keeps them by class."""
    return grouped_exemplars([samples[classes == c] for c in range(classes.max() + 1)])


def grouped_exemplars(groups: Sequence[Array]) -> Arrays:
    return {
        "exemplars": np.vstack(groups),
        "firsts": np.cumsum([0, *map(len, groups[:-1])]),
        "centres": _unit(np.array([group.mean(axis=0) for group in groups])),
    }


def likeness(arrays: Arrays, direction: Array) -> Array:
    """To each class, as a cosine: half that to its nearest sample, and half that to its centre."""
    nearest = np.maximum.reduceat(direction @ arrays["exemplars"].T, arrays["firsts"], axis=-1)
    return np.asarray((nearest + direction @ arrays["centres"].T) / 2)


def needed_likeness(arrays: Arrays, direction: Array, possible: Array | None = None) -> Array:
    """A hand that is less like a class than this is none of that class.

    `possible` says which of the built-in postures, and `unknown`, the hand could be.
    """
    to_rivals = direction @ arrays["rivals"].T
    if possible is not None:
        to_rivals = to_rivals * possible[arrays["rival_owners"]]
    return np.maximum(to_rivals.max(axis=-1), arrays["least_likeness"])


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12))
