"""The model of a library's taught motions, from the cache or refitted where it has changed."""

from __future__ import annotations

import json
from collections.abc import Collection
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.labels import MOTIONS
from hand_gesture_ros.core.progress import progress
from hand_gesture_ros.io.datasets.recordings import Span, read_recording
from hand_gesture_ros.io.model_file import Arrays, Step
from hand_gesture_ros.learning.motions import Clip, clips_of
from hand_gesture_ros.learning.running_ridge import RunningRidge
from hand_gesture_ros.learning.taught_motions import (
    Contribution,
    add_to_sums,
    contributions,
    empty_sums,
    solved,
)
from hand_gesture_ros.motions.model import WINDOWS, MotionModel
from hand_gesture_ros.teaching.cache import Cache, digest, version_of
from hand_gesture_ros.teaching.library import MOTION, Library

_CLIPS, _MODEL, _SUMS = "clips-", "model-", "sums-"
_MOST_MODELS, _MOST_SUMS = 20, 3  # Several vocabularies take turns.
_MOST_CLIP_FILES = 20
_WORTH_KEEPING = 20  # Clips. Sums take 36 MB, and for fewer are quickly made again.
Listed = dict[str, tuple[Path, list[Span]]]  # Recordings, by a key that changes when they do.


def taught_motion_model(library: Library, left_out: Collection[str]) -> MotionModel | None:
    listed: Listed = {
        digest(path.name, version_of(path), spans): (path, spans)
        for path, spans in library.indexes[MOTION].spans().items()
    }
    wanted = [key for key, (_, spans) in listed.items() if spans[0].label not in left_out]
    if not wanted:
        return None
    store = Cache(library.folder, MOTION)
    name = _MODEL + digest(wanted, sorted(set(left_out).intersection(MOTIONS)))
    if not (cached := store.load(name)):
        with store.held():
            if not (cached := store.load(name)):
                cached = _refitted(library, listed, wanted, left_out, store)
                store.save(name, cached)
                store.keep_newest(_MODEL, _MOST_MODELS)
    for problem in cached.pop("problems").tolist():
        library.note(problem)
    return _model_from(cached) if cached else None


def _refitted(
    library: Library, listed: Listed, wanted: list[str], left_out: Collection[str], store: Cache
) -> Arrays:
    known: dict[str, list[Clip]] = {}
    for name in store.names(_CLIPS):
        known |= _clips_from(store.load(name))
    reader = Library(library.folder)  # Its problems are these recordings' alone.
    unread = [key for key in wanted if key not in known]
    for key in progress(unread, "reading taught motions"):
        path, spans = listed[key]
        with reader.skipping_a_bad_sample(spans[0].label):
            clips = clips_of(replace(read_recording(path), spans=spans))
            if not len(clips[0].stamps):
                raise InputError(f"{path} has no tracked arms")
            known[key] = _named(clips, key)
    now = contributions([clip for key in wanted for clip in known.get(key, ())])
    problems = {"problems": np.array(reader.problems, str)}
    if not now:
        return problems
    sums = _sums_of(now, {clip.name: clip for clips in known.values() for clip in clips}, store)
    if new := [key for key in unread if key in known]:
        _save_clips(known, new, listed, store)
    model = solved(sums, [clip for clip, _ in now], left_out)
    own = {"labels": np.array(model.labels), "lengths": model.spotter.arrays["lengths"]}
    return problems | own | model.classifier.arrays


def _sums_of(now: list[Contribution], known: dict[str, Clip], store: Cache) -> RunningRidge:
    """Starts from whichever cached sums need the fewest changes, if any need fewer than none do."""
    wanted = {(clip.name, variants) for clip, variants in now}
    start = ""
    had: set[tuple[str, int]] = set()
    for name in store.names(_SUMS):
        members = store.load(name, only=["members"])
        theirs = set(map(tuple, json.loads(str(members["members"])))) if members else set()
        can_be_undone = all(clip in known for clip, _ in theirs - wanted)
        if can_be_undone and len(theirs ^ wanted) < len(had ^ wanted):
            start, had = name, theirs
    arrays = store.load(start) if start else None
    sums = RunningRidge.from_arrays(arrays) if arrays else empty_sums()
    if not arrays:
        had = set()
    for members_changed, sign in ((had - wanted, -1), (wanted - had, 1)):
        add_to_sums(sums, [(known[clip], count) for clip, count in sorted(members_changed)], sign)
    if had != wanted and len(wanted) >= _WORTH_KEEPING:
        listing = json.dumps(sorted(wanted))
        store.save(_SUMS + digest(listing), sums.arrays() | {"members": np.array(listing)})
        store.keep_newest(_SUMS, _MOST_SUMS)
    return sums


def _save_clips(known: dict[str, list[Clip]], new: list[str], listed: Listed, store: Cache) -> None:
    """New clips get a small file of their own, until there are so many that all are merged."""
    merging = len(new) == len(known) or len(store.names(_CLIPS)) >= _MOST_CLIP_FILES
    keys = [key for key in listed if key in known] if merging else new
    store.save(_CLIPS + digest(keys), _clip_arrays({key: known[key] for key in keys}))
    if merging:
        store.keep_newest(_CLIPS, 1)


def _named(clips: list[Clip], key: str) -> list[Clip]:
    return [replace(clip, name=f"{key} {number}") for number, clip in enumerate(clips)]


def _clip_arrays(known: dict[str, list[Clip]]) -> Arrays:
    """The clips of one recording share its stamps and poses."""
    firsts = [clips[0] for clips in known.values()]
    spans = {key: [astuple(clip.span) for clip in clips] for key, clips in known.items()}
    return {
        "spans": np.array(json.dumps(spans)),
        "ends": np.cumsum([len(clip.stamps) for clip in firsts]),
        "stamps": np.concatenate([clip.stamps for clip in firsts]),
        "poses": np.concatenate([clip.poses for clip in firsts]),
    }


def _clips_from(arrays: Arrays | None) -> dict[str, list[Clip]]:
    if not arrays:
        return {}
    known = {}
    start = 0
    spans_by_key = json.loads(str(arrays["spans"]))
    for (key, rows), end in zip(spans_by_key.items(), arrays["ends"], strict=True):
        spans = [Span(*row) for row in rows]
        stamps, poses = arrays["stamps"][start:end], arrays["poses"][start:end]
        known[key] = _named([Clip("", span, stamps, poses, spans) for span in spans], key)
        start = end
    return known


def _model_from(arrays: Arrays) -> MotionModel:
    labels = tuple(arrays.pop("labels").tolist())
    spotter = Step(WINDOWS, arrays={"lengths": arrays.pop("lengths")})
    return MotionModel(labels, spotter, Step("rocket", arrays=arrays))
