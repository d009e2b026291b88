"""Opening the data that a command names."""

from __future__ import annotations

import itertools
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from hand_gesture_ros.errors import InputError
from hand_gesture_ros.frames.items import Take
from hand_gesture_ros.frames.sources import Wanted, open_takes
from hand_gesture_ros.labels import MOTIONS, NONE


def wanted_by(arguments: Namespace, depth: bool, color: bool, skeletons: bool = False) -> Wanted:
    label_topic = vars(arguments).get("label_topic", "")
    labels = vars(arguments).get("labels")
    return Wanted(
        depth, color, arguments.depth_topic, arguments.color_topic, label_topic, labels, skeletons
    )


def takes_of(paths: Sequence[Path], wanted: Wanted) -> Iterator[Take]:
    for number, take in enumerate(t for path in paths for t in open_takes(path, wanted)):
        if number and wanted.labels:
            raise InputError("--labels is for one recording; for several, put NAME.csv beside each")
        yield take


def peek(takes: Iterator[Take]) -> tuple[Take, Iterator[Take]]:
    first = next(takes)
    return first, itertools.chain([first], takes)


def shows_motions(take: Take) -> bool:
    labels = {span.label for span in take.spans} - {NONE}
    return take.of_motions or (bool(labels) and labels <= set(MOTIONS))
