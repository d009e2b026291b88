"""Pointing, two-arm signals, the hand's pose and an arm that follows it."""

import json
import math
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import numpy as np
from arm_films import ARRIVES, Film, idle_films, pointing_films, signal_films
from common import run
from following import SQUARE_AND_TURN, TAKING_HOLD, Leader, degrees_apart, follow_trial
from scipy.ndimage import uniform_filter1d

from hand_gesture_ros.core.camera import KINECT, Camera
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.hand import INDEX_TIP, THUMB_TIP, palm_centre
from hand_gesture_ros.core.labels import SIGNALS, Side
from hand_gesture_ros.core.rotations import matrix_of
from hand_gesture_ros.core.skeleton import Skeleton
from hand_gesture_ros.io.datasets.recordings import read_motion_index, read_recording
from hand_gesture_ros.io.images.decoding import read_depth
from hand_gesture_ros.motions.two_arms import TwoArmSpotter
from hand_gesture_ros.perception.hand_pose import HandPoses, palm_orientation
from hand_gesture_ros.pointing.stage import PointingStage
from hand_gesture_ros.recognizer import Recognizer, Result
from hand_gesture_ros.simulation.geometry import degrees_between
from hand_gesture_ros.simulation.performance import Actor, Studio
from hand_gesture_ros.simulation.render import render
from hand_gesture_ros.simulation.scenes import KINECT_SENSOR, person_scene

FIRST_SEED = 5000  # The thresholds were set on lower seeds.
# Model-labelled from the colour images. The seated person points throughout. The standing one
# holds an arm at the camera, or has it low; in the other frames they are between poses.
D435_STANDING_POINTS, D435_STANDING_RESTS = (3, 4, 5, 6, 21, 22, 23), range(11, 18)
D435_RATE = 6  # It is not stated.
EVERYDAY = ("walk", "jog", "sit_to_stand", "stand_to_sit", "lunge", "squat")


def watch(recognizer: Recognizer, film: Film) -> list[Result]:
    recognizer.reset()
    return [recognizer.process_frame(frame) for frame in film.frames]


def signals_in(results: list[Result]) -> list[str]:
    return [result.motion for result in results if result.motion in SIGNALS]


def pointing(_: Path) -> None:
    recognizer, count = Recognizer(motions=True), 80
    prompt = chosen = covered = 0
    errors = []
    for film in pointing_films(count, FIRST_SEED):
        results = watch(recognizer, film)
        prompt += any(r.pointing and r.stamp <= ARRIVES + 0.7 for r in results)
        if ray := results[-1].pointing:
            errors.append(degrees_between(ray.direction, film.direction))
            covered += errors[-1] < math.degrees(ray.uncertainty)
            angles = [degrees_between(ray.direction, each - ray.origin) for each in film.objects]
            chosen += np.argmin(angles) == 1
    print(f"of {count}: {prompt} reported within 0.7 s, {chosen} nearest the right object")
    print(f"median error {np.median(errors):.1f} degrees; {covered} within their uncertainty")


def signals(_: Path) -> None:
    recognizer, count = Recognizer(motions=True), 20
    for name in SIGNALS:
        films = signal_films(name, count, FIRST_SEED)
        print(name, dict(Counter("+".join(signals_in(watch(recognizer, f))) for f in films)))
    false: Counter[str] = Counter()
    for film in idle_films(30, FIRST_SEED):
        results = watch(recognizer, film)
        false.update(f"{film.name}: {signal}" for signal in signals_in(results))
        if any(person.pointing for result in results for person in result.people):
            false[f"{film.name}: pointing"] += 1
    print(f"false in 30 look-alike poses: {dict(false)}")


def real_depth(data: Path) -> None:
    folder = data / "d435_pointing"
    camera = Camera(**json.loads((folder / "camera.json").read_text()))
    recognizer = Recognizer(motions=True)
    seated, standing = set(), set()
    paths = sorted((folder / "depth").iterdir())
    for number, path in enumerate(paths):
        result = recognizer.process(read_depth(path), number / D435_RATE, camera=camera)
        for person in result.people:
            if person.pointing and person.position[0] < 0.15:
                seated.add((number, person.pointing.side))
            elif person.pointing:
                standing.add(number)
    on_knee = sum(side == Side.LEFT for _, side in seated)
    print(f"seated: {len(seated) - on_knee} of {len(paths)}; their hand on a knee: {on_knee}")
    print(f"standing: {len(standing & {*D435_STANDING_POINTS})} of {len(D435_STANDING_POINTS)}")
    print(f"standing at rest: {len(standing & {*D435_STANDING_RESTS})}")


def real_joints(data: Path) -> None:
    recognizer = Recognizer(motions=True)
    crossed, false = [], Counter()
    for name in ("utd_mhad", "utkinect"):
        for path, spans in read_motion_index(data / name / "index.csv").items():
            label = spans[0].label
            if name == "utd_mhad" and label not in (*EVERYDAY, "arm_cross"):
                continue
            # UTKinect's people walk, sit, pick up and carry until they first throw.
            until = next((span.start for span in spans if span.label == "throw"), math.inf)
            recording = read_recording(path)
            recognizer.reset()
            results = [
                recognizer.process_skeleton(Skeleton.of(points), stamp)
                for stamp, points in zip(recording.stamps.tolist(), recording.points, strict=True)
                if stamp < until
            ]
            if label == "arm_cross":
                crossed.append("arms_crossed" in signals_in(results))
                continue
            false.update(f"{path.stem}: {signal}" for signal in signals_in(results))
            if any(result.pointing for result in results):
                false[f"{path.stem}: pointing"] += 1
    print(f"arm_cross: {sum(crossed)} of {len(crossed)}\nfalse: {dict(false)}")


def hand_pose(_: Path) -> None:
    rng, recognizer, rows = np.random.default_rng(FIRST_SEED), Recognizer(), []
    for shape in ("five", "ok", "l_shape", "fist") * 12:
        scene = person_scene(rng, shape, 0.9, furnished=False)
        truth, exact = scene.hands[0], render(scene.shapes, KINECT)
        recognizer.reset()
        hands = []
        for number in range(20):
            frame = Frame(KINECT_SENSOR.observe(exact, KINECT, rng), None, KINECT, number / 30)
            seen = recognizer.process_frame(frame).hands
            palm = palm_centre(truth.landmarks)
            hands += [h for h in seen if h.palm is not None and math.dist(h.palm, palm) < 0.1]
        if len(hands) < 16:
            continue
        turns = [matrix_of(hand.orientation) for hand in hands[8:]]
        mean = np.linalg.svd(np.mean(turns, axis=0))
        gap = math.dist(*truth.landmarks[[THUMB_TIP, INDEX_TIP]])
        rows.append(
            (
                degrees_apart(turns[-1], matrix_of(palm_orientation(truth.landmarks, truth.side))),
                1000 * abs(hands[-1].pinch - gap),
                1000 * np.linalg.norm(np.std([hand.palm for hand in hands[8:]], axis=0)),
                math.sqrt(np.mean([degrees_apart(t, mean[0] @ mean[2]) ** 2 for t in turns])),
            )
        )
    turn, pinch, shake, wobble = np.median(rows, axis=0)
    print(f"{len(rows)} of 48 hands, medians: orientation {turn:.1f} degrees, pinch {pinch:.1f} mm")
    print(f"jitter {shake:.1f} mm and {wobble:.1f} degrees")


def lag(_: Path) -> None:
    """How far the smoothed pose trails each frame's own reading, round the square and the turn."""
    for seed in range(FIRST_SEED, FIRST_SEED + 3):
        leader = Leader(seed, SQUARE_AND_TURN)
        studio, recognizer = Studio(leader, seed=seed), Recognizer()
        stamps, read, smoothed = [], [], []
        for now in np.arange(0, leader.seconds, 1 / 30).tolist():
            hands = recognizer.process_frame(studio.frame(now, leader.viewpoint)).hands
            for hand in hands:
                if hand.active and hand.palm is not None and now > TAKING_HOLD[-1][0]:
                    turn = matrix_of(palm_orientation(hand.landmarks, hand.side))
                    stamps.append(now)
                    read.append((*hand.position, *turn.ravel()))
                    smoothed.append((*hand.palm, *matrix_of(hand.orientation).ravel()))
        position, turning = (
            delay_between(np.array(stamps), np.array(read)[:, part], np.array(smoothed)[:, part])
            for part in (slice(3), slice(3, None))
        )
        print(f"position {1000 * position:.0f} ms, orientation {1000 * turning:.0f} ms")


def delay_between(stamps: np.ndarray, early: np.ndarray, late: np.ndarray) -> float:
    """Both are averaged over half a second first, so that noise does not choose the delay."""
    early, late = (uniform_filter1d(each, 15, axis=0) for each in (early, late))

    def mismatch(delay: float) -> float:
        delayed = [np.interp(stamps - delay, stamps, column) for column in early.T]
        return float(np.square(np.transpose(delayed) - late).sum())

    return min(np.arange(0, 0.25, 0.002), key=mismatch)


def reclutching(_: Path) -> None:
    """The clutch opens, the hand moves 15 cm, and the clutch closes on it again."""
    route = (
        *TAKING_HOLD,
        (3.0, "thumb_up", 0, 0, 0),
        (4.0, "thumb_up", 0.15, 0, 0),
        (4.3, "fist", 0.15, 0, 0),
        (6.3, "fist", 0.15, 0, 0),
    )
    for seed in range(FIRST_SEED, FIRST_SEED + 6):
        trial = follow_trial(seed, rate=30, route=route)
        opening, closing = (np.ptp(part, axis=0) for part in np.split(trial.path, [30]))
        print(
            f"the tool moves {1000 * math.hypot(*opening):.0f} mm as the clutch opens,",
            f"and {1000 * math.hypot(*closing):.0f} mm as it closes; {trial.state.name}",
        )


def following(_: Path) -> None:
    for seed in range(FIRST_SEED, FIRST_SEED + 8):
        trial = follow_trial(seed, rate=30)
        (median, turn), (most, most_turn) = np.percentile(trial.misses * (1000, 1), (50, 100), 0)
        print(
            f"median {median:.0f} mm, {turn:.1f} degrees; at most {most:.0f}, {most_turn:.1f}",
            sorted(reason.name for reason in trial.reasons),
        )


def timed(method: Callable, spent: list[float]) -> Callable:
    def wrapper(*arguments: object) -> object:
        began = time.thread_time()
        result = method(*arguments)
        spent.append(time.thread_time() - began)
        return result

    return wrapper


def cost(_: Path) -> None:
    for script in ("five:9", "point:9:1.5,0.5,0.8"):
        studio = Studio(Actor(script, distance=1.7))
        frames = [studio.frame(number / 30) for number in range(90)]
        recognizer = Recognizer(motions=True)
        spent: list[float] = []

        with (
            patch.object(PointingStage, "process", timed(PointingStage.process, spent)),
            patch.object(HandPoses, "process", timed(HandPoses.process, spent)),
            patch.object(TwoArmSpotter, "add", timed(TwoArmSpotter.add, spent)),
        ):
            began = time.thread_time()
            for frame in frames:
                recognizer.process_frame(frame)
            rest = time.thread_time() - began - sum(spent)
        added = 1000 * sum(spent) / len(frames)
        print(f"{script}: {added:.2f} ms a frame, which adds {100 * sum(spent) / rest:.1f} %")


if __name__ == "__main__":
    run(
        __doc__,
        pointing,
        signals,
        real_depth,
        real_joints,
        hand_pose,
        lag,
        following,
        reclutching,
        cost,
    )
