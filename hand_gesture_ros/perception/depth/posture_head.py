"""The built-in classifier's opinion, for a back end that has to know when depth is in doubt."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.io.model_file import Arrays, ModelFile
from hand_gesture_ros.perception.depth.bundle import Bundle


class PostureHead:
    def __init__(self, bundle: Bundle) -> None:
        self._path = bundle.folder / "postures.npz"

    @cached_property
    def _arrays(self) -> Arrays:
        return ModelFile.load(self._path).steps["classifier"].arrays

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.pinv(self._arrays["weights0"], rcond=1e-4)

    def chances_of(self, embedding: Array) -> Array:
        """Of `POSTURES` and `unknown`."""
        logits = embedding @ self._arrays["weights0"] + self._arrays["bias0"]
        odds = np.exp(logits - logits.max())
        return np.asarray(odds / odds.sum())

    def pooled(self, own: Array, mirrored: Array) -> Array:
        """The embedding nearest to `own` that gives the mean of the two's logits.

        A plain mean would lose which hand it is, and taught postures may depend on that.
        """
        change = (mirrored - own) @ self._arrays["weights0"] / 2
        return np.asarray(own + change @ self._inverse)
