"""Letters in a vocabulary of their own, as `teach` stores them, and words spelt with them."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from common import SCRATCH, run
from postures import pictures, shares

from hand_gesture_ros.cli.main import main
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.labels import NONE
from hand_gesture_ros.io.images.decoding import read_color
from hand_gesture_ros.pipeline.stages import classifier_stage
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.teaching.samples import is_teachable
from hand_gesture_ros.teaching.teacher import teach_postures

LETTERS = "abcdefghiklmnopqrstuvwxy"  # J and Z are movements.
WORDS = (  # noqa: SIM905
    "hello robot please bring coffee water stop follow kitchen quick "
    "left right door open yes box move happy view thanks"
).split()
RATE = 30
HOLD, CHANGE, DIP, PAUSE = 0.9, 0.1, 0.4, 1.6  # Seconds.


def letter_rows(folder: Path) -> list[dict[str, str]]:
    rows = csv.DictReader((folder / "index.csv").read_text().splitlines())
    return [row | {"color": str(folder / row["color"])} for row in rows if row["label"] in LETTERS]


@cache
def hand_in(photograph: str) -> Hand | None:
    """Finding it takes most of the time, and does not depend on what has been taught."""
    hands = untaught().process(color=read_color(Path(photograph))).hands
    return next((hand for hand in hands if hand.active), None)


@cache
def untaught() -> Recognizer:
    return Recognizer()


def taught(name: str, rows: list[dict[str, str]]) -> Recognizer:
    lessons = defaultdict(list)
    for row in rows:
        if (hand := hand_in(row["color"])) and is_teachable(hand):
            lessons[row["label"]].append(hand)
    teach_postures(lessons, str(SCRATCH / name), "letters")
    return Recognizer(gestures=SCRATCH / name, vocabulary="letters")


def readings(recognizer: Recognizer, rows: list[dict[str, str]]) -> list[tuple[str, str]]:
    stage = classifier_stage(recognizer.options)
    hands = ((row["label"], hand_in(row["color"])) for row in rows)
    return [
        (label, stage.decide(hand, None, None).label if hand else NONE) for label, hand in hands
    ]


def strangers(data: Path) -> None:
    rows = letter_rows(data / "massey_asl")
    pairs = []
    for signer in sorted({row["subject"] for row in rows}):
        recognizer = taught(signer, [row for row in rows if row["subject"] != signer])
        own = readings(recognizer, [row for row in rows if row["subject"] == signer])
        print(f"massey_asl, {signer} from the other four: {shares(own)}", flush=True)
        pairs += own
    print(f"massey_asl, all: {shares(pairs)}")


def built_in(data: Path) -> None:
    frames = pictures(data / "ntu_kinect")
    where = ["--gestures", str(SCRATCH / "beside"), "--vocabulary", "letters"]
    with (SCRATCH / "report").open("w") as report, redirect_stdout(report):
        main(["teach", "--from", str(data / "pugeault_asl"), "--segmenter", "none", *where])
    answers = []
    for recognizer in (Recognizer(), Recognizer(gestures=SCRATCH / "beside")):
        answers.append([(label, recognizer.process_frame(frame).label) for label, frame in frames])
        print(f"ntu_kinect: {shares(answers[-1])}")
    print("the same on every frame, without and with 24 letters:", answers[0] == answers[1])


def film(word: str, photographs: dict[str, list], rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Each letter is three photographs in turn, with a tremor and noise. Bare wall parts them."""
    wall = np.full_like(photographs[word[0]][0], np.median(photographs[word[0]][0][0], axis=0))
    for previous, letter in zip(" " + word, word, strict=False):
        yield from [wall] * round(RATE * (DIP if letter == previous else CHANGE))
        for index in rng.permutation(len(photographs[letter]))[:3]:
            for _ in range(round(RATE * HOLD / 3)):
                shaken = np.roll(photographs[letter][index], rng.integers(-1, 2, 2), (0, 1))
                yield cv2.add(shaken, rng.integers(0, 3, shaken.shape, np.uint8))
    yield from [wall] * round(RATE * PAUSE)


def edits(text: str, other: str) -> int:
    """Levenshtein's distance."""
    costs = list(range(len(other) + 1))
    for row, character in enumerate(text, 1):
        above, costs = costs, [row]
        for column, theirs in enumerate(other):
            swap = above[column] + (character != theirs)
            costs.append(min(swap, above[column + 1] + 1, costs[-1] + 1))
    return costs[-1]


def spell(recognizer: Recognizer, rows: list[dict[str, str]], title: str) -> None:
    rng = np.random.default_rng(0)
    for signer in sorted({row["subject"] for row in rows}):
        photographs = defaultdict(list)
        for row in rows:
            if row["subject"] == signer:
                photographs[row["label"]].append(read_color(Path(row["color"])))
        recognizer.reset()
        frames = (frame for word in WORDS for frame in film(word, photographs, rng))
        results = (recognizer.process(color=f, stamp=n / RATE) for n, f in enumerate(frames))
        text, truth = " ".join(result.word for result in results if result.word), " ".join(WORDS)
        right = 1 - edits(text, truth) / len(truth)
        print(f"{title}, {signer}: {right:.1%} of {len(truth)} characters\n  {text}", flush=True)


def words(data: Path) -> None:
    """Each signer's video of each letter gave 12 frames."""
    rows = letter_rows(data / "unsw_asl")
    early, late = ([r for n, r in enumerate(rows) if n % 12 // 6 == half] for half in range(2))
    for title, lessons, tests in (("early to late", early, late), ("late to early", late, early)):
        recognizer = taught(title, lessons)
        print(f"unsw_asl, {title}, as photographs: {shares(readings(recognizer, tests))}")
        spell(recognizer, tests, title)


def words_of_strangers(data: Path) -> None:
    recognizer = taught("massey", letter_rows(data / "massey_asl"))
    spell(recognizer, letter_rows(data / "unsw_asl"), "taught from massey_asl")


if __name__ == "__main__":
    run(__doc__, strangers, built_in, words, words_of_strangers)
