"""Asking, and where rays and poses are published."""

import importlib.util
import math
import time

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import PointStamped, PoseStamped, TransformStamped
from hand_gesture_ros.action import WaitForGesture
from hand_gesture_ros.msg import GestureStamped, People, Person, PersonHand
from live import repeating, wait_for
from paths import REPOSITORY
from rclpy.action import ActionClient
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Image
from simulated import joints_for, still
from visualization_msgs.msg import MarkerArray

from hand_gesture_ros.control.question import Question
from hand_gesture_ros.core import scene
from hand_gesture_ros.core.body_places import body_frame
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.labels import POSTURES
from hand_gesture_ros.core.skeleton import Skeleton
from hand_gesture_ros.ros.support.messages import header_at, point, xyz
from hand_gesture_ros.simulation.performance import Actor, Studio, Viewpoint


class Audience:
    """People 1 and 2, each with one hand that shows `labels[id]`."""

    def __init__(self, ros):
        self.labels = {1: "unknown", 2: "unknown"}
        self.people = ros.node.create_publisher(People, "people", 1)
        self._motions = ros.node.create_publisher(GestureStamped, "people/motions", 10)
        self._client = ActionClient(ros.node, WaitForGesture, "wait_for_gesture")
        self.feedback = []

    def send(self):
        people = [
            Person(id=key, hands=[PersonHand(track_id=10 + key, label=label, confidence=0.9)])
            for key, label in self.labels.items()
        ]
        self.people.publish(People(header=header_at(time.time(), "optical"), people=people))

    def move(self, label, person, age=0.0):
        header = header_at(time.time() - age, "optical")
        self._motions.publish(GestureStamped(header=header, label=label, operator_id=person))

    def ask(self, *labels, **goal):
        wait_for(self._client.server_is_ready)
        sent = self._client.send_goal_async(
            WaitForGesture.Goal(labels=labels, **goal), lambda m: self.feedback.append(m.feedback)
        )
        wait_for(sent.done)
        handle = sent.result()
        handle.answer = handle.get_result_async() if handle.accepted else None
        return handle


def outcome(handle):
    wait_for(handle.answer.done)
    answer = handle.answer.result()
    return answer.status, answer.result.gesture.label, answer.result.gesture.operator_id


@pytest.fixture
def audience(ros):
    ros.start("wait_server")
    audience = Audience(ros)
    with repeating(audience.send):
        yield audience


def test_several_goals_each_get_their_own_answer_and_then_nothing_is_listened_to(audience):
    audience.move("wave", 1)
    anyone = audience.ask("thumb_up", "thumb_down", hold_time=0.5)
    second = audience.ask("thumb_up", operator_id=2)
    waving = audience.ask("wave")
    brief = audience.ask("rock", timeout=0.3)
    assert outcome(brief) == (GoalStatus.STATUS_ABORTED, "none", 0)
    audience.labels[1] = "thumb_up"
    assert outcome(anyone) == (GoalStatus.STATUS_SUCCEEDED, "thumb_up", 1)
    assert any(f.label == "thumb_up" and f.held > 0 and f.people == 2 for f in audience.feedback)
    assert not second.answer.done() and not waving.answer.done()
    audience.move("wave", 2)
    assert outcome(waving) == (GoalStatus.STATUS_SUCCEEDED, "wave", 2)
    second.cancel_goal_async()
    assert outcome(second) == (GoalStatus.STATUS_CANCELED, "none", 0)
    wait_for(lambda: not audience.people.get_subscription_count())


def test_a_motion_that_was_over_before_the_goal_does_not_count_and_bad_goals_are_refused(audience):
    audience.ask("rock")
    wait_for(lambda: audience.feedback and audience.feedback[-1].people)
    began = time.time()
    late = audience.ask("wave", timeout=0.5)
    audience.move("wave", 1, age=time.time() - began + 0.05)
    assert outcome(late)[1] == "none"
    for labels, goal in (((), {}), (("none",), {}), (("ok",), {"hold_time": math.nan})):
        assert not audience.ask(*labels, **goal).accepted


def test_the_command_prints_the_answer_or_says_what_it_could_have_asked(ros, audience):
    audience.labels[2] = "thumb_down"
    for words, status, text in (
        (("Thumb-Up", "thumb_down", "--timeout", 20), 0, "thumb_down\n"),
        (("wave", "--timeout", 0.2), 124, "none\n"),
        (("thumbs",), 1, "no gesture 'thumbs'; choose from fist"),
        (("ok", "--operator-id", 7), 1, "no person 7; in view: 1, 2"),
    ):
        child = ros.command("wait", *words)
        assert (child.wait(30), text in child.log) == (status, True), child.log


def test_a_hold_survives_a_blink_but_not_a_change_of_hand_and_contradiction_is_no_answer():
    def answers(frames):
        question = Question(["thumb_up", "thumb_down"], 0.3, 0, POSTURES)
        scenes = [[Hand(np.zeros(3), track_id=k, label=v) for k, v in f.items()] for f in frames]
        return any(question.see_hands(hands, n / 30) for n, hands in enumerate(scenes))

    yes = [{1: "thumb_up"}] * 6
    assert answers([*yes, {}, *yes])
    assert not answers(yes + [{}] * 9 + yes)
    assert not answers(yes + [{2: "thumb_up"}] * 6)
    assert not answers([{1: "thumb_up", 2: "thumb_down"}] * 30)


def pointing_depth():
    return Studio(Actor("point:1:1.2,0,0.5", distance=2.2)).frame(0, Viewpoint(pitch=14)).depth


def test_rays_and_poses_are_published_and_never_in_the_wrong_frame(ros):
    rays = ros.listen(PoseStamped, "gesture/pointing")
    targets = ros.listen(PointStamped, "gesture/pointing_target")
    palms = ros.listen(PoseStamped, "gesture/hand_pose")
    scenes = ros.listen(People, "people")
    markers = ros.listen(MarkerArray, "gesture/markers")
    graph = ros.command("run", "--camera", "external")
    camera = ros.camera()
    with camera.showing(pointing_depth(), rate=15):
        wait_for(lambda: rays and targets and scenes[-1].people[0].pointing)
        (pointing,) = scenes[-1].people[0].pointing
        assert rays[-1].header.frame_id == "optical"
        assert xyz(pointing.target) == pytest.approx(xyz(targets[-1].point), abs=0.05)
        wait_for(lambda: markers and any("pointing" in m.ns for m in markers[-1].markers))
        camera.pixels = still("l_shape")
        assert ros.command("wait", "l_shape").wait(30) == 0
        (hand,) = wait_for(
            lambda: [h for p in scenes[-1].people for h in p.hands if h.active and h.confidence]
        )
        assert hand.has_orientation and hand.pinch > 0.08
        wait_for(lambda: palms)  # That frame's palm may arrive just after its `people`.
        assert xyz(palms[-1].pose.position) == pytest.approx(xyz(hand.pose.position), abs=0.01)
        assert ros.set_parameter("classifier", "target_frame", "map").successful
        graph.says("no current transform from optical to the target_frame map")
        before = len(palms)
        time.sleep(0.5)
        assert len(palms) == before and graph.log.count("no current transform") == 1


def mount_camera(ros, parent):
    """Puts the camera of `pointing_depth` into TF. It stays there while the result is kept."""
    broadcaster = pytest.importorskip("tf2_ros").StaticTransformBroadcaster(ros.node)
    mounting = TransformStamped(header=header_at(0, parent), child_frame_id="optical")
    mounting.transform.translation.z = Viewpoint().height
    turn = mounting.transform.rotation
    turn.x, turn.y, turn.z, turn.w = Rotation.from_euler("xyz", (-104, 0, -90), True).as_quat()
    broadcaster.sendTransform(mounting)
    return broadcaster


def test_the_target_comes_in_the_target_frame(ros):
    _mounted = mount_camera(ros, "base_footprint")
    targets = ros.listen(PointStamped, "gesture/pointing_target")
    ros.command("run", "--camera", "external", "--target-frame", "base_footprint")
    with ros.camera().showing(pointing_depth(), rate=15):
        wait_for(lambda: len(targets) > 10)
    assert {target.header.frame_id for target in targets} == {"base_footprint"}
    assert xyz(targets[-1].point) == pytest.approx((1.7, 1.1, 0), abs=0.2)


def example(ros, name):
    script = REPOSITORY / f"examples/{name}.py"
    return ros.python(script, "--ros-args", "-r", f"__ns:={ros.namespace}", allow_traceback=True)


def test_the_example_confirms_with_a_thumb(ros, audience):
    audience.labels[1] = "thumb_down"
    asking = example(ros, "confirm_with_thumb")
    assert asking.wait(30) == 0 and asking.log.endswith("No.\n")


def test_the_example_goes_once_to_a_place_on_the_floor_that_is_dwelt_on(ros):
    goals = ros.listen(PoseStamped, "goal_pose")
    targets = ros.node.create_publisher(PointStamped, "gesture/pointing_target", 100)
    example(ros, "go_where_i_point")
    wait_for(
        lambda: (
            targets.get_subscription_count()
            and ros.node.count_publishers(goals.subscription.topic_name)
        )
    )
    sweep = [(0.1 * n, 0, 0) for n in range(20)]
    for n, place in enumerate(sweep + [(1, 1, 0.8)] * 15 + [(3, 2, 0)] * 30):
        targets.publish(
            PointStamped(header=header_at(n / 10, "map"), point=point(np.array(place, float)))
        )
        time.sleep(0.02)
    assert [tuple(xyz(goal.pose.position)) for goal in wait_for(lambda: goals)] == [(3, 2, 0)]


def test_the_example_stops_a_metre_before_whoever_waves(ros):
    _mounted = mount_camera(ros, "map")
    goals = ros.listen(PoseStamped, "goal_pose")
    motions = ros.node.create_publisher(GestureStamped, "people/motions", 10)
    example(ros, "come_to_wave")
    turn, shift = Viewpoint(pitch=14).to_optical()
    hand = point(turn @ (-3, -1.6, 4) + shift)
    wave = GestureStamped(header=header_at(1, "optical"), label="wave", position=hand)
    with repeating(lambda: motions.publish(wave), rate=5):
        goal = wait_for(lambda: goals)[0].pose
    assert xyz(goal.position) == pytest.approx((3.2, 2.4, 0), abs=0.01)
    assert 2 * math.asin(goal.orientation.z) == pytest.approx(math.atan2(3, 4), abs=0.01)


def test_people_are_republished_for_ros4hri_or_the_missing_package_is_named(ros):
    graph = ros.command("run", "--camera", "external", "--hri")
    if not importlib.util.find_spec("hri_msgs"):
        assert graph.wait(30) == 1 and "needs the hri_msgs package" in graph.log
        return
    from hri_msgs.msg import Gesture, IdsList, NormalizedRegionOfInterest2D, Skeleton2D

    tracked = ros.listen(IdsList, "/humans/bodies/tracked")
    with ros.camera().showing(still("thumb_up", distance=1.5), rate=15):
        (name,) = wait_for(lambda: tracked and tracked[-1].ids)
        kinds = {
            "roi": NormalizedRegionOfInterest2D,
            "cropped": Image,
            "skeleton2d": Skeleton2D,
            "gesture": Gesture,
        }
        heard = [
            ros.listen(kind, f"/humans/bodies/{name}/{topic}") for topic, kind in kinds.items()
        ]
        wait_for(lambda: all(heard))
        region, crop, skeleton, gesture = (messages[-1] for messages in heard)
        motions = ros.node.create_publisher(GestureStamped, "people/motions", 10)
        wave = GestureStamped(label="wave", operator_id=int(name[1:]))
        with repeating(lambda: motions.publish(wave), rate=5):
            wait_for(lambda: Gesture.WAVING in [each.gesture for each in heard[-1][:]])
    right, left = (skeleton.skeleton[n] for n in (skeleton.RIGHT_SHOULDER, skeleton.LEFT_SHOULDER))
    assert 0.1 < region.xmin < right.x < left.x < region.xmax < 0.9 and region.ymin < left.y
    assert crop.width == pytest.approx(640 * (region.xmax - region.xmin), abs=15)
    assert gesture.gesture == getattr(Gesture, "THUMB_UP", Gesture.OTHER)
    assert getattr(gesture, "handedness", 1) == 1
    wait_for(lambda: not tracked[-1].ids)


def test_the_body_frame_is_at_the_hips_and_faces_as_the_person_does():
    joints = joints_for(np.array([[0.1, -0.95, 0.1]]))[0]
    person = scene.Person(1, np.array((0, -0.2, 2.2)), Skeleton.of(joints))
    hips, axes = body_frame(person, np.array((0, -1.0, 0)))
    assert hips == pytest.approx((0, 0.3, 2.2))
    assert pytest.approx(np.array(((0, 0, -1), (1, 0, 0), (0, -1, 0)))) == axes.T
