"""Pointing and two-arm signals, from simulated depth and from joints."""

import math
from dataclasses import replace

import numpy as np
import pytest
from simulated import SMALL, joints_for

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.labels import SIGNALS, Side
from hand_gesture_ros.core.skeleton import Skeleton
from hand_gesture_ros.drawing import overlay
from hand_gesture_ros.pointing.surfaces import first_hit, floor_level, is_supported
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.arms import Arm, hand_axes
from hand_gesture_ros.simulation.cast import cast_of
from hand_gesture_ros.simulation.geometry import UP, X, Z, degrees_between, unit
from hand_gesture_ros.simulation.held_poses import signal_arms
from hand_gesture_ros.simulation.performance import Actor, Studio, Viewpoint
from hand_gesture_ros.simulation.person import Person
from hand_gesture_ros.simulation.postures import make_shape
from hand_gesture_ros.simulation.shapes import Form, solid

VIEW = Viewpoint(pitch=12)
FLOOR = solid(Form.BOX, (0, 0.05, 2), (9, 0.05, 9))
HANGING = (0.12, -0.95, 0.1)


def optical(point, viewpoint=VIEW):
    turn, shift = viewpoint.to_optical()
    return turn @ point + shift


def filmed(script, seconds, room=FLOOR, viewpoint=VIEW):
    studio, recognizer = Studio(*cast_of(script), room=room), Recognizer(motions=True)
    times = np.arange(0, seconds, 1 / 12).tolist()
    return [recognizer.process_frame(studio.frame(time, viewpoint)) for time in times]


def from_joints(skeletons, rate=30):
    recognizer = Recognizer(motions=True)
    return [recognizer.process_skeleton(Skeleton.of(s), n / rate) for n, s in enumerate(skeletons)]


def held(place, frames=30):
    return np.tile(place, (frames, 1))


@pytest.mark.parametrize(("right", "side"), [(1.6, Side.RIGHT), (-1.6, Side.LEFT)])
def test_the_target_is_the_floor_where_it_is_out_of_view(right, side):
    pointing = filmed(f"at:0,2.4 point:9:{right},0,1.2", 0.8)[-1].pointing
    truth = optical((-right, 0, 1.2))
    assert pointing.side == side and not SMALL.sees(truth)
    error = degrees_between(pointing.direction, truth - pointing.origin)
    assert error < 2 * math.degrees(pointing.uncertainty) < 8
    assert math.dist(pointing.target, truth) < 0.3


def test_whoever_points_is_the_operator_and_the_ray_stops_at_an_object_and_is_drawn():
    box = solid(Form.BOX, (-1.1, -0.9, 2.9), (0.15, 0.15, 0.15))
    results = filmed("at:0.4,3 rest:0.3 point:9:1.5,0.9,0.1 | at:0.9,2.1 rest", 1.7, FLOOR + box)
    assert not any(result.pointing for result in results[:8])
    last = results[-1]
    assert [bool(p.pointing) for p in sorted(last.people, key=lambda p: p.position[2])] == [0, 1]
    assert math.dist(last.pointing.target, optical((-1.1, -0.9, 2.9))) < 0.25
    (ray,) = (lines for lines in overlay([], last.people) if "pointing" in lines.name)
    assert ray.segments[-1].mean(axis=0) == pytest.approx(last.pointing.target)


def test_a_still_picture_shows_pointing_and_a_ray_into_the_open_has_no_target():
    depth = Studio(Actor("point:1:3,2,0", distance=2.5), room=FLOOR).frame(0, VIEW).depth
    pointing = Recognizer(motions=True).process(depth).pointing
    assert pointing.direction[0] < -0.9 and pointing.target is None


def test_a_raised_finger_gives_its_own_ray_and_a_palm_held_out_gives_none():
    level = Viewpoint(height=1.4)
    finger = filmed("at:0.1,1.4 one", 0.4, viewpoint=level)[-1]
    assert finger.pointing.direction[1] < -0.8 and finger.people[0].pointing is None
    assert not any(r.pointing for r in filmed("at:0.1,1.7 five:9:0,0,0.2", 0.7, viewpoint=level))


def test_a_wave_at_the_edge_of_the_view_is_no_pointing():
    results = filmed("wave", Actor("wave").seconds, viewpoint=Viewpoint())
    assert not any(person.pointing for result in results for person in result.people)


def test_a_hand_on_a_desk_is_supported_and_a_desk_is_no_floor():
    actor = Actor("point:1:0.2,0.9,0.7", distance=2)
    hand = actor.figure(0).hands[0]
    wrist = hand.landmarks[0]
    turn, _ = VIEW.to_optical()
    arm = optical(wrist), turn @ unit(wrist - hand.joints[1]), turn @ UP
    desk = solid(Form.BOX, wrist + (0, 0.11, -0.3), (2, 0.02, 0.45))
    for room, has_desk in ((FLOOR, False), (desk, True)):
        frame = Studio(actor, room=room).frame(0, VIEW)
        assert is_supported(frame.depth, frame.camera, *arm) == has_desk
        floor = floor_level(frame.depth, frame.camera, arm[2], optical(hand.joints[0]))
        assert floor is None if has_desk else floor == pytest.approx(-VIEW.height, abs=0.04)


def test_a_ray_passes_behind_a_near_thing_and_any_ray_is_safe_to_follow():
    depth = np.full((240, 320), 4000, np.uint16)
    depth[:, 150:170] = 1000
    origin = np.array((-1, 0, 2.0))
    assert first_hit(depth, SMALL, origin, unit(X + Z))[2] == pytest.approx(4, abs=0.03)
    for direction in np.random.default_rng(0).normal(size=(50, 3)):
        hit = first_hit(depth, SMALL, origin, unit(direction))
        assert hit is None or SMALL.sees(hit)


def test_a_held_arm_is_reported_soon_and_steadier_than_its_joints():
    joints = joints_for(held((0.7, 0, 0.7), 60))
    joints += np.random.default_rng(0).normal(0, 0.008, joints.shape)
    rays = [result.pointing for result in from_joints(joints)]
    assert not any(rays[:8]) and all(rays[12:])
    steadied = [degrees_between(ray.direction, -X - Z) for ray in rays[12:]]
    raw = [degrees_between(each[5] - each[3], -X - Z) for each in joints[12:]]
    assert np.mean(steadied) < 0.7 * np.mean(raw)


SWING = np.sin(np.linspace(0, 6 * np.pi, 60)) * 0.7
NOT_POINTING = {
    "hanging": (held(HANGING), None),
    "bent": (held((0.1, 0, 0.6)), None),
    "raised": (held((0.1, 0.98, 0.1)), None),
    "carrying": (held((0, -0.3, 0.94)), held((0, -0.35, 0.8))),
    "waving": (0.99 * np.column_stack((np.cos(SWING), np.sin(SWING), 0 * SWING)), None),
}


@pytest.mark.parametrize("name", NOT_POINTING)
def test_other_arms_do_not_point(name):
    assert not any(result.pointing for result in from_joints(joints_for(*NOT_POINTING[name])))


@pytest.mark.parametrize("name", SIGNALS)
def test_a_signal_is_reported_once_and_its_strokes_are_not(name):
    results = filmed(f"at:0,2.8 rest:0.3 {name}:1.9 rest:9", 3.4, viewpoint=Viewpoint(height=1.5))
    assert [result.motion for result in results if result.motion] == [name]
    assert not any(result.pointing for result in results)


def signals_of(arms_for, seed, pitch=0):
    """What exact joints give under a pitched camera that knows which way is up."""
    rng = np.random.default_rng(seed)
    person = Person(rng)
    turn, _ = Viewpoint(pitch=pitch).to_optical()
    figure = person.figure(*arms_for(make_shape("five", person.hand, rng))).moved(turn, 3 * Z)
    points = np.vstack([(*hand.joints[1:], hand.landmarks[0]) for hand in figure.hands[::-1]])
    stage = Recognizer(motions=True).motion_stage
    motions = [stage.process(Skeleton.of(points), n / 30, turn @ UP)[1] for n in range(40)]
    return [motion.label for motion in motions if motion]


@pytest.mark.parametrize("pitch", [-35, 0, 35])
def test_signals_hold_under_a_pitched_camera_and_folded_or_praying_arms_are_none(pitch):
    for seed, name in enumerate(SIGNALS):
        assert signals_of(lambda shape, n=name: signal_arms(n, shape), seed, pitch) == [name]
    for forearm in ((1, -0.25, -0.2), (0.6, -0.6, -0.5)):
        along = unit(np.array(forearm))
        arm = Arm(unit(np.array((-0.05, 1, -0.35))), along, hand_axes(along, Z), np.zeros(0))
        assert signals_of(lambda shape, a=arm: [replace(a, shape=shape)] * 2, 4, pitch) == []


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("five | wave", "person 2 needs a place"),
        ("at:0 five", "at:0.8,2.5"),
        ("at:0,nan five", "0.6 to 6 m ahead"),
        ("point:1:1,2", "should read like"),
        ("|".join(["at:0,2"] * 7), "at most 6"),
    ],
)
def test_a_bad_script_is_refused(script, cause):
    with pytest.raises(InputError, match=cause):
        cast_of(script)
