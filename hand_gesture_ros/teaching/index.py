"""The samples of one kind of gesture: their files, and the table that lists them."""

from __future__ import annotations

import os
import uuid
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2

from hand_gesture_ros.io.datasets.recordings import Recording, Span, read_motion_index
from hand_gesture_ros.io.files import atomic_write
from hand_gesture_ros.io.images.decoding import read_color, read_depth
from hand_gesture_ros.io.tables import read_table, write_table
from hand_gesture_ros.teaching.cache import version_of
from hand_gesture_ros.teaching.color_sample import ColorSample, PostureSample

POSTURE, MOTION = "posture", "motion"
_COLUMNS = {
    POSTURE: ("color", "depth", "label", "subject", "landmarks"),
    MOTION: ("file", "label", "subject", "start", "end"),
}
_REQUIRED = {POSTURE: ("label", "depth"), MOTION: ("label", "file")}


class Row(NamedTuple):
    """A row of either table. The cells that its table lacks are empty."""

    label: str
    subject: str = ""
    color: str = ""
    depth: str = ""
    landmarks: str = ""
    file: str = ""
    start: str = ""
    end: str = ""


class Index:
    def __init__(self, gestures: Path, kind: str) -> None:
        self._kind = kind
        self._folder = gestures / f"{kind}s"
        self.path = self._folder / "index.csv"

    def rows(self) -> tuple[Row, ...]:
        version = version_of(self.path)
        return _read_rows(self.path, self._kind, version) if version else ()

    def spans(self) -> Mapping[Path, list[Span]]:
        """Of each recording, for motions."""
        return _read_spans(self.path, version_of(self.path)) if self.rows() else {}

    def file_of(self, row: Row) -> str:
        """As text: making a `Path` for each row of a full library takes too long."""
        name = (row.file or row.depth or row.color).replace("\\", "/")
        return name if name.startswith("/") else f"{self._folder}/{name}"

    def read_posture(self, row: Row) -> PostureSample:
        path = Path(self.file_of(row))
        return read_depth(path) if row.depth else ColorSample.parse(read_color(path), row.landmarks)

    def save_posture(self, label: str, sample: PostureSample) -> Row:
        """Like the next, it writes the sample's file, which counts once its row is written."""
        if isinstance(sample, ColorSample):
            row = Row(label, color=f"color/{uuid.uuid4().hex}.png", landmarks=sample.cell())
            pixels = cv2.cvtColor(sample.picture, cv2.COLOR_RGB2BGR)
        else:
            row = Row(label, depth=f"depth/{uuid.uuid4().hex}.png")
            pixels = sample
        with atomic_write(Path(self.file_of(row))) as file:
            file.write(cv2.imencode(".png", pixels)[1].tobytes())
        return row

    def save_motion(self, recording: Recording) -> list[Row]:
        file = f"{uuid.uuid4().hex}.csv"
        recording.save(self._folder / file)
        return [
            Row(span.label, file=file, start=str(round(span.start, 4)), end=str(round(span.end, 4)))
            for span in recording.spans
        ]

    def write(self, rows: Sequence[Row]) -> None:
        """Also deletes the samples that no row names any more, if they lie inside the folder."""
        dropped = set(self.rows()).difference(rows)
        columns = _COLUMNS[self._kind]
        cells = ([getattr(row, column) for column in columns] for row in rows)
        write_table(self.path, columns, cells)
        if dropped:
            self._delete(self._resolved(list(dropped)) - self._resolved(rows))

    def _resolved(self, rows: Sequence[Row]) -> set[str]:
        return {os.path.realpath(self.file_of(row)) for row in rows}

    def _delete(self, files: set[str]) -> None:
        folder = self._folder.resolve()
        for path in map(Path, files):
            if path.is_relative_to(folder) and path.is_file():
                path.unlink()


@lru_cache(maxsize=2)
def _read_spans(path: Path, _version: object) -> Mapping[Path, list[Span]]:
    return read_motion_index(path)


@lru_cache(maxsize=4)
def _read_rows(path: Path, kind: str, _version: object) -> tuple[Row, ...]:
    others = [column for column in _COLUMNS[kind] if column != "label"]
    return tuple(
        Row(row.name("label"), **{column: row.text(column) for column in others})
        for row in read_table(path, _REQUIRED[kind])
    )
