"""Comparing methods. Whatever is fitted is fitted inside the fold."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import Any, Protocol, TypeVar

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.labels import NONE
from hand_gesture_ros.core.progress import progress
from hand_gesture_ros.drawing import path_picture, thumbnail
from hand_gesture_ros.evaluation.estimators import Estimator
from hand_gesture_ros.evaluation.scores import Mistake, Score
from hand_gesture_ros.io.model_file import Step
from hand_gesture_ros.learning.motions import Clip, fit_motions
from hand_gesture_ros.learning.postures import Example, encoded_parts, fit_postures
from hand_gesture_ros.motions.model import MOTION_CLASSIFIERS
from hand_gesture_ros.postures.classifiers.registry import CLASSIFIERS, classify
from hand_gesture_ros.postures.features.stage import Description, FeatureStage

MOST_FOLDS = 10
Guess = tuple[int, str, float, float]  # Sample, label, confidence, seconds.
Guesser = Callable[[Array], tuple[str, float]]  # To a label and its confidence.
Output = TypeVar("Output")


class Sample(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def label(self) -> str: ...
    @property
    def subject(self) -> str: ...


@dataclass
class Entry:
    """One cell of a comparison."""

    feature: str
    classifier: str
    score: Score
    folds: Sequence[float] = ()  # The accuracy in each.

    def summary(self) -> dict[str, Any]:
        return {"feature": self.feature, "classifier": self.classifier, **self.score.summary()}


def make_folds(samples: Sequence[Sample], split: str, count: int = MOST_FOLDS) -> Array:
    """Each sample's fold: by `subject`, or at `random` evenly by class, never splitting a span."""
    rng = np.random.default_rng(0)
    if split == "subject":
        subjects = sorted({sample.subject for sample in samples})
        if len(subjects) < 2 or "" in subjects:
            raise InputError(
                "splitting by subject needs two subjects or more, and one named for every sample: "
                "name them, or use --split random"
            )
        groups = [sample.subject for sample in samples]
        order = subjects
    else:
        groups = [_span_of(sample) or f"#{index}" for index, sample in enumerate(samples)]
        label_of = dict(zip(groups, (sample.label for sample in samples), strict=True))
        order = sorted(rng.permutation(list(label_of)).tolist(), key=label_of.__getitem__)
    fold_of = {group: place % count for place, group in enumerate(order)}
    folds = np.array([fold_of[group] for group in groups])
    for fold in set(folds.tolist()):
        remaining = {sample.label for sample in compress(samples, folds != fold)}
        if len(remaining) < 2:
            raise InputError("with one fold left out, only one class remains: record more of each")
    return folds


def _span_of(sample: Sample) -> str:
    return sample.span if isinstance(sample, Example) else ""


def describe_all(
    features: FeatureStage, examples: Sequence[Example]
) -> tuple[list[Description | None], float]:
    """Each example's description, and the median seconds that one takes."""
    descriptions, seconds = [], []
    for example in examples:
        began = time.perf_counter()
        descriptions.append(features.describe(example.hand) if example.hand else None)
        seconds.append(time.perf_counter() - began)
    return descriptions, float(np.median(seconds))


def compare_postures(
    examples: Sequence[Example],
    folds: Array,
    features: Sequence[Step],
    classifiers: Sequence[Step],
    jobs: int,
) -> list[Entry]:
    """As in the papers, a classifier must choose; only a hand that is not found gives `none`."""

    def picture(index: int) -> Array | None:
        hand = examples[index].hand
        return thumbnail(hand) if hand else None

    described = _in_parallel("Extracting", jobs, _describe, [(step, examples) for step in features])
    labels = [example.label for example in examples]
    entries = []
    tasks = [
        (step, descriptions, labels, folds == fold, classifiers)
        for step, (descriptions, _) in zip(features, described, strict=True)
        for fold in np.unique(folds)
    ]
    results = iter(_in_parallel("Cross-validating", jobs, posture_fold, tasks))
    for step, (_, seconds) in zip(features, described, strict=True):
        by_fold = [next(results) for _ in np.unique(folds)]
        for index, classifier in enumerate(classifiers):
            guesses = [fold[index] for fold in by_fold]
            score = _score(examples, chain(*guesses), picture)
            score.seconds += seconds * score.timed
            entries.append(Entry(step.name, classifier.name, score, _accuracies(examples, guesses)))
    return entries


def compare_motions(
    clips: Sequence[Clip], folds: Array, classifiers: Sequence[Step], jobs: int
) -> list[Entry]:
    def picture(index: int) -> Array | None:
        path = clips[index].trajectory()
        return None if path is None else path_picture(path)

    tasks = [(step, clips, folds == fold) for step in classifiers for fold in np.unique(folds)]
    results = iter(_in_parallel("Cross-validating", jobs, _motion_fold, tasks))
    entries = []
    for step in classifiers:
        guesses = [next(results) for _ in np.unique(folds)]
        score = _score(clips, chain(*guesses), picture)
        entries.append(Entry("trajectory", step.name, score, _accuracies(clips, guesses)))
    return entries


def _describe(step: Step, examples: Sequence[Example]) -> tuple[list[Description | None], float]:
    return describe_all(FeatureStage(step), examples)


def posture_fold(
    step: Step,
    descriptions: list[Any],
    labels: list[str],
    held_out: Array,
    classifiers: Sequence[Step],
) -> list[list[Guess]]:
    usable = np.array([description is not None for description in descriptions])
    training = np.flatnonzero(usable & ~held_out)
    testing = np.flatnonzero(usable & held_out)
    known = [descriptions[i] for i in training]
    answers = [labels[i] for i in training]
    if len(set(answers)) < 2:
        raise InputError(f"too few hands give the feature {step.name} to cross-validate it")
    features = FeatureStage(step).fitted(known, np.unique(answers, return_inverse=True)[1])
    by_classifier = []
    for classifier in classifiers:
        guess = _fitted_guesser(features, classifier, known, answers)
        guesses = [(int(i), NONE, 0.0, 0.0) for i in np.flatnonzero(held_out & ~usable)]
        for index in testing.tolist():
            began = time.perf_counter()
            vector = np.hstack(features.encode(descriptions[index])).astype(np.float32)
            guesses.append((index, *guess(vector), time.perf_counter() - began))
        by_classifier.append(guesses)
    return by_classifier


def _fitted_guesser(
    features: FeatureStage, classifier: Step, known: list[Description], answers: list[str]
) -> Guesser:
    if classifier.name not in CLASSIFIERS:
        vectors = np.hstack(encoded_parts(features, known)).astype(np.float32)
        return Estimator(classifier, vectors, answers).guess
    model = fit_postures(Step(""), features, classifier, known, answers)

    def guess(vector: Array) -> tuple[str, float]:
        chances = classify(model.classifier, vector[None])[0][0]
        return model.labels[chances.argmax()], chances.max()

    return guess


def _motion_fold(classifier: Step, clips: Sequence[Clip], held_out: Array) -> list[Guess]:
    guess = _fitted_motion_guesser(classifier, list(compress(clips, ~held_out)))
    guesses = []
    for index in np.flatnonzero(held_out).tolist():
        began = time.perf_counter()
        path = clips[index].trajectory()
        label, confidence = (NONE, 0.0) if path is None else guess(path)
        guesses.append((index, label, confidence, time.perf_counter() - began))
    return guesses


def _fitted_motion_guesser(classifier: Step, clips: Sequence[Clip]) -> Guesser:
    if classifier.name in MOTION_CLASSIFIERS:
        return fit_motions(classifier, clips, spotting=False).name_clip
    vectors = []
    labels = []
    for clip in clips:
        if (path := clip.trajectory()) is not None:
            vectors.append(path.ravel())
            labels.append(clip.label)
    estimator = Estimator(classifier, np.array(vectors), labels)
    return lambda path: estimator.guess(path.ravel())


def _score(
    samples: Sequence[Sample], guesses: Iterable[Guess], picture: Callable[[int], Any]
) -> Score:
    score = Score()
    for index, label, confidence, seconds in guesses:
        sample = samples[index]
        score.add(sample.label, label, sample.subject)
        score.seconds += seconds
        score.timed += 1
        if label != sample.label and score.would_blame(confidence):
            score.blame(
                Mistake(sample.name, sample.label, label, float(confidence), picture(index))
            )
    return score


def _accuracies(samples: Sequence[Sample], by_fold: Iterable[list[Guess]]) -> list[float]:
    return [
        sum(label == samples[index].label for index, label, _, _ in guesses) / len(guesses)
        for guesses in by_fold
    ]


def _in_parallel(
    title: str, jobs: int, work: Callable[..., Output], tasks: Sequence[tuple[Any, ...]]
) -> list[Output]:
    from joblib import Parallel, delayed

    return list(
        Parallel(jobs, pre_dispatch="n_jobs")(
            delayed(work)(*task) for task in progress(tasks, title)
        )
    )
