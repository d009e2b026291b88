"""`recognize` and `evaluate`."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from hand_gesture_ros.cli.everyone import everyone_json, others_gestures, ray_json, rounded
from hand_gesture_ros.cli.inputs import peek, read_options_of, shows_motions, sources_of
from hand_gesture_ros.cli.parser import tell, values_of
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.skeleton import Skeleton
from hand_gesture_ros.drawing import annotated
from hand_gesture_ros.evaluation import running
from hand_gesture_ros.evaluation.cross_validation import Entry
from hand_gesture_ros.evaluation.evaluate import Evaluation, MotionEvaluation, PostureEvaluation
from hand_gesture_ros.evaluation.report import check_report_path, write_report
from hand_gesture_ros.io.bags.reader import Bag
from hand_gesture_ros.io.images.drawn import Drawings
from hand_gesture_ros.io.items import Item, Streams
from hand_gesture_ros.io.model_file import ModelFile
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.pipeline.stages import segmentation_stage
from hand_gesture_ros.recognizer import Recognizer, Result


def recognize(arguments: Namespace) -> None:
    options = _options(arguments)
    complaints = running.Complaints(tell)
    sources = sources_of(arguments.data, read_options_of(arguments, _streams(options)))
    with closing(Drawings(arguments.draw)) if arguments.draw else nullcontext() as drawings:
        recognizers: dict[bool, Recognizer] = {}
        for source in sources:
            if drawings:
                drawings.expect(source.count)
            if source.stills not in recognizers:
                recognizers[source.stills] = _recognizer(options, complaints, not source.stills)
            recognizer = recognizers[source.stills]
            recognizer.reset()
            work = partial(_recognize_and_draw, recognizer, complaints, drawings)
            results = complaints.each(source, work, quiet=True)
            for item, result in _with_last_word(results, recognizer):
                print(_json(item, result) if arguments.json else _line(item, result))
    if complaints.failures:
        raise SystemExit(1)


def _with_last_word(
    results: Iterable[tuple[Item, Result | None]], recognizer: Recognizer
) -> Iterator[tuple[Item, Result]]:
    """A recording's last frame completes its word. So while one is spelt, results wait a frame."""
    waiting = None
    for item, result in results:
        if not result:
            continue
        if waiting:
            yield waiting
        waiting = (item, result) if result.spelling else None
        if not waiting:
            yield item, result
    if waiting:
        yield waiting[0], replace(waiting[1], spelling="", word=recognizer.finish_word())


def _recognize_and_draw(
    recognizer: Recognizer,
    complaints: running.Complaints,
    drawings: Drawings | None,
    data: Frame | Skeleton,
    item: Item,
) -> Result:
    result = running.recognize(recognizer, complaints, data, item)
    if drawings:
        if not isinstance(data, Frame):
            raise InputError("there is no image to draw on, only joints")
        frame = data.mirrored() if recognizer.options.mirror else data
        picture = annotated(frame, result.hands, result.people, result.motion or result.label)
        drawings.add(picture, item.name, item.stamp)
    return result


def _streams(options: Options) -> Streams:
    return segmentation_stage(options).streams


def evaluate(arguments: Namespace) -> None:
    options = _options(arguments)
    complaints = running.Complaints(tell)
    least = arguments.fail_below
    if least is not None and not 0 <= least <= 1:
        raise InputError(f"--fail-below is {least:g}, but accuracy runs from 0 to 1")
    if arguments.report:
        check_report_path(arguments.report)
    read_options = read_options_of(arguments, _streams(options))
    evaluation: Evaluation
    if arguments.recorded:
        evaluation = PostureEvaluation(_recognizer(options, complaints, motions=False), complaints)
        for path in arguments.data:
            with closing(Bag(path)) as bag:
                evaluation.add_recorded(bag, read_options)
        method = ("recorded", "messages")
    else:
        first, sources = peek(sources_of(arguments.data, read_options))
        motions = arguments.motions or bool(options.motion_model) or shows_motions(first)
        recognizer = _recognizer(options, complaints, motions)
        evaluation = (MotionEvaluation if motions else PostureEvaluation)(recognizer, complaints)
        for source in sources:
            evaluation.add(source)
        method = evaluation.method
    summary = evaluation.summary()
    print(json.dumps(summary) if arguments.json else _table(summary))
    if arguments.report:
        title = "Evaluation of " + ", ".join(path.resolve().name for path in arguments.data)
        entry = Entry(*method, evaluation.score)
        note = "The labels unknown and none count as wrong."
        write_report(arguments.report, title, note, [entry], evaluation.timelines, summary)
    if least is not None and summary["accuracy"] < least:
        raise InputError(f"the accuracy, {summary['accuracy']:.4f}, is below {least:g}")


def _options(arguments: Namespace) -> Options:
    """`--model` takes either kind of model."""
    options = values_of(Options, arguments, motions=False)
    if options.model and ModelFile.load(Path(options.model).expanduser()).kind == "motion":
        return replace(options, model="", motion_model=options.model)
    return options


def _recognizer(options: Options, complaints: running.Complaints, motions: bool) -> Recognizer:
    recognizer = Recognizer(**asdict(replace(options, motions=motions)))
    for warning in recognizer.warnings:
        complaints.note(warning)
    return recognizer


def _json(item: Item, result: Result) -> str:
    return json.dumps(
        {
            "name": item.name,
            "stamp": result.stamp,
            "label": result.label,
            "confidence": round(result.confidence, 4),
            "position": rounded(result.position),
            "estimated": result.estimated,
            "motion": result.motion,
            "spelling": result.spelling,
            "word": result.word,
            "pointing": ray_json(result.pointing),
            "joints": {name: rounded(point) for name, point in result.joints.items()},
            **everyone_json(result),
        }
    )


def _line(item: Item, result: Result) -> str:
    words = [f"{item.name}: {result.label}"]
    if result.confidence:
        words.append(f"({result.confidence:.2f})")
    if result.position:
        words.append("at {:.2f} {:.2f} {:.2f} m".format(*result.position))
    if result.estimated:
        words.append("(estimated)")
    if result.motion:
        words.append(f"motion: {result.motion}")
    if others := others_gestures(result):
        words.append(f"others: {', '.join(others)}")
    if result.spelling:
        words.append(f"spelling: {result.spelling}")
    if result.word:
        words.append(f"word: {result.word}")
    return " ".join(words)


def _table(summary: dict[str, Any]) -> str:
    lines = [
        f"accuracy {summary['accuracy']:.1%} of {summary['samples']} samples, "
        f"{summary['wrong_labels']} with a wrong label; {summary['milliseconds']:.2f} ms a frame"
    ]
    if "f1" in summary:
        delay = summary["median_delay"]
        lines.append(
            f"precision {summary['precision']:.3f}, recall {summary['recall']:.3f}, "
            f"F1 {summary['f1']:.3f}, "
            f"median delay {'none' if delay is None else f'{delay:.2f} s'}, "
            f"{summary['false_alarms_per_hour']:.1f} false alarms an hour"
        )
    for truth, counts in summary["confusion"].items():
        others = ", ".join(f"{count} {label}" for label, count in counts.items() if label != truth)
        lines.append(
            f"  {truth:18}{counts.get(truth, 0):5} of {sum(counts.values()):<5} {others}".rstrip()
        )
    if 1 < len(summary["by_subject"]) <= 30:
        lines.append(
            "by subject: " + ", ".join(f"{s} {a:.1%}" for s, a in summary["by_subject"].items())
        )
    return "\n".join(lines)
