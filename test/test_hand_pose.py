"""The palm's pose and the pinch."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from hand_gesture_ros.core.hand import Hand, palm_centre
from hand_gesture_ros.core.labels import Side
from hand_gesture_ros.core.rotations import matrix_of, quaternion_of
from hand_gesture_ros.perception.hand_pose import HandPoses
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.hand import HandBuild
from hand_gesture_ros.simulation.performance import Actor, Studio
from hand_gesture_ros.simulation.postures import make_shape

RNG = np.random.default_rng(0)
# A right hand in the frame of its pose.
SHAPE = make_shape("relaxed", HandBuild.random(RNG), RNG) @ [[0, -1, 0], [1, 0, 0], [0, 0, 1]]


def degrees_apart(quaternion, rotation):
    return math.degrees((Rotation.from_quat(quaternion) * rotation.inv()).magnitude())


def posed(poses, landmarks, stamp, side=Side.RIGHT):
    hand = Hand(palm_centre(landmarks), landmarks, side=side)
    poses.process([hand], stamp)
    return hand


@given(st.tuples(*[st.floats(-3, 3)] * 3), st.booleans(), st.booleans())
def test_x_lies_along_the_fingers_and_z_leaves_the_palm_of_either_hand(vector, left, known):
    rotation = Rotation.from_rotvec(vector)
    side = (Side.LEFT if left else Side.RIGHT) if known else Side.UNKNOWN
    hand = posed(HandPoses(), rotation.apply(SHAPE * (1, -1 if left else 1, 1)), None, side)
    assert degrees_apart(hand.orientation, rotation) < 12
    assert hand.pinch == pytest.approx(math.dist(SHAPE[4], SHAPE[8]))
    again = quaternion_of(matrix_of(hand.orientation))
    assert abs(again @ hand.orientation) == pytest.approx(1, abs=1e-6)


def test_a_held_hand_is_steadied():
    poses, rng = HandPoses(), np.random.default_rng(1)
    noisy = SHAPE + rng.normal(0, 0.0015, (90, 21, 3))
    hands = [posed(poses, landmarks, n / 30) for n, landmarks in enumerate(noisy)][20:]
    raw = [posed(HandPoses(), landmarks, None) for landmarks in noisy]
    for name in ("palm", "orientation", "pinch"):
        jitters = [np.std([getattr(h, name) for h in each], axis=0).sum() for each in (hands, raw)]
        assert jitters[0] < 0.5 * jitters[1]


@pytest.mark.parametrize(("frames", "is_believed"), [(3, False), (8, True)])
def test_a_leap_of_the_orientation_is_believed_only_if_it_lasts(frames, is_believed):
    poses, leap = HandPoses(), Rotation.from_euler("x", 50, degrees=True)
    readings = [SHAPE] * 10 + [leap.apply(SHAPE)] * frames + [SHAPE] * 10
    turns = [posed(poses, each, n / 30).orientation for n, each in enumerate(readings)]
    furthest = max(degrees_apart(turn, Rotation.from_quat(turns[0])) for turn in turns)
    assert furthest > 45 if is_believed else furthest < 0.1


def test_a_moving_hand_lags_by_under_60_ms_through_a_whole_turn():
    poses = HandPoses()
    for time in np.arange(0, 4.5, 1 / 30).tolist():
        turn = Rotation.from_euler("x", 90 * time, degrees=True)
        landmarks = turn.apply(SHAPE) + (0.15 * time, 0, 1)
        hand, exact = posed(poses, landmarks, time), posed(HandPoses(), landmarks, None)
        assert degrees_apart(hand.orientation, Rotation.from_quat(exact.orientation)) < 90 * 0.06
        assert math.dist(hand.palm, exact.palm) < 0.15 * 0.06


@pytest.mark.parametrize(("posture", "least", "most"), [("ok", 0, 0.04), ("l_shape", 0.08, 0.17)])
def test_a_shown_hand_has_a_pose_and_a_hanging_one_has_none(posture, least, most):
    actor = Actor(posture, distance=1.25)
    result = Recognizer().process(Studio(actor).frame(0, actor.at_chest_height()).depth)
    (hand,) = (hand for hand in result.hands if hand.orientation is not None)
    fingers, _, palm = matrix_of(hand.orientation).T
    assert fingers[1] < -0.9 and palm[2] < -0.9
    assert least < hand.pinch < most
    assert hand.curled == (posture == "l_shape")
