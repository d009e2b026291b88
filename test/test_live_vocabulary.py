"""Switching vocabularies and spelling on a running graph, with teleoperation and the page."""

import time

import cv2
import numpy as np
from browsing import chromium, new_page
from geometry_msgs.msg import Twist
from hand_gesture_ros.msg import GestureStamped, TeleopState
from live import wait_for
from playwright.sync_api import expect
from simulated import SMALL, empty_room, invented, still
from std_msgs.msg import String

from hand_gesture_ros import msg
from hand_gesture_ros.core.skeleton import Skeleton
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.ros.support.base_node import LATCHED
from hand_gesture_ros.ros.support.messages import header_at, skeleton_to_message
from hand_gesture_ros.teaching.arranging import add_to_vocabulary
from hand_gesture_ros.teaching.cache import Cache
from hand_gesture_ros.teaching.library import MOTION, Library
from hand_gesture_ros.teaching.teacher import teach_postures


def test_a_switch_stops_the_robot_keeps_its_stop_posture_and_starts_spelling(ros, tmp_path):
    shapes = ("thumb_up", "one", "five", "little_finger")
    stills = {shape: still(shape, camera=SMALL, distance=1.1) for shape in shapes}
    lessons = {
        name: [hand for hand in Recognizer().process(stills[shape]).hands if hand.active]
        for name, shape in (("i", "little_finger"), ("b", "five"))
    }
    teach_postures(lessons, "", "letters")
    add_to_vocabulary(Library(), "letters", ["one"])
    file = tmp_path / "teleop.yaml"
    file.write_text("timeout: 1\nengage: {seconds: 0.3}\nvelocities: {one: {x: 0.2}}\nstop: [five]")
    gestures = ros.listen(GestureStamped, "gesture")
    velocities = ros.listen(Twist, "cmd_vel")
    states = ros.listen(TeleopState, "teleop/state")
    words = ros.listen(String, "gesture/text")
    in_use = ros.listen(String, "gesture/vocabulary", LATCHED)
    ros.start("teleop", config=str(file))
    graph = ros.command("run", "--camera", "external", "--dashboard", "--dashboard-port", 0)
    camera = ros.camera(intrinsics=SMALL)
    with (
        chromium() as browser,
        new_page(browser, "phone") as page,
        camera.showing(stills["thumb_up"], rate=12),
    ):
        graph.says("the dashboard is at")
        page.goto(graph.log.split("the dashboard is at ")[1].split()[0])
        expect(page.locator("#mode")).to_have_text("Standing still", timeout=30_000)
        camera.pixels = stills["one"]
        wait_for(lambda: velocities[-1].linear.x)
        assert "choose from" in ros.set_parameter("classifier", "vocabulary", "nosuch").reason

        assert ros.command("vocabulary", "use", "letters").wait(30) == 0
        wait_for(lambda: states[-1].state == TeleopState.DISENGAGED)
        gestures.wait_for_label("one")
        time.sleep(0.3)
        assert not velocities[-1].linear.x and in_use[-1].data == "letters"
        camera.pixels = stills["five"]
        gestures.wait_for_label("five")

        camera.pixels = stills["little_finger"]
        expect(page.locator("#letters")).to_have_text("i")
        camera.pixels = cv2.resize(empty_room(), (SMALL.width, SMALL.height))
        expect(page.locator("#words")).to_have_text("i")
        assert [word.data for word in wait_for(lambda: words)] == ["i"]

        page.get_by_role("combobox", name="Vocabulary").select_option("default")
        camera.pixels = stills["thumb_up"]
        expect(page.locator("#mode")).to_have_text("Standing still")


def test_a_taught_stop_motion_is_spotted_while_the_next_vocabulary_is_fitted(ros, tmp_path):
    rng = np.random.default_rng(0)
    Library().add_motions([invented("flap", rng) for _ in range(3)])
    add_to_vocabulary(Library(), "few", [])
    (tmp_path / "teleop.yaml").write_text("stop: [flap]")
    motions = ros.listen(GestureStamped, "people/motions")
    joints = ros.node.create_publisher(msg.Skeleton, "joints", 10)
    vocabulary = ros.node.create_publisher(String, "gesture/vocabulary", LATCHED)
    mappings = ros.listen(msg.TeleopMapping, "teleop/mapping", LATCHED)
    ros.start("teleop", config=str(tmp_path / "teleop.yaml"))
    wait_for(lambda: mappings)
    ros.start("skeleton_tracker")

    def is_flap_spotted():
        motions.clear()
        for points in invented("flap", rng).points:
            joints.publish(skeleton_to_message(Skeleton.of(points), header_at(time.time(), "")))
            time.sleep(1 / 30)
        return "flap" in motions.labels()

    wait_for(is_flap_spotted)
    with Cache(Library().folder, MOTION).held():  # The fit waits for it.
        vocabulary.publish(String(data="few"))
        assert is_flap_spotted()
