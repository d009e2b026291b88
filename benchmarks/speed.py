"""Time a frame, beside MediaPipe and through each interface."""

import json
import subprocess
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from common import SCRATCH, examples_of, mediapipe_python, run, unpacked_dump

from hand_gesture_ros.classifiers.table import (
    CLASSIFIERS,
    classifier_step,
    classify,
    fit_classifier,
)
from hand_gesture_ros.features.table import FEATURES, FeatureStage, feature_step
from hand_gesture_ros.frames.camera import kinect_like
from hand_gesture_ros.frames.fakenect import read_dump
from hand_gesture_ros.frames.frame import Frame
from hand_gesture_ros.frames.pictures import indexed_pictures
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.performance import Actor, Studio

ROUNDS = 3
SIZES = ((320, 240), (640, 480), (1280, 720))


def milliseconds(work: Callable[[Any], object], inputs: Iterable) -> list[float]:
    times = []
    for each in inputs:
        began = time.perf_counter()
        work(each)
        times.append(1000 * (time.perf_counter() - began))
    return times


def seconds_to_run(*words: object) -> float:
    command = ["hand-gesture", *map(str, words)]
    return (
        min(
            milliseconds(
                lambda _: subprocess.run(command, check=True, capture_output=True), range(2)
            )
        )
        / 1000
    )


def beside_mediapipe(data: Path) -> None:
    recording = [item.load() for item in read_dump(unpacked_dump(data))]
    video = sorted((data / "kinect_recording/color").iterdir())
    ntu = indexed_pictures(data / "ntu_kinect/index.csv", with_color=False)[::3]
    photos = [
        data / "ntu_kinect" / item.name.replace("depth", "color").replace("png", "jpg")
        for item in ntu
    ]
    for setting, frames, images in (
        ("tracking", recording, video),
        ("stills", [i.load() for i in ntu], photos),
        ("defaults", recording, video),
    ):
        ours = []
        theirs = []
        recognizer = Recognizer(motions=setting == "defaults")
        command = [mediapipe_python(), Path(__file__).with_name("mediapipe_offline.py"), setting]
        for _ in range(ROUNDS):
            ours += milliseconds(lambda f, r=recognizer: r.process(f.depth, f.stamp), frames)[1:]
            answer = subprocess.run(
                command,
                input=json.dumps(list(map(str, images))),
                capture_output=True,
                text=True,
                check=True,
            )
            theirs += [1000 * seconds for seconds in json.loads(answer.stdout)[1:]]
        for name, average in (("median", np.median), ("mean", np.mean)):
            print(
                f"{setting} {name}: {average(ours):.2f} ms against {average(theirs):.2f} ms, "
                f"{average(theirs) / average(ours):.1f} times"
            )


def simulated_frames(width: int, height: int, hands: int) -> list[Frame]:
    people = [
        Actor("five:0.5 two:0.5", x, 1.3, seed) for x, seed in ((0.4, 22), (-0.1, 16))[:hands]
    ]
    studio = Studio(*people or [Actor("rest", x=50)], camera=kinect_like(width, height))
    return [studio.frame(number / 30) for number in range(30)]


def sizes(_: Path) -> None:
    """Milliseconds a frame. The command line includes reading PNGs, but not starting."""
    import graph

    for width, height in SIZES:
        for hands in (0, 1, 2):
            frames = simulated_frames(width, height, hands)
            python = [
                np.median(milliseconds(Recognizer(motions=m).process_frame, frames * 3))
                for m in (False, True)
            ]
            (folder := SCRATCH / f"{width}_{hands}").mkdir()
            cv2.imwrite(str(folder / "0.png"), frames[0].depth)
            starting = seconds_to_run("recognize", folder)
            for number, frame in enumerate(frames * 3, 1):
                cv2.imwrite(str(folder / f"{number}.png"), frame.depth)
            command = 1000 * (seconds_to_run("recognize", folder) - starting) / 90
            live = graph.measure(graph.one_process, [frame.depth for frame in frames], 90)
            print(
                f"{width}x{height}, {hands} shown: postures {python[0]:.2f}, all {python[1]:.2f}, "
                f"command line {command:.1f}, ROS {live['median ms']:.1f}",
                flush=True,
            )


def methods(data: Path) -> None:
    examples = examples_of(data / "ntu_kinect", "network")
    hands = [e.hand for e in examples]
    classes = np.unique([e.label for e in examples], return_inverse=True)[1]
    for name in FEATURES:
        stage = FeatureStage(feature_step(name, {}))
        stage = stage.fitted([stage.describe(hand) for hand in hands[::3]], classes[::3])
        times = milliseconds(lambda hand, s=stage: s.extract(hand, None), hands[::3])
        print(f"{name} {np.median(times):.2f} ms")
    vectors = np.array([hand.embedding for hand in hands])
    for name in CLASSIFIERS:
        step = fit_classifier(classifier_step(name, {}), [vectors], classes)
        print(
            f"{name} "
            f"{np.median(milliseconds(lambda x, s=step: classify(s, x[None]), vectors)):.3f} ms"
        )


def commands(data: Path) -> None:
    picture = next((data / "ntu_kinect/depth").rglob("*.png"))
    print(
        f"--help {seconds_to_run('--help'):.2f} s, "
        f"recognize one image {seconds_to_run('recognize', picture):.2f} s"
    )
    for name, words in {
        "the full comparison": ("compare", data / "ntu_kinect", "--split", "random"),
        "the slowest first use": (
            "recognize",
            picture,
            "--feature",
            "wavelet",
            "--classifier",
            "sigmoid_net",
        ),
    }.items():
        (took,) = milliseconds(
            lambda w: subprocess.run(["hand-gesture", *w], check=True, capture_output=True), [words]
        )
        print(f"{name} {took / 1000:.0f} s")


if __name__ == "__main__":
    run(__doc__, beside_mediapipe, sizes, methods, commands)
