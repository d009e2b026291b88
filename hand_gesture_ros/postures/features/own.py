"""A feature of the user's own: a function from a cutout, or from a hand, to numbers.

Its record in a model says what it reads, so that only the stage that extracts has to import it.
"""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.settings import choose, convert
from hand_gesture_ros.postures import own_methods
from hand_gesture_ros.postures.features.cutout import Cutout
from hand_gesture_ros.postures.features.trial_hand import trial_cutout, trial_hand

MOST_NUMBERS = 16384
_SAME = 0.01  # Relative. Versions of a library differ by less.

Function = Callable[..., Any]


def defaults_of(function: Function) -> dict[str, Any]:
    """The settings: the parameters whose default is a number, a truth value or text."""
    return {
        parameter.name: parameter.default
        for parameter in _parameters(function)[1:]
        if type(parameter.default) in (bool, int, float, str)
    }


def settings_of(name: str, function: Function, given: dict[str, Any]) -> dict[str, Any]:
    settings = defaults_of(function)
    spellings = {key.lower(): key for key in settings}
    for key, value in given.items():
        key = choose(spellings, key.lower(), f"{name} setting")
        settings[key] = convert(f"{name}.{key}", value, type(settings[key]))
    return settings


def record_of(name: str, function: Function, settings: dict[str, Any]) -> dict[str, Any]:
    """What the function reads, and its vector for a fixed hand, by which a change is noticed."""
    if inspect.isclass(function) or not _parameters(function):
        raise InputError(f"{name} must be a function that takes a hand")
    annotation = _parameters(function)[0].annotation
    landmarks = annotation is Hand or str(annotation).rpartition(".")[2] == "Hand"
    vector = _called(name, function, trial_hand() if landmarks else trial_cutout(), settings)
    if vector is None:
        raise InputError(f"{name} gives None for the open hand on which every feature is tried")
    return {"landmarks": landmarks, "trial": [float(f"{number:.4g}") for number in vector]}


@dataclass
class OwnFeature:
    name: str
    settings: dict[str, Any]
    record: dict[str, Any]
    named: bool  # By the user, and not only by a file.

    @cached_property
    def function(self) -> Function:
        """Imported on first use, and refused unless it computes what it did for the record."""
        if own_methods.is_reference(self.name):
            if not self.named:
                raise InputError(f"only a file has named the feature {self.name}")
        elif self.name not in own_methods.registered("feature"):
            raise InputError(f"it uses the feature {self.name}: install the package that has it")
        function = own_methods.load(self.name, "feature")
        now, then = record_of(self.name, function, self.settings)["trial"], self.record["trial"]
        if len(now) != len(then) or not np.allclose(now, then, _SAME, 1e-4):
            raise InputError(
                f"{self.name} now gives other numbers for the same hand. If it has been changed, "
                "train again; if it is random, give it a fixed seed"
            )
        return function

    def __call__(self, hand: Hand | Cutout) -> Array | None:
        if isinstance(hand, Hand) and hand.landmarks is None:
            return None
        vector = _called(self.name, self.function, hand, self.settings)
        if vector is not None and len(vector) != len(self.record["trial"]):
            raise InputError(
                f"{self.name} must give as many numbers for every hand, but gave "
                f"{len(self.record['trial'])} and then another count"
            )
        return vector


def _parameters(function: Function) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return []


def _called(name: str, function: Function, hand: object, settings: dict[str, Any]) -> Array | None:
    with own_methods.blamed(name):
        answer = function(copy.deepcopy(hand), **settings)  # It may write over what it is given.
    if answer is None:
        return None
    try:
        vector = np.asarray(answer).astype(np.float32, casting="same_kind").ravel()
    except (TypeError, ValueError):
        raise InputError(f"{name} must give a list or an array of real numbers") from None
    if not 1 <= len(vector) <= MOST_NUMBERS:
        raise InputError(f"{name} gave {len(vector)} numbers, but must give 1 to {MOST_NUMBERS}")
    if not np.isfinite(vector).all():
        raise InputError(f"{name} gave NaN or infinity; for a hand it cannot describe, return None")
    return vector
