"""Fitting a motion model to labelled recordings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.labels import NONE
from hand_gesture_ros.core.skeleton import Skeleton
from hand_gesture_ros.io.datasets.recordings import Recording, Span
from hand_gesture_ros.io.model_file import Step
from hand_gesture_ros.learning.rival_motions import rival_window
from hand_gesture_ros.motions.body_track import ARMS, CHANNELS, HANGING, WRISTS, BodyTrack
from hand_gesture_ros.motions.model import WINDOWS, MotionModel
from hand_gesture_ros.motions.smoothing import SkeletonSmoother
from hand_gesture_ros.motions.trajectory import POINTS, both_arms
from hand_gesture_ros.simulation.geometry import random_rotation
from hand_gesture_ros.simulation.movements import movement
from hand_gesture_ros.simulation.objects import Rng

_MOST_VARIANTS, _VARIANT_BUDGET = 12, 1800  # Of each clip, and of all together.
_RIVAL_SAMPLES = 30  # Of each built-in motion.
_EVERYDAY_SAMPLES = 150
_MISFIT = 0.55  # A window that shares less than this with every span is no motion.


@dataclass(frozen=True)
class Clip:
    """One labelled motion, with the whole recording around it."""

    name: str
    span: Span
    stamps: Array
    poses: Array
    neighbours: Sequence[Span]

    @property
    def label(self) -> str:
        return self.span.label

    @property
    def subject(self) -> str:
        return self.span.subject

    def trajectory(self, early: float = 0, late: float = 0) -> Array | None:
        """The span, or with its start and end moved on by these seconds."""
        rows = self.rows(early, late)
        return both_arms(self.stamps[rows], self.poses[rows]) if rows else None

    def rows(self, early: float = 0, late: float = 0) -> slice | None:
        """Those of `trajectory`, if there are enough for one."""
        bounds = (self.span.start + early, self.span.end + late)
        first, last = np.searchsorted(self.stamps, np.add(bounds, (-1e-3, 1e-3)))
        return slice(first, last) if last - first > 2 else None


def clips_of(recording: Recording, smoothed: bool = False) -> list[Clip]:
    """Smooths the joints as the live stage does, unless they have been through it."""
    smoother = SkeletonSmoother()
    body = BodyTrack()
    latest = -np.inf
    stamps = []
    poses = []
    for stamp, points in zip(recording.stamps.tolist(), recording.points, strict=True):
        if stamp > latest:
            latest, raw = stamp, Skeleton.of(points)
            skeleton = raw if smoothed else smoother.smooth(raw, stamp)
            if pose := skeleton and body.pose(skeleton, stamp):
                stamps.append(stamp)
                poses.append(pose.channels)
    track = np.array(stamps), np.array(poses)
    return [
        Clip(f"{recording.name} at {span.start:g} s", span, *track, recording.spans)
        for span in recording.spans
    ]


def fit_motions(classifier: Step, clips: Sequence[Clip], spotting: bool = True) -> MotionModel:
    """Without `spotting`, the model only tells ready-cut clips apart, as the FHNN paper's does."""
    rng = np.random.default_rng(0)
    usable = [(path, clip) for clip in clips if (path := clip.trajectory()) is not None]
    samples = [(path, clip.label) for path, clip in usable]
    gestures = [clip for _, clip in usable if clip.label != NONE]
    if not gestures:
        raise InputError("no labelled motion has a tracked skeleton")
    variants = int(np.clip(_VARIANT_BUDGET // len(usable), 1, _MOST_VARIANTS))
    if spotting or classifier.name == "rocket":
        samples += [(p, c.label) for _, c in usable for p in variants_of(c, variants, rng)]
    if spotting:
        samples += [(path, NONE) for path in near_misses(gestures, variants, rng)]
        samples += [(path, NONE) for path in everyday_windows(rng)]
    trajectories, labels = zip(*samples, strict=True)
    return MotionModel.fit(window_spotter(gestures), classifier, trajectories, labels)


def window_spotter(gestures: Sequence[Clip]) -> Step:
    seconds = [clip.span.end - clip.span.start for clip in gestures]
    return Step(WINDOWS, arrays={"lengths": np.percentile(seconds, (2, 98)) * (0.8, 1.1)})


def near_misses(gestures: Sequence[Clip], variants: int, rng: Rng) -> list[Array]:
    """Windows that hold no whole motion, in a number that suits so many variants of each."""
    misfits = [path for clip in gestures for path in _misfits(clip, variants // 2 + 3, rng)]
    return misfits + [p for clip in gestures for p in _between(clip, max(variants // 2, 1), rng)]


def everyday_windows(rng: Rng) -> list[Array]:
    return [_everyday(rng) for _ in range(_EVERYDAY_SAMPLES)]


def rival_windows(rivals: Sequence[str], gestures: Sequence[Clip], rng: Rng) -> Iterator[Array]:
    """Of built-in motions that a model of these gestures is to leave alone."""
    for label in rivals:
        for index in islice(cycle(rng.permutation(len(gestures)).tolist()), _RIVAL_SAMPLES):
            yield _distorted(rival_window(label, gestures[index].poses, rng), rng)


def variants_of(clip: Clip, count: int, rng: Rng) -> Iterator[Array]:
    """The clip as another person might make it, and as a window might catch it."""
    seconds = clip.span.end - clip.span.start
    for early, late in rng.normal(0, 0.06 * seconds, (count, 2)):
        if (path := clip.trajectory(early, late)) is not None:
            yield _distorted(path, rng)


def _distorted(path: Array, rng: Rng) -> Array:
    stretch = random_rotation(rng, 6) * rng.uniform(0.85, 1.15, 3)
    arms = (path[:, ARMS].reshape(POINTS, -1, 3) - HANGING) @ stretch + HANGING
    path[:, ARMS] = (arms + rng.normal(0, 0.04, 3)).reshape(POINTS, -1)
    return path


def _misfits(clip: Clip, count: int, rng: Rng) -> Iterator[Array]:
    """Windows around the clip that hold part of it, or parts of two."""
    span, seconds = clip.span, clip.span.end - clip.span.start
    for _ in range(8 * count):
        end = min(span.start + seconds * rng.uniform(0.2, 1.7), clip.stamps[-1])
        start = max(end - seconds * np.exp(rng.uniform(-1.3, 0.6)), clip.stamps[0])
        path = clip.trajectory(start - span.start, end - span.end)
        if path is not None and not any(_fits(start, end, other) for other in clip.neighbours):
            yield _distorted(path, rng)
            if not (count := count - 1):
                return


def _between(clip: Clip, count: int, rng: Rng) -> Iterator[Array]:
    """The end of one repetition and the start of the next, which a lone clip never shows."""
    inside = (clip.stamps >= clip.span.start) & (clip.stamps <= clip.span.end)
    stamps, poses = clip.stamps[inside], clip.poses[inside]
    for late, early in rng.uniform((0.3, 0.15), (0.85, 0.6), (count, 2)) * len(poses):
        rest = np.repeat(poses[-1:], rng.integers(1, len(poses) // 2 + 2), axis=0)
        joined = np.vstack((poses[int(late) :], rest, poses[: int(early) + 1]))
        yield _distorted(
            both_arms(np.arange(len(joined)) * np.ptp(stamps) / len(poses), joined), rng
        )


def _fits(start: float, end: float, span: Span) -> bool:
    shared = min(end, span.end) - max(start, span.start)
    whole = max(end, span.end) - min(start, span.start)
    unfinished = end < span.end - 0.25 * (span.end - span.start)
    return shared > _MISFIT * whole and not unfinished


def _everyday(rng: Rng) -> Array:
    move = movement(NONE, rng)
    stamps = np.linspace(rng.uniform(0, 0.4) * move.end, rng.uniform(0.6, 1) * move.end, POINTS)
    poses = np.zeros((POINTS, CHANNELS))
    moving = rng.integers(1, 4)
    for bit, wrist in enumerate(WRISTS.values()):
        poses[:, wrist] = move.at(stamps) if moving >> bit & 1 else HANGING
    poses[:, 6:12] = 0.4 * poses[:, :6] + 0.2 * np.tile(HANGING, 2)
    return both_arms(stamps, poses)
