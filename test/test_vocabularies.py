"""Named sets of gestures: what is recognised under each, and what none may take away."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from simulated import invented, joints_for, performed, still

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.io.datasets.recordings import Recording, Span
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.pipeline.stages import classifier_stage, motion_stage
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.teaching.library import Library
from hand_gesture_ros.teaching.samples import first_motion_in
from hand_gesture_ros.teaching.uses import note_use


@pytest.fixture
def teach(cli, tmp_path_factory):
    def from_photographs(name, shape, vocabulary=""):
        folder = tmp_path_factory.mktemp("photographs")
        for take in range(3):
            cv2.imwrite(str(folder / f"{take}.png"), still(shape, take=take))
        return cli("teach", name, "--from", folder, "--vocabulary", vocabulary)[1]

    return from_photographs


def labels_under(vocabulary, *shapes):
    recognizer = Recognizer(vocabulary=vocabulary)
    return [recognizer.process(still(shape)).label for shape in shapes]


def homes_of(label, folder=""):
    return Library(folder).vocabularies().holding(label)


def test_a_shape_means_one_thing_in_each_vocabulary(teach):
    assert "Learnt" in teach("v", "two", "Letters")
    assert labels_under("", "two", "five") == ["two", "five"]
    assert labels_under("letters", "two", "five", "thumb_down") == ["v", "unknown", "thumb_down"]
    recognizer = Recognizer()
    recognizer.use_vocabulary("letters")
    with pytest.raises(InputError, match="no vocabulary 'leters'; choose from default, Letters"):
        recognizer.use_vocabulary("leters")
    assert recognizer.process(still("two")).label == "v"


def test_a_lesson_is_compared_with_every_vocabulary_that_it_would_change(teach):
    teach("peace", "two", "signs")
    assert "too like 'peace'" in teach("victory", "two", "signs")
    assert "too like 'five'" in teach("one", "five", "signs")
    assert (homes_of("one"), labels_under("", "five")) == (["default"], ["five"])


def test_letters_may_resemble_each_other(teach):
    teach("v", "two", "letters")
    assert "off" not in teach("u", "two", "letters")


def test_gestures_are_moved_shared_renamed_and_dropped(cli, teach):
    teach("pinky", "little_finger")
    assert "Moved out of default: 'pinky'" in cli("vocabulary", "add", "a", "Pinky", "fist")[1]
    assert labels_under("", "little_finger", "fist") == ["unknown", "fist"]
    cli("vocabulary", "add", "default", "pinky")
    cli("gestures", "rename", "pinky", "small")
    assert homes_of("small") == ["default", "a"]
    cli("vocabulary", "remove", "default", "small")
    assert cli("vocabulary", "list", "a")[1] == "a: fist, small\n"
    assert "switched off: 'small'" in cli("vocabulary", "delete", "a")[1]
    assert Library().switched_off() == {"small"} and Library().vocabularies().names == ["default"]


def test_a_removed_gesture_leaves_no_place_for_a_namesake(cli, teach):
    teach("pinky", "little_finger", "a")
    cli("gestures", "remove", "pinky")
    teach("pinky", "little_finger")
    assert homes_of("pinky") == ["default"] and cli("vocabulary", "list", "a")[1] == "a: empty\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("add", "a", "fist", "nosuch"), "no gesture named 'nosuch'"),
        (("add", "\u200d"), "printable"),
        (("remove", "default", "five"), "switch 'five' off instead"),
        (("remove", "nosuch", "five"), "no vocabulary 'nosuch'"),
        (("delete", "Default"), "cannot be deleted"),
        (("use",), "needs the name"),
    ],
)
def test_a_wrong_command_is_explained_and_changes_nothing(cli, words, cause):
    status, _, messages = cli("vocabulary", *words)
    assert status and cause in messages and not Library().revision()


def test_what_teleoperation_uses_stays_in_default(cli, teach, tmp_path):
    teach("halt", "little_finger")
    (tmp_path / "teleop.yaml").write_text("stop: [halt]")
    note_use(Library().folder, tmp_path / "teleop.yaml", {})
    cli("vocabulary", "add", "a", "halt")
    assert homes_of("halt") == ["default", "a"]
    cli("vocabulary", "remove", "default", "halt")
    assert "teleoperation uses 'halt'" in cli("vocabulary", "delete", "a")[2]


def test_vocabularies_are_exported_and_imported(cli, teach, tmp_path):
    teach("v", "two", "letters")
    cli("vocabulary", "add", "letters", "five")
    cli("gestures", "export", tmp_path / "stick")
    assert (
        "off" not in cli("gestures", "import", tmp_path / "stick", "--gestures", tmp_path / "b")[1]
    )
    listings = [cli("vocabulary", "--gestures", tmp_path / name)[1] for name in ("stick", "b")]
    assert listings == [cli("vocabulary")[1]] * 2


def test_an_older_export_brings_no_gesture_back_into_default(cli, teach, tmp_path):
    teach("pinky", "little_finger")
    cli("gestures", "export", tmp_path / "stick")
    Library().remove_samples([min(Library().sample_files())])
    cli("vocabulary", "add", "a", "pinky")
    assert "Copied 1" in cli("gestures", "import", tmp_path / "stick")[1]
    assert homes_of("pinky") == ["a"]


@pytest.mark.parametrize(("stop", "shape"), [("five", "five"), ("halt", "little_finger")])
def test_no_vocabulary_takes_a_stop_posture_away_or_its_place(teach, stop, shape):
    teach("halt", "little_finger")
    teach("hello", shape, "signs")
    teach("peace", "two", "signs")
    stage = classifier_stage(Options(vocabulary="signs"), stop_gestures=[stop])
    results = (Recognizer().process(still(each)) for each in (shape, "two"))
    hands = [next(hand for hand in result.hands if hand.active) for result in results]
    assert [stage.decide(hand, hand.vector, None).label for hand in hands] == [stop, "peace"]


def test_no_vocabulary_takes_a_stop_motion_away_or_its_place(cli, tmp_path):
    stamps, path = performed("wave")
    wave = Recording("", stamps, joints_for(path), [Span(0, stamps[-1], "wave")])
    wave.save(tmp_path / "wave.csv")
    flap = invented("flap", np.random.default_rng(0))
    Library().add_motions([flap] * 2, homes={"flap": ["signs"]})
    cli("teach", "hello", "--from", tmp_path / "wave.csv", "--vocabulary", "signs")
    options = Options(vocabulary="signs")
    assert motion_stage(options).labels == {"hello", "flap", "arms_crossed"}
    assert first_motion_in(wave, motion_stage(options)) == "hello"
    guarded = motion_stage(options, stop_gestures=["wave"])
    assert [first_motion_in(each, guarded) for each in (wave, flap)] == ["wave", "flap"]
    assert "too like 'wave'" in guarded.warnings[0]
    assert "flap" not in motion_stage(replace(options, vocabulary="")).labels
