"""`teach` and `gestures`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from hand_gesture_ros.cli.inputs import peek, read_options_of, shows_motions, sources_of
from hand_gesture_ros.cli.parser import tell
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.labels import NONE, UNKNOWN
from hand_gesture_ros.evaluation.gathering import Gatherer
from hand_gesture_ros.evaluation.running import Complaints
from hand_gesture_ros.io.datasets.recordings import Span
from hand_gesture_ros.io.files import check_writable
from hand_gesture_ros.io.items import Source
from hand_gesture_ros.perception.backends import DEFAULT_BACKEND
from hand_gesture_ros.perception.interfaces import Data
from hand_gesture_ros.perception.stage import SegmentationStage
from hand_gesture_ros.ros.graph import Setup
from hand_gesture_ros.ros.process import ros_process
from hand_gesture_ros.teaching.exchange import export_gestures, import_gestures
from hand_gesture_ros.teaching.fitting import check_samples
from hand_gesture_ros.teaching.lesson import check_lesson
from hand_gesture_ros.teaching.library import MOTION, POSTURE, Library
from hand_gesture_ros.teaching.samples import excerpt, is_teachable, with_movement_marked
from hand_gesture_ros.teaching.teacher import teach_motions, teach_postures
from hand_gesture_ros.teaching.vocabularies import DEFAULT

Sample = TypeVar("Sample")
_WHOLE = Span(-float("inf"), float("inf"), "")
_WORDS = {  # How many words a verb takes, if not one name or more.
    "list": (0, "no names"),
    "rename": (2, "the old name and the new"),
    "export": (1, "a folder"),
    "import": (1, "a folder"),
}


def teach(arguments: Namespace) -> None:
    if vars(arguments)["from"]:
        print("\n".join(_from_recordings(arguments)))
    elif arguments.name:
        print(_from_the_graph(arguments))
    else:
        raise InputError("name the gesture to teach")
    library = Library(arguments.gestures)
    check_samples(library)
    _tell_problems(library)


def _from_the_graph(arguments: Namespace) -> str:
    kind = MOTION if arguments.motions else POSTURE
    name = check_lesson(arguments.name, kind, arguments.gestures, arguments.vocabulary)
    setup = Setup(namespace=arguments.namespace)
    with ros_process() as process:
        teacher = process.add_listener(
            setup,
            "teacher",
            name=name,
            kind=kind,
            folder=arguments.gestures,
            vocabulary=arguments.vocabulary,
            any_namespace=not arguments.namespace,
        )
        process.spin()
    if process.interrupted:
        raise InputError("interrupted, so nothing was stored")
    return teacher.finish()


def _from_recordings(arguments: Namespace) -> list[str]:
    segmentation = SegmentationStage(
        arguments.segmenter or DEFAULT_BACKEND,
        {},
        Data.LANDMARKS,
        arguments.mirror,
        arguments.use_color,
    )
    read_options = read_options_of(arguments, segmentation.streams, skeletons=True)
    read_options = replace(read_options, photographs=not arguments.motions)
    first, sources = peek(sources_of(vars(arguments)["from"], read_options))
    motions = arguments.motions or shows_motions(first)
    kind = MOTION if motions else POSTURE
    library = Library(arguments.gestures)
    name = arguments.name and library.check_name(arguments.name, kind)
    names = {name} if name else first.labels() - {NONE, UNKNOWN}
    library.check_room(kind, [library.check_name(label, kind) for label in names])
    library.vocabularies().spelt(arguments.vocabulary)
    check_writable(library.folder)
    gatherer = Gatherer(segmentation, Complaints(tell))
    unlabelled = set()

    def labelled() -> Iterator[Source]:
        """Data without labels shows the named gesture throughout."""
        for source in sources:
            if name and not source.has_labels():
                unlabelled.add(source.name)
                source.spans = [replace(_WHOLE, label=name)]
                if source.stills:
                    source.items = [replace(item, label=name) for item in source.items]
            yield source

    if not motions:
        examples = gatherer.examples(labelled(), densely=True)
        hands = [(example.label, _readable(example.hand)) for example in examples]
        report = teach_postures(_by_name(hands, name), arguments.gestures, arguments.vocabulary)
        if missed := [example.name for example in examples if not _readable(example.hand)]:
            tell(
                f"no hand could be read in {len(missed)} of {len(examples)} pictures, "
                f"such as {missed[0]}"
            )
        return report
    pieces = []
    for recording in gatherer.recordings(labelled()):
        if recording.name in unlabelled:
            pieces.append((name, with_movement_marked(recording, name)))
        else:
            pieces += [(span.label, excerpt(recording, span)) for span in recording.spans]
    return teach_motions(_by_name(pieces, name), arguments.gestures, arguments.vocabulary)


def _readable(hand: Hand | None) -> Hand | None:
    return hand if hand and is_teachable(hand) else None


def _by_name(
    samples: Iterable[tuple[str, Sample | None]], name: str | None
) -> dict[str, list[Sample]]:
    """Every label; or, given a name, the label that matches it or else the only one there is."""
    groups: dict[str, list[Sample]] = {}
    for label, sample in samples:
        if label not in (NONE, UNKNOWN):
            groups.setdefault(label, []).extend([sample] if sample else [])
    if not name or not groups:
        return groups
    matching = [
        label for label in groups if label.casefold() == name.casefold() or len(groups) == 1
    ]
    if not matching:
        raise InputError(f"nothing is labelled {name!r}; the labels are {', '.join(groups)}")
    return {name: groups[matching[0]]}


def gestures(arguments: Namespace) -> None:
    library = Library(arguments.gestures)
    verb = arguments.verb
    words = arguments.words
    count, what = _WORDS.get(verb, (max(len(words), 1), "one name or more"))
    if len(words) != count:
        raise InputError(f"`gestures {verb}` takes {what}")
    if verb == "list":
        _list(library)
    elif verb == "rename":
        library.rename(*words)
    elif verb == "remove":
        library.remove(*words)
    elif verb == "export":
        print("\n".join(export_gestures(library, Path(words[0]))))
    elif verb == "import":
        library.problems.clear()  # A new folder is as good as any to import into.
        source = Library(Path(words[0]))
        print("\n".join(import_gestures(library, source)))
        _tell_problems(source)
    else:
        library.switch(*words, on=verb == "on")
    _tell_problems(library)


def _list(library: Library) -> None:
    vocabularies = library.vocabularies()
    for entry in library.entries():
        origin = ["built in"] if entry.built_in else []
        if entry.taught:
            origin.append(f"{entry.taught} samples")
        if (homes := vocabularies.holding(entry.name)) != [DEFAULT]:
            origin.append(f"in {' and '.join(homes)}")
        state = "on" if entry.on else "off"
        print(f"{entry.name:24} {entry.kind:8} {state:4}{', '.join(origin)}")
    check_samples(library)


def _tell_problems(library: Library) -> None:
    for problem in library.problems:
        tell(problem)
