"""What new networks must do, as the product runs them, on scenes that they have never seen."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hand_gesture_ros.core.labels import POSTURES
from hand_gesture_ros.perception.depth.bundle import FOLDER_VARIABLE
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.manner import USUAL, Manner
from hand_gesture_ros.simulation.objects import Rng
from hand_gesture_ros.simulation.trials import WITHOUT_MEANING, Trial, empty_trial, hand_trial
from training.run import Run


@dataclass(frozen=True)
class Check:
    name: str
    make: Callable[[Rng], Trial]
    count: int
    least_right: float  # Where there is no posture, `none` and `unknown` are both right.
    most_wrong: float


def _posture(rng: Rng, manner: Manner = USUAL, roll: float = 0.0) -> Trial:
    return hand_trial(rng, str(rng.choice(POSTURES)), rng.uniform(0.6, 1.5), manner, roll)


def _without_meaning(rng: Rng) -> Trial:
    return hand_trial(rng, str(rng.choice(WITHOUT_MEANING)), rng.uniform(0.6, 1.7))


# The limits leave room for chance in so few scenes: they catch a failed run, not a slight loss.
CHECKS = (
    Check("postures", _posture, 300, 0.92, 0.02),
    Check("children", lambda rng: _posture(rng, Manner(child=True)), 150, 0.75, 0.04),
    Check("any side", lambda rng: _posture(rng, Manner(any_side=True)), 150, 0.8, 0.04),
    # A turned still with no trunk in view is `unknown` by design, however good the networks are.
    Check("any roll", lambda rng: _posture(rng, roll=rng.uniform(0, 360)), 150, 0.62, 0.03),
    Check("idle hands", _without_meaning, 300, 0.96, 0.04),
    Check("empty rooms", empty_trial, 400, 0.997, 0.003),
)


def passes(run: Run) -> bool:
    os.environ[FOLDER_VARIABLE] = str(run.bundle)
    recognizer = Recognizer(use_color=False, gestures=run.work / "no gestures")
    verdicts = [_meets(check, recognizer, run.rng(f"gate: {check.name}")) for check in CHECKS]
    return all(verdicts)


def _meets(check: Check, recognizer: Recognizer, rng: Rng) -> bool:
    trials = (check.make(rng) for _ in range(check.count))
    truth, said = np.transpose([(t.truth, recognizer.process_frame(t.frame).label) for t in trials])
    named = np.isin(said, POSTURES)
    wrong = np.mean(named & (said != truth))
    right = np.mean(np.where(np.isin(truth, POSTURES), said == truth, ~named))
    met = bool(right >= check.least_right and wrong <= check.most_wrong)
    print(f"{check.name}: {right:.1%} right, {wrong:.1%} wrong: {'passed' if met else 'FAILED'}")
    return met
