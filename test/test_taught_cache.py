"""The cache of taught gestures saves work, and never changes an answer."""

import shutil

import cv2
import numpy as np
import pytest
from simulated import invented, still

from hand_gesture_ros.learning.motions import clips_of
from hand_gesture_ros.perception.depth.bundle import FOLDER_VARIABLE, installed_bundle
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.teaching import motion_fit, posture_readings
from hand_gesture_ros.teaching.library import Library
from hand_gesture_ros.teaching.samples import crop_of


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


def calls_of(monkeypatch, module, name):
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(given) or real(*given))
    return calls


def crop(shape):
    return crop_of(next(hand for hand in Recognizer().process(still(shape)).hands if hand.active))


def label_of(shape):
    return Recognizer().process(still(shape)).label


def test_a_sample_is_read_once_until_it_or_the_network_changes(cache, monkeypatch, tmp_path):
    pinky, other = crop("little_finger"), crop("thumb_and_two")
    reads = calls_of(monkeypatch, posture_readings, "_read")
    Library().add_postures([("pinky", pinky)])
    assert (label_of("little_finger"), label_of("thumb_and_two")) == ("pinky", "unknown")
    Library().rename("pinky", "mine")
    assert (label_of("little_finger"), len(reads)) == ("mine", 1)

    (file,) = Library().folder.rglob("*.png")
    cv2.imwrite(str(file), other)
    assert (label_of("little_finger"), label_of("thumb_and_two")) == ("unknown", "mine")
    Library().add_postures([("pinky", pinky)])
    assert (label_of("little_finger"), len(reads)) == ("pinky", 3)

    bundle = shutil.copytree(installed_bundle().folder, tmp_path / "bundle")
    with (bundle / "hand.onnx").open("ab") as network:
        network.write(b"\x32\x03new")  # ONNX's doc_string field.
    monkeypatch.setenv(FOLDER_VARIABLE, str(bundle))
    posture_readings.hands_in(Library())
    assert len(reads) == 5


@pytest.mark.parametrize("harm", ["deleted", "cut short", "scribbled on", "unwritable"])
def test_whatever_befalls_the_cache_the_gestures_work(cache, harm):
    Library().add_postures([("pinky", crop("little_finger"))])
    Library().add_motions([invented("flap", np.random.default_rng(0))])
    Recognizer(motions=True)
    for file in cache.rglob("*.npz"):
        whole = file.read_bytes()
        half = len(whole) // 2
        rest = b"" if harm == "cut short" else b"scribble" + whole[half + 8 :]
        file.write_bytes(whole[:half] + rest)
    if harm in ("deleted", "unwritable"):
        shutil.rmtree(cache)
    if harm == "unwritable":
        cache.touch()
    recognizer = Recognizer(motions=True)
    assert recognizer.process(still("little_finger")).label == "pinky"
    assert "flap" in recognizer.labels and not recognizer.warnings


def test_a_refit_of_motions_adds_only_the_change_and_equals_a_fresh_fit(cache, monkeypatch):
    monkeypatch.setattr(motion_fit, "_WORTH_KEEPING", 1)
    rng = np.random.default_rng(0)
    library = Library()
    library.add_motions([invented(kind, rng) for kind in ("flap", "clap") for _ in range(3)])
    motion_fit.taught_motion_model(library, ())
    changes = calls_of(monkeypatch, motion_fit, "add_to_sums")
    library.add_motions([invented("cheer", rng)])
    motion_fit.taught_motion_model(library, ())
    library.remove("clap")
    refitted = motion_fit.taught_motion_model(library, ())
    motion_fit.taught_motion_model(library, ())
    assert [sign * len(clips) for _, clips, sign in changes if clips] == [1, -3]

    shutil.rmtree(cache)
    fresh = motion_fit.taught_motion_model(library, ())
    tests = np.array([clips_of(invented(kind, rng))[0].trajectory() for kind in ("flap", "clap")])
    assert refitted.labels == fresh.labels == ("cheer", "flap", "none")
    assert refitted.probabilities(tests) == pytest.approx(fresh.probabilities(tests), abs=1e-3)
