"""The three image papers' protocols, on public data."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from common import examples_of, run

from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.settings import parse_settings
from hand_gesture_ros.evaluation.cross_validation import (
    compare_postures,
    describe_all,
    make_folds,
    posture_fold,
)
from hand_gesture_ros.io.datasets.pictures import indexed_pictures
from hand_gesture_ros.learning.postures import Example
from hand_gesture_ros.perception.interfaces import Data
from hand_gesture_ros.perception.stage import SegmentationStage
from hand_gesture_ros.postures.classifiers.registry import classifier_step
from hand_gesture_ros.postures.features.registry import feature_step
from hand_gesture_ros.postures.features.stage import FeatureStage

SEVEN = "radial_signature centroid_distance radial_fourier centroid_fourier lbp hog corners"
SPLITS = 20


def table(
    examples: Sequence[Example], split: str, features: str, learners: str, settings: str = ""
) -> None:
    given = parse_settings(settings.split())
    steps = [feature_step(name, given) for name in features.split()]
    classifiers = [classifier_step(name, given) for name in learners.split()]
    entries = compare_postures(examples, make_folds(examples, split), steps, classifiers, 2)
    for step in steps:
        row = [f"{e.classifier} {e.score.accuracy:.1%}" for e in entries if e.feature == step.name]
        print(f"{split:8}{step.name:28}{settings} {'  '.join(row)}", flush=True)


def feature_comparison(data: Path) -> None:
    examples = examples_of(data / "ntu_kinect", "network")
    for split in ("random", "subject"):
        papers_own = "radial_fourier.phase=false centroid_fourier.phase=false"
        table(examples, split, "radial_fourier centroid_fourier", "knn svm", papers_own)
    table(examples, "random", SEVEN, "knn naive_bayes mlp svm")
    table(
        examples,
        "subject",
        SEVEN + " wavelet sift_bow radial_signature+lbp",
        "knn naive_bayes mlp svm",
    )
    for settings in ("lbp.radius=2", "lbp.radius=3 lbp.points=16", "lbp.cells=4", "image.median=5"):
        table(examples, "random", "lbp", "svm", settings)


def random_splits(
    examples: list[Example], feature: str, classifier: str, train: int, test: int
) -> float:
    """Mean accuracy with `train` and `test` pictures of each class."""
    step = feature_step(feature, {"image": {"color": True}})
    descriptions = describe_all(FeatureStage(step), examples)[0]
    labels = np.array([e.label for e in examples])
    right = []
    for seed in range(SPLITS):
        rng = np.random.default_rng(seed)
        drawn = [
            rng.permutation(np.flatnonzero(labels == c))[: train + test] for c in np.unique(labels)
        ]
        chosen = np.concatenate(drawn)
        held_out = np.tile(np.arange(train + test) >= train, len(drawn))
        some = [descriptions[index] for index in chosen]
        (guesses,) = posture_fold(
            step, some, list(labels[chosen]), held_out, [classifier_step(classifier, {})]
        )
        right += [label == labels[chosen[index]] for index, label, _, _ in guesses]
    return float(np.mean(right))


def massey(data: Path, signs: str, noise: float = 0) -> list[Example]:
    rng = np.random.default_rng(0)
    segmentation = SegmentationStage("none", {}, Data.COLOR)
    examples = []
    for item in indexed_pictures(data / "massey_asl/index.csv"):
        if item.label in signs:
            color = item.load().color
            noisy = (
                (color + rng.normal(0, 255 * noise, (*color.shape[:2], 1)))
                .clip(0, 255)
                .astype("u1")
            )
            hand = next(iter(segmentation.process(Frame(color=noisy)).hands), None)
            examples.append(Example(item.name, item.label, item.subject, hand))
    return examples


def wavelet_paper(data: Path) -> None:
    accuracy = random_splits(massey(data, "012345", noise=0.05), "wavelet", "sigmoid_net", 20, 10)
    print(f"wavelet, sigmoid_net, 120 to 60, with noise: {accuracy:.1%}")


def sift_paper(data: Path) -> None:
    examples = massey(data, "ab5v")
    print(f"sift_bow, svm, 40 to 30: {random_splits(examples, 'sift_bow', 'svm', 40, 30):.1%}")
    table(examples, "subject", "sift_bow", "svm", "image.color=true")


def colour_only(data: Path) -> None:
    for segmenter in ("none", "skin"):
        print(f"segmenter {segmenter}")
        examples = examples_of(data / "sign_digits", segmenter, color=True)
        table(
            examples,
            "subject",
            "hog_cells centroid_distance hog_cells+centroid_distance",
            "svm",
            "image.color=true",
        )


if __name__ == "__main__":
    run(__doc__, feature_comparison, wavelet_paper, sift_paper, colour_only)
