"""Telling what a path holds, and opening it as takes."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from hand_gesture_ros.errors import InputError
from hand_gesture_ros.files import read_text
from hand_gesture_ros.frames import bag_frames, fakenect, pictures, video
from hand_gesture_ros.frames.bag import SUFFIXES, Bag, is_bag
from hand_gesture_ros.frames.bag_frames import NoSuchStreamError
from hand_gesture_ros.frames.frame import Frame
from hand_gesture_ros.frames.items import Item, Take
from hand_gesture_ros.frames.recordings import Span, read_motion_index, read_recording
from hand_gesture_ros.frames.tables import column_names, read_table
from hand_gesture_ros.skeleton.joints import Skeleton


@dataclass(frozen=True)
class Wanted:
    """Which streams to read, and from where if there is a choice."""

    depth: bool = True
    color: bool = False
    depth_topic: str = ""
    color_topic: str = ""
    label_topic: str = ""
    labels: Path | None = None
    skeletons: bool = False  # Use a motion data set's own joints even where it has depth.


def open_takes(path: Path, wanted: Wanted) -> Iterator[Take]:
    try:
        path.stat()
        yield from _open(path, wanted)
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror}") from error


def has_depth(path: Path) -> bool:
    """Judged by the first frame that can be read."""
    try:
        for item in itertools.islice(next(open_takes(path, Wanted())).items, 20):
            with suppress(InputError):
                data = item.load()
                return not isinstance(data, Frame) or data.depth is not None
    except NoSuchStreamError:
        return False
    return True


def _open(path: Path, wanted: Wanted) -> Iterator[Take]:
    if path.is_dir():
        index = next((file for file in path.iterdir() if file.name.lower() == "index.csv"), None)
        if index:
            yield from _open_table(index, wanted)
        elif (path / fakenect.INDEX).exists():
            yield _sequence(path, fakenect.read_dump(path, wanted.color), wanted)
        elif bags := _bags_in(path):
            for bag in bags:
                yield _open_bag(bag, wanted)
        elif pictures.images_in(path):
            yield _sequence(path, pictures.picture_sequence(path), wanted)
        elif items := pictures.labelled_pictures(path):
            yield Take.of(path.name, items)
        else:
            raise InputError(f"{path} holds no index.csv, images, bag or fakenect dump")
    elif path.suffix.lower() in (".csv", ".tsv"):
        yield from _open_table(path, wanted)
    elif path.suffix in SUFFIXES:
        yield _open_bag(path, wanted)
    elif path.suffix.lower() in video.SUFFIXES:
        yield replace(video.read_video(path), spans=read_labels(path, wanted))
    else:
        yield Take.of(path.name, [pictures.single_picture(path)])


def _bags_in(folder: Path) -> list[Path]:
    if (folder / "metadata.yaml").exists():
        return [folder]
    bags = sorted(path for path in folder.iterdir() if is_bag(path))
    is_one_recording = bags and all(
        p.is_file() and p.stem.startswith(f"{folder.name}_") for p in bags
    )
    return [folder] if is_one_recording else bags


def _open_table(path: Path, wanted: Wanted) -> Iterator[Take]:
    columns = column_names(path, any_of=("label", "t"))
    if "t" in columns and "label" not in columns:
        yield replace(_recording(path, wanted), spans=read_labels(path, wanted), of_motions=True)
    elif "file" in columns:
        for file, spans in read_motion_index(path).items():
            yield replace(_recording(file, wanted), spans=spans, of_motions=True)
    else:
        yield Take.of(path.parent.name, pictures.indexed_pictures(path, wanted.color))


def _recording(path: Path, wanted: Wanted) -> Take:
    recording = read_recording(path)
    stamps = recording.stamps.tolist()
    if path.with_suffix("").is_dir() and not wanted.skeletons:
        items = pictures.picture_sequence(path.with_suffix(""), stamps)
    else:
        items = [
            Item(f"{path.name} at {stamp:g} s", partial(Skeleton.of, points), stamp)
            for stamp, points in zip(stamps, recording.points, strict=True)
        ]
    return Take.of(path.name, [replace(item, elapsed=item.stamp or 0.0) for item in items])


def _sequence(path: Path, items: list[Item], wanted: Wanted) -> Take:
    if not items:
        raise InputError(f"{path} holds no depth frames")
    timed = [replace(item, elapsed=(item.stamp or 0) - (items[0].stamp or 0)) for item in items]
    return Take(path.name, timed, len(timed), read_labels(path, wanted))


def _open_bag(path: Path, wanted: Wanted) -> Take:
    bag = Bag(path)
    topics = bag_frames.find_topics(
        bag, wanted.depth, wanted.color, wanted.depth_topic, wanted.color_topic
    )
    written = read_labels(path, wanted)
    origin = bag_frames.start_time(bag, topics.main)
    spans = written or bag_frames.label_spans(bag, origin, wanted.label_topic)
    items = bag_frames.bag_items(bag, topics, by_recorder=bool(spans and not written))
    return Take(path.name, items, bag.count(topics.main), spans)


def read_labels(path: Path, wanted: Wanted) -> list[Span]:
    """Spans from the table asked for, or from one named like the recording or lying inside it."""
    if wanted.label_topic:
        return []
    whole = path.resolve()
    beside = (whole / "labels.csv", whole.parent / f"{whole.name}.csv", whole.with_suffix(".csv"))
    table = wanted.labels or next(
        filter(_may_hold_spans, (file for file in beside if file != whole)), None
    )
    if table is None:
        return []
    spans = [Span.from_row(row) for row in read_table(table, ["start", "end", "label"])]
    if not spans:
        raise InputError(f"{table} lists no spans")
    return sorted(spans, key=lambda span: span.start)


def _may_hold_spans(path: Path) -> bool:
    """A table of some other kind may lie beside a recording by chance."""
    return path.is_file() and "start" in read_text(path)[:4000].lower()
