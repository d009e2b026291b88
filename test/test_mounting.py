from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulated import empty_room, film, still

from hand_gesture_ros.core.camera import KINECT, Camera
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.roll import turned
from hand_gesture_ros.perception.stage import SegmentationStage
from hand_gesture_ros.perception.turning import turned_frame
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.performance import Actor, Studio
from hand_gesture_ros.simulation.trials import hand_trial


@given(st.sampled_from((90, 180, 270, -90)) | st.integers(-359, 359), st.floats(-0.2, 0.2))
def test_a_turned_frame_shows_each_point_where_its_cameras_say(degrees, x):
    camera, lens = Camera(80, 60, 70, 74, 42, 27), Camera(64, 48, 50, 50, 30, 25)
    to_color = np.column_stack((np.eye(3), (0.05, 0.01, 0)))
    point = np.array([x, 0.15, 1.0])
    depth, color = np.zeros((60, 80), np.uint16), np.zeros((48, 64, 3), np.uint8)
    for image, pixel in (
        (depth, camera.project(point)),
        (color, lens.project(point + to_color[:, 3])),
    ):
        column, row = np.rint(pixel).astype(int)
        image[row - 1 : row + 2, column - 1 : column + 2] = 200

    frame = turned_frame(Frame(depth, color, camera, None, lens, to_color), degrees)
    moved = turned(point, degrees)
    in_depth = np.argwhere(frame.depth).mean(axis=0)[::-1]
    in_color = np.argwhere(frame.color[..., 0]).mean(axis=0)[::-1]
    assert in_depth == pytest.approx(frame.intrinsics().project(moved), abs=1.1)
    for_color = frame.to_color @ (*moved, 1)
    assert in_color == pytest.approx(frame.color_intrinsics().project(for_color), abs=1.1)


@pytest.mark.parametrize("roll", [90, 180, 270, 35, 130])
@pytest.mark.parametrize("posture", ["thumb_up", "thumb_down", "two"])
def test_a_rolled_camera_reads_as_an_upright_one_and_answers_in_its_own_frame(posture, roll):
    actor = Actor(posture, distance=1.4)
    viewpoint = replace(actor.at_chest_height(), roll=roll)
    result = Recognizer().process_frame(replace(Studio(actor).frame(0.5, viewpoint), stamp=None))
    assert result.label == posture
    true = actor.figure(0.5).moved(*viewpoint.to_optical()).hands[0].landmarks
    (hand,) = (hand for hand in result.hands if hand.active)
    assert np.linalg.norm(hand.landmarks - true, axis=1).mean() < 0.025


@pytest.mark.parametrize("roll", [90, 180])
def test_motions_and_up_are_the_persons_however_the_camera_is_rolled(roll):
    recognizer = Recognizer(motions=True)
    frames = film("rest:0.5 swipe_left rest:0.6", distance=2.0, rate=15)
    results = [recognizer.process_frame(turned_frame(frame, roll)) for frame in frames]
    assert [result.motion for result in results if result.motion] == ["swipe_left"]
    assert results[-1].up @ turned(np.array([0, -1, 0]), roll) > 0.99


def test_an_upside_down_camera_is_read_within_a_second_of_a_person_appearing():
    recognizer = Recognizer()
    depths = [empty_room()] * 10 + [still("thumb_up")] * 30
    results = [
        recognizer.process(depth[::-1, ::-1].copy(), n / 30) for n, depth in enumerate(depths)
    ]
    assert results[-1].label == "thumb_up"
    assert {result.label for result in results} <= {"none", "unknown", "thumb_up"}


def test_a_camera_that_is_turned_over_in_use_never_makes_a_thumb_down_a_thumb_up():
    recognizer = Recognizer()
    upright = Frame(still("thumb_down"), camera=KINECT)
    frames = [upright] * 15 + [turned_frame(upright, 180)] * 60  # They count as a new operator.
    labels = [
        recognizer.process_frame(replace(frame, stamp=n / 30)).label
        for n, frame in enumerate(frames)
    ]
    assert labels[14] == labels[-1] == "thumb_down"
    assert "thumb_up" not in labels


def test_a_lone_arm_never_makes_an_upright_camera_seem_turned_over():
    recognizer, rng = Recognizer(), np.random.default_rng(3)
    trials = [hand_trial(rng, "thumb_down", 0.6) for _ in range(30)]
    assert "thumb_up" not in [recognizer.process_frame(trial.frame).label for trial in trials]


def with_only_an_arm(roll, posture="thumb_down"):
    """Stills of a hand whose body and room are beyond the camera's range."""
    rng = np.random.default_rng(3)
    frames = [hand_trial(rng, posture, 0.35).frame for _ in range(12)]
    near = [replace(frame, depth=frame.depth * (frame.depth < 480)) for frame in frames]
    return [turned_frame(frame, roll) for frame in near]


@pytest.mark.parametrize("roll", [90, 180])
def test_a_known_up_tells_the_roll_where_only_an_arm_is_in_view(roll):
    stage = SegmentationStage("network", {})
    stage.known_up = turned(np.array([0.0, -1, 0]), roll)
    hands = [hand for frame in with_only_an_arm(roll) for hand in stage.process(frame).hands]
    readable = [hand for hand in hands if hand.shown and hand.readable]
    assert len(readable) >= 8
    assert {hand.roll for hand in readable} == {roll}


def test_a_person_in_plain_view_overrules_a_mistaken_up():
    stage = SegmentationStage("network", {})
    stage.known_up = np.array([0.0, 1, 0])
    hands = stage.process(Frame(still("thumb_down", distance=1.4), camera=KINECT)).hands
    assert not any(hand.readable and hand.roll for hand in hands)


@pytest.mark.parametrize("roll", [0, 90, 180])
def test_a_lone_arms_thumb_down_is_never_a_thumb_up(roll):
    recognizer = Recognizer()
    assert "thumb_up" not in [recognizer.process_frame(f).label for f in with_only_an_arm(roll)]


def test_a_lone_fist_is_read_without_waiting_for_a_body():
    recognizer = Recognizer()
    labels = [recognizer.process_frame(frame).label for frame in with_only_an_arm(0, "fist")]
    assert labels.count("fist") > len(labels) / 2
