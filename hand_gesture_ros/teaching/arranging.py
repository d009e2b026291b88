"""Putting gestures into vocabularies, and taking them out. Each returns what to tell the user."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.labels import Spellings
from hand_gesture_ros.teaching.library import Library
from hand_gesture_ros.teaching.names import quoted
from hand_gesture_ros.teaching.uses import check_unused, is_used
from hand_gesture_ros.teaching.vocabularies import DEFAULT, Vocabularies


def add_to_vocabulary(
    library: Library,
    text: str,
    names: Sequence[str],
    model_labels: Collection[str] = (),
    keep_places: bool = False,
) -> list[str]:
    """Makes the vocabulary if it is new.

    A taught gesture leaves `default`, unless teleoperation uses it or it is to keep its places.
    """
    with library.lock():
        vocabularies = library.vocabularies()
        vocabulary = vocabularies.spelt(text)
        kinds = {entry.name: entry.kind for entry in library.entries()}
        labels = _labels_among({*kinds, *model_labels}, names, "there is no gesture named")
        in_default = vocabularies.members(DEFAULT)
        for label in labels:
            if keep_places or is_used(library.folder, label, kinds):
                vocabularies.share(vocabulary, label)
        vocabularies.add(vocabulary, labels)
        vocabularies.save()
    report = []
    if moved := in_default - vocabularies.members(DEFAULT):
        report.append(
            f"Moved out of {DEFAULT}: {_listed(moved)}. To have one in both, add it to {DEFAULT}."
        )
    if off := library.switched_off().intersection(labels):
        report.append(f"Still switched off: {_listed(off)}.")
    return report


def remove_from_vocabulary(library: Library, text: str, names: Sequence[str]) -> list[str]:
    with library.lock():
        vocabularies = library.vocabularies()
        vocabulary = vocabularies.find(text)
        members = vocabularies.members(vocabulary)
        labels = _labels_among(members, names, f"{quoted(vocabulary)} holds no gesture named")
        vocabularies.discard(vocabulary, labels)
        if staying := vocabularies.members(vocabulary).intersection(labels):
            raise InputError(
                f"{DEFAULT} keeps the built-in gestures and those that are in no other "
                f"vocabulary: switch {_listed(staying)} off instead"
            )
        return _save(library, vocabularies)


def delete_vocabulary(library: Library, text: str) -> list[str]:
    with library.lock():
        vocabularies = library.vocabularies()
        vocabulary = vocabularies.find(text)
        if vocabulary == DEFAULT:
            raise InputError(f"the {DEFAULT} vocabulary cannot be deleted")
        vocabularies.delete(vocabulary)
        return _save(library, vocabularies)


def _save(library: Library, vocabularies: Vocabularies) -> list[str]:
    """A gesture that falls back into `default` was never compared with the others there."""
    taught = {entry.name for entry in library.entries() if entry.taught}
    fallen = taught & (vocabularies.members(DEFAULT) - library.vocabularies().members(DEFAULT))
    for name in fallen:
        check_unused(library.folder, name, {e.name: e.kind for e in library.entries()})
    if fallen:
        library.write_switches(library.switched_off() | fallen)
    vocabularies.save()
    return [f"Back in {DEFAULT}, and switched off: {_listed(fallen)}."] if fallen else []


def _labels_among(known: Collection[str], names: Sequence[str], refusal: str) -> list[str]:
    labels = list(map(Spellings(known), names))
    for name, label in zip(names, labels, strict=True):
        if label not in known:
            raise InputError(f"{refusal} {quoted(name[:60])}")
    return labels


def _listed(labels: Iterable[str]) -> str:
    return ", ".join(map(quoted, sorted(labels)))
