"""CSV files as people and spreadsheets save them."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.labels import Spellings
from hand_gesture_ros.io.files import atomic_write, read_text

_SEPARATORS = ",;\t|"
_TITLE_LINES = 20
_LONGEST_HEADER = 10_000  # Characters.
_FORMULA = re.compile("'*[=+@-]")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]
    separator: str
    spell: Spellings

    def text(self, column: str) -> str:
        cell = self.cells.get(column, "")
        return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell

    def name(self, column: str, required: bool = True) -> str:
        if required and not self.text(column):
            raise self.error(f"{column} is empty")
        return self.spell(self.text(column))

    def file(self, column: str) -> Path | None:
        text = self.text(column)
        return self.path.parent / text.replace("\\", "/") if text else None

    def number(self, column: str, default: float | None = None) -> float:
        text = self.text(column).replace("\N{MINUS SIGN}", "-")
        if default is not None and text.lower() in ("", "nan"):
            return default
        if self.separator == "," and re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
            raise self.error(f"{column} is {text!r}, which is ambiguous: write 1234 or 1.234")
        if not _NUMBER.fullmatch(text) or math.isinf(value := float(text.replace(",", "."))):
            raise self.error(f"{column} is {text!r}, not a plain number such as 1.5")
        return value

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.line}: {cause}")


def read_table(path: Path, required: Collection[str]) -> Iterator[Row]:
    """The rows under the first line that names the required columns."""
    text = read_text(path)
    spell = Spellings()
    try:
        skipped, separator, header = _find_header(path, text, required, all)
        reader = csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True
        )
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            is_comment = "".join(cells[:1]).startswith("#") and not any(cells[1:])
            if reader.line_num <= skipped or not any(cells) or is_comment:
                continue
            by_column = dict(zip(header, cells, strict=False))
            row = Row(path, reader.line_num, by_column, separator, spell)
            if any(cells[len(header) :]):
                raise row.error(f"there are {len(cells)} cells under {len(header)} column names")
            # The first cell nearly always tells a row from a repeated header, and costs less.
            if _column_names(cells[:1]) != header[:1] or _column_names(cells) != header:
                yield row
    except csv.Error as error:
        raise InputError(f"{path} is not a well-formed CSV file: {error}") from error


def column_names(path: Path, any_of: Collection[str]) -> list[str]:
    """The first line that names one of these columns."""
    return _find_header(path, read_text(path), any_of, any)[2]


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which reading removes."""
    with atomic_write(path) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        for row in (header, *rows):
            csv.writer(text, lineterminator="\n").writerow(
                f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
                for cell in row
            )
        text.detach()


def _find_header(
    path: Path, text: str, required: Collection[str], enough: Callable[[Iterable[bool]], bool]
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(text.split("\n", _TITLE_LINES)[:_TITLE_LINES], 1):
        opening = line[:_LONGEST_HEADER].replace("\0", "")
        for separator in _SEPARATORS:
            reader = csv.reader([opening], delimiter=separator, skipinitialspace=True)
            header = _column_names(next(reader, []))
            if len(header) > 1 and enough(name in header for name in required):
                if repeated := [name for name in header if name and header.count(name) > 1]:
                    raise InputError(f"{path}, line {number}: two columns are named {repeated[0]}")
                return number, separator, header
    names = (" or " if enough is any else ", ").join(required)
    raise InputError(f"{path} has no header line with the columns {names}")


def _column_names(cells: list[str]) -> list[str]:
    return [
        re.sub(r"[\s-]+", "_", cell.strip().lower()).replace("colour", "color") for cell in cells
    ]
