"""The dashboard in Chromium, and a robot that feeds it as the node would."""

import shutil
import threading
import time
from contextlib import contextmanager
from copy import deepcopy
from functools import cache

from live import repeating, wait_for
from paths import REPOSITORY
from playwright.sync_api import expect, sync_playwright
from simulated import SMALL, require

from hand_gesture_ros.control.config import load_config
from hand_gesture_ros.control.operator import Operator
from hand_gesture_ros.control.roles import roles_in
from hand_gesture_ros.core.scene import Scene
from hand_gesture_ros.core.skeleton import Skeleton
from hand_gesture_ros.dashboard.board import Board
from hand_gesture_ros.dashboard.server import Server
from hand_gesture_ros.drawing import draw_scene, overlay
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.performance import Actor, Studio

SIZES = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True},
}
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    program = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    expect.set_options(timeout=15_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_FLAGS)


@contextmanager
def new_page(browser, size):
    """It fails if a script does, or if anything is fetched from another host."""
    with browser.new_context(**SIZES[size]) as context:
        page = context.new_page()
        page.set_default_timeout(15_000)
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: "//127.0.0.1:" in r.url or faults.append(r.url))
        yield page
        assert not faults


@cache
def seen(*postures, camera=SMALL):
    """What recognition makes of people side by side, and its picture."""
    places = [0.1] if len(postures) == 1 else [-0.25, 0.53]
    actors = [
        Actor(posture, x=x, distance=1.25 if len(postures) == 1 else 1.45, seed=seed)
        for posture, x, seed in zip(postures, places, (26, 18), strict=False)
    ]
    frame = Studio(*actors, camera=camera).frame(0.5, actors[0].at_chest_height())
    result = Recognizer(motions=True).process(frame.depth, camera=camera)
    return result, draw_scene(frame, overlay(result.hands, result.people)), camera


class Robot:
    def __init__(self, host="127.0.0.1"):
        self.operator = Operator()
        self.board = Board("", self._select_operator, self._use_vocabulary)
        self._host = host
        self.server = Server(self.board, host, 0)
        self.url = f"http://127.0.0.1:{self.server.port}/"
        self.showing = seen("five")  # None for a dead camera.
        self.performing = ()  # Stamps and joints, which a lesson gets all at once.
        self.teleop = None  # Its state and reason.
        self.active = None  # The operator's hand in the latest frame.
        self._repeating = repeating(self._tick, rate=20)

    def __enter__(self):
        self._repeating.__enter__()
        return self

    def __exit__(self, *_):
        self._repeating.__exit__(None, None, None)
        self.server.close()

    @contextmanager
    def down(self):
        self.server.close()
        try:
            yield
        finally:
            self.server = Server(self.board, self._host, self.server.port)

    @contextmanager
    def frozen(self):
        """Connections are accepted, but no byte comes back."""
        thawed = threading.Event()
        self.server._loop.call_soon_threadsafe(thawed.wait)
        try:
            yield
        finally:
            thawed.set()

    def wait_for_operator_showing(self, label):
        """Each still is of a new person, who becomes the operator only after a pause."""
        wait_for(lambda: getattr(self.active, "label", None) == label, seconds=10, what=label)

    def drive_by(self, file=REPOSITORY / "config/teleop_base.yaml"):
        kinds = {entry.name: entry.kind for entry in self.board.library.entries()}
        self.board.driving.see_mapping(str(file), roles_in(load_config(file, kinds)))

    def _select_operator(self, person_id):
        self.operator.lock(person_id)
        self.board.sight.selected = person_id

    def _use_vocabulary(self, name):
        self.board.vocabulary = name

    def _tick(self):
        now = time.monotonic()
        lesson = self.board.classroom.advance(now)
        if teleop := self.teleop:
            self.board.driving.see_state(*teleop)
        if not (showing := self.showing):
            return
        result, picture, camera = showing
        scene = deepcopy(Scene(result.hands, result.people))
        self.operator.choose(scene, now)
        hand = self.active = scene.active
        sight = self.board.sight
        sight.camera = camera
        sight.see_picture(picture)
        sight.see_people(scene.people, scene.hands)
        sight.see_hand(hand and (hand.shown, hand.readable, hand.position[2]))
        sight.see_posture(result.label, list(result.ranking), 0.02)
        if lesson:
            lesson.see_scene(scene.hands, scene.people, now, now)
            for stamp, points in self.performing:
                lesson.see_skeleton(Skeleton.of(points), stamp, now)
