"""The default back end, put together from the installed networks."""

from __future__ import annotations

from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.scene import Scene
from hand_gesture_ros.perception.depth.bundle import Bundle, installed_bundle
from hand_gesture_ros.perception.depth.networks import ArmsNetwork, BodyNetwork, HandNetwork
from hand_gesture_ros.perception.depth.repeats import RepeatingReader
from hand_gesture_ros.perception.depth.search_schedule import DepthSchedule
from hand_gesture_ros.perception.interfaces import Mode
from hand_gesture_ros.perception.tracker import Tracker


class DepthTracker(Tracker):
    """Each of its searches also judges which way up the frame is."""

    def __init__(self, bundle: Bundle) -> None:
        self._body = BodyNetwork(bundle)
        hands = RepeatingReader(HandNetwork(bundle))
        super().__init__(self._body, hands, ArmsNetwork(bundle), DepthSchedule)

    def segment(self, frame: Frame) -> Scene:
        self._body.roll_chances = None
        scene = super().segment(frame)
        scene.roll_chances = self._body.roll_chances
        scene.shows_trunk = self._body.saw_trunk
        return scene


def network_backend(mode: Mode) -> Tracker:
    """Networks trained on simulation."""
    return DepthTracker(installed_bundle())
