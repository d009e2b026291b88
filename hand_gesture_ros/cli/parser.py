"""The commands and their flags."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from hand_gesture_ros.core.fields import fields_of
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.ros.graph import Setup

Kind = TypeVar("Kind")
_METHODS = ("segmenter", "feature", "classifier", "settings", "mirror", "use_color")
_LABELS = ("model", "motion_model", "gestures")
_RECOGNITION = (*_METHODS, *_LABELS, "confidence", "motion_classifier", "vocabulary")
_CAMERA = ("camera", "namespace", "depth_topic", "color_topic", "compressed")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")

    def add_fields(self, kind: type, names: Collection[str] = ()) -> None:
        for field in fields_of(kind, names):
            flag, text = f"--{field.name.replace('_', '-')}", field.metadata["help"]
            how: dict[str, Any] = {"type": type(field.default)}
            if isinstance(field.default, bool):
                how = {"action": argparse.BooleanOptionalAction}
            self.add_argument(flag, default=field.default, help=text, **how)

    def add_data(
        self, what: str, count: str = "+", labels: bool = True, flag: str = "data"
    ) -> None:
        self.add_argument(flag, type=Path, nargs=count, metavar="DATA", help=what)
        self.add_argument("--depth-topic", default="", help="A bag's depth, if it has several")
        self.add_argument("--color-topic", default="", help="A bag's colour, if it has several")
        if labels:
            self.add_argument("--label-topic", default="", help="A bag's String topic of labels")
            self.add_argument("--labels", type=Path, help="A CSV of start,end,label[,subject]")
            self.switch("--motions", "The labels of the recordings are motions, not postures")

    def switch(self, flag: str, text: str) -> None:
        self.add_argument(flag, action="store_true", help=text)


class _PrintVersion(argparse.Action):
    """Unlike argparse's own action, it looks the version up only when asked."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(parser.prog, version("hand_gesture_ros"))
        parser.exit()


def values_of(kind: type[Kind], arguments: argparse.Namespace, **others: Any) -> Kind:
    given = vars(arguments) | others
    return kind(**{f.name: given[f.name] for f in fields_of(kind) if f.name in given})


def tell(message: str) -> None:
    print(f"hand-gesture: {message}", file=sys.stderr, flush=True)


def build_parser() -> argparse.ArgumentParser:
    top = _Parser("hand-gesture", description="Hand postures and arm motions from a camera.")
    top.add_argument("--version", action=_PrintVersion, nargs=0, help="Print the version")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, text: str) -> _Parser:
        parser = commands.add_parser(name, help=text, description=text)
        parser.set_defaults(module=module)
        return parser

    run = command("run", "live", "Run the live graph, without ros2 launch")
    run.add_fields(Setup)
    run.add_fields(Options)
    run.add_argument(
        "--teleop", nargs="?", const="base", metavar="CONFIG", help="Drive a robot too"
    )
    run.add_argument(
        "--cmd-vel-topic", default="", metavar="TOPIC", help="Where --teleop sends velocities"
    )
    run.switch("--show", "Print gestures as they change")

    demo = command("demo", "live", "Watch a simulated person drive a simulated robot")
    demo.add_fields(Setup, ["dashboard_port"])
    demo.switch("--keep-going", "Repeat until interrupted")

    sandbox = command("sandbox", "sandbox", "Drive a simulated robot yourself, from a webcam")
    sandbox.add_argument(
        "source", nargs="?", default="0", metavar="SOURCE", help="A webcam's number, or a video"
    )
    sandbox.add_argument("--config", default="base", metavar="FILE", help="A teleoperation file")
    sandbox.add_fields(Options, ("model", "feature", "mirror", "gestures", "vocabulary"))
    sandbox.add_fields(Setup, ("dashboard_port", "loop"))

    recognize = command("recognize", "recognition", "Label each frame of a file or folder")
    recognize.add_data(
        "An image, folder of frames, video, data set, skeleton CSV, dump or bag", labels=False
    )
    recognize.add_fields(Options, _RECOGNITION)
    recognize.switch("--json", "Print one JSON object a frame")
    recognize.switch("--stills", "A folder holds separate photographs, not a video's frames")
    recognize.add_argument(
        "--draw", type=Path, metavar="OUT", help="Annotate to a folder, a .png, .jpg, .mp4 or .avi"
    )

    watch = command("watch", "watch", "Show a webcam or a video on the dashboard, with no ROS")
    watch.add_argument(
        "source", nargs="?", default="0", metavar="SOURCE", help="A webcam's number, or a recording"
    )
    watch.add_fields(Options)
    watch.add_fields(Setup, ("dashboard_host", "dashboard_port", "loop"))

    evaluate = command("evaluate", "recognition", "Score a model on labelled data")
    evaluate.add_data("Data sets or labelled recordings")
    evaluate.add_fields(Options, _RECOGNITION)
    evaluate.switch("--recorded", "Score the /gesture messages in a bag, not its images")
    evaluate.add_argument(
        "--fail-below", type=float, metavar="ACCURACY", help="Exit 1 under this, 0 to 1"
    )

    train = command("train", "training", "Fit a posture or motion model")
    train.add_data("Data sets or labelled recordings")
    train.add_argument("--output", "-o", type=Path, required=True, help="The model file to write")
    train.add_fields(Options, (*_METHODS, "motion_classifier"))

    compare = command("compare", "comparison", "Cross-validate features against classifiers")
    compare.add_data("Data sets or labelled recordings")
    compare.add_fields(Options, ("segmenter", "settings", "mirror", "use_color"))
    compare.add_argument(
        "--features", "--feature", nargs="+", metavar="NAME", help="Default: all that apply"
    )
    compare.add_argument(
        "--classifiers", "--classifier", nargs="+", metavar="NAME", help="Default: the papers'"
    )
    compare.add_argument(
        "--split", choices=("subject", "random"), default="subject", help="How to make folds"
    )
    compare.add_argument("--folds", type=int, default=10, help="At most this many; default 10")
    compare.add_argument(
        "--jobs", type=int, default=-1, help="Processes; default one for each core"
    )
    compare.add_argument(
        "--export", type=Path, metavar="FOLDER", help="Write each feature's vectors as CSV"
    )
    compare.add_argument("--output", type=Path, metavar="F.json", help="Write the scores as JSON")
    for scoring in (evaluate, compare):
        scoring.switch("--json", "Print the scores as JSON")
        scoring.add_argument("--report", type=Path, metavar="F.html", help="Write a report")

    teach = command("teach", "teaching", "Add a gesture, live or from recordings")
    teach.add_argument("name", nargs="?", help="With --from, leave it out to teach every label")
    teach.add_data("Teach from these instead of the running graph", flag="--from")
    teach.add_argument(
        "--motion", dest="motions", action="store_true", help="A motion, not a posture"
    )
    teach.add_argument(
        "--vocabulary", default="", help="Where it goes; default the graph's, or else `default`"
    )
    teach.add_fields(Options, ("gestures", "segmenter", "mirror", "use_color"))
    teach.add_fields(Setup, ["namespace"])

    gestures = command("gestures", "teaching", "List and manage the gestures")
    verbs: tuple[str, ...] = ("list", "rename", "remove", "on", "off", "export", "import")
    gestures.add_argument("verb", nargs="?", choices=verbs, default="list")
    gestures.add_argument(
        "words", nargs="*", metavar="WORD", help="Names; for export and import, a folder"
    )
    gestures.add_fields(Options, ["gestures"])

    vocabulary = command("vocabulary", "vocabularies", "List, change and switch sets of gestures")
    verbs = ("list", "use", "add", "remove", "delete")
    vocabulary.add_argument("verb", nargs="?", choices=verbs, default="list")
    vocabulary.add_argument("name", nargs="?", metavar="VOCABULARY")
    vocabulary.add_argument("labels", nargs="*", metavar="GESTURE", help="For add and remove")
    vocabulary.add_fields(Options, _LABELS)
    vocabulary.add_fields(Setup, ["namespace"])

    record = command("record", "live", "Write the camera to a bag, with labels typed as you go")
    record.add_argument("output", type=Path, help="A new folder for the bag")
    record.add_argument("--label", default="", help="The label to start with")
    record.add_argument("--subject", default="", help="Who is recorded")
    record.add_argument("--seconds", type=float, default=float("inf"), help="Default: until Ctrl-C")
    record.switch("--color", "Record colour too")
    record.add_fields(Setup, _CAMERA)

    wait = command("wait", "asking", "Wait for one of these gestures, and print it")
    wait.add_argument("labels", nargs="+", metavar="LABEL", help="Postures or motions")
    wait.add_argument("--timeout", type=float, default=0.0, help="Seconds; default no limit")
    wait.add_argument(
        "--hold-time", type=float, default=0.3, help="Seconds to hold a posture; default 0.3"
    )
    wait.add_argument("--operator-id", type=int, default=0, help="Whose; default anyone's")
    wait.add_fields(Setup, ["namespace"])

    models = command("models", "models", "Get the networks that read colour")
    models.add_argument("verb", choices=("fetch",))
    models.add_argument(
        "--from",
        dest="source",
        type=Path,
        metavar="FILE",
        help="MediaPipe's wheel, or a folder of wheels, for a machine with no internet",
    )

    command("doctor", "live", "Check the camera and say what to do").add_fields(Setup, _CAMERA)
    command("methods", "methods", "List the methods and their settings")
    return top
