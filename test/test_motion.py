import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulated import invented, joints_for, performed

from hand_gesture_ros.core.labels import NONE, Side, mirrored
from hand_gesture_ros.core.skeleton import RIGHT_WRIST, Skeleton
from hand_gesture_ros.learning.motions import clips_of, fit_motions
from hand_gesture_ros.motions import dtw, fhnn
from hand_gesture_ros.motions.body_track import BodyTrack
from hand_gesture_ros.motions.model import MOTION_CLASSIFIERS, MotionModel, motion_classifier_step
from hand_gesture_ros.motions.smoothing import SkeletonSmoother
from hand_gesture_ros.motions.stage import MotionStage
from hand_gesture_ros.motions.summary import summary
from hand_gesture_ros.motions.trajectory import both_arms
from hand_gesture_ros.pipeline.models import motion_model
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.geometry import Y, rotation
from hand_gesture_ros.simulation.movements import RIGHT_ARM_MOTIONS, Movement, movement
from hand_gesture_ros.simulation.performance import Actor, Studio

SHIPPED = motion_model(Options())


def spot(stamps, points, model=SHIPPED):
    stage = MotionStage([model])
    found = (
        stage.process(Skeleton.of(p), t)[1] for t, p in zip(stamps.tolist(), points, strict=True)
    )
    return [motion for motion in found if motion]


def labels(*arguments):
    return [motion.label for motion in spot(*arguments)]


@pytest.mark.parametrize("rate", [30, 15])
@pytest.mark.parametrize("label", RIGHT_ARM_MOTIONS)
def test_each_motion_gives_one_message_and_its_mirror_image_the_mirrored_one(label, rate):
    stamps, path = performed(label, rate)
    points = joints_for(path)
    assert [(m.label, m.side) for m in spot(stamps, points)] == [(label, Side.RIGHT)]
    other_arm = np.roll(points, 3, axis=1) * (-1, 1, 1)
    assert [(m.label, m.side) for m in spot(stamps, other_arm)] == [(mirrored(label), Side.LEFT)]


def test_at_the_least_rate_nine_motions_in_ten_are_spotted_and_none_is_mistaken():
    said = {}
    for label in RIGHT_ARM_MOTIONS:
        stamps, path = performed(label, 10)
        said[label] = labels(stamps, joints_for(path))
    assert all(found in ([label], []) for label, found in said.items())
    assert np.mean([bool(found) for found in said.values()]) >= 0.9


def test_slow_skeletons_give_the_same_swipe_and_a_warning():
    stamps, path = performed("swipe_left", rate=5)
    stage = MotionStage([SHIPPED])
    found = [
        stage.process(Skeleton.of(p), t)[1] for t, p in zip(stamps, joints_for(path), strict=True)
    ]
    assert [motion.label for motion in found if motion] == ["swipe_left"]
    assert "under 10 Hz" in stage.problem


@given(
    st.floats(0.65, 1.2), st.floats(-1, 1), st.floats(1.5, 4), st.floats(-20, 20), st.floats(0, 2e9)
)
def test_size_place_heading_and_epoch_do_not_matter(size, x, z, heading, epoch):
    stamps, path = performed("circle_cw", 15)
    points = joints_for(path, size=size, place=0) @ rotation(Y, heading).T + (x, -0.3, z)
    assert labels(stamps + epoch, points) == ["circle_cw"]


def test_both_arms_give_one_message_and_opposed_arms_none():
    stamps, push = performed("push")
    assert labels(stamps, joints_for(push, np.roll(push, 3, axis=0))) == ["push"]
    stamps, swipe = performed("swipe_left")
    assert labels(stamps, joints_for(swipe, swipe)) == []


def test_a_raised_hand_swipes_and_its_return_is_nothing():
    move = Movement(np.random.default_rng(0), np.array([0.45, 0.1, 0.6]))
    for x in (-0.5, 0.45, -0.5):
        move.reach(np.array([x, 0.1, 0.6]), 0.5)
        move.end += 0.6
    stamps = np.arange(0, move.end, 1 / 30)
    assert labels(stamps, joints_for(move.at(stamps))) == ["swipe_left"] * 2


def test_a_held_arm_is_reported_although_it_jitters_and_not_if_it_only_passes():
    stamps, path = performed("arm_out_right", 15)
    out = np.flatnonzero(path[:, 0] > 0.98 * path[:, 0].max())
    path[out[7], 1] += 0.16
    assert labels(stamps, joints_for(path)) == ["arm_out_right"]
    passing = np.delete(path, out[7:], axis=0)
    assert labels(stamps[: len(passing)], joints_for(passing)) == []


@pytest.mark.parametrize("label", ["wave", "swipe_up", "raise_hand"])
def test_the_simulators_own_motions_are_spotted_although_the_hand_leaves_the_view(label):
    actor = Actor(label)
    studio, recognizer = Studio(actor), Recognizer(motions=True)
    frames = (studio.frame(time) for time in np.arange(0, actor.seconds + 0.4, 1 / 15).tolist())
    assert [m for frame in frames if (m := recognizer.process_frame(frame).motion)] == [label]


@pytest.mark.parametrize("forearm", [np.nan, 0.4], ids=["lost", "cut short"])
def test_a_hand_raised_out_of_the_view_is_still_raised(forearm):
    stamps, wrist = performed("raise_hand")
    points = joints_for(wrist)
    high = wrist[:, 1] > 0.7
    elbows = points[high, RIGHT_WRIST - 1]
    points[high, RIGHT_WRIST] = elbows + forearm * (points[high, RIGHT_WRIST] - elbows)
    assert labels(stamps, points) == ["raise_hand"]


def test_a_long_wave_is_one_message():
    stamps = np.arange(0, 13, 1 / 30)
    path = np.outer(0.3 * np.sin(2 * np.pi * 1.5 * np.clip(stamps - 1, 0, 11)), (1, 0, 0)) + (
        0.2,
        0.3,
        0.5,
    )
    assert labels(stamps, joints_for(path)) == ["wave"]


def test_everyday_movement_is_hardly_ever_a_motion():
    rng, alarms = np.random.default_rng(7), []
    for move in (movement(NONE, rng) for _ in range(80)):
        stamps = np.arange(0, move.end, 1 / 15)
        alarms += labels(stamps, joints_for(move.at(stamps)))
    assert len(alarms) <= 2


def test_a_moving_camera_fakes_no_motion():
    stamps = np.arange(0, 8, 1 / 30)
    still = joints_for(np.tile((0.2, 0.1, 0.6), (len(stamps), 1)))
    swung = [
        p @ rotation(Y, 25 * np.sin(3 * t)).T + (0.5 * np.sin(2 * t), 0, 0.6 * np.sin(t))
        for t, p in zip(stamps, still, strict=True)
    ]
    assert labels(stamps, np.array(swung)) == []


@pytest.mark.parametrize("fault", ["untracked", "repeated", "jump", "loop"])
def test_no_motion_spans_a_break_and_the_next_one_is_spotted(fault):
    stamps, path = performed("swipe_left")
    middle = int(np.argmin(np.diff(path[:, 0])))
    points = np.vstack([joints_for(path)] * 2)
    times = np.arange(2 * len(path)) / 30 + 100
    if fault == "untracked":
        points[middle - 5 : middle + 5, RIGHT_WRIST] = np.nan
    else:
        times[middle:] += {"repeated": times[middle - 1] - times[middle], "jump": 5, "loop": -50}[
            fault
        ]
    assert [(m.label, m.start > times[len(stamps)]) for m in spot(times, points)] == [
        ("swipe_left", True)
    ]


def test_smoothing_quietens_a_still_joint_keeps_up_with_a_quick_one_and_bridges_a_gap():
    rng = np.random.default_rng(0)
    smoother = SkeletonSmoother()
    truth = np.tile((0, 0, 2.0), (90, 6, 1))
    truth[60:, :, 0] = np.arange(30)[:, None] / 30 * 1.5
    noisy = truth + rng.normal(0, 0.006, truth.shape)
    noisy[40:43, 2] = np.nan
    errors = (
        np.array([smoother.smooth(Skeleton.of(p), n / 30).points for n, p in enumerate(noisy)])
        - truth
    )
    assert errors[10:60].std() < 0.0045
    assert -errors[65:, :, 0].mean() / 1.5 < 0.015  # Seconds of lag.


def test_dtw_matches_the_textbook_recurrence():
    query, *templates = np.random.default_rng(0).normal(size=(4, 12, 3))
    for template, cost in zip(templates, dtw.warped_costs(query, np.array(templates)), strict=True):
        table = np.full((13, 13), np.inf)
        table[0, 0] = 0
        for i, j in np.ndindex(12, 12):
            table[i + 1, j + 1] = np.square(query[i] - template[j]).sum() + min(
                table[i, j], table[i + 1, j], table[i, j + 1]
            )
        assert cost == pytest.approx(table[-1, -1])


def test_fhnns_extended_nodes_count_turns_and_weigh_distance_by_spread():
    t = np.linspace(0, 1, 40)
    assert fhnn.count_extrema(
        np.dstack((np.sin(6 * np.pi * t), t, 0.001 * np.sin(40 * t)))
    ).tolist() == [[6, 0, 0]]
    rng = np.random.default_rng(0)
    places = np.vstack((rng.normal(0, 0.5, (50, 3)), rng.normal((1, 0, 0), 0.02, (50, 3))))
    arrays = fhnn.fit_fhnn(np.repeat(places[:, None], 40, axis=1), np.repeat((0, 1), 50))
    assert fhnn.nearest_classes(arrays, np.tile((0.75, 0, 0), (1, 40, 1))).tolist() == [[0, 0]]


@pytest.mark.parametrize("name", MOTION_CLASSIFIERS)
def test_a_trained_model_spots_each_repetition_once(name, tmp_path):
    rng = np.random.default_rng(0)
    kinds = ("flap", "clap", "cheer")
    clips = [clip for kind in kinds * 3 for clip in clips_of(invented(kind, rng, repetitions=2))]
    fit_motions(motion_classifier_step(name, {}), clips).save(tmp_path / "m.npz")
    model = MotionModel.load(tmp_path / "m.npz")
    for kind in kinds:
        recording = invented(kind, rng, repetitions=3)
        assert labels(recording.stamps, recording.points, model) == [kind] * 3


def test_a_summary_is_the_same_for_either_arm_and_tells_which_way_a_circle_turns():
    def summary_of(label, swap_arms=False):
        stamps, wrist = performed(label)
        points = joints_for(wrist)
        if swap_arms:
            points = np.roll(points, 3, axis=1) * (-1, 1, 1)
        body = BodyTrack()
        poses = [body.pose(Skeleton.of(p), t).channels for t, p in zip(stamps, points, strict=True)]
        return summary(both_arms(stamps, np.array(poses))[None])[0]

    clockwise = summary_of("circle_cw")
    assert summary_of("circle_cw", swap_arms=True) == pytest.approx(clockwise, abs=1e-3)
    assert np.abs(summary_of("circle_ccw") - clockwise).max() > 1
