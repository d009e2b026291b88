"""Ridge regression from running sums, so that samples can be added and taken away again."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.io.model_file import Arrays


class RunningRidge:
    """Rows should be roughly centred, or single precision loses their spread in their mean."""

    def __init__(self, columns: int) -> None:
        self._products = np.zeros((columns, columns), np.float32, order="F")  # The upper half.
        self._sums: dict[str, Array] = {}  # By label: its rows' sum, and then their number.

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> RunningRidge:
        ridge = cls(0)
        ridge._products = arrays["products"]
        ridge._sums = dict(zip(arrays["labels"].tolist(), arrays["sums"], strict=True))
        return ridge

    def arrays(self) -> Arrays:
        sums = np.array(list(self._sums.values()))
        return {"products": self._products, "labels": np.array(list(self._sums)), "sums": sums}

    def add(self, rows: Array, labels: Sequence[str], sign: int = 1) -> None:
        from scipy.linalg.blas import ssyrk

        self._products = ssyrk(sign, rows.T, beta=1, c=self._products, overwrite_c=True)
        for label in set(labels):
            own = rows[np.array(labels) == label]
            change = sign * np.append(own.sum(axis=0, dtype=float), len(own))
            self._sums[label] = self._sums.get(label, 0) + change
            if not self._sums[label][-1]:
                del self._sums[label]

    def solve(
        self, scale_and_penalty: Callable[[Array], tuple[Array, float]]
    ) -> tuple[list[str], Array, Array]:
        """The labels, and the weights and bias that give 1 for a row's own. It uses the sums up.

        `scale_and_penalty` takes the columns' standard deviations.
        """
        from scipy.linalg import cho_factor, cho_solve
        from scipy.linalg.blas import ssyr

        labels = sorted(self._sums)
        table = np.array([self._sums[label] for label in labels])
        sums, counts = table[:, :-1], table[:, -1]
        mean = sums.sum(axis=0) / counts.sum()
        scatter = ssyr(-counts.sum(), mean, a=self._products, overwrite_a=True)
        deviations = np.sqrt(np.maximum(scatter.diagonal(), 0) / counts.sum())
        scale, penalty = scale_and_penalty(deviations)
        scatter[np.diag_indices_from(scatter)] += penalty / scale**2
        factor = cho_factor(scatter, overwrite_a=True, check_finite=False)
        targets = (sums - counts[:, None] * mean).T.astype(np.float32)
        weights = cho_solve(factor, targets, check_finite=False)
        return labels, weights, counts / counts.sum() - mean @ weights
