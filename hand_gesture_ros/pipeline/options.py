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
    model: str = described(
        "", "A posture model from `hand-gesture train`; empty uses the built-in one"
    )
    segmenter: str = described("", "How hands are found; empty uses the model's way, or `network`")
    feature: str = described(
        "", "A feature's name or module:name, or several joined by +; empty uses the model's"
    )
    classifier: str = described("", "The posture classifier; empty uses the model's")
    settings: str = described("", "Method settings, such as `lbp.radius=2 svm.c=3`")
    confidence: float = described(
        DEFAULT_CONFIDENCE, "A posture with less confidence than this is `unknown`"
    )
    mirror: bool = described(False, "Set this if the camera mirrors its images")
    use_color: bool = described(
        True, "Read colour images too, if the colour networks are installed"
    )
    motions: bool = described(True, "Track people's joints, for motions and pointing")
    motion_model: str = described(
        "", "A motion model from `hand-gesture train`; empty uses the built-in one"
    )
    motion_classifier: str = described(
        "", "The motion classifier; empty uses the model's, or `fhnn`"
    )
    gestures: str = described(
        "", "The folder of taught gestures; empty uses the one in your home folder"
    )
    vocabulary: str = described("", "The set of gestures to recognise; empty uses `default`")

    def __post_init__(self) -> None:
        if not 0 <= self.confidence <= 1:
            raise InputError(f"confidence is {self.confidence}, but must be from 0 to 1")
