"""The fist as a joystick, for a base and for an arm."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from teleoperator import ARM, BASE, Operator, load

from hand_gesture_ros.control.controller import Reason
from hand_gesture_ros.core.skeleton import LEFT_SHOULDER, RIGHT_SHOULDER
from hand_gesture_ros.simulation.performance import Viewpoint


@pytest.mark.parametrize("direction", [(1, 0, 0), (0, 0, 1), (0, -0.6, -0.8)])
@pytest.mark.parametrize("speed", [0.08, 0.3, 1.0])
def test_a_fist_that_closes_while_it_moves_takes_no_hold_until_it_is_still(direction, speed):
    operator = Operator(load(BASE)).engaged()
    path = np.outer(np.linspace(0, 0.4, round(30 * 0.4 / speed)), direction)
    assert not np.any(operator.move(path))
    assert operator.controller.reason == Reason.NOT_STILL
    assert not np.any(operator.hold("fist", 1, at=path[-1]))
    assert operator.hold("fist", 1, at=path[-1] + (0, 0, 0.2))[-1][0] > 0.29


def test_a_swinging_fist_takes_no_hold_where_it_turns_round():
    path = np.outer(0.2 * np.sin(np.arange(120) / 30 * 2 * np.pi * 0.7), (1, 0, 0))
    assert not np.any(Operator(load(BASE)).engaged().move(path))


def test_a_still_fist_takes_hold_through_a_centimetre_of_noise_and_commands_nothing():
    for seed in range(20):
        operator = Operator(load(BASE)).engaged()
        places = np.random.default_rng(seed).normal(0, 0.01, (60, 3))
        commands = operator.move(places[:20])
        assert operator.controller.reason == Reason.READY
        assert not np.any(commands + operator.move(places[20:]))


@given(
    radius=st.floats(0.35, 0.6),
    begins=st.floats(-20, 20),
    wrong_up=st.floats(-12, 12),
    seconds=st.floats(0.4, 2),
)
def test_an_arm_that_drops_in_an_arc_commands_nothing(radius, begins, wrong_up, seconds):
    angles = np.radians(np.linspace(begins, -85, round(30 * seconds)) + wrong_up)
    path = radius * np.column_stack((0 * angles, np.sin(angles), np.cos(angles)))
    operator = Operator(load(BASE)).engaged()
    operator.hold("fist", 0.5, at=path[0])
    assert not np.any(operator.move(path) + operator.hold("fist", 1, at=path[-1]))


def test_the_grip_outlasts_a_blink_but_not_a_jump_of_up():
    level, tilted = {"up": np.array([0, -1, 0])}, {"up": np.array([0, -0.96, 0.28])}
    operator = Operator(load(BASE)).engaged()
    operator.hold("fist", 0.5, around=level)
    operator.hold("fist", 1, at=(0, 0, 0.2), around=level)
    operator.hold("unknown", 0.1, around=level)
    assert operator.hold("fist", 0.5, at=(0, 0, 0.2), around=level)[-1][0] > 0.29
    assert not np.any(operator.hold("fist", 1, at=(0, 0, 0.2), around=tilted)[5:])


@pytest.mark.parametrize(("pitch", "roll"), [(-27, 0), (35, 0), (-50, 20), (10, -90)])
def test_the_files_camera_levels_a_bases_joystick(pitch, roll):
    to_optical, _ = Viewpoint(pitch=pitch, roll=-roll).to_optical()
    joints = np.zeros((6, 3))
    joints[[LEFT_SHOULDER, RIGHT_SHOULDER]] = (0.2, 0, 1.5), (-0.2, 0, 1.5)

    def command_after(down=0.0, towards_camera=0.0):
        operator = Operator(load(f"{BASE}camera: {{pitch: {pitch}, roll: {roll}}}"))
        operator.engaged()
        for palm in ((-0.2, 0, 1.1), (-0.2, down, 1.1 - towards_camera)):
            around = {"joints": joints @ to_optical.T, "palm": to_optical @ palm}
            commands = operator.hold("fist", 2, around=around, body_offset=None)
        return commands[-1]

    assert not command_after(down=0.14).any() and not command_after(down=-0.14).any()
    assert command_after(towards_camera=0.125) == pytest.approx((0.15, 0, 0, 0), abs=0.001)


@pytest.mark.parametrize(
    ("around", "reason"), [({"joints": np.ones((6, 3))}, Reason.NO_UP), ({}, Reason.NO_BODY)]
)
def test_the_joystick_says_what_it_lacks(around, reason):
    operator = Operator(load(BASE)).engaged()
    assert not np.any(operator.hold("fist", 1, around=around, body_offset=None))
    assert operator.controller.reason == reason


def test_the_joystick_is_proportional_past_its_dead_zone_and_recentres():
    operator = Operator(load(BASE)).engaged()
    operator.hold("fist", 0.4, at=(0.1, 0, 0.3))
    assert not operator.hold("fist", 1, at=(0.14, 0.03, 0.34))[-1].any()
    assert operator.hold("fist", 2, at=(-0.4, 0, 0.425))[-1] == pytest.approx(
        (0.15, 0, 0, 1), abs=0.001
    )
    operator.hold("thumb_up", 0.2)
    assert not np.any(operator.hold("fist", 1, at=(-0.4, 0, 0.425)))
    assert not np.any(operator.hold("fist", 1, body_offset=None))


@pytest.mark.parametrize(
    ("yaw", "towards_camera", "image_right"),
    [(0, (-1, 0, 0), (0, -1, 0)), (90, (0, -1, 0), (1, 0, 0))],
)
def test_the_arm_moves_as_the_hand_does_in_the_room_under_a_tilted_camera(
    yaw, towards_camera, image_right
):
    config = load(
        ARM.replace("\nframe: ", "\nframe: base").replace(
            "\ncamera: ", f"\ncamera: {{yaw: {yaw}, pitch: 30}}"
        )
    )
    sin, cos = 0.5, 0.75**0.5
    for optical, expected in (
        ((0, -cos, -sin), (0, 0, 1)),
        ((0, sin, -cos), towards_camera),
        ((1, 0, 0), image_right),
    ):
        operator = Operator(config).engaged()
        operator.hold("fist", 0.4)
        assert operator.hold("fist", 2, at=0.2 * np.array(optical))[-1][:3] == pytest.approx(
            0.15 * np.array(expected)
        )
        operator.hold("none", 1)
        assert operator.actions == []
