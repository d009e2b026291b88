"""Progress of long work, on standard error."""

import sys
from collections.abc import Iterable
from typing import TypeVar

Thing = TypeVar("Thing")


def progress(things: Iterable[Thing], title: str, total: int | None = None) -> Iterable[Thing]:
    """A bar on a terminal; in a log, a line every few seconds. Quick work shows nothing."""
    from tqdm import tqdm

    if sys.stderr.isatty():
        return tqdm(things, title, total, leave=False, delay=1)
    line = "{desc}: {n_fmt} of {total_fmt}, {remaining} left\n"
    return tqdm(things, title, total, delay=4, mininterval=4, bar_format=line)
