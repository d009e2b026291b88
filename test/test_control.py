"""Taking control, driving by postures, and what stops the robot."""

import math

import numpy as np
import pytest
from teleoperator import BASE, Operator, load

from hand_gesture_ros.control.controller import Reason


def test_nothing_is_sent_until_the_engage_posture_has_been_held():
    operator = Operator(load(BASE))
    before = (
        operator.hold("one", 2)
        + operator.hold("thumb_up", 0.9)
        + operator.hold("unknown", 0.04)
        + operator.hold("thumb_up", 0.9)
    )
    assert all(command is None for command in before)
    assert not operator.hold("thumb_up", 0.2)[-1].any()


@pytest.mark.parametrize(
    ("label", "velocity"),
    [
        ("one", (0.2, 0, 0, 0)),
        ("two", (-0.12, 0, 0, 0)),
        ("l_shape", (0, 0, 0, 0.8)),
        ("shaka", (0, 0, 0, -0.8)),
    ],
)
def test_a_held_posture_drives_its_own_axis_without_a_gap(label, velocity):
    commands = np.array(Operator(load(BASE)).engaged().hold(label, 3))
    assert commands[10:] == pytest.approx(np.tile(velocity, (80, 1)))
    assert 0 < np.abs(commands[0]).max() < 0.11


@pytest.mark.parametrize(
    ("label", "others", "reason"),
    [
        ("five", {}, Reason.STOP_POSTURE),
        ("five", {"confidence": 0.3, "track_id": 2}, Reason.STOP_POSTURE),
        ("one", {"around": {"labels": ["one", "five"]}}, Reason.STOP_POSTURE),
        ("unknown", {"track_id": 0}, Reason.FROZEN),
        ("unknown", {"track_id": 2}, Reason.OTHER_HAND),
        ("none", {"track_id": 0}, Reason.LOST_HAND),
        ("one", {"age": 0.3}, Reason.OLD_STAMP),
        ("one", {"stamp": 5}, Reason.OLD_STAMP),
        ("one", {"track_id": 2}, Reason.OTHER_HAND),
        ("one", {"operator_id": 2}, Reason.OTHER_HAND),
        ("one", {"revision": 2}, Reason.MODEL_CHANGED),
    ],
)
def test_a_stop_or_a_fault_gives_zero_at_once_then_half_a_second_of_zeros_then_quiet(
    label, others, reason
):
    operator = Operator(load(BASE)).engaged()
    operator.hold("one", 1)
    commands = operator.hold(label, 1 / 30, **others)
    assert operator.controller.reason == reason
    commands += operator.hold(label, 1, **others)
    assert not np.any(commands[:15])
    assert all(command is None for command in commands[17:] + operator.hold("one", 1))


@pytest.mark.parametrize(
    ("label", "others"),
    [
        ("unknown", {}),
        ("thumb_up", {}),
        ("l_shape", {}),
        ("one", {"confidence": 0.3}),
        ("one", {"confidence": math.nan}),
    ],
)
def test_a_hand_that_changes_shape_brakes_within_150_ms(label, others):
    operator = Operator(load(BASE)).engaged()
    operator.hold("one", 1)
    speeds = [command[0] for command in operator.hold(label, 0.4, **others)]
    assert 0.2 > speeds[0] > speeds[1] > speeds[2] > 0
    assert not any(speeds[4:])


def test_a_blink_only_dents_the_speed_but_a_stop_cuts_braking_short():
    operator = Operator(load(BASE)).engaged()
    operator.hold("one", 1)
    commands = operator.hold("unknown", 1 / 30) + operator.hold("one", 0.2)
    assert min(command[0] for command in commands) > 0.13 and commands[-1][0] == 0.2
    operator.hold("unknown", 1 / 30)
    assert not np.any(operator.hold("five", 1 / 30))


def test_a_stall_while_braking_still_ends_in_a_zero():
    operator = Operator(load(BASE)).engaged()
    operator.hold("one", 1)
    assert operator.hold("unknown", 1 / 30)[0].any()
    assert operator.controller.command(operator.now + 5).tolist() == [0, 0, 0, 0]
    assert operator.controller.command(operator.now + 5.1) is None


@pytest.mark.parametrize(
    ("label", "frames", "others"),
    [
        ("five", 1, {}),
        ("five", 8, {}),
        ("unknown", 2, {"likeliest": ("five", 0.9)}),
        ("one", 1, {"around": {"labels": ["five"]}}),
        ("unknown", 1, {"track_id": 0}),
    ],
)
def test_after_the_briefest_stop_only_engaging_again_drives(label, frames, others):
    operator = Operator(load(BASE)).engaged()
    operator.hold("one", 1)
    operator.hold(label, frames / 30, **others)
    commands = operator.hold("one", 2)
    assert not np.any(commands[:5]) and all(command is None for command in commands[17:])
    assert operator.engaged().hold("one", 1)[-1][0] == 0.2


@pytest.mark.parametrize(("seconds", "resumes"), [(0.25, True), (0.45, False)])
def test_only_a_short_silence_is_outlasted(seconds, resumes):
    operator = Operator(load(BASE)).engaged()
    operator.hold("one", 1)
    operator.now += seconds
    assert operator.hold("one", 0.2)[-1].any() == resumes


def test_nobody_engages_while_anyone_shows_the_stop_posture():
    commands = Operator(load(BASE)).hold("thumb_up", 3, around={"labels": ["thumb_up", "five"]})
    assert all(command is None for command in commands)
