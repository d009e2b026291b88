"""Named sets of gestures, of which one is recognised at a time.

`default` holds the built-in gestures, and every taught one that is in no other vocabulary or is
listed under `default` as well. So a folder without the table is all `default`.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from pathlib import Path

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.labels import MOTIONS, POSTURES, Spellings
from hand_gesture_ros.io.tables import read_table, write_table
from hand_gesture_ros.postures.letters import BUILT_IN_DELETE, is_letter
from hand_gesture_ros.teaching.names import check_legible, quoted

DEFAULT = "default"
MAX_VOCABULARIES = 50
_COLUMNS = ("vocabulary", "label")


class Vocabularies:
    """The table as it was read, with any changes since. Only `save` writes it.

    `gestures` are the names that exist. A listed name that does not may be a label of a model.
    """

    def __init__(self, path: Path, gestures: Collection[str]) -> None:
        self._path = path
        self._gestures = set(gestures)
        self._listed: dict[str, set[str]] = {DEFAULT: set()}
        spell_vocabulary, spell_label = Spellings([DEFAULT]), Spellings(gestures)
        for row in read_table(path, _COLUMNS) if path.exists() else ():
            labels = self._listed.setdefault(spell_vocabulary(row.name("vocabulary")), set())
            if row.text("label"):
                labels.add(spell_label(row.text("label")))
        self._saved = self._rows()

    @property
    def names(self) -> list[str]:
        return [DEFAULT, *sorted(self._listed.keys() - {DEFAULT}, key=str.casefold)]

    def spelt(self, text: str) -> str:
        """The name as it is stored or would be, for a vocabulary that need not exist yet."""
        name = Spellings(self._listed)(text or DEFAULT)
        check_legible(name, text)
        if name not in self._listed and len(self._listed) > MAX_VOCABULARIES:
            raise InputError(f"at most {MAX_VOCABULARIES} vocabularies can be kept: delete one")
        return name

    def find(self, text: str) -> str:
        name = Spellings(self._listed)(text or DEFAULT)
        if name not in self._listed:
            known = ", ".join(self.names)
            raise InputError(f"there is no vocabulary {quoted(text[:60])}; choose from {known}")
        return name

    def members(self, name: str) -> set[str]:
        if name != DEFAULT:
            return set(self._listed.get(name, ()))
        unlisted = self._gestures.difference(*self._listed.values())
        return {*POSTURES, *MOTIONS, *unlisted, *self._listed[DEFAULT]}

    def holding(self, label: str) -> list[str]:
        return [name for name in self.names if label in self.members(name)]

    def add(self, name: str, labels: Collection[str]) -> None:
        """The first letter brings the posture that deletes one."""
        listed = self._listed.setdefault(name, set())
        if name != DEFAULT and any(map(is_letter, labels)) and not any(map(is_letter, listed)):
            listed.add(BUILT_IN_DELETE)
        listed.update(labels)

    def share(self, name: str, label: str) -> None:
        """Adds a gesture, and keeps it in every vocabulary that has it now."""
        if name not in (holders := self.holding(label)):
            for holder in (*holders, name):
                self.add(holder, [label])

    def list_beside(self, old: str, new: str) -> None:
        """Gives a new name the places of an old one, and no others."""
        self.forget([new])
        for listed in self._listed.values():
            if old in listed:
                listed.add(new)

    def discard(self, name: str, labels: Iterable[str]) -> None:
        self._listed[name].difference_update(labels)

    def delete(self, name: str) -> None:
        del self._listed[name]

    def forget(self, labels: Collection[str]) -> None:
        for name in self._listed:
            self.discard(name, labels)

    def save(self) -> None:
        if (rows := self._rows()) != self._saved:
            write_table(self._path, _COLUMNS, rows)
            self._saved = rows

    def copy_to(self, path: Path) -> None:
        if self._rows() or path.exists():
            write_table(path, _COLUMNS, self._rows())

    def _rows(self) -> list[tuple[str, str]]:
        """An empty vocabulary has a row without a label."""
        elsewhere = set().union(*(self._listed[name] for name in self.names[1:]))
        also_in_default = (self._listed[DEFAULT] & elsewhere) - {*POSTURES, *MOTIONS}
        rows = [(DEFAULT, label) for label in sorted(also_in_default)]
        for name in self.names[1:]:
            rows += [(name, label) for label in sorted(self._listed[name]) or [""]]
        return rows
