"""A completed motion."""

from dataclasses import dataclass

from hand_gesture_ros.labels import Side


@dataclass(frozen=True)
class Motion:
    label: str
    confidence: float
    start: float  # Stamps.
    end: float
    side: Side = Side.UNKNOWN
