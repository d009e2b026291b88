"""An arm whose tool follows the hand."""

import math
import time
from dataclasses import replace

import numpy as np
import pytest
from following import FOLLOW, HOME, TAKING_HOLD, TO_FRAME, Arm, degrees_apart, follow_trial
from geometry_msgs.msg import PoseStamped, TransformStamped, TwistStamped, Vector3
from hand_gesture_ros.msg import People, Person, PersonHand
from hypothesis import given, settings
from hypothesis import strategies as st
from live import repeating, wait_for
from puppet import engaged
from std_msgs.msg import Bool
from teleoperator import load

from hand_gesture_ros.control.controller import Controller, Reason, State
from hand_gesture_ros.control.sightings import Sighting, Surroundings
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.rotations import quaternion_of, turn_by
from hand_gesture_ros.ros.support.messages import header_at, point, pose

OPEN, CLOSED = 0.11, 0.015


class Session:
    """An engaged operator with an exact hand. Its movements are given in the arm's frame."""

    def __init__(self, text=FOLLOW, position=HOME):
        self.controller, self.arm = Controller(load(text)), Arm(position=position)
        self.now, self.actions, self.path = 0.0, [], []
        self.place, self.turn = np.array((1.0, 0, 0)), np.eye(3)
        self.show("thumb_up", 0.5)

    def show(self, label, seconds, shift=(0, 0, 0), turn=(0, 0, 0), pinch=CLOSED, **faults):
        frames = round(seconds * 30)
        for _ in range(frames):
            self.now += 1 / 30
            self.place = self.place + np.divide(shift, frames)
            self.turn = turn_by(np.radians(turn) / frames) @ self.turn
            orientation = quaternion_of(TO_FRAME.T @ self.turn)
            hand = Hand(TO_FRAME.T @ self.place, orientation=orientation, pinch=pinch, track_id=1)
            hand.curled = faults.get("curled", True)
            seen = Sighting(label, 0.9 * (label != "unknown"), self.now, 0.02, track_id=1)
            seen = replace(seen, likeliest=faults.get("likeliest", ("fist", 0.3)))
            self.controller.tool = faults.get("tool", self.arm.placement)
            self.actions += [a.gesture for a in self.controller.see_posture(seen, self.now)]
            around = Surroundings(self.now, faults.get("labels", ()), hand=faults.get("hand", hand))
            self.controller.see_surroundings(around, self.now)
            self.command = self.controller.command(self.now)
            self.arm.advance(None if faults.get("halted") else self.command)
            self.path.append(self.arm.placement.position)
        return self

    def clutched(self):
        return self.show("fist", 0.5)


def test_from_depth_the_tool_follows_a_square_and_a_turn_and_the_pinch_opens_the_gripper():
    trial = follow_trial(26)
    metres, degrees = np.percentile(trial.misses, 75, axis=0)
    assert metres < 0.02 and degrees < 10
    assert trial.actions == ["unpinch"] and trial.reasons == {Reason.MOVING}


def test_from_depth_a_slow_pinch_keeps_control_and_a_hand_that_relaxes_loses_it():
    pinching = follow_trial(
        26, route=(*TAKING_HOLD, (5, "fist", 0.1, 0, 0), (5.5, "fist", 0.1, 0, 0))
    )
    assert "unknown" in pinching.labels and pinching.reasons == {Reason.MOVING}
    assert pinching.actions == ["unpinch", "pinch"]
    relaxing = follow_trial(
        26, route=(*TAKING_HOLD, (3, "relaxed", 0, 0, 0), (4, "relaxed", 0.1, 0, 0))
    )
    assert relaxing.state == State.DISENGAGED and relaxing.misses[-1, 0] > 0.08


@pytest.mark.parametrize("axis", np.eye(3).tolist())
def test_the_tool_moves_by_the_scale_and_turns_as_the_hand_does(axis):
    session = Session(FOLLOW.replace("scale: 1.0", "scale: 0.5")).clutched()
    session.show("unknown", 3, np.multiply(axis, 0.2), np.multiply(axis, 90)).show("one", 1.5)
    assert session.arm.placement.position == pytest.approx(HOME + np.multiply(axis, 0.1), abs=0.002)
    assert degrees_apart(session.arm.placement.rotation, session.turn) < 1


def test_closing_the_clutch_again_moves_neither_the_tool_nor_the_gripper():
    session = Session().clutched().show("l_shape", 0.6, pinch=OPEN).show("unknown", 1, (0, 0.1, 0))
    session.show("fist", 1).show("unknown", 0.2, pinch=OPEN).show("thumb_up", 0.3, pinch=OPEN)
    parked = session.arm.placement
    session.show("thumb_up", 1, (0.1, -0.2, 0.1), (0, 40, 0), OPEN).show("fist", 1.5, pinch=OPEN)
    assert session.controller.reason in (Reason.READY, Reason.MOVING)
    assert math.dist(session.arm.placement.position, parked.position) < 1e-4
    assert degrees_apart(session.arm.placement.rotation, parked.rotation) < 0.01
    assert session.actions == ["unpinch", "pinch"]


@settings(max_examples=15)
@given(st.lists(st.tuples(*[st.floats(-0.25, 0.25)] * 3), min_size=2, max_size=5))
def test_the_tool_never_leaves_the_box_nor_passes_the_speed_limit(shifts):
    session = Session(position=np.array((0.67, 0.27, 0.13))).clutched()
    for shift in shifts:
        session.show("fist", 1.2, shift)
    path = np.array(session.path)
    assert (path > (0.3, -0.3, 0.1)).all() and (path < (0.7, 0.3, 0.7)).all()
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() * 30 < 0.2001


def test_a_tool_outside_the_box_stays_put_and_can_only_come_nearer():
    session = Session(position=np.array((0.8, 0, 0.4))).clutched().show("fist", 1, (0.1, 0, 0))
    assert session.arm.placement.position[0] == pytest.approx(0.8)
    assert session.show("fist", 2, (-0.25, 0, 0)).arm.placement.position[0] < 0.7


@pytest.mark.parametrize(
    ("label", "faults", "reason"),
    [
        ("five", {}, Reason.STOP_POSTURE),
        ("fist", {"labels": ["five"]}, Reason.STOP_POSTURE),
        ("none", {}, Reason.LOST_HAND),
        ("fist", {"hand": None}, Reason.NO_HAND_POSE),
        ("fist", {"tool": None}, Reason.NO_TOOL),
    ],
)
def test_every_fault_stops_the_tool_within_two_frames_and_leaves_the_gripper(label, faults, reason):
    session = Session().clutched().show("fist", 1, (0, 0.1, 0))
    assert session.command[1] > 0.05
    session.show(label, 2 / 30, (0, 0.007, 0), pinch=OPEN, **faults)
    assert not session.command.any() and session.controller.reason == reason
    assert not session.show("unknown", 1, (0, 0.1, 0), pinch=OPEN).actions
    assert session.controller.state == State.DISENGAGED


DOUBTS = {
    "the fingers unfold": {"curled": False},
    "the hand cannot be read": {"hand": Hand(np.ones(3), track_id=1)},
    "only another hand can be read": {"hand": Hand(np.ones(3), pinch=0, curled=True, track_id=2)},
}


@pytest.mark.parametrize("doubt", DOUBTS)
def test_an_unknown_shape_that_is_no_pinch_brakes_the_tool_and_then_ends_control(doubt):
    session = Session().clutched().show("fist", 1, (0, 0.1, 0))
    session.show("unknown", 0.2, (0, 0.02, 0), pinch=OPEN, **DOUBTS[doubt])
    assert not session.command.any() and session.controller.reason == Reason.UNKNOWN_POSTURE
    session.show("unknown", 0.5, pinch=OPEN, **DOUBTS[doubt]).show("unknown", 1).show("fist", 1)
    assert session.command is None and session.actions == []


def test_curled_fingers_do_not_outweigh_a_frame_that_looks_like_a_stop():
    session = Session().clutched().show("fist", 1, (0, 0.1, 0))
    session.show("unknown", 1 / 30, likeliest=("five", 0.5))
    assert session.controller.state == State.STOPPING


@pytest.mark.parametrize("grip", [{"pinch": OPEN}, {"pinch": CLOSED, "curled": False}])
def test_a_pinch_with_no_name_leads_for_as_long_as_it_lasts(grip):
    session = Session().clutched().show("unknown", 3, (0, 0.1, 0), **grip).show("fist", 1)
    assert session.arm.placement.position == pytest.approx(HOME + (0, 0.1, 0), abs=0.002)


@pytest.mark.parametrize(("seconds", "made_up"), [(0.1, 0.03), (0.4, 0)])
def test_the_tool_makes_up_for_a_blink_but_not_for_a_longer_doubt(seconds, made_up):
    session = Session().clutched().show("unknown", 1 / 30, pinch=OPEN, curled=False)
    session.show("unknown", seconds, (0, 0.03, 0), pinch=OPEN, curled=False)
    session.show("l_shape", 2, pinch=OPEN)
    assert session.arm.placement.position[1] == pytest.approx(made_up, abs=0.002)
    assert session.controller.state == State.ENGAGED and session.actions == ["unpinch"]


def test_a_palm_that_seems_to_flip_turns_no_tool():
    session = Session().clutched().show("fist", 0.2).show("fist", 1 / 30, turn=(0, 25, 0))
    assert degrees_apart(session.show("fist", 1).arm.placement.rotation, np.eye(3)) < 0.01


def test_the_clutch_slips_when_the_arm_is_halted_or_the_hand_is_put_down():
    halted = Session().clutched().show("fist", 1.5, (0, 0.2, 0), halted=True).show("fist", 2)
    assert math.dist(halted.arm.placement.position, HOME) < 0.001
    dropped = Session().clutched().show("fist", 0.4, (0, 0, -0.4)).show("none", 0.3)
    assert math.dist(dropped.arm.placement.position, HOME) < 0.001


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("x: [0.3, 0.7]", "x: [0.7, 0.3]", "follow.box.x runs from 0.7 to 0.3"),
        ("x: [0.3, 0.7], ", "", "follow.box.x must be two numbers"),
        ("[0.1, 0.7]", "[0.1, .nan]", "must be a number"),
        ("tool_topic: tool_pose", "tool: ", "either `tool`"),
        ("output: servo", "output: twist", "needs `output: servo`"),
        ("limits:", "velocities: {two: {x: 0.1}}\nlimits:", "heed no box"),
        ("grab: fist", "grab: five", "used for both"),
    ],
)
def test_a_slip_in_the_file_is_named(old, new, cause):
    with pytest.raises(InputError, match=cause):
        load(FOLLOW.replace(old, new))


@pytest.mark.parametrize("by_tf", [False, True], ids=["tool_topic", "tool"])
def test_the_node_sends_servo_six_axes_and_acts_on_the_pinch(ros, tmp_path, by_tf):
    text = FOLLOW[: FOLLOW.index("  pinch:")] + "  pinch: {publish: grip, type: std_msgs/Bool}"
    broadcaster = by_tf and pytest.importorskip("tf2_ros").TransformBroadcaster(ros.node)
    (tmp_path / "f.yaml").write_text(text.replace("tool_topic:", "tool:") if by_tf else text)
    twists = ros.listen(TwistStamped, "servo_node/delta_twist_cmds")
    grips = ros.listen(Bool, "grip")
    people = ros.node.create_publisher(People, "people", 1)
    tools = ros.node.create_publisher(PoseStamped, "tool_pose", 1)
    unturned = quaternion_of(np.eye(3))
    hand = PersonHand(track_id=1, active=True, has_orientation=True, pinch=OPEN)

    def send():
        header = header_at(time.time(), "link0")
        people.publish(People(header=header, people=[Person(hands=[hand])]))
        tools.publish(PoseStamped(header=header, pose=pose(HOME, unturned)))
        if broadcaster:
            transform = TransformStamped(header=header, child_frame_id="tool_pose")
            transform.transform.translation = point(HOME, Vector3)
            broadcaster.sendTransform(transform)

    ros.start("teleop", config=str(tmp_path / "f.yaml"))
    with repeating(send), engaged(ros) as puppet:
        puppet.label = "fist"
        time.sleep(1)
        hand.pose = pose(np.array((0, -0.01, 0)), quaternion_of(turn_by(np.array((0, 0, 0.18)))))
        hand.pinch = CLOSED
        wait_for(lambda: grips and twists[-1].twist.angular.x > 0.5)
        twist = twists[-1].twist
        hand.curled = True
        hand.pinch = OPEN
        puppet.label = "unknown"
        time.sleep(0.6)
        assert puppet.states[-1].reason == "moving"
        hand.curled = False
        wait_for(lambda: puppet.states[-1].reason == "unknown posture")
    assert twist.linear.z > 0.02 and abs(twist.angular.z) + abs(twist.linear.x) < 1e-6
