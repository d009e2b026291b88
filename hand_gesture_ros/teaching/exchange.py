"""Carrying gestures from one robot to another."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from pathlib import Path

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.labels import MOTIONS, POSTURES
from hand_gesture_ros.io.files import atomic_write
from hand_gesture_ros.teaching.library import LOCK_FILE, Library
from hand_gesture_ros.teaching.samples import excerpt, fingerprint
from hand_gesture_ros.teaching.teacher import MotionIntake, PostureIntake
from hand_gesture_ros.teaching.vocabularies import DEFAULT, Vocabularies

_RECEIPT = ".exported"  # A digest of the tables as an export left them.


def export_gestures(library: Library, folder: Path) -> list[str]:
    """Makes the folder equal to the library. Returns what to tell the user."""
    target = Library(folder)
    _require_gestures(library, target)
    if target.revision() and not _is_earlier_export(target, library):
        raise InputError(
            f"{target.folder} holds gestures or a data set that exporting would destroy: "
            "name a new folder"
        )
    count = target.become_like(library)
    with atomic_write(target.folder / _RECEIPT) as file:
        file.write(_digest(target))
    return [f"Copied {count} samples to {target.folder}"]


def import_gestures(library: Library, source: Library) -> list[str]:
    """Takes each gesture as a lesson, and leaves every existing one on or off as it is."""
    _require_gestures(source, library)
    crops = defaultdict(list)
    for label, crop in source.postures():
        crops[label].append(crop)
    recordings = defaultdict(list)
    for recording in source.motions():
        for span in recording.spans:
            alone = len(recording.spans) == 1
            recordings[span.label].append(recording if alone else excerpt(recording, span))

    off_there = source.switched_off()
    on_here = [entry.name for entry in library.entries() if entry.on]
    theirs = source.vocabularies()
    homes = {name: theirs.holding(name) for name in (*crops, *recordings)}
    for entry in library.entries():  # What was moved out of `default` here stays out.
        homes[entry.name] = [home for home in homes.get(entry.name, ()) if home != DEFAULT]
    postures = PostureIntake(library, crops, off_there, homes)
    motions = MotionIntake(library, recordings, off_there, homes)
    postures.store()
    motions.store()
    _add_vocabularies(library, theirs)

    report = postures.report + motions.report
    if differing := [repr(name) for name in on_here if name in off_there]:
        report.append(f"Switched off there, but left on here: {', '.join(differing)}.")
    count = len(postures.accepted) + len(motions.accepted)
    return [*report, f"Copied {count} samples to {library.folder}"]


def _add_vocabularies(library: Library, theirs: Vocabularies) -> None:
    """The taught gestures have brought their places along, but the built-in ones have not."""
    with library.lock():
        ours = library.vocabularies()
        for name in theirs.names:
            ours.add(ours.spelt(name), theirs.members(name) & {*POSTURES, *MOTIONS})
        ours.save()


def _require_gestures(source: Library, target: Library) -> None:
    if not source.revision():
        raise InputError(f"{source.folder} holds no taught gestures")
    if source.folder.resolve() == target.folder.resolve():
        raise InputError(f"{target.folder} is the gestures folder itself: name another")


def _is_earlier_export(target: Library, library: Library) -> bool:
    receipt = target.folder / _RECEIPT
    if receipt.is_file() and receipt.read_bytes() == _digest(target):
        return True
    # Without a receipt, only a gestures folder that would lose no sample.
    if not (target.folder / LOCK_FILE).exists():
        return False
    return _fingerprints(target) <= _fingerprints(library) and not target.problems


def _fingerprints(library: Library) -> set[str]:
    crops = (crop for _, crop in library.postures())
    return {*map(fingerprint, crops), *map(fingerprint, library.motions())}


def _digest(library: Library) -> bytes:
    tables = b"".join(table.read_bytes() for table in library.tables())
    return hashlib.sha256(tables).hexdigest().encode()
