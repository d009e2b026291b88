"""Model files: a NumPy archive of plain arrays with a JSON header, and never a pickle."""

from __future__ import annotations

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.io.files import atomic_write

FORMAT_VERSION = 2
MAX_MODEL_BYTES = 1 << 30
SHIPPED = Path(__file__).parents[1] / "models"

Arrays = dict[str, Array]


@dataclass(frozen=True)
class Step:
    """A method by name, how it is set, and what it has learnt."""

    name: str
    settings: dict[str, Any] = field(default_factory=dict)
    arrays: Arrays = field(default_factory=dict)
    named: bool = True  # False where only a file has named it: no code is imported for that.


@dataclass(frozen=True)
class ModelFile:
    kind: str  # "posture" or "motion".
    labels: tuple[str, ...]
    steps: dict[str, Step]
    format: int = FORMAT_VERSION  # As it was read. A file is always saved in the newest.

    def save(self, path: Path) -> None:
        header = {
            "format": FORMAT_VERSION,
            "kind": self.kind,
            "labels": self.labels,
            "steps": {
                role: {"name": step.name, "settings": step.settings}
                for role, step in self.steps.items()
            },
        }
        arrays: dict[str, Any] = {
            f"{role}/{key}": array
            for role, step in self.steps.items()
            for key, array in step.arrays.items()
        }
        with atomic_write(path) as file:
            np.savez_compressed(file, header=np.array(json.dumps(header)), **arrays)

    @classmethod
    def load(cls, path: Path, kind: str | None = None) -> ModelFile:
        with checking(path):
            with zipfile.ZipFile(path) as packed:
                if sum(entry.file_size for entry in packed.infolist()) > MAX_MODEL_BYTES:
                    raise InputError("a model may unpack to 1 GiB at most")
            with np.load(path, allow_pickle=False) as archive:
                arrays = dict(archive)
            model = cls._from_arrays(arrays)
        if kind not in (None, model.kind):
            raise InputError(f"{path} is a {model.kind} model, but a {kind} model is needed")
        return model

    @classmethod
    def _from_arrays(cls, arrays: Arrays) -> ModelFile:
        header = json.loads(str(arrays.pop("header")))
        if header["format"] > FORMAT_VERSION:
            raise InputError(f"its format is {header['format']}: upgrade hand_gesture_ros")
        steps = {
            role: Step(str(step["name"]), dict(step["settings"]), named=False)
            for role, step in header["steps"].items()
        }
        for name, array in arrays.items():
            role, key = name.split("/", 1)
            if not np.isfinite(array).all():
                raise ValueError(f"{name} is not finite")
            steps[role].arrays[key] = array
        return cls(header["kind"], tuple(map(str, header["labels"])), steps, header["format"])


@contextmanager
def checking(path: Path) -> Iterator[None]:
    """Blames the file for whatever goes wrong while it is read and tried out."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged or is not a model file ({error})") from error


_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    RuntimeError,
    SyntaxError,
    TokenError,
    MemoryError,
)
