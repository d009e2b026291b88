"""Colour alone and beside depth, through the real networks, on shaded simulated people."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shaded import HD, WEBCAM, both, labels_of, live, photo, picture, true_palm

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.labels import POSTURES, Side
from hand_gesture_ros.perception.color import search, store
from hand_gesture_ros.perception.color.box import Box
from hand_gesture_ros.perception.color.networks import LandmarkNetwork
from hand_gesture_ros.perception.color.runtime import LiteNetwork
from hand_gesture_ros.perception.depth.networks import HandNetwork
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.performance import Actor

pytestmark = pytest.mark.usefixtures("color_networks")
FAR = 2.9  # The chest, which puts the hand at about 2.55 m.


@pytest.fixture
def runs(monkeypatch):
    """A list that grows by one whenever one of MediaPipe's networks is run."""
    calls = []
    run = LiteNetwork.__call__
    monkeypatch.setattr(LiteNetwork, "__call__", lambda *given: calls.append(1) or run(*given))
    return calls


def test_photographs_of_every_posture_are_read_with_no_depth():
    recognizer = Recognizer()
    labels = {posture: recognizer.process(color=photo(posture)).label for posture in POSTURES}
    assert labels == {posture: posture for posture in POSTURES}


def test_a_position_without_depth_is_marked_as_an_estimate():
    result = Recognizer().process(color=photo("five"), camera=WEBCAM)
    truth = true_palm("five", 1.3)
    assert result.estimated and result.hands[0].side == Side.RIGHT
    assert np.linalg.norm(result.position - truth) < 0.25 * truth[2]
    assert not Recognizer().process_frame(both("five")).estimated


@pytest.mark.parametrize(
    "change",
    [
        lambda color: cv2.cvtColor(cv2.cvtColor(color, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB),
        lambda color: color // 5,
        lambda color: color[:, ::-1],
        lambda color: cv2.resize(color, (1920, 1440)),
    ],
    ids=["grey", "dim", "a flipped view of an array", "large"],
)
def test_ordinary_variations_of_a_picture_read_alike(change):
    assert Recognizer().process(color=change(photo("two"))).label == "two"


def test_a_tight_crop_and_a_far_hand_are_found_by_zooming():
    recognizer = Recognizer()
    column, row = WEBCAM.project(true_palm("two", 1.3)).astype(int)
    crop = photo("two")[row - 80 : row + 50, column - 65 : column + 65]
    assert recognizer.process(color=crop).label == "two"
    far = Frame(color=photo("five", 3.3, HD))
    assert recognizer.process_frame(far).label == "five"
    assert labels_of(Recognizer(), [far] * 90)[-1] == "five"


def test_hanging_hands_and_blank_pictures_give_no_posture():
    recognizer = Recognizer()
    for seed in range(4):
        assert recognizer.process(color=photo("rest", 2.2, seed=seed)).label in ("none", "unknown")
    assert recognizer.process(color=np.zeros((480, 640, 3), np.uint8)).label == "none"


def test_a_posture_is_no_surer_than_that_there_is_a_hand(monkeypatch):
    read = LandmarkNetwork.read
    monkeypatch.setattr(LandmarkNetwork, "read", lambda *given: replace(read(*given), presence=0.7))
    result = Recognizer().process(color=photo("five"))
    assert result.label == "five" and result.confidence <= 0.701


def test_two_people_on_a_webcam_each_have_their_own_label_and_keep_their_ids():
    frame = Frame(color=picture(Actor("two", x=-0.3, distance=1.7), Actor("five", 0.6, 1.7)))
    recognizer = Recognizer()
    results = [recognizer.process_frame(live(frame, number)) for number in range(60)]
    seen = [{(h.label, h.track_id, h.operator_id) for h in r.hands if h.shown} for r in results]
    assert seen[40] == seen[59]
    labels, _, owners = zip(*seen[59], strict=True)
    assert sorted(labels) == ["five", "two"] and len(set(owners)) == 2


def test_a_still_hand_is_seldom_read_and_a_changed_one_at_once(runs):
    frames = [Frame(color=photo(posture)) for posture in ["one"] * 60 + ["two"] * 6 + ["rest"] * 3]
    labels = labels_of(Recognizer(), frames)
    assert labels[4:60] == ["one"] * 56 and "one" not in labels[60:]
    assert labels[65] == "two" and labels[66] != "two"
    assert len(runs) < len(frames) / 2


def test_colour_reads_a_hand_beyond_depths_range_and_depth_makes_it_metric():
    for posture in ("one", "five", "thumb_up", "shaka"):
        frame = both(posture, FAR, HD)
        assert Recognizer(use_color=False).process_frame(frame).label == "unknown"
        result = Recognizer().process_frame(frame)
        assert result.label == posture
        assert np.linalg.norm(result.position - true_palm(posture, FAR)) < 0.06
    landmarks = next(hand.landmarks for hand in result.hands if hand.active)
    assert 0.07 < np.linalg.norm(landmarks[9] - landmarks[0]) < 0.12


def test_colour_vouches_for_a_far_hand_that_depths_network_rejects(monkeypatch):
    read = HandNetwork.read

    def doubting(*given):
        reading = read(*given)
        return replace(reading, hand=replace(reading.hand, presence=0.1), present=False, sure=False)

    monkeypatch.setattr(HandNetwork, "read", doubting)
    frame = both("five", FAR, HD)
    assert Recognizer().process_frame(frame).label == "five"
    labels = labels_of(Recognizer(), [frame] * 45 + [replace(frame, color=frame.color * 0)] * 25)
    assert set(labels[25:45]) == {"five"} and labels[-1] == "none"


def test_colour_is_found_without_its_calibration_and_with_a_wide_offset_from_its_pose():
    near_lens = both("two", FAR, HD, lens=(0.05, 0, 0))
    assert Recognizer().process_frame(near_lens).label == "two"
    assert Recognizer().process(near_lens.depth, color=near_lens.color).label == "two"
    apart = both("two", FAR, HD, lens=(0.5, 0, 0))
    assert Recognizer().process_frame(apart).label == "unknown"
    to_color = np.column_stack((np.eye(3), (-0.5, 0, 0)))
    posed = replace(apart, to_color=to_color)
    assert Recognizer().process_frame(posed).label == "two"
    assert Recognizer(mirror=True).process_frame(posed.mirrored()).label == "two"


def test_streams_that_confidently_disagree_give_unknown():
    mixed = replace(both("five"), color=photo("two"))
    assert Recognizer().process_frame(mixed).label == "unknown"
    labels = labels_of(Recognizer(), [mixed] * 60 + [both("five")] * 15)
    assert set(labels[45:60]) == {"unknown"} and labels[-1] == "five"


def test_dark_missing_or_frozen_colour_leaves_depths_answer():
    frame = both("five")
    for color in (frame.color * 0, frame.color // 50, None):
        assert set(labels_of(Recognizer(), [replace(frame, color=color)] * 45)[4:]) == {"five"}
    recognizer = Recognizer()
    frozen = [replace(live(frame, number), color=photo("two")) for number in range(75)]
    results = [recognizer.process_frame(each) for each in frozen]
    assert {result.label for result in results[4:]} == {"five"}
    assert "repeats itself" in results[-1].problem


def test_a_far_posture_ends_soon_after_its_colour_freezes():
    recognizer = Recognizer()
    frames = [live(both("one", FAR, HD), number) for number in range(30)]
    frames[15:] = [replace(frame, color=frames[14].color) for frame in frames[15:]]
    labels = [recognizer.process_frame(frame).label for frame in frames]
    assert labels[14] == "one" and set(labels[21:]) == {"unknown"}


def test_colour_is_hardly_run_while_depth_is_sure(runs):
    labels_of(Recognizer(), [both("five")] * 90)
    assert 1 <= len(runs) <= 3


def test_without_the_networks_depth_works_and_one_line_says_what_they_add(
    monkeypatch, tmp_path, caplog
):
    monkeypatch.setenv(store.FOLDER_VARIABLE, str(tmp_path))
    recognizer = Recognizer()
    assert labels_of(recognizer, [both("five")] * 5)[-1] == "five"
    assert len(caplog.messages) == 1 and "models fetch" in caplog.text
    with pytest.raises(InputError, match="models fetch"):
        recognizer.process(color=photo("five"))


def test_a_damaged_network_is_named_and_depth_goes_on(color_networks, monkeypatch, tmp_path):
    runtime = store.runtime_folder()
    monkeypatch.setenv(store.FOLDER_VARIABLE, str(tmp_path))
    store.runtime_folder().symlink_to(runtime)
    for name in store.SHA256:
        (tmp_path / name).write_bytes((color_networks / name).read_bytes()[:-1])
    result = Recognizer().process_frame(both("five"))
    assert result.label == "five" and "damaged" in result.problem


@given(st.integers(16, 4096), st.integers(16, 4096), st.floats(0, 1), st.floats(0, 1))
def test_every_level_of_the_search_covers_the_whole_picture(width, height, across, down):
    levels = search.levels(width, height)
    for windows in levels:
        distances = (max(abs(w.x - across * width), abs(w.y - down * height)) for w in windows)
        assert min(distances) <= 0.55 * windows[0].side
    assert sum(map(len, levels)) < 100


@given(st.floats(-3.1, 3.1), st.floats(40, 90), st.floats(0.3, 0.7), st.floats(0.3, 0.7))
def test_a_point_in_a_turned_box_maps_back_to_where_it_was_cut_from(turn, side, across, down):
    box = Box(100, 80, side, turn)
    column, row = box.to_image(np.array((across, down)))
    image = cv2.circle(np.zeros((160, 200), np.uint8), (round(column), round(row)), 2, 255, -1)
    rows, columns = np.nonzero(box.cut(image, 100) > 127)
    assert (columns.mean(), rows.mean()) == pytest.approx((100 * across, 100 * down), abs=3)
