"""Which teleoperation files name a taught gesture, and would not load without it.

A gestures folder lists the files that have been run with it. They are read again at each question,
so editing or deleting one frees its gestures at once.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from hand_gesture_ros.control.config import load_config
from hand_gesture_ros.control.roles import Role, roles_in
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.io.files import atomic_write, read_text
from hand_gesture_ros.teaching.names import quoted

_LIST = ".teleoperation.json"
Kinds = Mapping[str, str]  # Of each label, whether it is a posture or a motion.


def note_use(folder: Path, file: Path, model_kinds: Kinds) -> None:
    """`model_kinds` has the labels that the file may take from a model of the user's."""
    if not folder.is_dir():
        return
    files = _listed(folder) | {str(file.absolute()): dict(model_kinds)}
    # In a folder that cannot be written, nothing can be renamed either.
    with suppress(InputError), atomic_write(folder / _LIST) as output:
        output.write(json.dumps(files).encode())


def check_unused(folder: Path, name: str, kinds: Kinds) -> None:
    for file, model_kinds in _listed(folder).items():
        try:
            config = load_config(Path(file), {**kinds, **model_kinds})
        except InputError:  # It is gone, or does not load as it is.
            continue
        for role in roles_in(config):
            if role.gesture == name and name not in model_kinds:
                raise InputError(f"{in_use(role, file)}: change that file first")


def is_used(folder: Path, name: str, kinds: Kinds) -> bool:
    try:
        check_unused(folder, name, kinds)
    except InputError:
        return True
    return False


def in_use(role: Role, file: str) -> str:
    return f"teleoperation uses {quoted(role.gesture)} for `{role.key}` ({role.effect}) in {file}"


def _listed(folder: Path) -> dict[str, dict[str, str]]:
    try:
        files = json.loads(read_text(folder / _LIST))
        return {file: dict(kinds) for file, kinds in files.items()}
    except (InputError, ValueError, TypeError, AttributeError):  # The next start writes it anew.
        return {}
