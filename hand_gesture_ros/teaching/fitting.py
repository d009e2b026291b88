"""Fitting the user's taught gestures in beside a model's own."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from hand_gesture_ros.core.labels import DEFAULT_CONFIDENCE, SIGNALS
from hand_gesture_ros.io.datasets.recordings import Recording
from hand_gesture_ros.learning.motions import clips_of
from hand_gesture_ros.learning.taught_motions import add_to_sums, contributions, empty_sums, solved
from hand_gesture_ros.motions.model import MotionModel
from hand_gesture_ros.motions.stage import MotionStage
from hand_gesture_ros.postures.model import PostureModel
from hand_gesture_ros.postures.stage import ClassifierStage, Guard
from hand_gesture_ros.postures.taught import TaughtHands, TaughtPostures
from hand_gesture_ros.teaching.library import MOTION, Crops, Library
from hand_gesture_ros.teaching.motion_fit import taught_motion_model
from hand_gesture_ros.teaching.names import quoted
from hand_gesture_ros.teaching.posture_readings import hands_in, hands_of
from hand_gesture_ros.teaching.samples import first_motion_in

_COMPARED = 3  # Recordings of a motion.


def with_taught_postures(
    model: PostureModel,
    library: Library,
    left_out: frozenset[str],
    threshold: float = DEFAULT_CONFIDENCE,
    protected: Collection[str] = (),
) -> ClassifierStage:
    """No taught posture can take the place of one that is `protected`."""
    hands = hands_in(library)
    taught = _fitted(hands, {entry.name for entry in library.entries()} - left_out, left_out)
    guard = None
    if taught and (guarded := {*model.labels, *taught.labels}.intersection(protected) - left_out):
        guard = Guard(guarded, _fitted(hands, guarded, library.switched_off()))
    stage = ClassifierStage(model, threshold, taught, left_out, guard)
    stage.warnings = library.problems
    return stage


def with_taught_motions(
    model: MotionModel, library: Library, left_out: frozenset[str], protected: Collection[str] = ()
) -> MotionStage:
    """A taught motion that would take the place of one that is `protected` is left out."""
    left_out |= _usurpers(model, library, left_out, protected)
    taught = taught_motion_model(library, left_out)
    stage = MotionStage([*filter(None, [taught]), model], left_out)
    stage.warnings = library.problems
    return stage


def check_samples(library: Library) -> None:
    """Makes the library's `problems` complete, by way of the cache."""
    hands_in(library)
    taught_motion_model(library, frozenset())


def taught_postures(crops: Crops, left_out: Collection[str] = ()) -> TaughtPostures | None:
    hands = hands_of(crops)
    return TaughtPostures(hands, left_out) if hands else None


def _fitted(
    hands: TaughtHands | None, labels: Collection[str], left_out: Collection[str]
) -> TaughtPostures | None:
    chosen = hands.named(labels) if hands else None
    return TaughtPostures(chosen, left_out) if chosen and len(chosen.labels) else None


def taught_motions(recordings: Sequence[Recording]) -> MotionModel:
    usable = contributions([clip for recording in recordings for clip in clips_of(recording)])
    sums = empty_sums()
    add_to_sums(sums, usable)
    return solved(sums, [clip for clip, _ in usable], left_out=())


def _usurpers(
    model: MotionModel, library: Library, left_out: frozenset[str], protected: Collection[str]
) -> set[str]:
    """The two-armed signals need no guard, as they are spotted beside every other motion."""
    entries = [entry for entry in library.entries() if entry.kind == MOTION]
    in_use = {*model.labels, *(entry.name for entry in entries)} - left_out
    guarded = in_use.intersection(protected) - set(SIGNALS)
    others = {entry.name for entry in entries if entry.taught} & (in_use - guarded)
    if not (guarded and others):
        return set()
    all_else = frozenset(entry.name for entry in entries if not entry.built_in) - guarded
    stage = with_taught_motions(model, library, all_else)
    usurpers = set()
    for recording in library.motions(only=others, most=_COMPARED):
        if (label := first_motion_in(recording, stage)) in guarded:
            name = recording.spans[0].label
            usurpers.add(name)
            library.note(
                f"{quoted(name)} is left out: it is too like {quoted(label)}, which stops the robot"
            )
    return usurpers
