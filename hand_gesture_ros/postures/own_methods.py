"""Finding the user's own methods: by `module:name`, or by the name that a package registered."""

from __future__ import annotations

import importlib
import re
import sys
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hand_gesture_ros.core.errors import InputError

KINDS = ("feature", "classifier")
_REFERENCE = re.compile(r"[\w-]+(\.[\w-]+)*:\w+")


def is_reference(name: str) -> bool:
    """Whether the name says where code is, and so must come from the user and not from a file."""
    return ":" in name


def registered(kind: str) -> dict[str, Any]:
    """The installed packages' entry points for features or for classifiers, by name."""
    from importlib.metadata import entry_points  # Slow, and few commands need it.

    return {point.name.lower(): point for point in entry_points(group=f"hand_gesture_ros.{kind}s")}


def load(name: str, kind: str, built_in: Collection[str] = ()) -> Any:
    """Imports a method. `built_in` is for the message, when there is none of that name."""
    if is_reference(name):
        return _imported(name)
    points = registered(kind)
    if name not in points:
        choices = ", ".join((*built_in, *points))
        raise InputError(
            f"there is no {kind} {name!r}; choose from {choices}, or give your own as module:name"
        )
    with blamed(name):
        return points[name].load()


def exists(name: str) -> bool:
    """A reference that leads nowhere is refused, with the reason."""
    if is_reference(name):
        _imported(name)
        return True
    return any(name in registered(kind) for kind in KINDS)


def edited_at(method: Any) -> int:
    """When the file that defines a method was last changed, or 0 if it has none."""
    file = getattr(sys.modules.get(method.__module__), "__file__", None)
    return Path(file).stat().st_mtime_ns if file and Path(file).is_file() else 0


@contextmanager
def blamed(name: str) -> Iterator[None]:
    """Turns whatever the user's code raises into one line that says where."""
    try:
        yield
    except (Exception, SystemExit) as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise InputError(f"{name} failed{_place_of(error)}: {cause}") from error


def _place_of(error: BaseException) -> str:
    """The last line to run in the first file outside this package."""
    package = str(Path(__file__).parents[1])
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((package, "<frozen"))
        and Path(frame.filename).name != "contextlib.py"
        and "importlib" not in Path(frame.filename).parts
    ]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return f" in {Path(own[-1].filename).name}, line {own[-1].lineno}" if own else ""


def _imported(reference: str) -> Any:
    module_name, _, attribute = reference.partition(":")
    if not _REFERENCE.fullmatch(reference) or module_name.endswith(".py"):
        raise InputError(
            f"{reference!r} should read like my_methods:outline, for my_methods.py "
            "in the current folder or on PYTHONPATH"
        )
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))  # Last, so that no file there hides a library.
    try:
        with blamed(reference):
            module = importlib.import_module(module_name)
    except InputError as error:
        cause = error.__cause__
        if isinstance(cause, ModuleNotFoundError) and cause.name == module_name.split(".")[0]:
            raise InputError(
                f"there is no module {cause.name} in {Path.cwd()} or on PYTHONPATH"
            ) from None
        raise
    if not hasattr(module, attribute):
        raise InputError(f"{getattr(module, '__file__', module_name)} defines no {attribute}")
    return getattr(module, attribute)
