"""The ways in which the default back end runs where the colour networks are installed."""

from __future__ import annotations

from hand_gesture_ros.perception.color.assistant import AssistedTracker
from hand_gesture_ros.perception.color.bundle import color_bundle
from hand_gesture_ros.perception.color.reader import ColorNetworks
from hand_gesture_ros.perception.color.tracker import ColorTracker
from hand_gesture_ros.perception.depth.backend import network_backend
from hand_gesture_ros.perception.interfaces import Data, Mode, Segmenter


def color_backend(mode: Mode) -> Segmenter:
    bundle = color_bundle()
    networks = ColorNetworks(bundle)
    if Data.DEPTH not in mode.needs:
        return ColorTracker(networks)
    return AssistedTracker(network_backend(mode), networks, bundle.fusion)
