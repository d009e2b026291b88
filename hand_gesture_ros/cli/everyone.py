"""Everyone in view, as `recognize` prints them. The keys are the names that Python uses."""

from __future__ import annotations

from typing import Any

import numpy as np

from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.labels import UNKNOWN
from hand_gesture_ros.core.pointing import Pointing
from hand_gesture_ros.core.scene import Person
from hand_gesture_ros.recognizer import Result


def rounded(numbers: Any) -> Any:
    """A number, a point or None, for JSON."""
    return None if numbers is None else np.round(np.asarray(numbers, float), 4).tolist()


def ray_json(ray: Pointing | None) -> dict[str, Any] | None:
    if ray is None:
        return None
    return {name: rounded(getattr(ray, name)) for name in ("origin", "direction", "target")}


def everyone_json(result: Result) -> dict[str, Any]:
    return {
        "hands": [_hand_json(hand) for hand in result.hands],
        "people": [_person_json(person) for person in result.people],
    }


def others_gestures(result: Result) -> list[str]:
    """The postures of all hands but the active one, and the motions of all but the operator."""
    postures = [hand.label for hand in result.hands if not hand.active and hand.label != UNKNOWN]
    others = [person for person in result.people if not person.is_operator]
    return postures + [person.motion for person in others if person.motion]


def _hand_json(hand: Hand) -> dict[str, Any]:
    return {
        "label": hand.label,
        "confidence": rounded(hand.confidence),
        "position": rounded(hand.position),
        "orientation": rounded(hand.orientation),
        "pinch": rounded(hand.pinch),
        "side": hand.side.name.lower(),
        "track_id": hand.track_id,
        "operator_id": hand.operator_id,
        "active": hand.active,
    }


def _person_json(person: Person) -> dict[str, Any]:
    return {
        "id": person.id,
        "is_operator": person.is_operator,
        "position": rounded(person.position),
        "joints": {name: rounded(point) for name, point in person.joints.items()},
        "motion": person.motion,
        "pointing": ray_json(person.pointing),
    }
