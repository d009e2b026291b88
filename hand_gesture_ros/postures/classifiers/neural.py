"""Linear models and one-hidden-layer networks.

scikit-learn fits every classifier; its arrays are then run here. That keeps model files free of
pickles and of scikit-learn's version, and costs a tenth of its `predict`.
"""

from __future__ import annotations

import warnings
from typing import Annotated, Any

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.settings import Between, Count, Positive, Share
from hand_gesture_ros.io.model_file import Arrays

_SHARPNESS = 8.0  # Turns outputs that aim at 0 and 1 into logits.
_BATCH = 32


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def fit_linear(x: Array, y: Array, *, c: Positive = 3.0) -> Arrays:
    """Logistic regression."""
    from sklearn.linear_model import LogisticRegression

    # Scaling the input does what `C` does, which scikit-learn renames in 1.10.
    scale = c**0.5
    model = fit_quietly(LogisticRegression(max_iter=200), x * scale, y)
    return layers([model.coef_.T * scale], [model.intercept_])


def fit_mlp(x: Array, y: Array, *, hidden: Count = 100, decay: Positive = 0.05) -> Arrays:
    """A network of rectified units with softmax outputs."""
    from sklearn.neural_network import MLPClassifier

    model = MLPClassifier((hidden,), solver="lbfgs", alpha=decay, max_iter=150, random_state=0)
    fit_quietly(model, x, y)
    return layers(model.coefs_, model.intercepts_)


def fit_sigmoid_net(
    x: Array,
    y: Array,
    *,
    hidden: Count = 64,
    rate: Annotated[float, Between(1e-5, 0.2)] = 0.05,
    momentum: Share = 0.9,
    updates: Annotated[int, Between(1, 10**6)] = 4000,
) -> Arrays:
    """The wavelet paper's: sigmoid units, linear outputs, back-propagation with momentum."""
    from sklearn.neural_network import MLPRegressor

    epochs = max(updates * _BATCH // max(len(x), _BATCH), 1)
    model = MLPRegressor(
        hidden_layer_sizes=(hidden,),
        activation="logistic",
        solver="sgd",
        batch_size=min(_BATCH, len(x)),
        learning_rate_init=rate,
        momentum=momentum,
        nesterovs_momentum=False,
        max_iter=epochs,
        n_iter_no_change=epochs,
        random_state=0,
    )
    fit_quietly(model, x, np.eye(y.max() + 1)[y])
    (first, second), (first_bias, second_bias) = model.coefs_, model.intercepts_
    return layers(
        [first, second * _SHARPNESS], [first_bias, second_bias * _SHARPNESS], sigmoid=True
    )


def layers(weights: list[Array], biases: list[Array], sigmoid: bool = False) -> Arrays:
    if len(biases[-1]) == 1:  # scikit-learn gives two classes a single output.
        weights = [*weights[:-1], weights[-1] * (0, 1)]
        biases = [*biases[:-1], biases[-1] * (0, 1)]
    arrays = {"sigmoid": np.ones(1)} if sigmoid else {}
    for index, (weight, bias) in enumerate(zip(weights, biases, strict=True)):
        arrays[f"weights{index}"] = weight.astype("f4")
        arrays[f"bias{index}"] = bias.astype("f4")
    return arrays


def predict_network(arrays: Arrays, x: Array) -> Array:
    x = x @ arrays["weights0"] + arrays["bias0"]
    if "weights1" in arrays:
        x = 0.5 + 0.5 * np.tanh(x / 2) if "sigmoid" in arrays else np.maximum(x, 0)
        x = x @ arrays["weights1"] + arrays["bias1"]
    return softmax(x)


def fit_quietly(model: Any, x: Array, y: Array) -> Any:
    """The caps on iterations are deliberate, so reaching one is no news."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        try:
            return model.fit(x, y)
        except AttributeError as error:
            # Humble's scikit-learn 0.23 fails as it words the warning that lbfgs reached its cap.
            if "'decode'" not in str(error):
                raise
        if hasattr(model, "coefs_"):  # A network has its latest weights by then.
            return model
        return model.set_params(solver="newton-cg").fit(x, y)
