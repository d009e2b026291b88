"""Random histories of gestures and faults, judged by rules that know nothing of the controller."""

import math
import random

import numpy as np
from teleoperator import BASE, load

from hand_gesture_ros.control.controller import ZEROS_FOR, Controller, State
from hand_gesture_ros.control.sightings import Sighting

LABELS = (*["thumb_up"] * 5, "one", "one", "fist", "fist", "shaka", "five", "unknown", "none", "ok")
BRAKING = 0.15  # Seconds.


def history(rng, steps):
    """The time of each step, and what is seen then; None where a frame is lost."""

    def rarely(chance, usual, *faults):
        return rng.choice(faults) if rng.random() < chance else usual

    now = stamp = 0.0
    revision = frames_left = 0
    for _ in range(steps):
        if not frames_left:
            frames_left = rng.choice((1, 3, 12, 40, 40))
            label = rng.choice(LABELS)
            owner = {"track_id": rarely(0.1, 1, 2), "operator_id": rarely(0.05, 1, 2)}
            place = np.zeros(3)
        frames_left -= 1
        now += rarely(0.004, rng.uniform(0.02, 0.04), 0.15, 0.25, 0.9)
        if rng.random() < 0.1:
            yield now, None
            continue
        stamp = rarely(0.01, now - 0.01, stamp, now - 0.5, now + 0.5)
        place = place + [rng.gauss(0, 0.03) for _ in range(3)]
        revision += rarely(0.001, 0, 1)
        confidence = rarely(0.007, 0.9, 0.2, math.nan)
        others = {"body_offset": rarely(0.02, place, None, place * math.nan), "revision": revision}
        yield now, Sighting(label, confidence, stamp, now - stamp, **owner, **others)


class Referee:
    """Says from the gestures alone whether the robot may be driven, or may still be braking."""

    def __init__(self, timeout):
        self.may_drive = False
        self.may_brake_until = -1.0
        self._timeout = timeout
        self._last = self._owner = self._thumb_since = None
        self._heard = self._driven = -1.0

    def wait_until(self, now):
        if now - self._heard > self._timeout:
            self.may_drive = False
            self.may_brake_until = -1.0
            self._thumb_since = None

    def see(self, seen, now):
        last = self._last
        if self._ends_control(seen, now):
            self._owner = None
        is_fresh = abs(seen.age) <= self._timeout and not (last and seen.stamp <= last.stamp)
        is_tracked = is_fresh and seen.label not in ("five", "none")
        is_clear = is_tracked and seen.confidence >= 0.45 and seen.label != "unknown"
        self._watch_thumb(seen, is_clear)
        self.may_drive = is_clear and self._owner == seen.owner
        if self.may_drive:
            self.may_brake_until = now + self._timeout + BRAKING
            self._driven = now
        elif is_tracked and self._owner == seen.owner:
            self.may_brake_until = min(self.may_brake_until, now + BRAKING)
        else:
            self.may_brake_until = -1.0
        self._last = seen
        self._heard = now

    def _ends_control(self, seen, now):
        return (
            now - self._driven > self._timeout + ZEROS_FOR + 0.25
            or now - self._heard > 2 * self._timeout
            or seen.label == "five"
            or (self._last and seen.revision != self._last.revision)
        )

    def _watch_thumb(self, seen, is_clear):
        if not (is_clear and seen.label == "thumb_up"):
            self._thumb_since = None
        elif self._thumb_since is None or self._last.owner != seen.owner:
            self._thumb_since = seen.stamp
        elif seen.stamp - self._thumb_since >= 0.999:
            self._owner = seen.owner


def assert_within(limits, velocity, previous, seconds):
    reversed_ = velocity * previous < 0
    gain = np.where(reversed_, abs(velocity), np.maximum(abs(velocity) - abs(previous), 0))
    assert math.hypot(*velocity[:3]) <= limits.speed + 1e-9
    assert abs(velocity[3]) <= limits.turn + 1e-9
    assert math.hypot(*gain[:3]) <= limits.acceleration * seconds + 1e-9
    assert gain[3] <= limits.turn_acceleration * seconds + 1e-9


def test_no_random_history_moves_the_robot_unsafely():
    config = load(BASE)
    controller = Controller(config)
    referee = Referee(config.timeout)
    previous = np.zeros(4)
    sent = 0.0
    moving_steps = 0
    for now, seen in history(random.Random(0), 80_000):
        referee.wait_until(now)
        if seen:
            controller.see_posture(seen, now)
            referee.see(seen, now)
        velocity = controller.command(now)
        if velocity is None:
            assert not previous.any(), "it went quiet without a zero"
            continue
        if velocity.any() and referee.may_drive:
            assert controller.state == State.ENGAGED
            moving_steps += 1
        elif velocity.any():
            assert now <= referee.may_brake_until and (abs(velocity) <= abs(previous)).all()
        assert_within(config.limits, velocity, previous, now - sent)
        previous = velocity
        sent = now
    assert moving_steps > 2000
