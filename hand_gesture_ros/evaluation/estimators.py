"""scikit-learn's estimators as classifiers in a comparison."""

from __future__ import annotations

import ast
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.settings import Settings, choose
from hand_gesture_ros.io.model_file import Step
from hand_gesture_ros.postures import own_methods

_WORDS = {"true": True, "false": False, "none": None}


def estimator_step(name: str, given: Settings, built_in: Collection[str]) -> Step:
    """Refuses a name or a setting that cannot work before any data is read."""
    own_methods.load(name, "classifier", built_in)
    step = Step(name, {name: given.get(name, {})})
    _unfitted(step)
    return step


class Estimator:
    """It gets the vectors as they are: scaling them is a pipeline's business."""

    def __init__(self, step: Step, vectors: Array, labels: Sequence[str]) -> None:
        self._name = step.name
        self._labels, classes = np.unique(labels, return_inverse=True)
        self._model = _unfitted(step)
        with own_methods.blamed(self._name):
            self._model.fit(vectors, classes)

    def guess(self, vector: Array) -> tuple[str, float]:
        """The label and its probability. An estimator that has none counts as sure."""
        with own_methods.blamed(self._name):
            if not hasattr(self._model, "predict_proba"):
                return str(self._labels[self._model.predict(vector[None])[0]]), 1.0
            chances = self._model.predict_proba(vector[None])[0]
            return str(self._labels[chances.argmax()]), float(chances.max())


def _unfitted(step: Step) -> Any:
    """From an estimator, its class, or a function that makes one."""
    from sklearn.base import ClusterMixin, RegressorMixin, clone

    found = own_methods.load(step.name, "classifier")
    with own_methods.blamed(step.name):
        made = found() if callable(found) else found
    works = all(hasattr(made, method) for method in ("fit", "predict", "get_params"))
    if not works or isinstance(made, RegressorMixin | ClusterMixin):
        raise InputError(f"{step.name} is not a scikit-learn classifier")
    with own_methods.blamed(step.name):
        model = clone(made)
    parameters = model.get_params()
    # Unseeded, two comparisons would differ.
    changes: dict[str, Any] = {
        key: 0
        for key, value in parameters.items()
        if key.endswith("random_state") and value is None
    }
    spellings = {key.lower(): key for key in parameters}
    for key, text in step.settings[step.name].items():
        changes[choose(spellings, key.lower(), f"{step.name} setting")] = _value_of(text)
    with own_methods.blamed(step.name):
        return model.set_params(**changes)


def _value_of(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
