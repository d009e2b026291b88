"""Whether each interface gives each ability's result, how soon, and at what cost."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from abilities import RATE, TARGET, Ability, abilities, filmed, flags, taught_letters
from common import REPOSITORY, SCRATCH, milliseconds
from graph import delays_of, one_process
from hand_gesture_ros.action import WaitForGesture
from hand_gesture_ros.msg import GestureStamped, People
from live import Harness, wait_for
from rclpy.action import ActionClient
from rclpy.serialization import serialize_message
from std_msgs.msg import String

from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.io.bags.writer import BagWriter
from hand_gesture_ros.io.images.decoding import seconds
from hand_gesture_ros.io.images.pairing import info_topic
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.ros.cameras import COLOR_TOPIC, DEPTH_TOPIC
from hand_gesture_ros.ros.support.messages import camera_info, header_at, image_message

WARM_UP = 15  # Frames that are not timed.
HOLD = 0.3  # Seconds.
REQUESTS = 6


class Outcome(NamedTuple):
    milliseconds: float  # The mean, for a frame.
    given: list[set[str]]  # What each frame's result holds.

    def cell(self, wanted: set[str]) -> str:
        first = next((number for number, given in enumerate(self.given) if wanted <= given), None)
        return f"{self.milliseconds:6.2f} ms, " + ("never" if first is None else f"frame {first}")


def streams_of(frame: Frame) -> list[tuple]:
    """Colour comes first, as depth never waits for it."""
    streams = [
        (COLOR_TOPIC, frame.color, frame.color_camera or frame.camera),
        (DEPTH_TOPIC, frame.depth, frame.camera),
    ]
    return [stream for stream in streams if stream[1] is not None]


def in_python(ability: Ability) -> Outcome:
    recognizer = Recognizer(motions=True, **ability.options)
    times = []
    given = []
    for frame in ability.frames:
        began = time.perf_counter()
        result = recognizer.process_frame(frame)
        times.append(time.perf_counter() - began)
        given.append({result.spelling, *(hand.label for hand in result.hands)})
        if result.pointing and result.pointing.target is not None:
            given[-1].add(TARGET)
    return Outcome(1000 * np.mean(times[WARM_UP:]), given)


def as_bag(ability: Ability) -> Path:
    path = SCRATCH / ability.name
    types = {}
    for topic, _, _ in streams_of(ability.frames[0]):
        types[f"/{topic}"] = "sensor_msgs/msg/Image"
        types[f"/{info_topic(topic)}"] = "sensor_msgs/msg/CameraInfo"
    with closing(BagWriter(path, types)) as bag:
        for frame in ability.frames:
            header = header_at(1 + frame.stamp, "optical")
            for topic, pixels, camera in streams_of(frame):
                for name, message in (
                    (info_topic(topic), camera_info(camera, header)),
                    (topic, image_message(pixels, header)),
                ):
                    bag.write(f"/{name}", int(1e9 * (1 + frame.stamp)), serialize_message(message))
    return path


def on_the_command_line(ability: Ability) -> Outcome:
    """From line to line of `recognize --json` on a raw bag."""
    words = ("recognize", as_bag(ability), "--json", *flags(ability.options))
    command = ["env", "PYTHONUNBUFFERED=1", "hand-gesture", *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        lines = [(time.perf_counter(), line) for line in child.stdout]
    given = []
    for _, line in lines:
        result = json.loads(line)
        given.append({result["spelling"], *(hand["label"] for hand in result["hands"])})
        if result["pointing"] and result["pointing"]["target"]:
            given[-1].add(TARGET)
    return Outcome(1000 * np.diff([at for at, _ in lines[WARM_UP:]]).mean(), given)


def over_ros(ability: Ability) -> Outcome:
    """From the stamp to a subscriber of `people`, with the camera in another process."""
    with Harness() as ros:
        people = ros.listen(People, "people")
        spelt = ros.listen(String, "gesture/spelling")
        streams = streams_of(ability.frames[0])
        cameras = [ros.camera(topic, intrinsics=camera) for topic, _, camera in streams]
        webcam = ("--camera", "webcam", "--color-topic", COLOR_TOPIC)
        one_process(
            ros, *flags(ability.options), *(webcam if streams[-1][0] == COLOR_TOPIC else ())
        )

        def send(frame: Frame, blank: bool = False) -> float:
            stamp = time.time()
            for camera, (_, pixels, _) in zip(cameras, streams_of(frame), strict=True):
                camera.send(np.full_like(pixels, len(people)) if blank else pixels, stamp)
            time.sleep(max(stamp + 1 / RATE - time.time(), 0))
            return stamp

        wait_for(lambda: send(ability.frames[0], blank=True) and len(people) > 2 * RATE)
        stamps = np.array([send(frame) for frame in ability.frames])
        time.sleep(0.2)
    given = [set() for _ in stamps]
    delays = []
    for message, delay in zip(people, delays_of(people), strict=True):
        number = np.searchsorted(stamps, seconds(message.header.stamp) + 1e-4) - 1
        if number >= WARM_UP:
            delays.append(delay)
        for person in message.people if number >= 0 else ():
            given[number] |= {hand.label for hand in person.hands}
            if any(ray.has_target for ray in person.pointing):
                given[number].add(TARGET)
    for message, arrival in zip(spelt, spelt.times, strict=True):
        given[np.searchsorted(stamps, arrival) - 1].add(message.data)
    return Outcome(np.mean(delays), given)


def report(what: str, request: Callable[[int], object], less: float = 0) -> None:
    taken = np.array(milliseconds(request, range(REQUESTS))) - 1000 * less
    print(f"{what}: a median of {np.median(taken):.0f} ms, and at worst {taken.max():.0f}")


def requests() -> None:
    """Waiting for a posture that is held already, less its hold; and switching the vocabulary."""
    depth = filmed("at:0.1,1.5 two:9", frames=1)[0].depth
    with Harness() as ros, ros.camera().showing(depth):
        gestures = ros.listen(GestureStamped, "gesture")
        one_process(ros, "--gestures", taught_letters())
        client = ActionClient(ros.node, WaitForGesture, "wait_for_gesture")
        gestures.wait_for_label("two")
        wait_for(client.server_is_ready)

        def by_action(_: int) -> None:
            sent = client.send_goal_async(WaitForGesture.Goal(labels=["two"], hold_time=HOLD))
            wait_for(wait_for(sent.result).get_result_async().done)

        def by_command(*words: object) -> None:
            assert ros.command(*words).wait(30) == 0

        def switch(use: Callable[[str], object], number: int) -> None:
            name, label = (("letters", "v"), ("default", "two"))[number % 2]
            use(name)
            wait_for(lambda: gestures[-1].label == label)

        report("waiting by the action", by_action, HOLD)
        report("waiting by `wait`", lambda _: by_command("wait", "two", "--hold-time", HOLD), HOLD)
        set_parameter = partial(ros.set_parameter, "classifier", "vocabulary")
        report("switching by parameter", partial(switch, set_parameter))
        use = partial(by_command, "vocabulary", "use")
        report("switching by `vocabulary use`", partial(switch, use))
    recognizer = Recognizer(motions=True, gestures=taught_letters())
    report("switching in Python", lambda _: recognizer.use_vocabulary("letters"))


def parity(_: Path) -> None:
    os.environ["PYTHONPATH"] += f":{REPOSITORY / 'examples'}"
    sys.path.append(str(REPOSITORY / "examples"))
    print(f"{'Mean time a frame; first result':32}{'Python':24}{'recognize':24}ROS")
    for ability in abilities():
        outcomes = (timed(ability) for timed in (in_python, on_the_command_line, over_ros))
        cells = "".join(f"{outcome.cell(ability.wanted):24}" for outcome in outcomes)
        print(f"{ability.name:32}{cells}", flush=True)
    requests()
