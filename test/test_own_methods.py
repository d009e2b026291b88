"""Features and classifiers from the user's own files and packages."""

import json
import pickle
import shutil
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hand_gesture_ros.msg import GestureStamped
from paths import REPOSITORY
from shaded import photo, write_picture
from simulated import invented, still
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.evaluation.cross_validation import compare_motions, make_folds
from hand_gesture_ros.evaluation.estimators import estimator_step
from hand_gesture_ros.evaluation.transformers import HandFeatures, load_hands
from hand_gesture_ros.learning import simulated_postures
from hand_gesture_ros.learning.motions import clips_of
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.postures.model import PostureModel
from hand_gesture_ros.recognizer import Recognizer

RINGS = "my_methods:rings"


def forget_imports():
    for name in ("my_methods", "faulty"):
        sys.modules.pop(name, None)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    shutil.copy(REPOSITORY / "examples/my_methods.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    forget_imports()


@pytest.fixture
def train(cli, posture_set):
    def run(feature, *words):
        status, _, messages = cli("train", posture_set, "-o", "m.npz", "--feature", feature, *words)
        forget_imports()
        return status, messages

    return run


def edit(old, new):
    path = Path("my_methods.py")
    path.write_text(path.read_text().replace(old, new))
    forget_imports()


def test_own_features_and_estimators_are_compared(cli, posture_set):
    features = (RINGS, "my_methods:reach+hog")
    classifiers = ("knn", "my_methods:lda", "sklearn.svm:SVC", "sklearn.dummy:DummyClassifier")
    status, output, _ = cli(
        *("compare", posture_set, "--features", *features, "--classifiers", *classifiers),
        *("--settings", f"{RINGS}.count=3 sklearn.svm:SVC.C=1e4 sklearn.svm:SVC.kernel=linear"),
        *("--json", "--jobs", 1, "--export", "vectors", "--report", "report.html"),
    )
    assert status == 0
    for result in json.loads(output)["results"]:
        assert (result["accuracy"] > 0.7) == ("Dummy" not in result["classifier"]), result
    assert Path("vectors/my_methods.rings.csv").read_text().split()[0].endswith(",v35")


def test_an_estimator_is_compared_on_motions():
    rng = np.random.default_rng(0)
    clips = [clip for kind in ("flap", "clap") for clip in clips_of(invented(kind, rng, 4))]
    step = estimator_step("sklearn.svm:SVC", {}, ())
    (entry,) = compare_motions(clips, make_folds(clips, "random", 2), [step], 1)
    assert entry.score.accuracy == 1


def test_a_model_imports_its_feature_only_when_the_user_names_it(train):
    assert train(RINGS, "--settings", f"{RINGS}.count=5")[0] == 0
    PostureModel.load(Path("m.npz"))
    with pytest.raises(InputError, match=f"m.npz.*give '{RINGS}' as the feature"):
        Recognizer("m.npz")
    with pytest.raises(InputError, match="was made for the feature"):
        Recognizer("m.npz", feature="hog")
    assert "my_methods" not in sys.modules
    result = Recognizer("m.npz", feature=RINGS).process(still("two"))
    assert (result.label, result.features.shape) == ("two", (60,))


def test_a_feature_that_has_changed_since_training_is_refused(train):
    train(RINGS)
    edit("a dartboard", "a target")
    assert Recognizer("m.npz", feature=RINGS).process(still("fist")).label == "fist"
    edit("arctan2(x, y)", "arctan2(y, x)")
    with pytest.raises(InputError, match=r"m\.npz.*other numbers.*train again"):
        Recognizer("m.npz", feature=RINGS)


def test_without_a_model_it_is_fitted_to_the_simulator_and_again_after_an_edit(monkeypatch):
    monkeypatch.setattr(simulated_postures, "SAMPLES", 160)
    before = Recognizer(feature="my_methods:reach")
    assert before.process(still("five")).ranking[0][0] == "five"
    edit("distances[1:]", "distances[4::4]")
    after = Recognizer(feature="my_methods:reach").process(still("five"))
    assert (after.ranking[0][0], len(after.features)) == ("five", 5)


def test_an_installed_package_registers_methods(cli, train, posture_set, tmp_path):
    (info := tmp_path / "theirs-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: theirs\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        f"[hand_gesture_ros.features]\nrings = {RINGS}\nbroken = gone:away\nhog = gone:away\n"
        "[hand_gesture_ros.classifiers]\nlda = my_methods:lda\n"
    )
    sys.path.append(str(tmp_path))
    listing = cli("methods")[1]
    assert "rings.count=8" in listing and "broken failed" in listing
    words = ("--features", "rings", "hog", "--classifiers", "lda", "--jobs", 1)
    assert cli("compare", posture_set, *words, "--settings", "lda.shrinkage=0.5")[0] == 0
    assert train("rings", "--settings", "rings.count=4")[0] == 0
    assert Recognizer("m.npz").process(still("five")).label == "five"
    shutil.rmtree(info)
    with pytest.raises(InputError, match="install the package"):
        Recognizer("m.npz")


@pytest.mark.parametrize(
    ("code", "feature", "cause"),
    [
        ("", "absent:f", "no module absent"),
        ("", "faulty.py:f", "should read like"),
        ("", "faulty:f", "faulty.py defines no f"),
        ("import absent", "faulty:f", "faulty.py, line 1: ModuleNotFoundError"),
        ("def f(:", "faulty:f", "SyntaxError"),
        ("raise SystemExit(3)", "faulty:f", "SystemExit"),
        ("f = 3", "faulty:f", "must be a function"),
        ("def f(hand):\n  return 1 / 0", "faulty:f", "faulty.py, line 2: ZeroDivisionError"),
        ("def f(hand): return 'many'", "faulty:f", "real numbers"),
        ("def f(hand): return []", "faulty:f", "0 numbers"),
        ("def f(hand): return [float('nan')]", "faulty:f", "NaN"),
        ("def f(hand): return hand.mask.nonzero()", "faulty:f", "as many numbers for every hand"),
        ("from random import random\ndef f(hand): return [random() ** 9 for _ in 'abcd']",
         "faulty:f", "fixed seed"),
    ],
)  # fmt: skip
def test_a_faulty_feature_gets_one_line(train, code, feature, cause):
    Path("faulty.py").write_text(code)
    status, messages = train(feature)
    assert status == 1 and cause in messages.splitlines()[-1]
    assert not Path("m.npz").exists()


def test_an_estimator_that_cannot_serve_gets_one_line(cli, train, posture_set):
    assert "only in `compare`" in train("hog", "--classifier", "sklearn.svm:SVC")[1]
    for words, cause in (
        (["sklearn.svm:SVR"], "not a scikit-learn classifier"),
        (["sklearn.svm:SVC", "--settings", "sklearn.svm:SVC.d=1"], "no sklearn.svm:SVC setting"),
        (["sklearn.svm:SVC", "--settings", "sklearn.svm:SVC.C=-1"], "sklearn.svm:SVC failed"),
    ):
        common = ("compare", posture_set, "--features", "hog", "--jobs", 1, "--classifiers")
        assert cause in cli(*common, *words)[2]


def test_features_are_scikit_learn_transformers(posture_set):
    hands, labels, subjects = load_hands(posture_set)
    search = GridSearchCV(
        make_pipeline(HandFeatures(), SVC(C=100)),
        {"handfeatures__feature": ["sift_bow", RINGS, "learned"]},
        cv=LeaveOneGroupOut(),
        error_score="raise",
    )
    assert search.fit(hands, labels, groups=subjects).best_score_ > 0.9
    fitted = pickle.loads(pickle.dumps(HandFeatures("hog").fit(hands)))
    rows = fitted.transform([hands[0], Hand(np.array([0, 0, 1.0]))])
    assert np.isfinite(rows[0]).all() and np.isnan(rows[1]).all()


def test_the_live_graph_runs_an_own_feature_and_says_unknown_while_it_fails(ros, train, tmp_path):
    edit("    y, x =", "    assert not __import__('os').path.exists('fault')\n    y, x =")
    train(RINGS)
    gestures = ros.listen(GestureStamped, "gesture")
    ros.start_graph(options=Options(model="m.npz", feature=RINGS, motions=False))
    with ros.camera().showing(still("two")):
        gestures.wait_for_label("two")
        (tmp_path / "fault").touch()
        gestures.wait_for_label("unknown")
        ros.children["feature_extractor"].says("my_methods.py, line")
        (tmp_path / "fault").unlink()
        gestures.wait_for_label("two")


def test_an_own_feature_of_landmarks_learns_from_a_webcam(cli, color_networks, tmp_path):
    for label, seed, distance in product(("one", "five"), (26, 20), (1.1, 1.3)):
        path = tmp_path / f"set/{label}/p{seed}/{distance}.png"
        write_picture(path, photo(label, distance, seed=seed))
    words = ("--features", "my_methods:reach", "--classifiers", "knn", "--jobs", 1)
    assert "100.0%" in cli("compare", "set", *words)[1]
    hands = load_hands("set", reads="landmarks").hands
    assert HandFeatures("my_methods:reach").fit_transform(hands).shape == (8, 20)
