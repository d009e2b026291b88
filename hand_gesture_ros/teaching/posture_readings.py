"""What the networks make of each posture sample. A sample is read once, and then cached."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.progress import progress
from hand_gesture_ros.io.model_file import Arrays, ModelFile
from hand_gesture_ros.perception.backends import FROM_DEPTH
from hand_gesture_ros.perception.blobs.segmenters import ReadyCrop
from hand_gesture_ros.perception.color.bundle import color_bundle
from hand_gesture_ros.perception.color.space import as_seen
from hand_gesture_ros.perception.depth.bundle import installed_bundle
from hand_gesture_ros.postures.taught import TaughtHands
from hand_gesture_ros.teaching.cache import Cache, digest, version_of
from hand_gesture_ros.teaching.color_sample import ColorSample, PostureSample
from hand_gesture_ros.teaching.index import Row
from hand_gesture_ros.teaching.library import POSTURE, Library
from hand_gesture_ros.teaching.samples import hand_in

_READINGS = "readings"


def hands_of(samples: Iterable[tuple[str, PostureSample]]) -> TaughtHands | None:
    """Of those labelled samples that show a hand."""
    segmenter = ReadyCrop(FROM_DEPTH)
    readings = [
        reading | {"labels": np.array(label)}
        for label, sample in samples
        if (reading := _read(sample, segmenter))
    ]
    return TaughtHands(**_stacked(readings)) if readings else None


def hands_in(library: Library) -> TaughtHands | None:
    """Of every posture sample, whether it is in use or not."""
    index = library.indexes[POSTURE]
    rows = index.rows()
    if not rows:
        return None
    keys = [
        digest(row.depth, row.color, row.landmarks, version_of(index.file_of(row))) for row in rows
    ]
    readings = _readings_for(dict(zip(keys, rows, strict=True)), library)
    place_of = {key: place for place, key in enumerate(readings.pop("keys").tolist())}
    labels = [row.label for key, row in zip(keys, rows, strict=True) if key in place_of]
    places = [place_of[key] for key in keys if key in place_of]
    if places != list(range(len(place_of))):
        readings = {name: array[places] for name, array in readings.items()}
    return TaughtHands(np.array(labels), **readings) if labels else None


def _readings_for(rows: dict[str, Row], library: Library) -> Arrays:
    """The cached readings, with those added that were missing. `keys` says whose each is."""
    store = Cache(library.folder, POSTURE)
    with store.held():
        known = store.load(_READINGS) or {"keys": np.array([], str)}
        known_keys = set(known["keys"].tolist())
        unread = [key for key in rows if key not in known_keys]
        if not unread:
            return known
        segmenter = ReadyCrop(FROM_DEPTH)
        readings = []
        for key in progress(unread, "reading taught postures"):
            with library.skipping_a_bad_sample(rows[key].label):
                if reading := _read(library.indexes[POSTURE].read_posture(rows[key]), segmenter):
                    readings.append(reading | {"keys": np.array(key)})
        if readings:
            known = _joined(known, _stacked(readings), np.isin(known["keys"], list(rows)))
            store.save(_READINGS, known)
    return known


def _read(sample: PostureSample, segmenter: ReadyCrop) -> Arrays | None:
    embeddings = np.zeros((2, _embedding_size(installed_bundle().folder)), np.float32)
    if isinstance(sample, ColorSample):
        landmarks = sample.landmarks
    else:
        hand, mirrored = hand_in(sample, segmenter), hand_in(sample[:, ::-1], segmenter)
        if not (hand and mirrored):
            return None
        assert hand.landmarks is not None
        landmarks = hand.landmarks
        embeddings[:] = hand.embedding, mirrored.embedding
    either_hand = np.stack((as_seen(landmarks), as_seen(landmarks * (-1, 1, 1))))
    return {
        "from_depth": np.array(not isinstance(sample, ColorSample)),
        "landmarks": either_hand[0].astype(np.float32),
        "shapes": color_bundle().postures.teaching_vectors(either_hand),
        "embeddings": embeddings,
    }


@cache
def _embedding_size(bundle: Path) -> int:
    return len(ModelFile.load(bundle / "teaching.npz").steps["prior"].arrays["mean"])


def _stacked(readings: list[Arrays]) -> Arrays:
    return {name: np.array([reading[name] for reading in readings]) for name in readings[0]}


def _joined(old: Arrays, new: Arrays, still_wanted: Array) -> Arrays:
    if not still_wanted.any():
        return new
    return {name: np.concatenate((old[name][still_wanted], new[name])) for name in new}
