"""The gestures and the vocabularies, as they were when the library last changed."""

from __future__ import annotations

from dataclasses import dataclass, field

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.labels import ARMS_CROSSED
from hand_gesture_ros.postures.letters import is_letter
from hand_gesture_ros.teaching.library import Entry, Library
from hand_gesture_ros.teaching.vocabularies import DEFAULT


@dataclass(frozen=True)
class Listing:
    source: object = None  # Equal for equal listings.
    entries: list[Entry] = field(default_factory=list)
    vocabularies: list[str] = field(default_factory=lambda: [DEFAULT])
    vocabulary: str = DEFAULT  # The one in use.
    members: frozenset[str] = frozenset()  # Its gestures.
    fault: str = ""

    @classmethod
    def read(cls, library: Library, revision: object, in_use: str) -> Listing:
        """It never fails, as the camera and the robot are worth showing whatever the library."""
        source = revision, in_use
        try:
            entries, vocabularies = library.entries(), library.vocabularies()
        except InputError as error:
            return cls(source, fault=str(error))
        try:
            name = vocabularies.find(in_use)
        except InputError as error:
            return cls(source, entries, [*vocabularies.names, in_use], in_use, fault=str(error))
        members = frozenset({*vocabularies.members(name), ARMS_CROSSED})
        return cls(source, entries, vocabularies.names, name, members)

    @property
    def spells(self) -> bool:
        return any(map(is_letter, self.members))
