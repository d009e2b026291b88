"""Frames as they happen, from a webcam or from a recording played in its place."""

from __future__ import annotations

import re
import time
from collections.abc import Generator, Iterator
from pathlib import Path

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.evaluation.running import Complaints
from hand_gesture_ros.io.datasets.pictures import FOLDER_RATE
from hand_gesture_ros.io.images.webcam import webcam_frames
from hand_gesture_ros.io.sources import ReadOptions, open_sources
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.pipeline.stages import segmentation_stage

_LONGEST_WAIT = 2.0  # A longer gap in a recording is skipped.

Frames = Generator[Frame, None, None]


def frames_of(source: str, options: Options, loop: bool, complaints: Complaints) -> Frames:
    """`source` is a webcam's number or device, or else a path."""
    if device := re.fullmatch(r"(?:/dev/video)?([0-9]{1,3})", _resolved(source)):
        segmentation_stage(options).mode_without_depth()  # Refused before the camera lights up.
        yield from webcam_frames(int(device[1]))
    else:
        wanted = ReadOptions(*segmentation_stage(options).streams)
        yield from _played(Path(source), wanted, loop, complaints)


def _resolved(source: str) -> str:
    """A device may be named by a link, as under /dev/v4l/by-id."""
    return str(Path(source).resolve()) if source.startswith("/dev/") else source


def _played(path: Path, wanted: ReadOptions, loop: bool, complaints: Complaints) -> Iterator[Frame]:
    """A recording's frames, each when it is due."""
    while True:
        played = 0
        for source in open_sources(path, wanted):
            due, previous = time.monotonic(), 0.0
            loaded = complaints.each(source, lambda data, _: data, quiet=True)
            for number, (item, frame) in enumerate(loaded):
                if not isinstance(frame, Frame):
                    continue
                elapsed = number / FOLDER_RATE if source.stills else item.elapsed
                # A consumer that has paused is not then rushed through the frames it missed.
                due = max(due + min(elapsed - previous, _LONGEST_WAIT), time.monotonic())
                previous = elapsed
                time.sleep(max(due - time.monotonic(), 0))
                played += 1
                yield frame
        if not played:
            raise InputError(f"{path} holds no image that can be read")
        if not loop:
            return
