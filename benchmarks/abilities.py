"""Simulated scenes that each call for one ability, and what a user should get from them."""

import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
from common import SCRATCH
from shaded import HD, WEBCAM, both, live, photo
from simulated import write_posture_set

from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.simulation.cast import cast_of
from hand_gesture_ros.simulation.performance import Studio, Viewpoint

RATE, FRAMES = 30, 75
TARGET = "a pointing target"


@dataclass
class Ability:
    name: str
    frames: list[Frame]
    wanted: set[
        str
    ]  # Postures, `TARGET` or the letters spelt, which one frame's result must all hold.
    options: dict = field(default_factory=dict)


def filmed(script: str, roll: float = 0, frames: int = FRAMES) -> list[Frame]:
    actors = cast_of(script)
    viewpoint = replace(actors[0].at_chest_height(), roll=roll) if roll else Viewpoint()
    studio = Studio(*actors)
    return [studio.frame(number / RATE, viewpoint) for number in range(frames)]


def swaying(frame: Frame) -> list[Frame]:
    """A photograph as a video in which nothing keeps quite still."""
    frames = []
    for number in range(FRAMES):
        shift = round(4 * np.sin(number / 6))
        depth = None if frame.depth is None else np.roll(frame.depth, shift, axis=1)
        moved = replace(frame, depth=depth, color=np.roll(frame.color, shift, axis=1))
        frames.append(live(moved, number))
    return frames


def hand_gesture(*words: object) -> None:
    subprocess.run(["hand-gesture", *map(str, words)], check=True, capture_output=True)


def flags(options: dict) -> list[str]:
    return [
        f"--no-{name}" if value is False else f"--{name}={value}" for name, value in options.items()
    ]


@cache
def posture_set() -> Path:
    (folder := SCRATCH / "postures").mkdir()
    return write_posture_set(folder)


@cache
def taught_letters() -> Path:
    """A gestures folder whose vocabulary `letters` has three, shaped like built-in postures."""
    for letter, shape in (("v", "two"), ("s", "fist"), ("b", "five")):
        (folder := SCRATCH / "letters" / letter).mkdir(parents=True)
        for picture in posture_set().glob(f"*{shape}?.png"):
            shutil.copy(picture, folder)
    gestures = SCRATCH / "taught letters"
    hand_gesture(
        "teach", "--from", folder.parent, "--vocabulary", "letters", "--gestures", gestures
    )
    return gestures


def abilities() -> Iterator[Ability]:
    """It needs the examples on PYTHONPATH."""
    one_hand = filmed("at:0.1,1.5 two:9")
    yield Ability("one hand", one_hand, {"two"})
    for camera in (WEBCAM, HD):
        frames = swaying(Frame(color=photo("two", camera=camera), camera=camera))
        yield Ability(f"colour alone, {camera.width} wide", frames, {"two"})
    yield Ability("depth and colour, near", swaying(both("two")), {"two"})
    yield Ability("depth and colour, far", swaying(both("two", 2.5)), {"two"})
    three = "at:-0.45,1.75 two:9 | at:0.15,1.7 five:9 | at:0.8,1.75 rock:9"
    yield Ability("three people", filmed(three), {"two", "five", "rock"})
    yield Ability("pointing", filmed("at:0,2.5 point:9:1.5,0,1"), {TARGET})
    for roll in (90, 180, 40):
        yield Ability(f"rolled by {roll}", filmed("at:0.1,1.5 thumb_up:9", roll), {"thumb_up"})
    own = {"model": SCRATCH / "own.npz", "feature": "my_methods:rings"}
    hand_gesture("train", posture_set(), "-o", own["model"], "--feature", own["feature"])
    yield Ability("an own feature", one_hand, {"two"}, own)
    letters = {"gestures": taught_letters(), "vocabulary": "letters"}
    yield Ability("a vocabulary", one_hand, {"v"}, letters)
    yield Ability("spelling", filmed("at:0.1,1.5 two:0.8 fist:0.8 five:9"), {"vsb"}, letters)
