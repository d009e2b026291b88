import csv
import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
from simulated import as_color, empty_room, film, invented, joints_for, performed, still

from hand_gesture_ros.core.camera import KINECT
from hand_gesture_ros.evaluation.cross_validation import make_folds
from hand_gesture_ros.io.datasets.recordings import Recording
from hand_gesture_ros.io.kinect.fakenect import write_dump
from hand_gesture_ros.io.tables import write_table
from hand_gesture_ros.learning import simulated_postures
from hand_gesture_ros.learning.postures import Example
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.performance import Actor, Studio


def lines(output):
    return [json.loads(line) for line in output.splitlines()]


def test_a_still_is_recognised(cli, tmp_path):
    cv2.imwrite(str(tmp_path / "hand.png"), still("ok"))
    status, output, _ = cli("recognize", tmp_path / "hand.png", "--json")
    (result,) = lines(output)
    assert (status, result["label"], result["stamp"], result["motion"]) == (0, "ok", None, None)
    assert result["position"][2] == pytest.approx(0.97, abs=0.05)


def test_a_folder_plays_in_natural_order_past_bad_frames(cli, tmp_path):
    for number in range(1, 13):
        cv2.imwrite(str(tmp_path / f"frame{number}.png"), still("five") * (number != 12))
    (tmp_path / "frame2.png").write_text("not an image")
    status, output, messages = cli("recognize", tmp_path, "--json")
    assert [round(30 * line["stamp"]) for line in lines(output)] == [0, *range(2, 12)]
    assert [line["label"] for line in lines(output)][-2:] == ["five", "none"]
    assert (status, len(messages.splitlines())) == (1, 3)
    assert "frame2.png" in messages and "no valid pixel" in messages
    assert "a Kinect's lens is assumed" in messages


def test_a_fakenect_dump_and_a_skeleton_table_are_read(cli, tmp_path):
    write_dump(tmp_path / "dump", film("two:0.3", camera=KINECT))
    last = lines(cli("recognize", tmp_path / "dump", "--json")[1])[-1]
    assert (last["label"], "right_wrist" in last["joints"]) == ("two", True)
    stamps, path = performed("wave")
    Recording("", stamps, joints_for(path)).save(tmp_path / "wave.csv")
    assert [
        r["motion"]
        for r in lines(cli("recognize", tmp_path / "wave.csv", "--json")[1])
        if r["motion"]
    ] == ["wave"]


def test_evaluate_scores_reports_and_can_fail_a_build(cli, posture_set, tmp_path):
    data = shutil.copytree(posture_set, tmp_path / "set")
    index = (data / "index.csv").read_text()
    (data / "index.csv").write_text(index.replace("26two0.png,two", "26two0.png,<b>x</b>"))
    status, output, messages = cli(
        "evaluate", data, "--json", "--report", tmp_path / "r.html", "--fail-below", 0.99
    )
    score = json.loads(output)
    assert (score["samples"], score["accuracy"], status) == (27, pytest.approx(26 / 27), 1)
    assert "below 0.99" in messages
    page = (tmp_path / "r.html").read_text()
    assert "&lt;b&gt;x" in page and "<b>x" not in page and "data:image/jpeg" in page


@pytest.mark.parametrize(
    "words",
    [
        ("--feature", "radial_signature+lbp", "--classifier", "knn", "--settings", "lbp.radius=2"),
        ("--segmenter", "depth_threshold", "--feature", "sift_bow", "--classifier", "mlp"),
        ("--segmenter", "skin"),
        (),
    ],
)
def test_a_trained_model_is_enough_by_itself(cli, posture_set, tmp_path, words):
    assert cli("train", posture_set, "--output", tmp_path / "m", *words)[0] == 0
    assert (
        json.loads(cli("evaluate", posture_set, "--model", tmp_path / "m", "--json")[1])["accuracy"]
        > 0.85
    )
    depth = still("five", 18, distance=1.2, take=9)
    assert Recognizer(tmp_path / "m").process(depth, color=as_color(depth)).label == "five"


def test_folders_named_by_label_train_a_webcam_model_that_reads_video(cli, posture_set, tmp_path):
    for label in ("fist", "five"):
        (tmp_path / "set" / label).mkdir(parents=True)
        for picture in posture_set.glob(f"*{label}?.jpg"):
            shutil.copy(picture, tmp_path / "set" / label)
    _, output, messages = cli("train", tmp_path / "set", "-o", tmp_path / "m", "--segmenter=skin")
    assert "skin, hog_cells, svm" in output and "other people" in messages
    video = cv2.VideoWriter(
        str(tmp_path / "clip.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 20, (640, 480)
    )
    for _ in range(6):
        video.write(as_color(still("five"))[..., ::-1].copy())
    video.release()
    last = lines(cli("recognize", tmp_path / "clip.avi", "--model", tmp_path / "m", "--json")[1])[
        -1
    ]
    assert (last["label"], last["stamp"]) == ("five", pytest.approx(0.25))
    cv2.imwrite(str(tmp_path / "depth.png"), still("five"))
    assert (
        "needs a colour image"
        in cli("recognize", tmp_path / "depth.png", "--model", tmp_path / "m")[2]
    )


def test_compare_writes_a_table_vectors_scores_and_a_report(cli, posture_set, tmp_path):
    words = ("--features", "hog,centroid_distance", "--classifiers", "knn", "svm", "--jobs", 1)
    files = ("--export", tmp_path, "--output", tmp_path / "s.json", "--report", tmp_path / "r.html")
    assert "3 folds, split by subject" in cli("compare", posture_set, *words, *files)[1]
    results = json.loads((tmp_path / "s.json").read_text())["results"]
    assert [(r["feature"], r["samples"]) for r in results] == [("hog", 27)] * 2 + [
        ("centroid_distance", 27)
    ] * 2
    assert results[-1]["accuracy"] > 0.9
    assert np.shape(list(csv.reader((tmp_path / "hog.csv").read_text().splitlines()))) == (
        28,
        3 + 36,
    )
    assert "//" not in re.sub('base64,[^"]*', "", (tmp_path / "r.html").read_text())


def test_folds_never_split_a_subject_or_a_span():
    examples = [
        Example("", "ab"[n // 5 % 2], f"p{n // 20}", None, f"span {n // 5}") for n in range(100)
    ]
    for split, size in (("subject", 20), ("random", 5)):
        folds = make_folds(examples, split)
        assert np.ptp(folds.reshape(-1, size), axis=1).max() == 0
        assert len(set(folds)) == min(100 // size, 10)


def test_motions_go_through_the_same_commands(cli, tmp_path):
    rng, rows = np.random.default_rng(0), []
    for number, kind in enumerate(("flap", "clap") * 3):
        (recording := invented(kind, rng, 2)).save(tmp_path / f"{number}.csv")
        rows += [
            (f"{number}.csv", kind, f"p{number // 2}", s.start, s.end) for s in recording.spans
        ]
    write_table(tmp_path / "index.csv", ("file", "label", "subject", "start", "end"), rows)
    assert "100.0%" in cli("compare", tmp_path, "--classifiers", "fhnn", "dtw", "--jobs", 1)[1]
    assert cli("train", tmp_path, "-o", tmp_path / "m")[0] == 0
    score = json.loads(
        cli(
            "evaluate",
            tmp_path,
            "--model",
            tmp_path / "m",
            "--json",
            "--report",
            tmp_path / "r.html",
        )[1]
    )
    assert (
        score["accuracy"],
        score["precision"],
        score["recall"],
        score["false_alarms_per_hour"],
    ) == (1, 1, 1, 0)


def test_a_model_is_fitted_from_the_simulator_once(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(simulated_postures, "SAMPLES", 500)
    for _ in range(2):
        recognizer = Recognizer(feature="landmarks", classifier="svm")
        assert [
            recognizer.process(d).label for d in (still("five"), still("thumb_down"), empty_room())
        ] == ["five", "thumb_down", "none"]
        monkeypatch.delattr(simulated_postures, "fit_to_simulator", raising=False)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("recognize", "absent.png"), "absent.png: No such file"),
        (
            ("evaluate", "SET", "--feature", "hogg"),
            "no feature 'hogg'; choose from learned, landmarks",
        ),
        (
            ("evaluate", "SET", "--settings", "lbp.radius=-1"),
            "lbp.radius is '-1', but must be a number from 0.5",
        ),
        (("evaluate", "SET", "--settings", "lbp.radios=1"), "choose from points, radius"),
        (("evaluate", "SET", "--segmenter", "skin"), "hand-gesture train"),
        (("train", "SET", "-o", "m", "--classifier", "tree"), "choose from linear, knn"),
        (
            ("compare", "SET", "--segmenter", "skin", "--features", "learned"),
            "no colour feature 'learned'",
        ),
        (("run", "--camera", "xtion"), "choose from kinect, simulated"),
        (("train", "SET"), "--output"),
    ],
)
def test_a_mistake_gets_one_line(cli, posture_set, words, cause):
    status, _, messages = cli(*(posture_set if word == "SET" else word for word in words))
    assert status and cause in messages and len(messages.splitlines()) == 1


def test_a_missing_image_and_a_lone_sample_are_named(cli, posture_set, tmp_path):
    data = shutil.copytree(posture_set, tmp_path / "set")
    (data / "18two1.png").unlink()
    with (data / "index.csv").open("a") as index:
        index.write(",26two0.png,lonely,p26\n")
    status, _, messages = cli("train", data, "-o", tmp_path / "m")
    assert status and "18two1.png" in messages and "fewer: lonely" in messages
    assert not (tmp_path / "m").exists()


def test_the_version_is_the_packages(cli):
    manifest = ElementTree.parse(Path(__file__).parents[1] / "package.xml")
    assert cli("--version")[:2] == (0, f"hand-gesture {manifest.findtext('version')}\n")


def test_recognize_gives_everyone_in_view(cli, tmp_path):
    actors = Actor("two", x=-0.25, distance=1.45), Actor("five", x=0.53, distance=1.45, seed=18)
    frame = Studio(*actors).frame(0.5, actors[0].at_chest_height())
    cv2.imwrite(str(picture := tmp_path / "two people.png"), frame.depth)
    (result,) = lines(cli("recognize", picture, "--json")[1])
    owners = {hand["label"]: hand["operator_id"] for hand in result["hands"]}
    assert {owners["two"], owners["five"]} == {person["id"] for person in result["people"]}
    (other,) = {"two", "five"} - {result["label"]}
    assert f"others: {other}" in cli("recognize", picture)[1]
