"""Storing a lesson's samples, so that no gesture that exists already is spoilt."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Generic, TypeVar

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.labels import NONE, UNKNOWN
from hand_gesture_ros.io.datasets.recordings import Recording
from hand_gesture_ros.postures.letters import is_letter
from hand_gesture_ros.teaching.color_sample import PostureSample
from hand_gesture_ros.teaching.library import MOTION, POSTURE, Entry, Homes, Library
from hand_gesture_ros.teaching.likeness import motion_reader, posture_reader
from hand_gesture_ros.teaching.names import MAX_NAME, quoted
from hand_gesture_ros.teaching.samples import crop_of, fingerprint
from hand_gesture_ros.teaching.vocabularies import DEFAULT, Vocabularies

KEPT = {POSTURE: 25, MOTION: 10}  # Samples of one gesture from one lesson.
_TOO_ALIKE = 0.4  # The share of a lesson that may not read as other gestures.
_SPARE_STEM = MAX_NAME - len("_999")
Sample = TypeVar("Sample", PostureSample, Recording)
Seen = TypeVar("Seen")


def teach_postures(hands: dict[str, list[Hand]], folder: str, vocabulary: str = "") -> list[str]:
    """Returns a line for each gesture, which says what became of it."""
    if not hands or not all(hands.values()):
        absent = _without_samples(hands)
        raise InputError(
            f"no hand was in view and near enough to read{absent}, so nothing was stored"
        )
    crops = {
        name: [crop_of(hand) for hand in _spread_over(seen, KEPT[POSTURE])]
        for name, seen in hands.items()
    }
    return _teach(
        PostureIntake(Library(folder), crops, homes=_all_in(vocabulary, crops)), vocabulary
    )


def teach_motions(
    recordings: dict[str, list[Recording]], folder: str, vocabulary: str = ""
) -> list[str]:
    if not recordings or not all(recordings.values()):
        absent = _without_samples(recordings)
        raise InputError(f"no moving arm was in view{absent}, so nothing was stored")
    chosen = {name: _spread_over(seen, KEPT[MOTION]) for name, seen in recordings.items()}
    return _teach(
        MotionIntake(Library(folder), chosen, homes=_all_in(vocabulary, chosen)), vocabulary
    )


def _all_in(vocabulary: str, names: Iterable[str]) -> Homes:
    return {name: [vocabulary] for name in names if vocabulary}


def _teach(intake: PostureIntake | MotionIntake, vocabulary: str) -> list[str]:
    intake.store()
    advice = " Use `hand-gesture vocabulary add` to move their gestures." if vocabulary else ""
    return intake.report or [f"These samples are stored already.{advice}"]


class Intake(Generic[Sample]):
    """Decides what becomes of some lessons. Nothing is written until `store`.

    A lesson that reads as another gesture would take that gesture's place, so it is stored
    switched off. If its name is in use, it gets a spare one, as the gesture of that name must
    neither change nor be switched off. Only the gestures that share a vocabulary with it count.
    """

    kind: str

    def __init__(
        self,
        library: Library,
        lessons: Mapping[str, Sequence[Sample]],
        arriving_off: Collection[str] = (),
        homes: Homes | None = None,
    ) -> None:
        self._library: Library = library
        self._existing: dict[str, Entry] = {entry.name: entry for entry in library.entries()}
        self._taken: set[str] = {name.casefold() for name in (*self._existing, *lessons)}
        self._off: set[str] = set()
        self.accepted: list[tuple[str, Sample]] = []
        self.report: list[str] = []

        self._vocabularies: Vocabularies = library.vocabularies()
        self._homes: dict[str, list[str]] = {}
        reader = cache(self._reader)
        for given_name, samples in lessons.items():
            name = library.check_name(given_name, self.kind)
            self._place(name, (homes or {}).get(given_name, ()))
            namesakes = [label for label in self._existing if _is_name_or_spare(label, name)]
            known = set(map(fingerprint, self._stored(namesakes)))
            if name not in self._existing and given_name in arriving_off:
                self._off.add(name)
            if any(fingerprint(sample) not in known for sample in samples):
                self._decide(name, samples, reader(self._no_rivals_of(name)), known)
        library.check_room(self.kind, [name for name, _ in self.accepted])

    def store(self) -> None:
        raise NotImplementedError

    def _stored(self, labels: Collection[str]) -> Sequence[Sample]:
        raise NotImplementedError

    def _reader(self, left_out: frozenset[str]) -> Callable[[Sample], str]:
        raise NotImplementedError

    def _place(self, name: str, asked: Collection[str]) -> None:
        homes = [*self._vocabularies.holding(name), *map(self._vocabularies.spelt, asked)]
        self._homes[name] = homes or [DEFAULT]

    def _no_rivals_of(self, name: str) -> frozenset[str]:
        homes = self._homes[name]
        rivals = set().union(*map(self._vocabularies.members, homes))
        if is_letter(name) and DEFAULT not in homes:  # An alphabet is full of look-alikes.
            rivals = {label for label in rivals if label == name or not is_letter(label)}
        # A built-in gesture that is off leaves its shape to a new one, but not to an old one.
        counts_when_off = name in self._existing
        return frozenset(
            entry.name
            for entry in self._existing.values()
            if entry.name not in rivals or not (entry.on or (entry.built_in and counts_when_off))
        )

    def _decide(
        self,
        name: str,
        samples: Sequence[Sample],
        read: Callable[[Sample], str],
        known: Collection[str],
    ) -> None:
        readings = [read(sample) for sample in samples]
        rivals = Counter(label for label in readings if label not in (name, NONE, UNKNOWN))
        rival = max(rivals, key=rivals.__getitem__, default="")
        too_alike = rivals.total() >= _TOO_ALIKE * len(samples)
        kept = [
            sample
            for sample, reading in zip(samples, readings, strict=True)
            if (too_alike or reading not in rivals) and fingerprint(sample) not in known
        ]
        if not kept:
            return
        if too_alike:
            self._set_aside(name, kept, rival)
            return
        self.accepted += [(name, sample) for sample in kept]
        if existing := self._existing.get(name):
            line = f"Added {len(kept)} samples to the existing {self.kind} {quoted(name)}."
            if name not in readings and existing.on:
                line += " They are unlike it, and now count as it too."
        else:
            line = f"Learnt the {self.kind} {quoted(name)} from {len(kept)} samples."
        if rivals:
            line += f" Left out {rivals.total()} that looked like {quoted(rival)}."
        if name in self._off or (existing and not existing.on):
            line += " It is switched off."
        if DEFAULT not in (homes := self._homes[name]):
            line += f" It is in the vocabulary {quoted(homes[-1])}."
        self.report.append(line)

    def _set_aside(self, name: str, samples: Sequence[Sample], rival: str) -> None:
        if name in self._existing:
            stored_as = self._spare_name(name)
            advice = f"{quoted(name)} is unchanged."
        else:
            stored_as = name
            advice = f"To use it, switch {quoted(rival)} off and {quoted(name)} on."
        self._off.add(stored_as)
        self._homes[stored_as] = self._homes[name]
        self.accepted += [(stored_as, sample) for sample in samples]
        self.report.append(
            f"Stored {len(samples)} samples as the {self.kind} {quoted(stored_as)}, switched off: "
            f"it is too like {quoted(rival)}. {advice}"
        )

    def _spare_name(self, name: str) -> str:
        number = 2
        while (spare := f"{name[:_SPARE_STEM]}_{number}").casefold() in self._taken:
            number += 1
        self._taken.add(spare.casefold())
        return spare


class PostureIntake(Intake[PostureSample]):
    kind = POSTURE

    def store(self) -> None:
        self._library.add_postures(self.accepted, self._off, self._homes)

    def _stored(self, labels: Collection[str]) -> Sequence[PostureSample]:
        return [sample for _, sample in self._library.postures(only=labels)]

    def _reader(self, left_out: frozenset[str]) -> Callable[[PostureSample], str]:
        return posture_reader(self._library, left_out)


class MotionIntake(Intake[Recording]):
    """Each recording has one span."""

    kind = MOTION

    def store(self) -> None:
        named = [
            replace(recording, spans=[replace(recording.spans[0], label=name)])
            for name, recording in self.accepted
        ]
        self._library.add_motions(named, self._off, self._homes)

    def _stored(self, labels: Collection[str]) -> Sequence[Recording]:
        return self._library.motions(only=labels)

    def _reader(self, left_out: frozenset[str]) -> Callable[[Recording], str]:
        return motion_reader(self._library, left_out)


def _is_name_or_spare(label: str, name: str) -> bool:
    return label == name or bool(re.fullmatch(rf"{re.escape(name[:_SPARE_STEM])}_\d+", label))


def _spread_over(samples: Sequence[Seen], most: int) -> list[Seen]:
    count = min(len(samples), most)
    return [samples[index * len(samples) // count] for index in range(count)]


def _without_samples(lessons: Mapping[str, Sequence[object]]) -> str:
    names = [repr(name) for name, samples in lessons.items() if not samples]
    return f" for {', '.join(names)}" if len(lessons) > 1 else ""
