"""Every way of recognising, through Python, the command line and ROS, on new simulated scenes."""

import subprocess
import time
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from abilities import flags, hand_gesture, posture_set
from common import SCRATCH, milliseconds, run
from graph import delays_of, one_process
from hand_gesture_ros.msg import GestureStamped
from live import Harness, wait_for
from parity import parity

from hand_gesture_ros.core.camera import kinect_like
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.postures.features.registry import FEATURES
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.performance import Actor, Studio

SIZES = ((320, 240), (640, 480), (1280, 720))
HANDS = (0, 1, 2)
FRAMES, SEED = 36, 1041


@cache
def scene(size: tuple[int, int], hands: int) -> list[Frame]:
    people = [Actor("five:0.6 two:0.6", x, 1.5, SEED) for x in (0.45, -0.1)[:hands]]
    people = people or [Actor("rest", x=50)]
    studio = Studio(*people, camera=kinect_like(*size))
    frames = [studio.frame(number / 30, people[0].at_chest_height()) for number in range(FRAMES)]
    shown = sum(hand.shown for hand in Recognizer().process(frames[9].depth).hands)
    assert shown == hands, f"{shown} hands are shown at {size}, not {hands}"
    return frames


@cache
def as_files(size: tuple[int, int], hands: int) -> Path:
    (folder := SCRATCH / f"{size[0]}_{hands}").mkdir()
    for number, frame in enumerate(scene(size, hands) * 2):
        cv2.imwrite(str(folder / f"{number}.png"), frame.depth)
    return folder


def ways() -> dict[str, dict]:
    """Options by name. Models are trained on a few simulated hands, as fitting is not timed."""
    data = posture_set()
    taught = SCRATCH / "taught"
    commands = [["teach", "--from", data, "--gestures", taught]]
    options = {
        "postures": {"motions": False},
        "with motions": {},
        "with taught postures": {"gestures": taught},
        "depth_threshold": {"segmenter": "depth_threshold"},
    }
    for feature in (name for name in FEATURES if name != "learned"):
        options[feature] = {"model": (model := SCRATCH / f"{feature}.npz")}
        commands.append(["train", data, "--output", model, "--feature", feature])
    for words in commands:
        hand_gesture(*words)
    return options


def through_python(options: dict) -> list[float]:
    recognizer = Recognizer(**{"motions": True} | options)
    return [
        np.median(milliseconds(recognizer.process_frame, scene(size, hands) * 3))
        for size in SIZES
        for hands in HANDS
    ]


def through_the_command_line(options: dict) -> list[float]:
    """From line to line of `recognize`, which always looks for motions; PNGs are read too."""
    folders = [as_files(size, hands) for size in SIZES for hands in HANDS]
    words = flags({name: value for name, value in options.items() if name != "motions"})
    command = ["env", "PYTHONUNBUFFERED=1", "hand-gesture", "recognize", *folders, *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        times = np.reshape([time.perf_counter() for _ in child.stdout], (len(folders), -1))
    return list(1000 * np.diff(times[:, 6:]).mean(axis=1))


def through_ros(options: dict) -> list[float]:
    """From the stamp to a subscriber of the one-process graph, at 30 Hz."""
    with Harness() as ros:
        gestures, camera, medians = ros.listen(GestureStamped, "gesture"), ros.camera(), []
        one_process(ros, *flags(options))
        with camera.showing(scene(SIZES[0], 1)[0].depth):
            wait_for(lambda: gestures and gestures[-1].likeliest_labels)
        for size in SIZES:
            for hands in HANDS:
                depths, first = [frame.depth for frame in scene(size, hands)], len(gestures)
                for depth in depths:
                    camera.send(depth)
                    time.sleep(1 / 30)
                medians.append(np.median(delays_of(gestures)[first:]))
    return medians


def sizes(_: Path) -> None:
    print("Milliseconds a frame with 0, 1 and 2 hands shown, at", *(f"{w}x{h}" for w, h in SIZES))
    for name, options in ways().items():
        for timed in (through_python, through_the_command_line, through_ros):
            by_size = np.reshape(timed(options), (len(SIZES), len(HANDS)))
            cells = (" ".join(f"{each:5.2f}" for each in row) for row in by_size)
            interface = timed.__name__.removeprefix("through_")
            print(f"{name:21}{interface:17}", " | ".join(cells), flush=True)


def interfaces(data: Path) -> None:
    sizes(data)
    parity(data)


if __name__ == "__main__":
    run(__doc__, sizes, parity)
