"""What the depth back end must put up with: other people, and other cameras' filters."""

import numpy as np
import pytest
from simulated import still

from hand_gesture_ros.core.camera import KINECT
from hand_gesture_ros.core.labels import POSTURES, UNKNOWN
from hand_gesture_ros.core.skeleton import TRUNK_JOINTS
from hand_gesture_ros.perception.depth.streaks import without_streaks
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation import postures
from hand_gesture_ros.simulation.filters import Filling, filled, smeared
from hand_gesture_ros.simulation.manner import Manner
from hand_gesture_ros.simulation.performance import Actor, Studio, Viewpoint
from hand_gesture_ros.simulation.scenes import HANDLING
from hand_gesture_ros.simulation.trials import hand_trial

SOME = ("fist", "one", "two", "five", "thumb_up")


@pytest.mark.parametrize(
    "change",
    [
        lambda depth: filled(depth, Filling.LEFT),
        lambda depth: filled(depth[:, ::-1], Filling.LEFT),  # The shadows are on the other side.
        lambda depth: filled(depth[:, ::-1], Filling.LEFT)[:, ::-1],
        lambda depth: smeared(depth, 2),
        lambda depth: (depth * 0.7).astype(np.uint16),
    ],
    ids=["filled", "mirrored and filled", "filled from the right", "smeared", "child-sized"],
)
def test_postures_survive(change):
    recognizer = Recognizer()
    said = [recognizer.process(np.ascontiguousarray(change(still(p)))).label for p in SOME]
    assert said == list(SOME)


def test_fingers_that_are_smeared_away_give_no_other_posture():
    recognizer = Recognizer()
    for posture in SOME:
        label = recognizer.process(smeared(still(posture, distance=2.0), 4)).label
        assert label in (posture, UNKNOWN)


def test_depth_that_was_never_filled_is_left_alone():
    depth = still("five")
    centre = np.array(Recognizer().process(depth).position)
    for image in (depth, smeared(filled(depth, Filling.FURTHEST, reach=60), 1)):
        assert without_streaks(image, KINECT, centre)[0] is image


@pytest.mark.parametrize("manner", ["child", "any_side", "reaching"])
def test_unusual_hands_are_mostly_read(manner):
    recognizer, rng = Recognizer(), np.random.default_rng(0)
    trials = [hand_trial(rng, p, 0.75, Manner(**{manner: True})) for p in POSTURES]
    assert sum(recognizer.process_frame(t.frame).label == t.truth for t in trials) >= 11


def postures_among_twenty(shape):
    recognizer, rng = Recognizer(), np.random.default_rng(0)
    labels = [recognizer.process_frame(hand_trial(rng, shape, 1.0).frame).label for _ in range(20)]
    return sum(label in POSTURES for label in labels)


def test_hands_that_handle_things_give_no_posture():
    assert postures_among_twenty(HANDLING) == 0


def test_the_ring_finger_to_the_thumb_is_seldom_a_posture(monkeypatch):
    monkeypatch.setattr(postures, "_NEAR_MISSES", (("|/o/", "pinch"),))
    assert postures_among_twenty("near_miss") <= 3


def test_the_skeleton_has_the_head_and_hips():
    actor = Actor("rest", distance=2.2)
    viewpoint = actor.at_chest_height()
    joints = Recognizer(motions=True).process(Studio(actor).frame(0, viewpoint).depth).joints
    true = actor.figure(0).moved(*viewpoint.to_optical()).trunks[0]
    assert np.array([joints[name] for name in TRUNK_JOINTS]) == pytest.approx(true, abs=0.08)


def test_joints_outside_the_view_are_untracked():
    actor = Actor("rest", x=0, distance=0.85)
    viewpoint = Viewpoint(height=actor.at_chest_height().height + 0.17)
    joints = Recognizer(motions=True).process(Studio(actor).frame(0, viewpoint).depth).joints
    assert set(joints) == {"head", "left_shoulder", "right_shoulder"}


def test_a_still_hand_is_read_less_often_and_a_changed_finger_at_once():
    recognizer = Recognizer()
    held = [recognizer.process(still("two"), n / 30) for n in range(12)]
    assert held[-1].label == "two"
    shown = [hand for result in held for hand in result.hands if hand.active]
    assert 4 <= len({id(hand.landmarks) for hand in shown}) <= 7
    for frames in (3, 4, 5):  # Whichever frame of the three the change falls on.
        recognizer.reset()
        for n in range(frames):
            recognizer.process(still("two"), n / 30)
        assert recognizer.process(still("three"), frames / 30).frame_label == "three"


def test_no_arm_is_drawn_behind_the_trunk_of_someone_who_turns_close_by():
    recognizer, actor = Recognizer(motions=True), Actor("rest", x=0, distance=0.9)
    height = actor.at_chest_height().height - 0.05
    behind = []
    for number, turn in enumerate(np.radians(range(0, 90, 6))):
        place = 0.9 * np.sin(turn), 0.9 * (1 - np.cos(turn))
        frame = Studio(actor).frame(0, Viewpoint(*place, yaw=np.degrees(turn), height=height))
        for name, joint in recognizer.process(frame.depth, number / 4).joints.items():
            column, row = KINECT.project(np.array(joint)).astype(int)
            if name.endswith(("elbow", "wrist")) and frame.depth[row, column]:
                behind.append(joint[2] - frame.depth[row, column] / 1000)
    assert max(behind) < 0.12
