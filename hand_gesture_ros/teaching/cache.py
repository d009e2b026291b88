"""Keeping what is slow to work out from a gestures folder. Any of it may be deleted at any time.

Each entry records the code and the networks that made it, and is ignored once they have changed.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.io.files import atomic_write, locked, user_folder
from hand_gesture_ros.io.model_file import Arrays, checking
from hand_gesture_ros.perception.color.bundle import color_bundle
from hand_gesture_ros.perception.depth.bundle import installed_bundle

_PACKAGE = Path(__file__).parents[1]
_MAKERS = ("core", "io", "learning", "motions", "perception", "postures", "simulation", "teaching")


class Cache:
    """Named sets of arrays for one gestures folder. Where it cannot write, it keeps nothing."""

    def __init__(self, gestures: Path, kind: str) -> None:
        root = user_folder("XDG_CACHE_HOME", ".cache") / "taught"
        self._folder = root / digest(gestures.resolve()) / kind
        bundles = installed_bundle().folder, color_bundle().folder
        files = [file for bundle in bundles for file in bundle.iterdir() if file.is_file()]
        self._recipe = _recipe(*((file, version_of(file)) for file in files))

    @contextmanager
    def held(self) -> Iterator[None]:
        """Whoever needs the same work meanwhile waits for it, instead of doing it again."""
        with ExitStack() as stack:
            with suppress(InputError):
                stack.enter_context(locked(self._folder / ".lock"))
            yield

    def load(self, name: str, only: Collection[str] = ()) -> Arrays | None:
        path = self._folder / f"{name}.npz"
        with suppress(InputError), checking(path), path.open("rb") as file:
            archive = np.load(file, allow_pickle=False)
            if archive["recipe"] == self._recipe:
                return {key: archive[key] for key in only or archive.files if key != "recipe"}
        return None

    def save(self, name: str, arrays: Arrays) -> None:
        with suppress(InputError), atomic_write(self._folder / f"{name}.npz") as file:
            stored: dict[str, Any] = {"recipe": self._recipe, **arrays}
            np.savez(file, **stored)

    def names(self, prefix: str) -> list[str]:
        """The newest first."""
        with suppress(OSError):
            paths = self._folder.glob(f"{prefix}*.npz")
            return [path.stem for path in sorted(paths, key=lambda path: -path.stat().st_mtime)]
        return []

    def keep_newest(self, prefix: str, count: int) -> None:
        for name in self.names(prefix)[count:]:
            with suppress(OSError):
                (self._folder / f"{name}.npz").unlink()


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def version_of(file: str | Path) -> tuple[int, ...]:
    """Differs whenever the file's contents may."""
    try:
        status = os.stat(file)  # noqa: PTH116 - a `Path` for each sample takes too long.
    except (OSError, ValueError):
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@cache
def _recipe(*bundled: tuple[Path, object]) -> str:
    files = [file for package in _MAKERS for file in (_PACKAGE / package).rglob("*.py")]
    files += [file for file, _version in bundled]
    contents = sorted(hashlib.sha256(file.read_bytes()).digest() for file in files)
    return digest(contents, cv2.__version__, np.__version__)
