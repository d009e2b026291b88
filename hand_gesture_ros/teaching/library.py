"""The folder of taught gestures: two ordinary data sets, the vocabularies, and what is off.

A change writes its new files first and then replaces one index, so a crash leaves the folder as
it was before the change or as it is after.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.labels import (
    ARMS_CROSSED,
    MOTIONS,
    NONE,
    POSTURES,
    UNKNOWN,
    Spellings,
    as_name,
)
from hand_gesture_ros.io.datasets.recordings import Recording, read_recording
from hand_gesture_ros.io.files import locked, user_folder
from hand_gesture_ros.io.tables import read_table, write_table
from hand_gesture_ros.teaching.color_sample import PostureSample
from hand_gesture_ros.teaching.index import MOTION, POSTURE, Index, Row
from hand_gesture_ros.teaching.names import check_legible, quoted
from hand_gesture_ros.teaching.uses import check_unused
from hand_gesture_ros.teaching.vocabularies import DEFAULT, Vocabularies

__all__ = ["MOTION", "POSTURE", "Entry", "Library"]

MAX_GESTURES = 100
MAX_SAMPLES = {POSTURE: 200, MOTION: 30}  # For each gesture.
LOCK_FILE = ".lock"
_BUILT_IN = dict.fromkeys(POSTURES, POSTURE) | dict.fromkeys(MOTIONS, MOTION)
Crops = Sequence[tuple[str, PostureSample]]  # Each with its label.
Homes = Mapping[str, Collection[str]]  # By gesture, the vocabularies that it is to be in.


@dataclass(frozen=True)
class Entry:
    name: str
    kind: str
    built_in: bool
    taught: int  # Samples.
    on: bool


class Library:
    """`problems` names, one line each, whatever reading has had to leave out so far."""

    def __init__(self, folder: str | Path = "") -> None:
        default = user_folder("XDG_DATA_HOME", ".local/share") / "gestures"
        self.folder = Path(folder).expanduser() if folder else default
        self.indexes = {kind: Index(self.folder, kind) for kind in (POSTURE, MOTION)}
        self.vocabulary_table = self.folder / "vocabularies.csv"
        self._switches = self.folder / "switched_off.csv"
        self.problems: list[str] = []
        if folder and not self.revision():
            self._check_named_folder()

    def tables(self) -> list[Path]:
        indexes = (index.path for index in self.indexes.values())
        return [path for path in (*indexes, self._switches, self.vocabulary_table) if path.exists()]

    def revision(self, kind: str = "") -> tuple[tuple[int, int], ...]:
        """Differs after every change; or given a kind, after those that may concern it."""
        ignored = [index.path for each, index in self.indexes.items() if kind not in ("", each)]
        statuses = (table.stat() for table in self.tables() if table not in ignored)
        return tuple((status.st_ino, status.st_mtime_ns) for status in statuses)

    def entries(self) -> list[Entry]:
        counts = {
            (label, kind): count
            for kind in self.indexes
            for label, count in self._counts(kind).items()
        }
        off = self.switched_off()
        return [
            Entry(name, kind, name in _BUILT_IN, counts.get((name, kind), 0), name not in off)
            for name, kind in dict.fromkeys([*_BUILT_IN.items(), *counts])
        ]

    def switched_off(self) -> frozenset[str]:
        if not self._switches.exists():
            return frozenset()
        names = [row.text("label") for row in read_table(self._switches, ["label", "kind"])]
        spell = Spellings(self._names())
        return frozenset(spell(name) for name in names if name)

    def vocabularies(self) -> Vocabularies:
        return Vocabularies(self.vocabulary_table, self._names())

    def left_out(
        self,
        vocabulary: str,
        kept: Collection[str] = (),
        model_labels: Collection[str] = (),
        taught: bool = True,
    ) -> frozenset[str]:
        """What is not recognised under a vocabulary. It always has `kept` and `arms_crossed`.

        Without `taught` it reads as little as it can, so a damaged table spares the built-ins.
        """
        if not taught and vocabulary in ("", DEFAULT):
            return self.switched_off()
        known = self._names() if taught else set(_BUILT_IN)
        vocabularies = Vocabularies(self.vocabulary_table, known)
        if (name := vocabularies.find(vocabulary)) != DEFAULT:
            known.update(model_labels)
        in_use = {*vocabularies.members(name), *kept, ARMS_CROSSED, NONE, UNKNOWN}
        return self.switched_off() | (known - in_use)

    def postures(self, only: Collection[str] | None = None) -> list[tuple[str, PostureSample]]:
        index = self.indexes[POSTURE]
        crops = []
        for row in index.rows():
            if only is None or row.label in only:
                with self.skipping_a_bad_sample(row.label):
                    crops.append((row.label, index.read_posture(row)))
        return crops

    def motions(
        self, only: Collection[str] | None = None, most: float = math.inf
    ) -> list[Recording]:
        """`most` is for each motion."""
        recordings = []
        counts: Counter[str] = Counter()
        for path, spans in self.indexes[MOTION].spans().items():
            label = spans[0].label
            if (only is None or label in only) and counts[label] < most:
                with self.skipping_a_bad_sample(label):
                    recordings.append(replace(read_recording(path), spans=spans))
                    counts[label] += 1
        return recordings

    def check_name(self, text: str, kind: str) -> str:
        """The name as it will be stored, if it may be given to a gesture of this kind."""
        entries = {entry.name: entry for entry in self.entries()}
        name = Spellings(entries)(text)
        check_legible(name, text)
        if name in (NONE, UNKNOWN):
            raise InputError(f"{quoted(name)} already means that there is no gesture")
        if name in entries and entries[name].kind != kind:
            raise InputError(f"{quoted(name)} is already the name of a {entries[name].kind}")
        return name

    def check_room(self, kind: str, names: Iterable[str]) -> None:
        """Refuses if the library cannot take one more sample under each of these names."""
        counts = self._counts(kind)
        counts.update(map(Spellings(counts), names))
        if len(counts) > MAX_GESTURES:
            raise InputError(f"at most {MAX_GESTURES} {kind}s can be taught: remove one first")
        for name, count in counts.items():
            if count > MAX_SAMPLES[kind]:
                raise InputError(
                    f"{quoted(name)} would have over {MAX_SAMPLES[kind]} samples: remove it first"
                )

    def add_postures(
        self, crops: Crops, off: Collection[str] = (), homes: Homes | None = None
    ) -> None:
        """`off` names new gestures that are to start switched off."""
        if not crops:
            return
        index = self.indexes[POSTURE]
        with self.lock():
            names = self._admit(POSTURE, [label for label, _ in crops], off, homes or {})
            new_rows = [index.save_posture(names[label], crop) for label, crop in crops]
            index.write([*index.rows(), *new_rows])

    def add_motions(
        self, recordings: Sequence[Recording], off: Collection[str] = (), homes: Homes | None = None
    ) -> None:
        if not recordings:
            return
        index = self.indexes[MOTION]
        with self.lock():
            labels = [span.label for recording in recordings for span in recording.spans]
            names = self._admit(MOTION, labels, off, homes or {})
            saved = [row for recording in recordings for row in index.save_motion(recording)]
            index.write([*index.rows(), *(row._replace(label=names[row.label]) for row in saved)])

    def become_like(self, other: Library) -> int:
        """Replaces everything with the other's. Returns the number of samples."""
        postures, motions = self.indexes[POSTURE], self.indexes[MOTION]
        crops, recordings, off = other.postures(), other.motions(), other.switched_off()
        with self.lock():
            posture_rows = [postures.save_posture(*crop) for crop in crops]
            motion_rows = [row for each in recordings for row in motions.save_motion(each)]
            self.write_switches(self.switched_off() | off)
            other.vocabularies().copy_to(self.vocabulary_table)
            postures.write(posture_rows)
            motions.write(motion_rows)
            self.write_switches(off)
        return len(crops) + len(recordings)

    def rename(self, old: str, new: str) -> None:
        with self.lock():
            entry = self._find(old, taught=True)
            if entry.built_in:  # Under another name, its samples would take its place.
                raise InputError(f"{entry.name} is built in, so it keeps its name")
            name = self.check_name(new, entry.kind)
            if name != entry.name and any(other.name == name for other in self.entries()):
                raise InputError(f"there is already a gesture named {quoted(name)}")
            name = as_name(new)  # Its own name in another letter case counts as new.
            if name == entry.name:
                return
            if name.casefold() != entry.name.casefold():
                self._check_unused(entry)
            off = self.switched_off() - {name}
            if not entry.on:  # First, so that a crash cannot leave it switched on.
                off |= {name}
            self.write_switches(off)
            vocabularies = self.vocabularies()
            vocabularies.list_beside(entry.name, name)
            vocabularies.save()
            index = self.indexes[entry.kind]
            index.write(
                [r._replace(label=name) if r.label == entry.name else r for r in index.rows()]
            )
            self._forget({entry.name})

    def remove(self, *names: str) -> None:
        """Removes the taught samples of all these gestures, or of none."""
        with self.lock():
            entries = [self._find(name, taught=True) for name in names]
            for entry in entries:
                self._check_unused(entry)
            removed = {entry.name for entry in entries}
            for index in {self.indexes[entry.kind] for entry in entries}:
                index.write([row for row in index.rows() if row.label not in removed])
            self._forget(removed - set(_BUILT_IN))

    def sample_files(self) -> set[str]:
        return {index.file_of(row) for index in self.indexes.values() for row in index.rows()}

    def remove_samples(self, files: Collection[str]) -> None:
        """Undoes the lesson that stored these files."""
        with self.lock():
            kept: dict[Index, list[Row]] = {
                index: [row for row in index.rows() if index.file_of(row) not in files]
                for index in self.indexes.values()
            }
            remaining = {*_BUILT_IN, *(row.label for rows in kept.values() for row in rows)}
            gone = [entry for entry in self.entries() if entry.name not in remaining]
            for entry in gone:
                self._check_unused(entry)
            for index, rows in kept.items():
                if len(rows) < len(index.rows()):
                    index.write(rows)
            self._forget({entry.name for entry in gone})

    def switch(self, *names: str, on: bool) -> None:
        """Switches all these gestures, or none."""
        with self.lock():
            named = {self._find(name).name for name in names}
            off = self.switched_off()
            self.write_switches(off - named if on else off | named)

    def lock(self) -> AbstractContextManager[None]:
        return locked(self.folder / LOCK_FILE)

    @contextmanager
    def skipping_a_bad_sample(self, label: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.note(f"a sample of {quoted(label)} is left out: {error}")

    def note(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)

    def write_switches(self, off: frozenset[str], kind_of_new: str = "") -> None:
        """For whoever holds the lock."""
        kinds = {entry.name: entry.kind for entry in self.entries()}
        rows = ((name, kinds.get(name, kind_of_new)) for name in sorted(off))
        write_table(self._switches, ("label", "kind"), rows)

    def _check_unused(self, entry: Entry) -> None:
        if not entry.built_in:
            kinds = {each.name: each.kind for each in self.entries()}
            check_unused(self.folder, entry.name, kinds)

    def _check_named_folder(self) -> None:
        """A mistyped path would otherwise pass for a library in which nothing is taught."""
        if not self.folder.is_dir():
            self.problems.append(f"there is no gestures folder {self.folder}")
        elif any(self.folder.glob("[!.]*")):
            self.problems.append(
                f"{self.folder} holds no taught gestures: "
                "it has neither postures/index.csv nor motions/index.csv"
            )

    def _counts(self, kind: str) -> Counter[str]:
        return Counter([row.label for row in self.indexes[kind].rows()])

    def _names(self) -> set[str]:
        return {*_BUILT_IN, *self._counts(POSTURE), *self._counts(MOTION)}

    def _find(self, name: str, taught: bool = False) -> Entry:
        entries = {entry.name: entry for entry in self.entries()}
        entry = entries.get(Spellings(entries)(name))
        if entry is None:
            raise InputError(f"there is no gesture named {quoted(name)}")
        if taught and not entry.taught:
            raise InputError(f"{entry.name} is built in, so it can only be switched off")
        return entry

    def _admit(
        self, kind: str, labels: list[str], off: Collection[str], homes: Homes
    ) -> dict[str, str]:
        """Each label as it will be stored. New ones are placed before they can be read."""
        spell = Spellings()
        names = {label: spell(self.check_name(label, kind)) for label in dict.fromkeys(labels)}
        self.check_room(kind, [names[label] for label in labels])
        new = set(names.values()) - self._names()
        switched_off = (self.switched_off() - new) | (new & set(off))
        if switched_off != self.switched_off():
            self.write_switches(switched_off, kind)
        vocabularies = self.vocabularies()
        vocabularies.forget(new)
        for name in names.values():
            for home in homes.get(name, ()):
                vocabularies.share(vocabularies.spelt(home), name)
        vocabularies.save()
        return names

    def _forget(self, gone: set[str]) -> None:
        """Tidies up after these names have left their index."""
        self.write_switches(self.switched_off() - gone)
        vocabularies = self.vocabularies()
        vocabularies.forget(gone - self._names())
        vocabularies.save()
