"""`methods`."""

from argparse import Namespace
from typing import Any

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.settings import defaults
from hand_gesture_ros.pipeline.models import METHODS
from hand_gesture_ros.postures import own_methods
from hand_gesture_ros.postures.features.own import defaults_of


def methods(_: Namespace) -> None:
    for kind, table in METHODS.items():
        print(f"{kind.replace('_', ' ')}s")
        for name, method in table.items():
            _print(name, (method.__doc__ or "").splitlines()[0], defaults(method))
        if kind in own_methods.KINDS:
            for name, point in own_methods.registered(kind).items():
                if name not in table:
                    _print_registered(name, kind, point.value)


def _print_registered(name: str, kind: str, origin: str) -> None:
    try:
        method = own_methods.load(name, kind)
    except InputError as error:
        _print(name, str(error), {})
    else:
        _print(name, f"Installed: {origin}", defaults_of(method) if kind == "feature" else {})


def _print(name: str, text: str, settings: dict[str, Any]) -> None:
    print(f"  {name:18} {text}")
    if settings:
        print(" " * 20, *(f"{name}.{key}={value}".lower() for key, value in settings.items()))
