"""What can be chosen about recognition.

Python's keyword arguments, the command line's flags, the nodes' parameters and the launch
arguments are all made from these fields.
"""

from __future__ import annotations

from dataclasses import dataclass

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.fields import described
from hand_gesture_ros.core.labels import DEFAULT_CONFIDENCE


@dataclass(frozen=True)
class Options:
    model: str = described("", "A posture model from `hand-gesture train`; empty for the built-in")
    segmenter: str = described("", "How hands are found; empty for the model's, or `network`")
    feature: str = described(
        "", "A feature, module:name, or several joined by +; empty for the model's"
    )
    classifier: str = described("", "The posture classifier; empty for the model's")
    settings: str = described("", "Method settings, such as `lbp.radius=2 svm.c=3`")
    confidence: float = described(
        DEFAULT_CONFIDENCE, "A posture less likely than this is `unknown`"
    )
    mirror: bool = described(False, "The camera's images are mirrored")
    use_color: bool = described(True, "Read colour too, where its networks and images are there")
    motions: bool = described(True, "Track the skeleton and spot motions")
    motion_model: str = described(
        "", "A motion model from `hand-gesture train`; empty for built-in"
    )
    motion_classifier: str = described(
        "", "The motion classifier; empty for the model's, or `fhnn`"
    )
    gestures: str = described("", "The folder of taught gestures; empty for the user's own")
    vocabulary: str = described("", "The set of gestures to recognise; empty for `default`")

    def __post_init__(self) -> None:
        if not 0 <= self.confidence <= 1:
            raise InputError(f"confidence is {self.confidence}, but must be from 0 to 1")
