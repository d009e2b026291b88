"""`compare`."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

import numpy as np

from hand_gesture_ros.cli.training import Study, accuracy_table, described_only, listed
from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.settings import Settings
from hand_gesture_ros.evaluation import cross_validation
from hand_gesture_ros.evaluation.cross_validation import Entry, Sample, describe_all, make_folds
from hand_gesture_ros.evaluation.estimators import estimator_step
from hand_gesture_ros.evaluation.report import check_report_path, write_report
from hand_gesture_ros.io.files import atomic_write, check_output
from hand_gesture_ros.io.model_file import Step
from hand_gesture_ros.io.tables import write_table
from hand_gesture_ros.learning.postures import Example
from hand_gesture_ros.motions.model import MOTION_CLASSIFIERS, motion_classifier_step
from hand_gesture_ros.postures.classifiers.registry import CLASSIFIERS, classifier_step
from hand_gesture_ros.postures.features.stage import FeatureStage

_PAPERS_LEARNERS = ("knn", "naive_bayes", "mlp", "svm")
_SAMPLE_COLUMNS = ("name", "label", "subject")


def compare(arguments: Namespace) -> None:
    if arguments.folds < 2 or not arguments.jobs:
        raise InputError("--folds must be 2 or more, and --jobs cannot be 0")
    _check_outputs(arguments.output, arguments.report)
    study = Study(arguments)
    run = _compare_motions if study.of_motions else _compare_postures
    entries, folds = run(study, arguments)

    how = "by subject" if arguments.split == "subject" else "at random"
    method = f"{folds} folds, split {how}."
    results = [entry.summary() for entry in entries]
    scores = json.dumps({"split": arguments.split, "folds": folds, "results": results})
    print(scores if arguments.json else f"{accuracy_table(entries)}\n{method}")
    if arguments.output:
        with atomic_write(arguments.output) as file:
            file.write(scores.encode())
    if arguments.report:
        title = "Comparison on " + ", ".join(path.resolve().name for path in arguments.data)
        note = f"{method} Each classifier has to choose a label."
        write_report(arguments.report, title, note, entries)


def _compare_motions(study: Study, arguments: Namespace) -> tuple[list[Entry], int]:
    """The scores, and the number of folds."""
    names = listed(arguments.classifiers) or MOTION_CLASSIFIERS
    classifiers = _steps(names, study, MOTION_CLASSIFIERS, motion_classifier_step)
    export = _vectors_file(arguments.export, "trajectory")
    clips = study.clips()
    folds = make_folds(clips, arguments.split, arguments.folds)
    entries = cross_validation.compare_motions(clips, folds, classifiers, arguments.jobs)
    if export:
        _export(export, clips, [clip.trajectory() for clip in clips])
    return entries, len(set(folds))


def _compare_postures(study: Study, arguments: Namespace) -> tuple[list[Entry], int]:
    features = study.features(listed(arguments.features))
    names = listed(arguments.classifiers) or _PAPERS_LEARNERS
    classifiers = _steps(names, study, CLASSIFIERS, classifier_step)
    exports = [_vectors_file(arguments.export, feature.name) for feature in features]
    examples = study.examples()
    folds = make_folds(examples, arguments.split, arguments.folds)
    entries = cross_validation.compare_postures(
        examples, folds, features, classifiers, arguments.jobs
    )
    for feature, export in zip(features, exports, strict=True):
        if export:
            _export(export, examples, _vectors(feature, examples))
    return entries, len(set(folds))


def _steps(
    names: Iterable[str],
    study: Study,
    built_in: Collection[str],
    step_of: Callable[[str, Settings], Step],
) -> list[Step]:
    return [
        step_of(name, study.settings)
        if name in built_in
        else estimator_step(name, study.settings, built_in)
        for name in names
    ]


def _check_outputs(scores: Path | None, report: Path | None) -> None:
    if scores:
        check_output(scores, "an earlier comparison's scores", _starting_with('{"split": '))
    if report:
        check_report_path(report)
    if scores and report and scores.resolve() == report.resolve():
        raise InputError(f"--output and --report are both {scores}")


def _vectors_file(folder: Path | None, feature: str) -> Path | None:
    if folder is None:
        return None
    path = folder / f"{feature.replace(':', '.')}.csv"
    header = ",".join((*_SAMPLE_COLUMNS, "v0"))
    check_output(path, "an earlier export of vectors", _starting_with(header))
    return path


def _starting_with(text: str) -> Callable[[Path], bool]:
    def matches(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(len(text)) == text.encode()

    return matches


def _vectors(feature: Step, examples: Sequence[Example]) -> list[Array | None]:
    """A fitted feature is fitted to all the examples here, unlike in the scores."""
    stage = FeatureStage(feature)
    descriptions, _ = describe_all(stage, examples)
    usable, labels = described_only(descriptions, examples)
    _, classes = np.unique(labels, return_inverse=True)
    stage = stage.fitted(usable, classes)
    return [np.hstack(stage.encode(each)) if each else None for each in descriptions]


def _export(path: Path, samples: Sequence[Sample], vectors: Sequence[Array | None]) -> None:
    rows = []
    for sample, vector in zip(samples, vectors, strict=True):
        if vector is not None:
            numbers = [float(f"{value:.6g}") for value in vector.ravel().tolist()]
            rows.append((sample.name, sample.label, sample.subject, *numbers))
    length = len(rows[0]) - len(_SAMPLE_COLUMNS)
    write_table(path, (*_SAMPLE_COLUMNS, *(f"v{index}" for index in range(length))), rows)
