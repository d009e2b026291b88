"""A library at its limits: how long it takes to start, to take a lesson and to switch.

Its samples are simulated, and only their number matters. Each start is a new process.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from common import SCRATCH, milliseconds, run
from hand_gesture_ros.msg import GestureStamped
from live import Harness, wait_for
from simulated import SMALL, invented, still

from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.io.datasets.recordings import Recording
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.geometry import random_rotation
from hand_gesture_ros.teaching.arranging import add_to_vocabulary
from hand_gesture_ros.teaching.lesson import check_lesson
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


@contextmanager
def timed(what: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    print(f"{what}: {time.perf_counter() - began:.2f} s", flush=True)
    time.sleep(2)


def cached_models() -> set[Path]:
    return set(SCRATCH.glob("hand_gesture_ros/taught/*/motion/model-*.npz"))


def peak_of(process: int) -> float:
    """Megabytes."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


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
    """From the end of a lesson's recording, or from a switch, until the graph has the gesture."""
    folder = str(full_library().folder)
    add_to_vocabulary(full_library(), "few", ["fist"])
    Recognizer(motions=True, gestures=folder)
    rng = np.random.default_rng(1)
    hands = [hand_showing("little_finger", take % 3) for take in range(25)]
    recordings = [invented("flap", rng) for _ in range(3)]
    with Harness() as ros:
        gestures = ros.listen(GestureStamped, "gesture")
        graph = ros.command("run", "--camera", "external", "--gestures", folder)
        with ros.camera(intrinsics=SMALL).showing(still("little_finger", camera=SMALL), rate=30):
            wait_for(lambda: gestures)
            time.sleep(5)
            print(f"the graph's peak at the start: {peak_of(graph.pid):.0f} MB")
            check_lesson("pinky", POSTURE, folder)  # As a lesson does before it records.
            with timed("a posture lesson"):
                teach_postures({"pinky": hands}, folder)
                gestures.wait_for_label("pinky")
            check_lesson("flap", MOTION, folder)
            with timed("a motion lesson, until the node has cached its model"):
                before = cached_models()
                teach_motions({"flap": recordings}, folder)
                wait_for(lambda: cached_models() - before)
            for vocabulary, label in (("few", "unknown"), ("default", "pinky")):
                with timed(f"the parameter, to {vocabulary}"):
                    ros.set_parameter("classifier", "vocabulary", vocabulary)
                    gestures.wait_for_label(label)
            with timed("`vocabulary use`"):
                ros.command("vocabulary", "use", "few").wait()
        print(f"its peak after all this: {peak_of(graph.pid):.0f} MB")


def frames(_: Path) -> None:
    depth = still("thumb_and_two")
    for name, folder in (("nothing taught", SCRATCH / "none"), ("full", full_library().folder)):
        recognizer = Recognizer(gestures=folder)
        times = milliseconds(partial(recognizer.process, depth), np.arange(300) / 30)
        print(f"{name}: {np.median(times):.2f} ms a frame")


if __name__ == "__main__":
    run(__doc__, starts, frames, live)
