"""Hand shapes as people make them: the 13 postures, and many that mean nothing."""

from __future__ import annotations

import math

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.simulation.geometry import X, Y, Z, unit
from hand_gesture_ros.simulation.hand import HandBuild

# The lowest and highest bend, in degrees, at a finger's three joints.
_BENDS = {
    "|": ((-12, -4, -5), (18, 14, 10)),  # Straight.
    "/": ((-8, 0, 0), (34, 22, 12)),  # Straight, but pulled along by its neighbour.
    ".": ((62, 92, 35), (100, 120, 80)),  # Clenched.
    ",": ((42, 78, 5), (104, 122, 70)),  # Folded loosely.
    "o": ((22, 42, 15), (92, 118, 65)),  # Curled to meet the thumb.
    "r": ((16, 34, 12), (42, 56, 30)),  # Relaxed.
    "c": ((15, 52, 25), (48, 76, 50)),  # Half closed.
    "?": ((-5, 60, 35), (22, 90, 65)),  # Hooked.
    "-": ((55, 0, 0), (85, 25, 15)),  # Straight, at an angle to the palm.
}
# Index to little finger, and what the thumb may do.
_POSTURES = {
    "fist": ("....", ("over", "over", "beside")),
    "one": ("|,,,", ("over", "over", "over", "across")),
    "two": ("||,,", ("over", "over", "across")),
    "three": ("||/,", ("over", "across")),
    "four": ("||||", ("across",)),
    "five": ("||||", ("out", "wide", "out", "wide", "flat")),
    "ok": ("o///", ("pinch",)),
    "thumb_up": ("....", ("wide",)),
    "thumb_down": ("....", ("wide",)),
    "shaka": (",,,|", ("wide",)),
    "l_shape": ("|,,,", ("wide",)),
    "love_you": ("|,,|", ("wide",)),
    "rock": ("|,,|", ("over", "over", "across")),
}
# Clear shapes with no built-in meaning, for trying out teaching.
TEACHABLE = {"little_finger": (",,,|", ("over",)), "thumb_and_two": ("||,,", ("wide",))}
_IDLE_THUMBS = ("loose", "loose", "flat", "out", "facing")
_SHAPES_WITHOUT_MEANING = {
    "relaxed": (("rrrr", "rrrr", "rrrc", "rrcc"), _IDLE_THUMBS),
    "half_closed": (("cccc", "cccc", "rccc", "????"), (*_IDLE_THUMBS, "pinch")),
    "gripping": (("cccc", "rrcc", "oooo"), ("facing", "loose")),
    "bunched": (("----",), ("pinch", "facing", "flat", "out")),
}
# Degrees from the fingers towards the thumb's side, and out of the plane of the palm.
_FREE_THUMBS = {
    "wide": ((27, -16), (92, 34)),
    "out": ((28, -10), (55, 25)),
    "flat": ((17, -5), (32, 18)),
    "loose": ((12, 15), (42, 45)),
    "facing": ((-10, 42), (30, 70)),
}
# What the thumb pinches in place of the index finger, and fingers that stop short of a posture.
_NEAR_MISSES = (
    *[("|/o/", "pinch")] * 4,
    *[("|o//", "pinch")] * 3,
    ("c,,,", "pinch"),
    ("?,,,", "over"),
    (",|,,", "over"),
    ("??,,", "over"),
    ("?,,,", "wide"),
    ("|||,", "wide"),
)
OTHER_SHAPES = (*_SHAPES_WITHOUT_MEANING, "arbitrary", "near_miss")


def make_shape(name: str, build: HandBuild, rng: np.random.Generator, neat: bool = False) -> Array:
    """21 landmarks, in the hand's frame, for a posture or one of `TEACHABLE` or `OTHER_SHAPES`.

    A `neat` shape is the most typical of several.
    """
    if neat:
        tries = np.array([make_shape(name, build, rng) for _ in range(9)])
        return tries[np.abs(tries - np.median(tries, axis=0)).sum(axis=(1, 2)).argmin()]
    if name in _POSTURES | TEACHABLE:
        states, thumbs = (_POSTURES | TEACHABLE)[name]
    elif name == "arbitrary":
        states, thumbs = _arbitrary_states(rng)
    elif name == "near_miss":
        states, thumb = _NEAR_MISSES[rng.integers(len(_NEAR_MISSES))]
        thumbs = (thumb,)
    else:
        choices, thumbs = _SHAPES_WITHOUT_MEANING[name]
        states = choices[rng.integers(len(choices))]
    thumb = thumbs[rng.integers(len(thumbs))]
    if name in ("thumb_up", "thumb_down") and rng.random() < 0.3:
        states = ",,,,"
    elif name == "ok" and rng.random() < 0.3:  # The thumb holds the index finger down.
        states, thumb = ",///", "over"
    low, high = np.array([_BENDS[state] for state in states]).transpose(1, 0, 2)
    # Fingers share tendons, so most of their variation is common.
    effort = 0.65 * rng.random(3) + 0.35 * rng.random((4, 3))
    fan = rng.uniform(0, 0.3) if thumb == "flat" else rng.triangular(0, 0.9, 1.55)
    lean = rng.normal(0, 0.08, 4)
    if name == "ok":
        lean[0] = rng.uniform(0, 0.65)
        effort[0] = rng.random()
        effort[3, 0] = rng.uniform(0, 1.5)
    bends = low + (high - low) * effort
    if rng.random() < 0.25:  # Stretching hard bends the knuckles back and the next joints forward.
        bends += np.outer([state in "|/" for state in states], (-1, 0.9, 0.5)) * rng.uniform(0, 20)
    fingers = build.fingers(bends, _spread(states, fan, rng), lean)
    shape = np.vstack((np.zeros(3), _thumb(thumb, states, fingers, build, rng), *fingers))
    if name not in _SHAPES_WITHOUT_MEANING:  # Flesh gives way to fingers pressed into it.
        shape[:, 2] *= rng.uniform(0.58, 1)
    shape[1:, 0] += rng.normal(-0.02, 0.07) * (np.minimum(shape[1:, 1], 0.09) - 0.04)
    shape[2:4, 0] += rng.uniform(-0.001, 0.008) * np.array([1, 0.6])
    return shape


def _arbitrary_states(rng: np.random.Generator) -> tuple[str, tuple[str, ...]]:
    """A combination of fingers that nobody would take for a posture."""
    if rng.random() < 0.4:  # One thumb or finger away from a posture.
        near_misses = (("||,,", "wide"), (",,,|", "over"), ("|||,", "wide"))
        states, thumb = near_misses[rng.integers(len(near_misses))]
        return states, (thumb,)
    known = {tuple(state in "|/" for state in states) for states, _ in _POSTURES.values()}
    while True:
        states = "".join(rng.choice(list("|||,,,?-"), 4))
        straight = tuple(state == "|" for state in states)
        # Few people can raise three fingers round a folded one, and it looks like `ok`.
        if (straight not in known and sum(straight) < 3) or not (any(straight) or states[0] == ","):
            return states, ("over", "across", "wide", "loose", "pinch")


def _spread(states: str, fan: float, rng: np.random.Generator) -> Array:
    gaps = fan * np.array([0.0, 15, 14, 20]) * rng.uniform(0.6, 1.35, 4)
    spread = gaps[1] - gaps.cumsum() + rng.normal(0, 1.5, 4) + rng.normal(0, 4)
    if states[:3] == "||,":
        spread[:2] = np.array([14, -12]) * rng.uniform(0.25, 1.35) + rng.normal(0, 4)
    elif states == "||/,":
        spread[:3] = np.array([16, 0, -16]) * rng.uniform(0.3, 1.2) + rng.normal(0, 2.5, 3)
    elif states[:2] == "|,":
        spread[0] = rng.uniform(-17, 15)
    elif states[1:] == "///":
        spread[1:] += rng.uniform(-4, 12) - rng.uniform(0, 9) * np.arange(3)
    if states[2:] == ",|":
        spread[3] = -rng.uniform(3, 44)
    return np.asarray(spread * [0.2 if state in ".,-" else 1 for state in states])


def _thumb(
    action: str, states: str, fingers: Array, build: HandBuild, rng: np.random.Generator
) -> Array:
    if action in _FREE_THUMBS:
        low, high = np.radians(_FREE_THUMBS[action])
        swing, lift = rng.triangular(low, low + 0.25 * (high - low), high)
        direction = math.cos(lift) * (math.sin(swing) * X + math.cos(swing) * Y)
        reach = build.thumb_bones.sum() * (1 - 0.04 * rng.random() ** 2)
        tip = build.thumb_base + reach * (direction + math.sin(lift) * Z)
        bends_back = action == "wide" and rng.random() < 0.55
        return build.thumb(tip, Y if bends_back else X - 0.5 * Y)
    folded = [index for index, state in enumerate(states) if state in ".,"]
    if action == "pinch":
        finger = fingers[max(states.find("o"), 0)]
        tip = finger[3] + 0.012 * unit(rng.normal(0, 0.5, 3) - Y)
        tip += (finger[2] - finger[3]) * rng.random() ** 2
    elif action == "beside":
        tip = fingers[0, 1] + (0.019, 0, -rng.uniform(0, 0.015))
    elif action == "over" and folded:
        finger = fingers[rng.choice(folded[:2])]
        tip = finger[1] + (finger[2] - finger[1]) * rng.uniform(0.1, 1.1)
        tip += (0.004, -0.004, rng.uniform(0.004, 0.017))
    else:
        tip = rng.uniform((-0.028, 0.048, 0.02), (0.02, 0.088, 0.042)) * build.size
    return build.thumb(tip + rng.normal(0, 0.003, 3), X + Z * rng.uniform(-0.1, 0.8))
