"""The presets, and an operator whose gestures reach the controller with no camera and no ROS."""

import tempfile
from pathlib import Path

import numpy as np
from paths import CONFIG

from hand_gesture_ros.control.config import load_config
from hand_gesture_ros.control.controller import Controller
from hand_gesture_ros.control.sightings import Sighting, Surroundings
from hand_gesture_ros.core.labels import MOTIONS, POSTURES

KINDS = dict.fromkeys(POSTURES, "posture") | dict.fromkeys(MOTIONS, "motion")
BASE = (CONFIG / "teleop_base.yaml").read_text()
ARM = (CONFIG / "teleop_arm.yaml").read_text()


def load(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "mine.yaml"
        path.write_text(text)
        return load_config(path, KINDS)


class Operator:
    def __init__(self, config):
        self.controller = Controller(config)
        self.now = 100.0
        self.actions = []

    def hold(self, label, seconds, at=(0, 0, 0), around=None, **others):
        """The commands sent meanwhile."""
        commands = []
        for _ in range(round(seconds * 30)):
            self.now += 1 / 30
            fields = {
                "confidence": 0.9,
                "stamp": self.now,
                "age": 0.01,
                "track_id": 1,
                "position": np.array(at),
                "body_offset": np.array(at),
            }
            self.actions += self.controller.see_posture(
                Sighting(label, **fields | others), self.now
            )
            self.controller.see_surroundings(Surroundings(self.now, **around or {}), self.now)
            commands.append(self.controller.command(self.now))
        return commands

    def move(self, places):
        """The commands sent while the fist goes through these places, one to a frame."""
        return [self.hold("fist", 1 / 30, at=place)[0] for place in places]

    def engaged(self):
        self.hold("thumb_up", 1.1)
        return self
