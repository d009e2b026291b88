"""From simulated depth to commands, without ROS."""

import math
from dataclasses import dataclass

import numpy as np
from teleoperator import BASE, load

from hand_gesture_ros.control.controller import Controller, Reason, State
from hand_gesture_ros.control.sightings import Sighting, Surroundings
from hand_gesture_ros.core.labels import NONE
from hand_gesture_ros.core.scene import Scene
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.performance import Actor, Studio, Viewpoint
from hand_gesture_ros.simulation.room import random_room

RATE = 15
HAND_ABOVE_CHEST, HAND_BEFORE_CHEST = 0.08, 0.4  # Metres.


@dataclass
class Step:
    time: float
    velocity: np.ndarray | None
    state: State
    reason: Reason

    @property
    def moves(self):
        return self.velocity is not None and bool(self.velocity.any())


def drive(studio, seconds, viewpoint_at):
    """What the base preset commands on each frame."""
    recognizer = Recognizer(motions=True)
    controller = Controller(load(BASE))
    steps = []
    for now in np.arange(0, seconds - 0.01, 1 / RATE).tolist():
        result = recognizer.process_frame(studio.frame(now, viewpoint_at(now)))
        scene = Scene(result.hands, result.people, result.up)
        hand = scene.active
        seen = Sighting(
            result.label,
            result.confidence,
            now,
            age=0,
            track_id=hand.track_id if hand else 0,
            operator_id=hand.operator_id if hand else 0,
            body_offset=hand.body_offset if hand else None,
            likeliest=next(iter(result.ranking), (NONE, 0.0)),
        )
        controller.see_posture(seen, now)
        controller.see_surroundings(Surroundings.of(scene, now), now)
        steps.append(Step(now, controller.command(now), controller.state, controller.reason))
    return steps


def aimed_at(actor, distance, pitch, roll=0.0):
    """A camera that looks at the shown hand of an actor `distance` metres along the floor."""
    hand_height = actor.at_chest_height().height + HAND_ABOVE_CHEST
    height = hand_height + (distance - HAND_BEFORE_CHEST) * math.tan(math.radians(pitch))
    return Viewpoint(pitch=pitch, roll=roll, height=height)


@dataclass
class JoystickTrial:
    """Someone engages, closes the hand, moves it 25 cm up or down and back, and pushes it 20 cm."""

    steps: list[Step]
    PUSH_BEGINS = 5.2

    @property
    def crept(self):
        return any(step.moves for step in self.steps if step.time <= self.PUSH_BEGINS)

    @property
    def drove(self):
        return all(step.moves and step.velocity[0] > 0.05 for step in self.steps[-3:])


def joystick_trial(seed, pitch, roll=0.0):
    """The seed picks the person, their place and the room. Odd ones raise the fist."""
    rng = np.random.default_rng(seed)
    rise = 0.25 if seed % 2 else -0.25
    script = f"thumb_up:1.7 fist:0.9 fist:1.2:0,{rise},0 fist:1.4 fist:1.3:0,0,0.2"
    distance = HAND_BEFORE_CHEST + rng.uniform(1.0, 1.4) * math.cos(math.radians(pitch))
    actor = Actor(script, x=rng.uniform(0, 0.5), distance=distance, seed=seed)
    room = random_room(rng, distance + 0.3) if seed % 5 else None
    viewpoint = aimed_at(actor, distance, pitch, roll)
    studio = Studio(actor, seed=seed, room=room)
    return JoystickTrial(drive(studio, actor.seconds, lambda _: viewpoint))
