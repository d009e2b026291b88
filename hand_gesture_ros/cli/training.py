"""`train`, and the data that it shares with `compare`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from hand_gesture_ros.cli.inputs import peek, read_options_of, shows_motions, sources_of
from hand_gesture_ros.cli.parser import tell, values_of
from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.settings import Settings, choose
from hand_gesture_ros.evaluation import cross_validation
from hand_gesture_ros.evaluation.cross_validation import Entry, describe_all, make_folds
from hand_gesture_ros.evaluation.gathering import Gatherer
from hand_gesture_ros.evaluation.running import Complaints
from hand_gesture_ros.io.files import check_output
from hand_gesture_ros.io.model_file import ModelFile, Step
from hand_gesture_ros.io.sources import has_depth
from hand_gesture_ros.learning.motions import Clip, fit_motions
from hand_gesture_ros.learning.postures import Example, check_classes, fit_postures
from hand_gesture_ros.motions.model import MOTION_CLASSIFIERS, motion_classifier_step
from hand_gesture_ros.perception.backends import (
    DEFAULT_BACKEND,
    DEFAULT_COLOR_BACKEND,
    backend_named,
)
from hand_gesture_ros.perception.color import store
from hand_gesture_ros.perception.interfaces import Data
from hand_gesture_ros.perception.stage import SegmentationStage
from hand_gesture_ros.pipeline.models import checked_settings
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.postures.classifiers.registry import classifier_step
from hand_gesture_ros.postures.features.registry import (
    FEATURES,
    data_read_by,
    feature_step,
    parts_of,
)
from hand_gesture_ros.postures.features.stage import Description, FeatureStage

_FOLDS = 3
_CROPS_DO_NOT_CARRY = (
    "a model of colour crops may fail on other people and in other rooms. Landmarks carry over, "
    f"and are the default for colour with no --segmenter, once you {store.HOW_TO_FETCH}"
)


class Study:
    """The data that `train` and `compare` work on, and the settings that go with it."""

    def __init__(self, arguments: Namespace) -> None:
        self.options = options = values_of(Options, arguments)
        self.settings = checked_settings(options)
        asked = listed(vars(arguments).get("features") or options.feature.split())
        by_default = arguments.command == "train"  # `compare` tries the crops' features by default.
        name, wanted = _method_for(options, self.settings, arguments.data[0], asked, by_default)
        self.color = wanted == Data.COLOR  # Features read colour crops.
        self.settings["image"] = self.settings.get("image", {}) | {"color": self.color}
        self.segmentation = SegmentationStage(
            name, self.settings, wanted, options.mirror, options.use_color
        )
        read_options = read_options_of(arguments, self.segmentation.streams, skeletons=True)
        first, self._sources = peek(sources_of(arguments.data, read_options))
        self.of_motions = arguments.motions or shows_motions(first)
        self._gatherer = Gatherer(self.segmentation, Complaints(tell))

    def features(self, names: Sequence[str] | None) -> list[Step]:
        given = self.segmentation.mode.gives
        usable = [
            name
            for name, feature in FEATURES.items()
            if (feature.reads or Data.DEPTH | Data.COLOR) & given
        ]
        steps = [feature_step(name, self.settings) for name in names or usable]
        for name, part in (each for step in steps for each in parts_of(step).items()):
            if name in FEATURES:
                choose(dict.fromkeys(usable), name, "colour feature")
            elif not (part.reads or Data.DEPTH | Data.COLOR) & given:
                read = "landmarks" if part.reads else "a cutout"
                raise InputError(f"{name} reads {read}, which this segmenter does not give here")
        return steps

    def examples(self) -> list[Example]:
        examples = self._gatherer.examples(self._sources)
        if missed := [example.name for example in examples if not example.hand]:
            mostly = 2 * len(missed) > len(examples)
            hint = "; for ready-made crops use --segmenter none" if mostly else ""
            tell(
                f"no hand was found in {len(missed)} of {len(examples)} pictures, "
                f"such as {missed[0]}{hint}"
            )
        check_classes([e.label for e in examples], [e.label for e in examples if e.hand])
        return examples

    def clips(self) -> list[Clip]:
        clips = self._gatherer.clips(self._sources)
        tracked = [clip for clip in clips if clip.trajectory() is not None]
        if missed := len(clips) - len(tracked):
            tell(f"{missed} of {len(clips)} motions have no tracked skeleton")
        check_classes([clip.label for clip in clips], [clip.label for clip in tracked])
        return clips


def listed(words: list[str] | None) -> list[str]:
    """Names separated by spaces or by commas, each once."""
    names = ",".join(words or ()).split(",")
    return list(dict.fromkeys(name for name in names if name))


def _method_for(
    options: Options, settings: Settings, data: Path, features: Sequence[str], by_default: bool
) -> tuple[str, Data]:
    """The segmenter, and what features read of a hand: as asked, or else as the data allows."""
    available = Data.DEPTH | Data.COLOR if has_depth(data) else Data.COLOR
    crops_of_color = settings.get("image", {}).get("color")
    if available == Data.COLOR and not crops_of_color:
        name = options.segmenter or DEFAULT_BACKEND
        can = options.use_color and backend_named(name).color_modes
        unasked = by_default and not features and store.is_installed()
        read = {data_read_by(feature_step(feature, settings)) for feature in features}
        if can and (unasked or read == {Data.LANDMARKS}):
            return name, Data.LANDMARKS
    name = options.segmenter or (
        DEFAULT_BACKEND if Data.DEPTH in available else DEFAULT_COLOR_BACKEND
    )
    if crops_of_color is None:
        crops_of_color = not backend_named(name).mode_for(Data.DEPTH, available)
    return name, Data.COLOR if crops_of_color else Data.DEPTH


def train(arguments: Namespace) -> None:
    study = Study(arguments)
    kind = "motion" if study.of_motions else "posture"
    check_output(arguments.output, f"a {kind} model", lambda path: _is_model(path, kind))
    fit = _train_motions if study.of_motions else _train_postures
    learnt, method = fit(study, arguments.output)
    print(
        f"{arguments.output}: {method}, fitted to {len(learnt)} samples "
        f"of {len(set(learnt))} classes"
    )


def _is_model(path: Path, kind: str) -> bool:
    try:
        ModelFile.load(path, kind)
    except InputError:
        return False
    return True


def _train_postures(study: Study, output: Path) -> tuple[list[str], str]:
    """The label of each sample that was learnt from, and the methods' names."""
    given = study.segmentation.mode.gives
    usual = "hog_cells" if study.color else "learned" if Data.EMBEDDING in given else "landmarks"
    (feature,) = study.features([study.options.feature or usual])
    if study.color:
        tell(_CROPS_DO_NOT_CARRY)
    classifier = classifier_step(study.options.classifier or "svm", study.settings)
    features = FeatureStage(feature)
    examples = study.examples()
    descriptions, labels = described_only(describe_all(features, examples)[0], examples)
    check_classes([example.label for example in examples], labels)
    fit_postures(study.segmentation.step, features, classifier, descriptions, labels).save(output)
    with suppress(InputError):  # Too few samples to leave any out.
        folds, split = _folds(examples)
        entries = cross_validation.compare_postures(examples, folds, [feature], [classifier], 1)
        _print_score(entries[0], split)
    return labels, f"{study.segmentation.step.name}, {feature.name}, {classifier.name}"


def _train_motions(study: Study, output: Path) -> tuple[list[str], str]:
    name = study.options.motion_classifier or study.options.classifier
    steps = [
        motion_classifier_step(n, study.settings) for n in ([name] if name else MOTION_CLASSIFIERS)
    ]
    clips = study.clips()
    if not name:
        folds, split = _folds(clips)
        entries = cross_validation.compare_motions(clips, folds, steps, -1)
        print(accuracy_table(entries))
        # Of equals the last wins, as it is the one that spots best.
        best = max(reversed(entries), key=lambda entry: entry.score.accuracy)
        _print_score(best, split)
        name = best.classifier
    else:
        with suppress(InputError):
            folds, split = _folds(clips)
            _print_score(cross_validation.compare_motions(clips, folds, steps, -1)[0], split)
    fit_motions(motion_classifier_step(name, study.settings), clips).save(output)
    return [clip.label for clip in clips], name


def _folds(samples: Sequence[cross_validation.Sample]) -> tuple[Array, str]:
    """By subject where that can be done, and what a score from them means."""
    try:
        return make_folds(samples, "subject", _FOLDS), "people left out"
    except InputError:
        return make_folds(samples, "random", _FOLDS), "samples left out; expect less on strangers"


def _print_score(entry: Entry, split: str) -> None:
    print(f"cross-validated: {entry.score.accuracy:.1%} right on {split}")


def described_only(
    descriptions: Sequence[Description | None], examples: Sequence[Example]
) -> tuple[list[Description], list[str]]:
    """The descriptions that could be made, and their labels."""
    usable = []
    labels = []
    for description, example in zip(descriptions, examples, strict=True):
        if description:
            usable.append(description)
            labels.append(example.label)
    return usable, labels


def accuracy_table(entries: Sequence[Entry]) -> str:
    features = dict.fromkeys(entry.feature for entry in entries)
    classifiers = dict.fromkeys(entry.classifier for entry in entries)
    width = max(map(len, features)) + 2
    columns = {name: max(len(name) + 2, 13) for name in classifiers}
    lines = [" " * width + "".join(name.rjust(column) for name, column in columns.items())]
    for feature in features:
        row = [entry for entry in entries if entry.feature == feature]
        cells = (f"{entry.score.accuracy:{columns[entry.classifier]}.1%}" for entry in row)
        lines.append(f"{feature:{width}}" + "".join(cells))
    return "\n".join(lines)
