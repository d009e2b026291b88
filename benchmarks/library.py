"""A library at its limits: how long it takes to start, to take a lesson and to switch.

Its samples are simulated, and only their number matters. Each start is a new process.
"""

import json
import subprocess
import sys
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from common import SCRATCH, run
from hand_gesture_ros.msg import GestureStamped
from live import Harness, wait_for
from simulated import SMALL, invented, still

from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.io.datasets.recordings import Recording
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.geometry import random_rotation
from hand_gesture_ros.teaching.arranging import add_to_vocabulary
from hand_gesture_ros.teaching.library import MAX_GESTURES, MAX_SAMPLES, MOTION, POSTURE, Library
from hand_gesture_ros.teaching.samples import crop_of
from hand_gesture_ros.teaching.teacher import teach_motions, teach_postures

START = """
import json, sys, time
began = time.perf_counter()
from hand_gesture_ros.ros.tuning import tune_process
tune_process()
import numpy as np
from hand_gesture_ros.recognizer import Recognizer
Recognizer(motions=True, gestures=sys.argv[1]).process(np.load(sys.argv[2]))
seconds = time.perf_counter() - began
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps([seconds, int(peak.split()[1]) / 1024]))
"""


def hand_showing(shape: str, take: int = 0) -> Hand:
    return next(hand for hand in Recognizer().process(still(shape, take=take)).hands if hand.active)


def named(recording: Recording, name: str) -> Recording:
    return replace(recording, spans=[replace(span, label=name) for span in recording.spans])


@cache
def full_library() -> Library:
    """It has room for one more lesson of each kind."""
    rng = np.random.default_rng(0)
    library = Library(SCRATCH / "full")
    crops = [crop_of(hand_showing("thumb_and_two", take)) for take in range(3)]
    postures, motions = [], []
    for number in range(MAX_GESTURES - 1):
        for sample in range(MAX_SAMPLES[POSTURE]):
            moved = np.roll(crops[sample % 3], rng.integers(-4, 5, 2), (0, 1))
            postures.append((f"posture {number}", moved))
        turn = random_rotation(rng, 15)
        for _ in range(MAX_SAMPLES[MOTION]):
            recording = invented("clap", rng)
            motions.append(named(replace(recording, points=recording.points @ turn), f"m{number}"))
    library.add_postures(postures)
    library.add_motions(motions)
    return library


def starts(_: Path) -> None:
    np.save(SCRATCH / "frame.npy", still("five"))
    folder = full_library().folder
    cases = {"nothing taught": [SCRATCH / "none"] * 5, "first": [folder], "cached": [folder] * 5}
    for name, folders in cases.items():
        commands = ([sys.executable, "-c", START, each, SCRATCH / "frame.npy"] for each in folders)
        figures = [json.loads(subprocess.check_output(command)) for command in commands]
        print("{}: {:.2f} s, {:.0f} MB".format(name, *np.median(figures, axis=0)), flush=True)
    size = sum(file.stat().st_size for file in SCRATCH.glob("hand_gesture_ros/taught/**/*.npz"))
    print(f"the cache takes {size / 1e6:.0f} MB")


def live(_: Path) -> None:
    """From the end of a lesson's recording, or from a switch, to the graph's first answer."""
    folder = str(full_library().folder)
    add_to_vocabulary(full_library(), "few", ["fist"])
    Recognizer(motions=True, gestures=folder)
    hands = [hand_showing("little_finger", take % 3) for take in range(25)]
    with Harness() as ros:
        gestures = ros.listen(GestureStamped, "gesture")
        graph = ros.command("run", "--camera", "external", "--gestures", folder)
        with ros.camera(intrinsics=SMALL).showing(still("little_finger", camera=SMALL), rate=30):
            wait_for(lambda: gestures)
            time.sleep(5)
            began = time.time()
            teach_postures({"pinky": hands}, folder)
            stored = time.time() - began
            gestures.wait_for_label("pinky")
            print(f"a posture: stored in {stored:.2f} s, live in {time.time() - began:.2f} s")
            for vocabulary, label in (("few", "unknown"), ("default", "pinky")):
                time.sleep(2)
                began = time.time()
                ros.set_parameter("classifier", "vocabulary", vocabulary)
                gestures.wait_for_label(label)
                print(f"switching to {vocabulary}: {time.time() - began:.2f} s")
            began = time.time()
            ros.command("vocabulary", "use", "few").wait()
            print(f"`vocabulary use`: {time.time() - began:.2f} s")
        status = Path(f"/proc/{graph.pid}/status").read_text()
        print("the graph's peak:", next(line for line in status.split("\n") if "VmHWM" in line))
    rng = np.random.default_rng(1)
    recognizer = Recognizer(motions=True, gestures=folder)
    began = time.time()
    print(*teach_motions({"flap": [invented("flap", rng) for _ in range(3)]}, folder))
    stored = time.time() - began
    recognizer.use_vocabulary("default")
    print(f"a motion, in Python: stored in {stored:.2f} s, live in {time.time() - began:.2f} s")


if __name__ == "__main__":
    run(__doc__, starts, live)
