"""What `hand-gesture doctor` concludes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from hand_gesture_ros.errors import InputError
from hand_gesture_ros.frames.frame import Frame, depth_problem
from hand_gesture_ros.frames.freenect import load_library
from hand_gesture_ros.frames.usb import PERMISSION_REMEDY, kinect_access

_LEAST_RATE = 12.0  # Hertz.
_MOST_AGE = 0.2  # Seconds: the default of teleoperation's timeout.


class Finding(NamedTuple):
    subject: str
    good: bool
    text: str


def check_kinect() -> Iterator[Finding]:
    try:
        load_library()
        yield Finding("library", True, "libfreenect loads")
    except InputError as error:
        yield Finding("library", False, str(error))
    if not (access := kinect_access()):
        yield Finding(
            "USB",
            False,
            "no Kinect v1 is seen: check its cable and its power supply, or give --camera",
        )
    for device, allowed in access.items():
        yield Finding(
            "USB",
            allowed,
            f"{device} can be opened"
            if allowed
            else f"no permission for {device}: {PERMISSION_REMEDY}",
        )


def check_frame(frame: Frame) -> Iterator[Finding]:
    camera = frame.intrinsics()
    if frame.depth is not None:
        problem = depth_problem(frame.depth)
        typical = (
            ""
            if problem
            else f"the median depth is {np.median(frame.depth[frame.depth > 0]) / 1000:.2f} m"
        )
        yield Finding("units", not problem, problem or typical)
        calibrated = frame.camera is not None
        text = f"{camera.width}x{camera.height}, focal length {camera.fx:.0f} px"
        yield Finding(
            "camera info",
            calibrated,
            text if calibrated else "none, or uncalibrated: publish it beside the image",
        )


def check_timing(
    stamps: Sequence[float], ages: Sequence[float], arrivals: Sequence[float]
) -> Iterator[Finding]:
    rate = (len(arrivals) - 1) / max(arrivals[-1] - arrivals[0], 1e-3)
    advice = (
        ""
        if rate >= _LEAST_RATE
        else ": raise the driver's frame rate, lower its resolution, or use --compressed"
    )
    yield Finding("rate", not advice, f"{rate:.1f} Hz{advice}")
    age = median(ages)
    if not all(stamps):
        yield Finding(
            "stamps",
            False,
            "they are 0, so delay cannot be judged: make the driver stamp its images",
        )
    elif (np.diff(stamps) <= 0).any():
        yield Finding(
            "stamps", False, "they repeat or go back: is more than one source publishing?"
        )
    elif abs(age) > _MOST_AGE:
        advice = (
            "teleop will refuse them: synchronise the hosts' clocks, or for a bag set use_sim_time"
        )
        yield Finding(
            "stamps",
            False,
            f"they are {abs(age):.2f} s {'old' if age > 0 else 'ahead'}, and {advice}",
        )
    else:
        yield Finding("stamps", True, f"frames are {1000 * age:.0f} ms old on arrival")
