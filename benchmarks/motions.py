"""The skeleton tracker and the motion classifiers, on public recordings."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np
from common import run

from hand_gesture_ros.core.camera import Camera
from hand_gesture_ros.core.labels import ARMS_CROSSED, MOTIONS, mirrored
from hand_gesture_ros.core.skeleton import Skeleton
from hand_gesture_ros.evaluation.cross_validation import compare_motions, make_folds
from hand_gesture_ros.evaluation.scores import Event, Spotting
from hand_gesture_ros.io.datasets.pictures import indexed_pictures, picture_sequence
from hand_gesture_ros.io.datasets.recordings import Recording, read_motion_index, read_recording
from hand_gesture_ros.learning.motions import Clip, clips_of, fit_motions
from hand_gesture_ros.motions.model import MOTION_CLASSIFIERS, MotionModel, motion_classifier_step
from hand_gesture_ros.motions.stage import MotionStage
from hand_gesture_ros.pipeline.models import motion_model
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.movements import (
    RIGHT_ARM_MOTIONS,
    Movement,
    movement,
    neat_movement,
)
from hand_gesture_ros.simulation.performance import Actor, Studio
from hand_gesture_ros.simulation.shapes import Form, solid
from hand_gesture_ros.teaching.fitting import taught_motions

LEGS = ("jog", "walk", "sit_to_stand", "stand_to_sit", "lunge", "squat")
EVERYDAY = (*LEGS, "sit_down", "stand_up", "pick_up", "carry")
FLOOR = solid(Form.BOX, (0, 0.05, 2), (9, 0.05, 9))  # The usual room ends before 4 m.
STILL = 0.6  # Seconds before and after a simulated motion.
FIVE = ("swipe_left", "swipe_right", "wave", "circle_cw", "push")


@cache
def recordings(folder: Path) -> list[Recording]:
    index = read_motion_index(folder / "index.csv")
    return [replace(read_recording(path), spans=spans) for path, spans in index.items()]


def clips(some: Iterable[Recording]) -> list[Clip]:
    return [clip for recording in some for clip in clips_of(recording)]


def held(stamps: np.ndarray, frames: Sequence) -> Iterable:
    """Each stamp and frame, and then the last frame for a second more."""
    yield from zip(stamps.tolist(), frames, strict=True)
    period = float(np.median(np.diff(stamps)))
    yield from ((stamps[-1] + extra, frames[-1]) for extra in np.arange(period, 1, period))


def spot(model: MotionModel, stamps: np.ndarray, points: np.ndarray) -> list[Event]:
    stage = MotionStage([model])
    found = ((t, stage.process(Skeleton.of(p), t)[1]) for t, p in held(stamps, points))
    return [Event(stamp, motion.label) for stamp, motion in found if motion]


def tally(name: str, outcomes: list[tuple[str, list[str]]]) -> None:
    wrong = Counter(f"{truth} as {said}" for truth, said in outcomes if said != [truth])
    print(
        f"{name}: {1 - wrong.total() / len(outcomes):.1%} of {len(outcomes)} exactly right",
        dict(wrong),
    )


def from_depth(data: Path) -> None:
    recognizer = Recognizer(motions=True)
    errors = []
    moved = []
    outcomes = []
    for recording in recordings(data / "utd_mhad_depth"):
        frames = [
            item.load() for item in picture_sequence(data / "utd_mhad_depth" / recording.name[:-4])
        ]
        recognizer.reset()
        results = [
            recognizer.process(f.depth, t, camera=f.camera)
            for t, f in held(recording.stamps, frames)
        ]
        true = recording.points[:, [2, 5]]
        ours = [
            [r.joints.get(f"{side}_wrist", (np.inf,) * 3) for side in ("left", "right")]
            for r in results
        ]
        errors += list(np.linalg.norm(ours[: len(true)] - true, axis=2).ravel())
        moved += list(np.linalg.norm(true - true[0], axis=2).ravel() > 0.15)
        if (label := recording.spans[0].label) in MOTIONS:
            outcomes.append((label, [result.motion for result in results if result.motion]))
    error = np.array(errors)
    print(
        f"wrists: median {100 * np.median(error):.1f} cm, "
        f"moved ones {100 * np.median(error[moved]):.2f} cm,",
        end=" ",
    )
    print(f"{np.mean(error < 0.1):.1%} within 10 cm")
    tally("depth to motion", outcomes)
    kitchen = indexed_pictures(data / "no_hand_kitchen/index.csv", with_color=False)
    print(
        "skeletons in the empty kitchen:",
        sum(bool(recognizer.process_frame(i.load()).joints) for i in kitchen),
    )


def simulated(_: Path) -> None:
    """The most typical way to make each motion."""
    from_simulated_depth(neat_movement)


def simulated_loosely(_: Path) -> None:
    """Any size and speed, from a hand that hangs, lies on a desk or is held up."""
    from_simulated_depth(partial(movement, rng=np.random.default_rng(5000)), people=2)


def from_simulated_depth(perform: Callable[[str], Movement], people: int = 1) -> None:
    """Each motion by either arm: the left's `arm_out_left` is the thirteenth.

    At 1 m only a wide lens sees a whole arm.
    """
    recognizer = Recognizer(motions=True, use_color=False)
    outcomes = {step: [] for step in (1, 2, 3)}
    for seed, distance in enumerate((1.0, 2.0, 3.0, 4.0) * people):
        camera = Camera.centred(320, 240, 150 if distance < 1.5 else 292)
        for label in RIGHT_ARM_MOTIONS:
            actor = Actor(label, distance=distance, seed=seed, perform=perform)
            studio = Studio(actor, camera=camera, room=FLOOR)
            frames = []
            for stamp in np.arange(0, actor.seconds + 2 * STILL, 1 / 30).tolist():
                acted = float(np.clip(stamp - STILL, 0, actor.seconds - 0.01))
                frames.append(replace(studio.frame(acted, actor.at_chest_height()), stamp=stamp))
            flipped = [frame.mirrored() for frame in frames]
            for (truth, clip), step in product(
                ((label, frames), (mirrored(label), flipped)), outcomes
            ):
                recognizer.reset()
                said = [recognizer.process_frame(frame).motion for frame in clip[::step]]
                outcomes[step].append((truth, list(filter(None, said))))
    for step, pairs in outcomes.items():
        tally(f"{30 // step} Hz", pairs)


def shipped_model(data: Path) -> None:
    model = motion_model(Options())
    known = [r for r in recordings(data / "utd_mhad") if r.spans[0].label in MOTIONS]
    for step in (1, 2):
        for mirror in (False, True):
            outcomes = []
            for recording in known:
                points, label = recording.points, recording.spans[0].label
                if mirror:
                    points = np.roll(points, 3, axis=1) * (-1, 1, 1)
                    label = mirrored(label)
                outcomes.append(
                    (
                        label,
                        [e.label for e in spot(model, recording.stamps[::step], points[::step])],
                    )
                )
            tally(f"{30 // step} Hz, {'left' if mirror else 'right'} arm", outcomes)
    alarms, seconds = [], 0.0
    for recording in (*recordings(data / "utkinect"), *recordings(data / "utd_mhad")):
        if spans := [span for span in recording.spans if span.label in EVERYDAY]:
            seconds += sum(span.end - span.start for span in spans)
            events = spot(model, recording.stamps, recording.points)
            alarms += [
                (recording.name, e.label)
                for e in events
                if any(s.start <= e.time <= s.end + 1 for s in spans)
            ]
    print(f"false alarms in {seconds / 60:.1f} min of everyday movement: {len(alarms)}", alarms)


def classifiers(data: Path) -> None:
    steps = [motion_classifier_step(name, {}) for name in MOTION_CLASSIFIERS]
    for name in ("utd_mhad", "msrc12", "kinder_gator"):
        samples = clips(recordings(data / name))
        entries = compare_motions(samples, make_folds(samples, "subject"), steps, 2)
        print(
            name,
            "by subject:",
            ", ".join(f"{e.classifier} {e.score.accuracy:.1%}" for e in entries),
            flush=True,
        )


def fhnn_paper(data: Path) -> None:
    """Five motions; each of a person's four trials is tested in turn, the rest train."""
    chosen = [r for r in recordings(data / "utd_mhad") if r.spans[0].label in FIVE]
    samples = clips(chosen)
    trials = np.array([int(r.name[-5]) for r in chosen])
    steps = [motion_classifier_step(name, {}) for name in ("dtw", "dtw_knn", "fnn", "fhnn")]
    print(
        ", ".join(
            f"{e.classifier} {e.score.accuracy:.1%}"
            for e in compare_motions(samples, trials, steps, 1)
        )
    )
    began = time.perf_counter()
    fit_motions(steps[-1], samples, spotting=False)
    print(f"fhnn trains on {len(samples)} clips in {time.perf_counter() - began:.2f} s")


def spotting(data: Path) -> None:
    everything = recordings(data / "msrc12")
    score = Spotting()
    stops = 0  # `arms_crossed` stays on beside any model, and is not the model's doing.
    folds = make_folds(
        [Clip("", r.spans[0], r.stamps, r.stamps, []) for r in everything], "subject", 4
    )
    by_recording = [clips_of(recording) for recording in everything]
    for fold in range(4):
        known = [
            clip for some, f in zip(by_recording, folds, strict=True) if f != fold for clip in some
        ]
        model = fit_motions(motion_classifier_step("rocket", {}), known)
        for recording in (r for r, f in zip(everything, folds, strict=True) if f == fold):
            events = spot(model, recording.stamps, recording.points)
            own = [event for event in events if event.label != ARMS_CROSSED]
            stops += len(events) - len(own)
            score.add(recording.spans, own, float(np.ptp(recording.stamps)), held=False)
    print({key: round(value, 3) for key, value in score.summary().items()})
    print(f"and {stops} {ARMS_CROSSED} in {score.seconds / 60:.0f} min")


def teaching(data: Path) -> None:
    arms = [r for r in recordings(data / "utd_mhad") if r.spans[0].label not in LEGS]
    paths = [clip.trajectory() for clip in clips(arms)]
    own = []
    others = []
    seconds = []
    for teacher in sorted({r.spans[0].subject for r in arms}):
        taught = [r.spans[0].subject == teacher and r.name[-5] != "4" for r in arms]
        began = time.perf_counter()
        model = taught_motions([r for r, used in zip(arms, taught, strict=True) if used])
        seconds.append(time.perf_counter() - began)
        for recording, path, used in zip(arms, paths, taught, strict=True):
            if not used:
                span = recording.spans[0]
                (own if span.subject == teacher else others).append(
                    model.name_clip(path)[0] == span.label
                )
    print(
        f"same person {np.mean(own):.1%}, other people {np.mean(others):.1%}, "
        f"fitted in {np.median(seconds):.2f} s"
    )


if __name__ == "__main__":
    run(
        __doc__,
        from_depth,
        simulated,
        simulated_loosely,
        shipped_model,
        classifiers,
        fhnn_paper,
        spotting,
        teaching,
    )
