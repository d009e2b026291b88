"""Held letters become words."""

import json

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulated import SMALL, still

from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.labels import POSTURES
from hand_gesture_ros.postures.spelling import Speller
from hand_gesture_ros.postures.stage import NO_HAND, Decision
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.teaching.color_sample import ColorSample
from hand_gesture_ros.teaching.fitting import taught_postures


def decision_for(sign):
    """`_` is no hand, `?` an unknown one, and `a?` one that is not quite an a."""
    if sign == "_":
        return NO_HAND
    label = "unknown" if sign.endswith("?") else sign
    chances = {"l": 0.001} | {sign.rstrip("?") or "fist": 0.5}
    return Decision(label, 0.9, label, tuple(chances.items()))


def spelt(script, rate=30):
    """The script holds steps such as `a:0.5`, in seconds."""
    speller = Speller()
    steps = (step.split(":") for step in script.split())
    signs = [sign for sign, seconds in steps for _ in range(round(float(seconds) * rate))]
    words = [speller.see(decision_for(sign), 1e9 + n / rate) for n, sign in enumerate(signs)]
    return [word for word in words if word], speller.text


@pytest.mark.parametrize("rate", [10, 30])
@pytest.mark.parametrize(
    ("script", "words", "rest"),
    [
        ("h:0.6 i:0.6 _:1.5 a:0.6", ["hi"], "a"),
        ("a:9", [], "a"),
        ("a:0.6 e:0.2 b:0.6", [], "ab"),
        ("l:0.6 _:0.4 l:0.6", [], "ll"),
        ("l:0.6 ?:0.7 l:0.6", [], "ll"),
        ("l:0.6 _:0.1 l:0.6 l?:1 l:0.6 e:0.1 l:0.6", [], "l"),
        ("a:0.6 b:0.6 thumb_down:0.6 c:0.6", [], "ac"),
        ("a:0.6 b:0.6 c:0.6 delete:1.4", [], "a"),
        ("a:0.6 delete:3 _:2", [], ""),
        ("a:0.6 five:5", ["a"], ""),
        ("_:9 five:1 7:0.6 _:9", ["7"], ""),
    ],
)
def test_what_a_signer_does_is_what_is_spelt(script, words, rest, rate):
    assert spelt(script, rate) == (words, rest)


@given(st.lists(st.text("abl", min_size=1, max_size=6), max_size=4), st.floats(0.6, 2))
def test_any_words_can_be_spelt_at_any_pace(words, hold):
    steps = []
    for word in words:
        for previous, letter in zip(" " + word, word, strict=False):
            steps += ["_:0.4" if letter == previous else "?:0.1", f"{letter}:{hold}"]
        steps.append("_:1.4")
    assert spelt(" ".join(steps)) == (words, "")


@pytest.mark.parametrize("jump", [-100, 100])
def test_a_jump_in_time_ends_the_word_and_holds_nothing(jump):
    speller = Speller()
    for frame in range(20):
        speller.see(decision_for("a"), 200 + frame / 30)
    assert speller.see(decision_for("b"), 200 + jump) == "a"
    assert not speller.see(decision_for("b"), 200.03 + jump) and not speller.text


def test_a_recording_is_spelt_in_python_and_by_recognize(cli, tmp_path):
    shapes = {"i": "little_finger", "v": "two"}
    for letter, shape in shapes.items():
        (tmp_path / "set" / letter).mkdir(parents=True)
        for take in range(3):
            cv2.imwrite(str(tmp_path / f"set/{letter}/{take}.png"), still(shape, take=take))
    cli("teach", "--from", tmp_path / "set", "--vocabulary", "letters")
    shapes |= {"<": "thumb_down"}
    (tmp_path / "film").mkdir()
    frames = []
    for sign in "vi_iv<___v":
        depth = (
            np.zeros((SMALL.height, SMALL.width), "u2")
            if sign == "_"
            else still(shapes[sign], camera=SMALL)
        )
        frames += [depth] * (15 if sign == "_" else 24)
    recognizer = Recognizer(vocabulary="letters")
    results = [recognizer.process(depth, number / 30) for number, depth in enumerate(frames)]
    assert [result.word for result in results if result.word] == ["vii"]
    assert (results[-1].spelling, recognizer.finish_word()) == ("v", "v")
    assert recognizer.process(frames[0]).spelling == ""

    for number, depth in enumerate(frames):
        cv2.imwrite(str(tmp_path / f"film/{number}.png"), depth)
    lines = cli("recognize", tmp_path / "film", "--vocabulary", "letters", "--json")[1].splitlines()
    assert len(lines) == len(frames)
    assert [word for line in lines if (word := json.loads(line)["word"])] == ["vii", "v"]


@pytest.mark.parametrize(("names", "parted"), [(("u", "v"), True), (("go", "stop"), False)])
def test_only_letters_are_told_apart_by_a_small_detail(names, parted):
    together = next(hand for hand in Recognizer().process(still("two")).hands if hand.active)
    apart = together.landmarks.copy()
    apart[[7, 8]] += (0.004, 0, 0)
    shapes = dict(zip(names, (together.landmarks, apart), strict=True))
    taught = taught_postures(
        [(n, ColorSample(None, shape)) for n, shape in shapes.items()], POSTURES
    )
    chances = taught.merge({}, Hand(together.position, apart))
    assert (chances[names[1]] > 0.8) == parted
