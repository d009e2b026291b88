"""A simulated arm under the follow preset, led by a simulated person before a simulated camera."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np
from paths import CONFIG
from teleoperator import load

from hand_gesture_ros.control.controller import Controller, State
from hand_gesture_ros.control.follower import Placement
from hand_gesture_ros.control.sightings import Sighting, Surroundings
from hand_gesture_ros.core.hand import palm_centre
from hand_gesture_ros.core.labels import NONE, UNKNOWN
from hand_gesture_ros.core.rotations import turn_by, vector_of
from hand_gesture_ros.core.scene import Scene
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.arms import PALM_FORWARD, arm_reaching
from hand_gesture_ros.simulation.geometry import Y, Z, rotation
from hand_gesture_ros.simulation.performance import Studio, Viewpoint
from hand_gesture_ros.simulation.person import Person
from hand_gesture_ros.simulation.postures import make_shape

FOLLOW = (
    (CONFIG / "teleop_follow.yaml")
    .read_text()
    .replace("seconds: 1.0", "seconds: 0.3")
    .replace("\nframe: ", "\nframe: link0")
    .replace("\ncamera: ", "\ncamera: {yaw: 0, pitch: 0}")
    .replace("tool: ", "tool_topic: tool_pose")
    .replace("box: ", "box: {x: [0.3, 0.7], y: [-0.3, 0.3], z: [0.1, 0.7]}")
)
HOME = np.array((0.5, 0, 0.4))
TO_FRAME = np.array([[0, 0, 1], [-1, 0, 0], [0, -1, 0]])


class Arm:
    """It acts on each command 0.07 s late."""

    def __init__(self, rate=30, position=HOME):
        self.placement = Placement(position, np.eye(3))
        self._step = 1 / rate
        self._commands = deque([None] * round(0.07 * rate))

    def advance(self, command):
        self._commands.append(command)
        if (due := self._commands.popleft()) is not None:
            x, y, z, yaw, roll, pitch = due * self._step
            position, turn = self.placement.position, self.placement.rotation
            self.placement = Placement(
                position + (x, y, z), turn_by(np.array((roll, pitch, yaw))) @ turn
            )


def degrees_apart(a, b):
    return math.degrees(math.hypot(*vector_of(a @ b.T)))


# Each: the second at which it is reached, the shape, the shift to the right and up, and the turn.
TAKING_HOLD = (
    (0.0, "thumb_up", 0, 0, 0),
    (0.7, "thumb_up", 0, 0, 0),
    (1.0, "fist", 0, 0, 0),
    (1.9, "fist", 0, 0, 0),
    (2.1, "l_shape", 0, 0, 0),
    (2.7, "l_shape", 0, 0, 0),
)
SQUARE_AND_TURN = (
    *TAKING_HOLD,
    (4.7, "l_shape", 0.2, 0, 0),
    (6.7, "l_shape", 0.2, 0.2, 0),
    (8.7, "l_shape", 0, 0.2, 0),
    (10.7, "l_shape", 0, 0, 0),
    (13.7, "l_shape", 0, 0, 90),
    (14.2, "l_shape", 0, 0, 90),
)
_LED_FROM = 2.6


class Leader:
    """A person whose right hand goes along a route."""

    def __init__(self, seed, route):
        self._route = route
        self.seconds = route[-1][0]
        rng = np.random.default_rng(seed)
        self._person = Person(rng)
        names = ("thumb_up", "fist", "l_shape", "relaxed", "ok")
        self._shapes = {name: make_shape(name, self._person.hand, rng, neat=True) for name in names}
        self.viewpoint = Viewpoint(height=self._person.chest_height)

    def figure(self, time):
        index = max(n for n, stop in enumerate(self._route[:-1]) if stop[0] <= time)
        start, end = self._route[index : index + 2]
        share = 0.5 - 0.5 * math.cos(math.pi * (time - start[0]) / (end[0] - start[0]))
        right, up, turn = np.array(start[2:]) * (1 - share) + np.array(end[2:]) * share
        shape = self._shapes[start[1]] * (1 - share) + self._shapes[end[1]] * share
        thumbing = (start[1] == "thumb_up") * (1 - share) + (end[1] == "thumb_up") * share
        axes = rotation(Z, turn - 15 + 83 * thumbing) @ rotation(Y, 165 * thumbing) @ PALM_FORWARD
        wrist = np.array((0.02 - right, 0.05 - up, -0.33))
        arm = arm_reaching(wrist, axes, shape, UNKNOWN, True)
        idle = arm_reaching(
            np.array((-0.07, 0.52, -0.05)),
            -PALM_FORWARD * (-1, 1, 1),
            self._shapes["relaxed"],
            UNKNOWN,
            False,
        )
        chest = np.array((0.25, -self._person.chest_height, 1.25))
        return self._person.figure(arm, idle).moved(np.eye(3), chest)


@dataclass
class FollowTrial:
    misses: np.ndarray  # For each frame after taking hold: metres and degrees.
    path: np.ndarray  # Where the tool was on those frames.
    actions: list[str]
    reasons: set
    labels: set
    state: State  # At the end.


def follow_trial(seed, rate=15, route=SQUARE_AND_TURN):
    leader, arm = Leader(seed, route), Arm(rate)
    studio = Studio(leader, seed=seed)
    recognizer, controller = Recognizer(), Controller(load(FOLLOW))
    misses, path, actions = [], [], []
    first = None
    reasons, labels = set(), set()
    for now in np.arange(0, leader.seconds, 1 / rate).tolist():
        result = recognizer.process_frame(studio.frame(now, leader.viewpoint))
        scene = Scene(result.hands, result.people)
        track_id = scene.active.track_id if scene.active else 0
        likeliest = next(iter(result.ranking), (NONE, 0.0))
        seen = Sighting(result.label, result.confidence, now, 0, track_id, likeliest=likeliest)
        controller.tool = arm.placement
        actions += [action.gesture for action in controller.see_posture(seen, now)]
        controller.see_surroundings(Surroundings.of(scene, now), now)
        if now >= _LED_FROM:
            hand = _true_palm(leader.figure(now).hands[0])
            first = first or (hand, arm.placement)
            place = first[1].position + hand.position - first[0].position
            turn = hand.rotation @ first[0].rotation.T @ first[1].rotation
            tool = arm.placement
            misses.append((math.dist(tool.position, place), degrees_apart(tool.rotation, turn)))
            path.append(tool.position)
            reasons.add(controller.reason)
            labels.add(result.label)
        arm.advance(controller.command(now))
    return FollowTrial(np.array(misses), np.array(path), actions, reasons, labels, controller.state)


def _true_palm(hand):
    axes = np.linalg.lstsq(hand.shape, hand.landmarks - hand.landmarks[0], rcond=None)[0].T
    return Placement(TO_FRAME @ palm_centre(hand.landmarks), TO_FRAME @ axes)
