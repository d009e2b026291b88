"""Fitting the model of taught motions, in a way that lets a lesson cost only its own samples.

A clip always gives the same training windows, whatever else has been taught, and the kernels are
the same for every library. So a change to the library is a change to a ridge's running sums.
"""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.labels import NONE
from hand_gesture_ros.core.progress import progress
from hand_gesture_ros.io.model_file import Arrays, Step
from hand_gesture_ros.learning import motions
from hand_gesture_ros.learning.motions import Clip
from hand_gesture_ros.learning.running_ridge import RunningRidge
from hand_gesture_ros.motions import rocket
from hand_gesture_ros.motions.model import MotionModel
from hand_gesture_ros.simulation.movements import RIGHT_ARM_MOTIONS

_KERNELS = 1000
_FIRST_CLIPS = 5  # Of a motion. Its later ones bring their own variety.
_MANY_VARIANTS, _FEW_VARIANTS = 12, 2
_BATCH = 30  # Clips.
Contribution = tuple[Clip, int]  # With its number of variants.


def contributions(clips: Sequence[Clip]) -> list[Contribution]:
    seen: Counter[str] = Counter()
    usable = []
    for clip in clips:
        if clip.rows():
            seen[clip.label] += 1
            is_early = seen[clip.label] <= _FIRST_CLIPS
            usable.append((clip, _MANY_VARIANTS if is_early else _FEW_VARIANTS))
    return usable


def empty_sums() -> RunningRidge:
    return RunningRidge(len(_reference()[1]))


def add_to_sums(sums: RunningRidge, added: Sequence[Contribution], sign: int = 1) -> None:
    for first in progress(range(0, len(added), _BATCH), "fitting taught motions"):
        windows = [each for pair in added[first : first + _BATCH] for each in _windows(*pair)]
        paths, labels = zip(*windows, strict=True)
        sums.add(_centred(paths), labels, sign)


def solved(sums: RunningRidge, clips: Sequence[Clip], left_out: Collection[str]) -> MotionModel:
    """It uses the sums of these clips up. The built-in motions not `left_out` are left alone."""
    kernels, centre, everyday = _reference()
    taken = {*left_out, *(clip.label for clip in clips)}
    rivals = [label for label in RIGHT_ARM_MOTIONS if label not in taken]
    no_gestures = [*everyday, *motions.rival_windows(rivals, clips, np.random.default_rng(0))]
    sums.add(_centred(no_gestures), [NONE] * len(no_gestures))
    labels, weights, bias = sums.solve(partial(rocket.scale_and_penalty, kernels))
    arrays = kernels | {"weights": weights, "bias": (bias - centre @ weights).astype(np.float32)}
    classifier = Step("rocket", arrays=arrays)
    return MotionModel(tuple(labels), motions.window_spotter(clips), classifier)


def _windows(clip: Clip, variants: int) -> Iterator[tuple[Array, str]]:
    rng = np.random.default_rng(zlib.crc32(clip.poses.tobytes()))
    whole = clip.trajectory()
    assert whole is not None
    for path in (whole, *motions.variants_of(clip, variants, rng)):
        yield path, clip.label
    for path in motions.near_misses([clip], variants, rng):
        yield path, NONE


def _centred(paths: Sequence[Array]) -> Array:
    kernels, centre, _ = _reference()
    return rocket.features(kernels, np.array(paths)) - centre


@cache
def _reference() -> tuple[Arrays, Array, list[Array]]:
    """The kernels, their usual responses, and the everyday movement that those come from."""
    rng = np.random.default_rng(0)
    everyday = motions.everyday_windows(rng)
    drawn = rocket.random_projections(np.array(everyday), np.zeros(len(everyday), int), _KERNELS)
    # The waves need the real classes to set their scales, and gain nothing from so few samples.
    kernels = {name: drawn[name] for name in ("kernels", "thresholds")}
    return kernels, rocket.features(kernels, np.array(everyday[:32])).mean(axis=0), everyday
