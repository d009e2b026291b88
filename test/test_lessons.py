"""No lesson, import or export spoils what is there already."""

import shutil

import cv2
import numpy as np
import pytest
from simulated import invented, joints_for, performed, still

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.skeleton import Skeleton
from hand_gesture_ros.dashboard.board import Board
from hand_gesture_ros.io.datasets.recordings import Recording
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.teaching.lesson import Lesson
from hand_gesture_ros.teaching.library import MAX_GESTURES, POSTURE, Library


@pytest.fixture
def teach(cli, tmp_path_factory):
    def from_photographs(name, *shapes, words=()):
        folder = tmp_path_factory.mktemp("photographs")
        for number in range(6):
            depth = still(shapes[number % len(shapes)], take=number % 3)
            cv2.imwrite(str(folder / f"{number}.png"), depth)
        return cli("teach", name, "--from", folder, *words)[1]

    return from_photographs


def label_of(shape):
    return Recognizer().process(still(shape, 18, distance=1.2)).label


def taught(folder=""):
    entries = Library(folder).entries()
    return {each.name: (each.taught, each.on) for each in entries if each.taught or not each.on}


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_look_alike_is_stored_off_until_its_rival_makes_way(cli, teach):
    assert "switched off: it is too like 'five'" in teach("hello", "five")
    assert (taught(), label_of("five")) == ({"hello": (6, False)}, "five")
    cli("gestures", "off", "five")
    cli("gestures", "on", "hello")
    assert label_of("five") == "hello"


@pytest.mark.parametrize(("name", "shape"), [("one", "one"), ("pinky", "little_finger")])
def test_a_bad_lesson_leaves_the_gesture_of_that_name_as_it_was(teach, name, shape):
    teach("pinky", "little_finger")
    assert f"{name!r} is unchanged" in teach(name, "five")
    assert taught() == {"pinky": (6, True), f"{name}_2": (6, False)}
    assert (label_of("five"), label_of(shape)) == ("five", name)


def test_a_switched_off_shape_may_go_to_a_new_name_but_not_to_an_old_one(cli, teach):
    cli("gestures", "off", "five")
    assert "too like 'five'" in teach("one", "five")
    assert "Learnt" in teach("hello", "five")


def test_adding_to_a_gesture_is_said_and_stray_samples_are_left_out(cli, teach):
    output = teach("one", "one", "one", "five")
    assert "4 samples to the existing posture 'one'" in output and "Left out 2" in output
    assert "keeps its name" in cli("gestures", "rename", "one", "index")[2]
    teach("pinky", "little_finger")
    assert "already a gesture" in cli("gestures", "rename", "pinky", "Thumb Up")[2]
    assert taught() == {"one": (4, True), "pinky": (6, True)}


def test_a_live_lesson_is_judged_in_the_same_way():
    lesson = Lesson("one", POSTURE, "", now=0)
    (hand,) = (each for each in Recognizer().process(still("five")).hands if each.active)
    for _ in range(5):
        lesson.see_hand(hand, now=4)
    assert "too like 'five'" in lesson.finish()
    assert taught() == {"one_2": (5, False)}


@pytest.mark.parametrize(("name", "stored"), [("hello", "hello"), ("push", "push_2")])
def test_a_motion_that_reads_as_another_is_stored_off(cli, tmp_path, name, stored):
    stamps, path = performed("wave")
    Recording("", stamps, joints_for(path)).save(tmp_path / "wave.csv")
    assert "too like 'wave'" in cli("teach", name, "--from", tmp_path / "wave.csv")[1]
    assert taught() == {stored: (1, False)}
    recognizer = Recognizer(motions=True)
    results = map(recognizer.process_skeleton, map(Skeleton.of, joints_for(path)), stamps)
    assert [result.motion for result in results if result.motion] == ["wave"]


def test_a_two_armed_motion_is_not_mistaken_for_what_one_of_its_arms_does(cli, tmp_path):
    stamps, path = performed("wave")
    Recording("", stamps, joints_for(path, path)).save(tmp_path / "both.csv")
    assert "Learnt" in cli("teach", "cheer", "--from", tmp_path / "both.csv")[1]


def test_an_import_neither_changes_a_gesture_nor_switches_one_off(cli, teach, tmp_path):
    theirs = Library(tmp_path / "theirs")
    cli("gestures", "off", "five", "fist", "--gestures", theirs.folder)
    teach("hello", "five", words=("--gestures", theirs.folder))
    theirs.add_postures([("one", crop) for _, crop in theirs.postures()])
    output = cli("gestures", "import", theirs.folder)[1]
    assert output.count("too like 'five'") == 2 and "left on here: 'fist', 'five'" in output
    assert "Copied 0" in cli("gestures", "import", theirs.folder)[1]
    assert taught() == {"hello": (6, False), "one_2": (6, False)}
    assert label_of("five") == "five"


def test_a_missing_or_damaged_sample_is_named_and_the_rest_work(cli, teach, tmp_path):
    teach("pinky", "little_finger")
    Library().add_motions([invented("flap", np.random.default_rng(seed)) for seed in range(2)])
    missing, damaged, *_ = Library().folder.rglob("*.png")
    (motion, _) = Library().folder.glob("motions/??????????*.csv")
    missing.unlink()
    damaged.write_bytes(damaged.read_bytes()[:100])
    motion.write_text("")
    assert (label_of("five"), label_of("little_finger")) == ("five", "pinky")
    for words in (("list",), ("export", tmp_path / "stick")):
        status, _, messages = cli("gestures", *words)
        assert not status and all(file.name in messages for file in (missing, damaged, motion))
    assert taught(tmp_path / "stick") == {"pinky": (4, True), "flap": (1, True)}


@pytest.mark.parametrize("verb", ["remove", "off"])
def test_one_wrong_name_changes_nothing(cli, teach, verb):
    teach("go", "little_finger")
    assert "'nosuch'" in cli("gestures", verb, "go", "nosuch")[2]
    assert taught() == {"go": (6, True)}


def test_each_export_equals_the_library(cli, teach, tmp_path):
    teach("go", "little_finger")
    changes = [("off", "go", "five"), ("rename", "go", "stay"), ("on", "stay"), ("remove", "stay")]
    for change in changes:
        cli("gestures", *change)
        assert cli("gestures", "export", tmp_path / "stick")[0] == 0
        assert taught(tmp_path / "stick") == taught()
    assert not list(tmp_path.glob("stick/**/*.png"))


def test_an_export_destroys_no_data_set_and_no_other_library(cli, teach, posture_set, tmp_path):
    teach("go", "little_finger")
    shutil.copytree(posture_set, tmp_path / "data_set/postures")
    cli("gestures", "export", tmp_path / "since_taught")
    for library in ("library", "since_taught"):
        teach("theirs", "thumb_and_two", words=("--gestures", tmp_path / library))
    before = files_in(tmp_path)
    for folder in ("data_set", "library", "since_taught"):
        assert "would destroy" in cli("gestures", "export", tmp_path / folder)[2]
    assert "itself" in cli("gestures", "export", Library().folder)[2]
    assert files_in(tmp_path) == before


def test_a_mistyped_gestures_folder_is_named(cli, teach, tmp_path):
    teach("go", "little_finger")
    cv2.imwrite(str(tmp_path / "hand.png"), still("five"))
    for command in (("gestures",), ("recognize", tmp_path / "hand.png")):
        assert "no gestures folder" in cli(*command, "--gestures", tmp_path / "typo")[2]
        assert "no taught" in cli(*command, "--gestures", Library().folder / "postures")[2]


def test_a_full_library_refuses_before_the_lesson(cli, tmp_path):
    crop = np.zeros((16, 16), "u2")
    Library().add_postures([(f"g{number}", crop) for number in range(MAX_GESTURES)])
    (tmp_path / "unread.png").write_text("never opened")
    for words in ((), ("--from", tmp_path / "unread.png")):
        (message,) = cli("teach", "extra", *words)[2].splitlines()
        assert "at most 100 postures" in message
    with pytest.raises(InputError, match="at most 100 postures"):
        Board("", print, print).teach("extra", POSTURE)
