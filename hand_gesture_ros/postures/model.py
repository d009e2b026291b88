"""A posture model: everything from how the hand is found to how it is named."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.hand import PATCH, Hand
from hand_gesture_ros.core.settings import choose
from hand_gesture_ros.io.model_file import ModelFile, Step, checking
from hand_gesture_ros.perception.backends import backend_named
from hand_gesture_ros.perception.depth.bundle import installed_bundle
from hand_gesture_ros.postures.classifiers.registry import CLASSIFIERS, classify
from hand_gesture_ros.postures.features.stage import FeatureStage
from hand_gesture_ros.postures.features.stored_network import migrated_from_format_1, with_network


@dataclass(frozen=True)
class PostureModel:
    labels: tuple[str, ...]
    segmenter: Step
    feature: Step
    classifier: Step

    @classmethod
    def built_in(cls) -> PostureModel:
        return cls.load(installed_bundle().folder / "postures.npz")

    @classmethod
    def load(cls, path: Path) -> PostureModel:
        stored = ModelFile.load(path, "posture")
        with checking(path):
            steps = stored.steps
            feature = _with_settings_of_its_time(steps["feature"])
            if stored.format == 1:
                feature = migrated_from_format_1(feature)
            features = FeatureStage(feature)
            model = cls(stored.labels, steps["segmenter"], features.step, steps["classifier"])
            backend_named(model.segmenter.name)
            choose(CLASSIFIERS, model.classifier.name, "classifier")
            arrays = model.classifier.arrays
            size = len(arrays["mean"] if "mean" in arrays else arrays["weights0"])
            # Opening a file runs none of the user's code.
            vector = None if features.own_parts else features.vector_of(_blank_hand(size))
            untried = features.own_parts or features.reads_embedding
            blank = np.zeros(size, np.float32) if untried else vector
            classify(model.classifier, np.array([blank]))[0].reshape(len(model.labels))
        return model

    def save(self, path: Path) -> None:
        steps = {
            "segmenter": self.segmenter,
            "feature": with_network(self.feature),
            "classifier": self.classifier,
        }
        ModelFile("posture", self.labels, steps).save(path)


def _with_settings_of_its_time(feature: Step) -> Step:
    """A file from before a setting existed was fitted to what the feature computed then."""
    settings = dict(feature.settings)
    for name in settings.keys() & {"radial_fourier", "centroid_fourier"}:
        settings[name] = {"phase": False} | settings[name]
    return replace(feature, settings=settings)


def _blank_hand(embedding_size: int) -> Hand:
    """A square for a model to try itself on, so that a faulty one fails as it is loaded."""
    mask: Array = np.pad(np.full((40, 40), 255, np.uint8), (PATCH.pixels - 40) // 2)
    return Hand(
        np.array([0, 0, 1.0]),
        landmarks=np.linspace((0, 0.05, 1), (0, -0.1, 1), 21),
        embedding=np.zeros(embedding_size),
        depth=mask * np.uint16(4),
        color=np.dstack([mask] * 3),
        mask=mask,
    )
