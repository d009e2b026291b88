"""The posture classifiers by name, and what they share: scaling, and doubt about the unfamiliar."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.labels import POSTURES
from hand_gesture_ros.core.settings import Settings, choose, complete
from hand_gesture_ros.io.model_file import Arrays, Step
from hand_gesture_ros.postures.classifiers import familiarity, neural, statistical
from hand_gesture_ros.postures.own_methods import is_reference, registered


@dataclass(frozen=True)
class Classifier:
    fit: Callable[..., Arrays]  # From samples and their class numbers.
    predict: Callable[[Arrays, Array], Array]  # To a row of probabilities for each sample.


CLASSIFIERS = {
    "linear": Classifier(neural.fit_linear, neural.predict_network),
    "knn": Classifier(statistical.fit_knn, statistical.predict_knn),
    "naive_bayes": Classifier(statistical.fit_naive_bayes, statistical.predict_naive_bayes),
    "mlp": Classifier(neural.fit_mlp, neural.predict_network),
    "sigmoid_net": Classifier(neural.fit_sigmoid_net, neural.predict_network),
    "svm": Classifier(statistical.fit_svm, statistical.predict_svm),
}
_MOST_DIMENSIONS = 128  # Longer vectors are reduced to their principal components.
_TOTAL_DEVIATION = 6.0
_FAMILIAR = 1.6  # Times the distance from a class's mean within which its samples lie.


def classifier_step(name: str, given: Settings) -> Step:
    if name not in CLASSIFIERS and (is_reference(name) or name in registered("classifier")):
        raise InputError(
            f"{name} works only in `compare`, as a model file holds no pickled estimator; "
            f"choose from {', '.join(CLASSIFIERS)}"
        )
    return Step(name, complete({name: choose(CLASSIFIERS, name, "classifier").fit}, given))


def fit_classifier(
    step: Step, parts: Sequence[Array], classes: Array, prior: familiarity.Prior | None = None
) -> Step:
    """Takes a (samples, dimensions) array for each part of the feature. Parts count equally.

    With a `prior`, hands are scaled and found unfamiliar just as they are for taught postures.
    """
    x = np.hstack(parts).astype(np.float32)
    if prior:
        arrays = prior.fit(x, classes, not_rivals=POSTURES)
        arrays |= familiarity.exemplars(familiarity.directions(arrays, x), classes)
    else:
        arrays = _fit_spread(x, parts, classes)
    scaled = _scaled(arrays, x)
    if x.shape[1] > _MOST_DIMENSIONS:
        from sklearn.utils.extmath import randomized_svd

        count = min(_MOST_DIMENSIONS, len(x))
        arrays["axes"] = randomized_svd(scaled, count, n_iter=2, random_state=0)[2].T.copy()
        scaled = scaled @ arrays["axes"]
    arrays |= CLASSIFIERS[step.name].fit(scaled, classes, **step.settings[step.name])
    return Step(step.name, step.settings, arrays)


def classify(step: Step, x: Array) -> tuple[Array, Array]:
    """Each sample's probabilities, and whether it resembles its best class's training samples."""
    arrays, predict = step.arrays, CLASSIFIERS[step.name].predict
    if "mean" not in arrays:  # The shipped head, which has a class for the unfamiliar.
        return predict(arrays, x), np.ones(len(x), bool)
    x = _scaled(arrays, x)
    probabilities = predict(arrays, x @ arrays["axes"] if "axes" in arrays else x)
    best = probabilities.argmax(axis=1)
    if "whitening" in arrays:
        directions = x / _TOTAL_DEVIATION
        likeness = familiarity.likeness(arrays, directions)[np.arange(len(x)), best]
        # A stranger is far from every sample. Likeness judges that, so confidence need not.
        sharper = probabilities**2 / (probabilities**2).sum(axis=1, keepdims=True)
        return sharper, likeness > familiarity.needed_likeness(arrays, directions)
    distances = np.linalg.norm(x - arrays["centres"][best], axis=1)
    return probabilities, distances < arrays["radii"][best]


def _scaled(arrays: Arrays, x: Array) -> Array:
    if "whitening" in arrays:
        return familiarity.directions(arrays, x).astype(np.float32) * _TOTAL_DEVIATION
    return np.asarray((x - arrays["mean"]) * arrays["scale"])


def _fit_spread(x: Array, parts: Sequence[Array], classes: Array) -> Arrays:
    """For a feature of which nothing is known but these samples."""
    scale = np.concatenate([_scale(part) for part in parts]) * _TOTAL_DEVIATION / len(parts) ** 0.5
    arrays = {"mean": x.mean(axis=0), "scale": scale.astype(np.float32)}
    scaled = _scaled(arrays, x)
    centres = np.array([scaled[classes == c].mean(axis=0) for c in range(classes.max() + 1)])
    spread = np.linalg.norm(scaled - centres[classes], axis=1)
    furthest = [spread[classes == c].max() for c in range(len(centres))]
    # A few near-identical samples say little about how much a class varies.
    radii = np.maximum(furthest, max(np.percentile(spread, 95), 0.5 * _TOTAL_DEVIATION))
    return arrays | {"centres": centres, "radii": _FAMILIAR * radii}


def _scale(part: Array) -> Array:
    """Evens out the dimensions, without blowing up those that hardly vary, to unit variance."""
    deviations = part.std(axis=0)
    scale = 1 / (deviations + deviations.mean() + 1e-9)
    return np.asarray(scale / max(float(np.linalg.norm(deviations * scale)), 1e-3))
