"""From a webcam, with a video in its place, to the simulated robot."""

import re

import pytest
from live import EXECUTABLES
from shaded import photo, write_video

pytestmark = pytest.mark.usefixtures("color_networks")


def test_a_video_engages_drives_and_stops_the_simulated_robot(ros, tmp_path):
    script = {"thumb_up": 75, "one": 45, "five": 20}
    pictures = [photo(posture) for posture, frames in script.items() for _ in range(frames)]
    video = write_video(tmp_path / "in.avi", pictures)
    child = ros.run(EXECUTABLES / "hand-gesture", "sandbox", video, "--dashboard-port", 0)
    assert child.wait(60) == 0, child.log
    assert "stop posture" in child.log
    assert float(re.search(r"ended (\S+) m ahead", child.log)[1]) > 0.1


def test_a_missing_source_gets_one_line(cli):
    assert (
        cli("sandbox", "absent.mp4")[2] == "hand-gesture: absent.mp4: No such file or directory\n"
    )
