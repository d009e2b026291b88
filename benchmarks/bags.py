"""Bags: the same scores as plain files for every camera, speed and memory, and damaged input."""

import json
import os
import random
import resource
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from common import REPOSITORY, SCRATCH, run, unpacked_dump
from messages import BagBuilder, compressed, compressed_depth, image

from hand_gesture_ros.control.config import load_config
from hand_gesture_ros.core.camera import KINECT, Camera
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.labels import MOTIONS, POSTURES
from hand_gesture_ros.io.bags.reader import Bag
from hand_gesture_ros.io.datasets.pictures import indexed_pictures
from hand_gesture_ros.io.images.decoding import decode_color, decode_depth
from hand_gesture_ros.io.images.pairing import CalibratedImage, Calibration, assemble, info_topic
from hand_gesture_ros.io.kinect.fakenect import read_dump
from hand_gesture_ros.io.model_file import SHIPPED
from hand_gesture_ros.io.sources import ReadOptions, open_sources
from hand_gesture_ros.io.tables import read_table
from hand_gesture_ros.pipeline.models import posture_model
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.ros.cameras import PRESETS

# Each driver's default size, with a focal length typical of it.
LENSES = {
    "kinect": KINECT,
    "kinect2": Camera(512, 424, 365, 365, 258, 205),
    "azure": Camera(1024, 1024, 504, 504, 517, 507),
    "realsense": Camera(848, 480, 425, 425, 422, 238),
    "orbbec": Camera(640, 576, 505, 505, 325, 335),
    "openni2": Camera.centred(640, 480, 570),
}
KINDS = dict.fromkeys(POSTURES, "posture") | dict.fromkeys(MOTIONS, "motion")


def command(*words: object) -> tuple[list[dict], float, float]:
    """JSON lines, seconds and peak megabytes."""
    began = time.perf_counter()
    with subprocess.Popen(
        ["hand-gesture", *map(str, words), "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as child:
        lines, peak = [], 0.0
        for line in child.stdout:
            lines.append(json.loads(line))
            peak = peak or peak_megabytes(child.pid)
    return lines, time.perf_counter() - began, peak


def peak_megabytes(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1000 if "VmHWM" in status else 0.0


def write(
    path: Path, preset: str, frames: list[tuple[float, str, np.ndarray]], storage: str = "mcap"
) -> Path:
    lens, topic = LENSES[preset], "/" + PRESETS[preset].depth
    across, down = KINECT.fx / lens.fx, KINECT.fy / lens.fy
    to_kinect = np.array(
        [[across, 0, KINECT.cx - across * lens.cx], [0, down, KINECT.cy - down * lens.cy]]
    )
    with BagBuilder(path, storage) as bag:
        for stamp, label, depth in frames:
            seen = cv2.warpAffine(
                depth,
                to_kinect,
                (lens.width, lens.height),
                flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP,
            )
            bag.text("/label", stamp - 0.001, label)
            bag.info(info_topic(topic), stamp, lens)
            bag.image(topic, stamp, image(seen, "16UC1"))
    return path


def presets(data: Path) -> None:
    ntu = [
        (1 + n, i.label, i.load().depth)
        for n, i in enumerate(indexed_pictures(data / "ntu_kinect/index.csv", False))
    ]
    recording = [(i.stamp, "", i.load().depth) for i in read_dump(unpacked_dump(data))]
    truth = [
        row.text("label") for row in read_table(data / "kinect_recording/labels.csv", ["label"])
    ]

    def postures(path: Path) -> list[str]:
        return [line["label"].replace("none", "unknown") for line in command("recognize", path)[0]]

    def report(name: str, stills: Path, labels: list[str]) -> None:
        pairs = [pair for pair in zip(truth, labels, strict=True) if pair[0] != "transition"]
        right = sum(label == ("five" if true == "five" else "unknown") for true, label in pairs)
        print(
            f"{name}: ntu_kinect {command('evaluate', stills)[0][0]['accuracy']:.1%}; "
            f"kinect_recording {right} of {len(pairs)}, and counting transitions "
            f"{np.not_equal(labels, plain).sum()} frames differ",
            flush=True,
        )

    report("plain files", data / "ntu_kinect", plain := postures(unpacked_dump(data)))
    for preset in LENSES:
        labels = postures(write(SCRATCH / "bags/recording", preset, recording))
        report(preset, write(SCRATCH / "bags/ntu", preset, ntu), labels)
        shutil.rmtree(SCRATCH / "bags")


def throughput(data: Path) -> None:
    depths = [item.load().depth for item in read_dump(unpacked_dump(data))]
    for storage in ("mcap", "sqlite3"):
        for count in (900, 9000):
            bag = write(
                SCRATCH / "long",
                "kinect",
                [(1 + n / 30, "five", depths[n % 98]) for n in range(count)],
                storage,
            )
            os.sync()
            _, seconds, peak = command("evaluate", bag)
            print(
                f"{storage}, {count / 30:.0f} s: {count / 30 / seconds:.1f} times as "
                f"fast as recorded, {peak:.0f} MB",
                flush=True,
            )
            shutil.rmtree(bag)


def mutated(data: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.choice((1, 1, 2, 5))):
        at = rng.randrange(min(len(data), rng.choice((64, 10**9))) + 1)
        junk = rng.choice(
            (
                rng.randbytes(rng.choice((1, 4))),
                b"\xff" * 4,
                bytes(4),
                rng.choice((b",", b'"', b"\n", b"-", b"9e99", b"[", b"*a", b":")),
            )
        )
        data = (
            data[:at]
            if rng.random() < 0.1
            else data[:at] + junk + data[at + len(junk) * rng.randrange(2) :]
        )
    return data


def fuzz(data: Path) -> None:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    rng, outcomes, slowest = random.Random(0), Counter(), 0.0
    depth = np.random.default_rng(0).integers(0, 5, (16, 20)).astype("u2") * 700

    def raw(decode: Callable) -> Callable[[bytes], object]:
        def read(content: bytes) -> object:
            message = image(
                depth, rng.choice(("16UC1", "32FC1", "rgb8", "yuyv", "bayer_rggb8", ""))
            )
            setattr(
                message,
                rng.choice(("width", "height", "step")),
                rng.choice((0, 16, 17, 20, 40, 80, 2**32 - 1)),
            )
            message.data = content
            return decode(message)

        return read

    def file(name: str, read: Callable[[Path], object]) -> Callable[[bytes], object]:
        (path := SCRATCH / "fuzz" / name).parent.mkdir(parents=True, exist_ok=True)
        return lambda content: (path.write_bytes(content), read(path))

    def everything(path: Path) -> object:
        return [
            item.load() for source in open_sources(path, ReadOptions()) for item in source.items
        ]

    targets = [(6000, raw(decode), bytes(1400)) for decode in (decode_depth, decode_color)]
    for encoding, codec, count in (
        ("16UC1", " rvl", 25_000),
        ("32FC1", " rvl", 15_000),
        ("32FC1", " png", 12_000),
    ):
        message = compressed_depth(depth, encoding, codec)
        targets.append(
            (
                count,
                lambda content, m=message: decode_depth(compressed(m.format, content)),
                message.data.tobytes(),
            )
        )
    for storage, name in (("mcap", "b.mcap"), ("sqlite3", "b.db3"), ("ros1", "b.bag")):
        with BagBuilder(SCRATCH / storage, storage) as bag:
            bag.text("/label", 1, "five")
            bag.info("/depth/camera_info", 1, KINECT)
            bag.image("/depth/image", 1, image(depth, "16UC1"))
        stored = bag.path if bag.path.is_file() else next(bag.path.glob(f"*{Path(name).suffix}"))
        targets.append((600, file(f"{storage}/{name}", everything), stored.read_bytes()))
    with BagBuilder(SCRATCH / "lens") as bag:
        bag.info("/info", 1, Camera.centred(20, 16, 25), d=(4.7, 3.2, 0, 0, 0.2, 5, 4.8, 0.9))
    infos = Bag(bag.path)

    def through_lens(content: bytes) -> object:
        calibration = Calibration("/image", partial(infos.decode, "/info"))
        calibration.update(content)
        return assemble(
            CalibratedImage(image(depth, "16UC1"), calibration.lens), None, 0
        ).intrinsics()

    targets.append((20_000, through_lens, bytes(next(infos.records(["/info"]))[2])))
    cv2.imwrite(str(SCRATCH / "fuzz/0.png"), depth)
    skeleton = b"\n".join(next((data / "utd_mhad").glob("s*.csv")).read_bytes().split(b"\n")[:4])
    config = (REPOSITORY / "config/teleop_base.yaml").read_bytes()
    targets += [
        (8000, file("a/index.csv", everything), b"color,depth,label,subject\n,../0.png,five,p1\n"),
        (6000, file("b/walk.csv", everything), skeleton),
        (6000, file("c/0.tif", everything), cv2.imencode(".tiff", depth)[1].tobytes()),
        (
            8000,
            file("labels.csv", lambda p: list(open_sources(p.parent, ReadOptions(labels=p)))),
            b"start,end,label\n0,1.5,five\n2,3,one\n",
        ),
        (
            3000,
            file("camera.json", lambda p: everything(p.with_name("0.png"))),
            json.dumps(vars(KINECT)).encode(),
        ),
        (
            2000,
            file("d/m.npz", lambda p: posture_model(Options(model=str(p)))),
            (SHIPPED / "depth/postures.npz").read_bytes(),
        ),
        (
            2000,
            file("e/t.yaml", lambda p: load_config(p, KINDS)),
            config,
        ),
    ]
    for number, (count, read, original) in enumerate(targets):
        for _ in range(count):
            began = time.perf_counter()
            try:
                read(mutated(original, rng))
                outcomes["read"] += 1
            except InputError:
                outcomes["refused"] += 1
            except Exception as error:
                outcomes[f"CRASH in target {number}: {error!r}"[:110]] += 1
            slowest = max(slowest, time.perf_counter() - began)
        (SCRATCH / "fuzz/camera.json").unlink(missing_ok=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(
        f"{outcomes.total()} inputs, slowest {slowest:.2f} s, peak {peak:.0f} MB:",
        *outcomes.items(),
        sep="\n",
    )


if __name__ == "__main__":
    run(__doc__, fuzz, presets, throughput)  # First, as it reports this process's peak memory.
