"""The `vocabulary` command."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from hand_gesture_ros.cli.parser import tell
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.labels import NONE, UNKNOWN
from hand_gesture_ros.io.model_file import ModelFile
from hand_gesture_ros.ros.graph import Setup
from hand_gesture_ros.ros.process import ros_process
from hand_gesture_ros.teaching.arranging import (
    add_to_vocabulary,
    delete_vocabulary,
    remove_from_vocabulary,
)
from hand_gesture_ros.teaching.library import Library


def vocabulary(arguments: Namespace) -> None:
    verb, name, labels = arguments.verb, arguments.name, arguments.labels
    if verb != "list" and not name:
        raise InputError(f"`vocabulary {verb}` needs the name of a vocabulary")
    if labels and verb not in ("add", "remove"):
        raise InputError(f"`vocabulary {verb}` takes no gestures")
    if verb == "use":
        print(_use(name, arguments.namespace))
        return
    library = Library(arguments.gestures)
    if verb == "list":
        report = _listing(library, name)
    elif verb == "add":
        report = add_to_vocabulary(library, name, labels, _model_labels(arguments))
    elif verb == "delete":
        report = delete_vocabulary(library, name)
    elif labels:
        report = remove_from_vocabulary(library, name, labels)
    else:
        raise InputError("name the gestures to remove; `vocabulary delete` deletes a vocabulary")
    for line in report:
        print(line)
    for problem in library.problems if verb == "list" else ():
        tell(problem)


def _use(name: str, namespace: str) -> str:
    """The graph checks the name, as its gestures folder may be another."""
    with ros_process() as process:
        process.add_listener(
            Setup(namespace=namespace),
            "vocabulary_client",
            name=name.encode(errors="replace").decode(),
            any_namespace=not namespace,
        )
        process.spin()
    if process.interrupted:
        raise KeyboardInterrupt
    return f"The graph now uses the vocabulary {name}."


def _listing(library: Library, only: str | None) -> list[str]:
    vocabularies = library.vocabularies()
    notes = {entry.name: "" if entry.on else " (off)" for entry in library.entries()}
    lines = []
    for name in [vocabularies.find(only)] if only else vocabularies.names:
        members = vocabularies.members(name)
        words = [label + note for label, note in notes.items() if label in members]
        words += [f"{label} (not taught)" for label in sorted(members - notes.keys())]
        lines.append(f"{name}: {', '.join(words) or 'empty'}")
    return lines


def _model_labels(arguments: Namespace) -> set[str]:
    paths = filter(None, (arguments.model, arguments.motion_model))
    models = [ModelFile.load(Path(path).expanduser()) for path in paths]
    return {label for model in models for label in model.labels} - {NONE, UNKNOWN}
