"""Who is in control, and whether the robot may move.

`now` is a steady clock, so that timeouts fire even when simulated time stands still.
"""

from __future__ import annotations

import math
from enum import Enum, IntEnum

import numpy as np

from hand_gesture_ros.control.config import FOLLOW_AXES, Action, Config
from hand_gesture_ros.control.follower import Follower, Placement
from hand_gesture_ros.control.joystick import Grip
from hand_gesture_ros.control.pinch import PinchSwitch, is_pinch_grip
from hand_gesture_ros.control.sightings import Sighting, Surroundings
from hand_gesture_ros.control.velocity import ZERO, Ramp
from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.labels import NONE, UNKNOWN, Side
from hand_gesture_ros.core.skeleton import body_offset

ZEROS_FOR = 0.5  # Seconds from a stop until control is given up.
_ACTION_HOLD = 0.3  # Seconds: a posture passed through on the way to another triggers nothing.
_MOTION_SLACK = 0.1  # Seconds after the last posture within which a motion may begin.
_LESSON_LASTS = 1.5  # Seconds from the latest word that a lesson is going on.
# What a hand reads as, while its thumb and index finger move.
_PINCHING = (UNKNOWN, "fist", "l_shape", "one", "ok")
_TWIST_ORDER = [("x", "y", "z", "roll", "pitch", "yaw").index(axis) for axis in FOLLOW_AXES]


class State(IntEnum):
    """The values are those of `TeleopState.state`."""

    DISENGAGED = 0
    ENGAGING = 1
    ENGAGED = 2
    STOPPING = 3


class Reason(Enum):
    ENGAGE_NEEDED = "hold the engage posture to take control"
    HOLDING = "keep holding"
    READY = "in control"
    MOVING = "moving"
    NOT_STILL = "hold the hand still to take the joystick"
    NO_BODY = "the joystick needs the shoulders in view"
    NO_UP = "the joystick needs to know which way is up: set camera in the teleoperation file"
    CLUTCH_OPEN = "hold the grab posture still to lead the tool"
    NO_HAND_POSE = "the hand's pose cannot be read"
    NO_TOOL = "the tool's pose is missing or old: check tool in the teleoperation file"
    STOP_POSTURE = "stop posture"
    UNKNOWN_POSTURE = "unknown posture"
    LOST_HAND = "no hand"
    OTHER_HAND = "another hand"
    LOW_CONFIDENCE = "low confidence"
    FROZEN = "the camera's image is frozen"
    OLD_STAMP = "old or repeated stamps: check the clocks and use_sim_time"
    SILENCE = "no gestures are arriving"
    MODEL_CHANGED = "the model changed"
    LESSON = "a gesture is being taught"
    SUSPENDED = "suspended"
    SHUTDOWN = "shutting down"


# The engaged hand is still there, and is changing its shape: the robot brakes.
_GENTLE = (Reason.UNKNOWN_POSTURE, Reason.LOW_CONFIDENCE)
# Only engaging again moves the robot after these.
_FINAL = (
    Reason.STOP_POSTURE,
    Reason.FROZEN,
    Reason.MODEL_CHANGED,
    Reason.LESSON,
    Reason.SUSPENDED,
    Reason.SHUTDOWN,
)


class Controller:
    def __init__(self, config: Config) -> None:
        self._config = config
        self.state = State.DISENGAGED
        self.reason = Reason.SILENCE
        self.owner: Sighting | None = None  # The sighting that engaged.
        self._last: Sighting | None = None
        self._surroundings = Surroundings(-math.inf)
        self._zero = np.zeros(len(FOLLOW_AXES)) if config.follow else ZERO
        self.tool: Placement | None = None  # To be kept fresh, for an arm that follows the hand.
        self.commanded = self._zero  # What `command` gave last.
        self._target = self._zero
        self._ramp = Ramp(config.limits, self._zero)
        self._grip = Grip(config.joystick, config.limits) if config.joystick else None
        self._follower = Follower(config.follow) if config.follow else None
        self._pinch = PinchSwitch()
        self._heard = self._stopped = -math.inf
        self._held_since: float | None = None  # The stamp since which one posture has been held.
        self._settled_on = NONE  # The latest posture held long enough to trigger its actions.
        self._resumable = False
        self._in_control_until = -math.inf  # A stamp.
        self._lesson_until = -math.inf

    @property
    def in_control(self) -> bool:
        return self.state in (State.ENGAGED, State.STOPPING)

    @property
    def is_leading(self) -> bool:
        return bool(self._follower and self._follower.holds)

    def see_posture(self, seen: Sighting, now: float) -> list[Action]:
        """Returns the actions that this sighting triggers."""
        self.expire(now)
        last = self._last
        self._last = seen
        self._heard = now
        if fault := self._fault(seen, last):
            self.stop(fault, now)
            return []
        unchanged = last and (last.label, last.owner) == (seen.label, seen.owner)
        if self._held_since is None or not unchanged:
            self._held_since = seen.stamp
            if not self.is_leading:
                self._brake()
        held = seen.stamp - self._held_since
        if not self.in_control:
            self._try_to_engage(seen, held, now)
        if not (self.in_control and self._resumable):
            return []
        self.state = State.ENGAGED
        self._in_control_until = seen.stamp
        follow = self._config.follow
        if follow and (seen.label == follow.grab or (self.is_leading and seen.label in _PINCHING)):
            return self._gripper_actions(seen, self._lead(seen))
        self._steer(seen)
        if held < _ACTION_HOLD - 1e-3 or seen.label == self._settled_on:
            return []
        self._settled_on = seen.label
        return self._actions_for(seen.label)

    def see_surroundings(self, surroundings: Surroundings, now: float) -> None:
        """Anyone may stop the robot, with either hand."""
        self._surroundings = surroundings
        if any(label in self._config.stop for label in surroundings.labels):
            self.stop(Reason.STOP_POSTURE, now)
        last = self._last
        is_same_frame = last and last.stamp == surroundings.stamp
        if last and is_same_frame and self.is_leading and self.state == State.ENGAGED:
            self._lead(last)  # The hand's pose comes just after its posture.

    def see_anyones_motion(self, label: str, now: float) -> None:
        if label in self._config.stop:
            self.stop(Reason.STOP_POSTURE, now)

    def see_lesson(self, now: float) -> None:
        """What is shown in a lesson is no command."""
        self._lesson_until = now + _LESSON_LASTS
        self.stop(Reason.LESSON, now)

    def see_motion(self, seen: Sighting, now: float) -> list[Action]:
        """A moving hand shows no posture, so a motion counts if it began while in control."""
        self.expire(now)
        owner, start = self.owner, seen.stamp - seen.duration
        allowed = (
            owner
            and self._resumable
            and owner.stamp <= start <= self._in_control_until + _MOTION_SLACK
            and seen.operator_id == owner.operator_id
            and {seen.side, owner.side} != {Side.LEFT, Side.RIGHT}
            and abs(seen.age) <= self._config.timeout
            and seen.confidence >= self._config.least_confidence
        )
        return self._actions_for(seen.label) if allowed else []

    def command(self, now: float) -> Array | None:
        """The velocity to publish, or None to stay quiet."""
        self.expire(now)
        if not self.in_control:
            return None
        self.commanded = self._ramp.step(self._target, now)
        return self.commanded

    def stop(self, reason: Reason, now: float) -> None:
        if reason in _GENTLE:
            self._brake()
            self._pinch.interrupt()
        else:
            self._target = self._zero
            self._ramp.halt(now)
            self._let_go()
        self._held_since = None
        # What ended control stays on show for as long as the zeros last.
        if self._resumable or not self.in_control:
            self.reason = reason
        if reason in _FINAL:
            self._resumable = False
        if self.state == State.ENGAGED:
            self.state = State.STOPPING
            self._stopped = now
        elif self.state == State.ENGAGING:
            self.state = State.DISENGAGED

    def expire(self, now: float) -> None:
        silence = now - self._heard
        if silence > self._config.timeout:
            self.stop(Reason.SILENCE, now)
        if silence > 2 * self._config.timeout:
            self._resumable = False
        lapsed = self.state == State.STOPPING and now - self._stopped > ZEROS_FOR
        # If this very process stalled while braking, a zero is still owed.
        if lapsed and not self.commanded.any():
            self.state = State.DISENGAGED
            self._held_since = None
            self._open_clutch()

    def _try_to_engage(self, seen: Sighting, held: float, now: float) -> None:
        if seen.label != self._config.engage:
            self.state = State.DISENGAGED
            self.reason = Reason.ENGAGE_NEEDED
        elif held < self._config.engage_seconds - 1e-3:
            self.state = State.ENGAGING
            self.reason = Reason.HOLDING
        else:
            self.state = State.ENGAGED
            self.owner = seen
            self._resumable = True
            self._ramp.halt(now)

    def _fault(self, seen: Sighting, last: Sighting | None) -> Reason | None:
        """The first that applies, so those that end control come first."""
        config = self._config
        gap = seen.stamp - last.stamp if last else None
        holding = self._held_since is not None
        # A brief stop posture is over before the steadied label shows it.
        glimpsed_stop = last and self._looks_like_stop(last) and self._looks_like_stop(seen)
        pinches = self._is_pinching(seen)
        faults = {
            Reason.LESSON: self._heard < self._lesson_until,
            Reason.STOP_POSTURE: seen.label in config.stop or glimpsed_stop,
            Reason.MODEL_CHANGED: last and seen.revision != last.revision,
            Reason.FROZEN: seen.label == UNKNOWN and not seen.track_id,
            Reason.OLD_STAMP: not abs(seen.age) <= config.timeout or (gap is not None and gap <= 0),
            Reason.SILENCE: holding and gap is not None and gap > 2 * config.timeout,
            Reason.LOST_HAND: seen.label == NONE,
            Reason.OTHER_HAND: self.in_control and self.owner and seen.owner != self.owner.owner,
            Reason.UNKNOWN_POSTURE: seen.label == UNKNOWN and not pinches,
            Reason.LOW_CONFIDENCE: not (seen.confidence >= config.least_confidence or pinches),
        }
        return next((reason for reason, applies in faults.items() if applies), None)

    def _is_pinching(self, seen: Sighting) -> bool:
        """A pinch passes through shapes with no name. Its fingers vouch for it then, or nothing."""
        if not (self.is_leading and seen.label in _PINCHING) or self._looks_like_stop(seen):
            return False
        hand = self._own_hand(seen)
        return bool(hand and is_pinch_grip(hand))

    def _own_hand(self, seen: Sighting) -> Hand | None:
        around = self._surroundings
        is_fresh = abs(seen.stamp - around.stamp) <= self._config.timeout
        is_same = around.hand and around.hand.track_id == seen.track_id
        return around.hand if is_fresh and is_same else None

    def _looks_like_stop(self, seen: Sighting) -> bool:
        label, probability = seen.likeliest
        return label in self._config.stop and probability >= self._config.least_confidence

    def _brake(self) -> None:
        if self._target.any():
            self._ramp.brake()
        self._target = self._zero

    def _let_go(self) -> None:
        if self._grip:
            self._grip.let_go()
        self._open_clutch()

    def _open_clutch(self) -> None:
        if self._follower:
            self._follower.let_go()
        self._pinch.forget()

    def _lead(self, seen: Sighting) -> Hand | None:
        """Steers the tool after the hand, and returns that hand if the clutch is closed on it."""
        assert self._follower
        hand = self._own_hand(seen)
        placement = Placement.of_palm(hand) if hand else None
        if not (placement and self.tool):
            self._hold_still(Reason.NO_HAND_POSE if self.tool else Reason.NO_TOOL)
            self._open_clutch()
            return None
        stamp = self._surroundings.stamp
        twist = self._follower.twist(placement, self.tool, stamp, seen.age + seen.stamp - stamp)
        if twist is None:
            self._hold_still(Reason.CLUTCH_OPEN)
            self._pinch.forget()
            return None
        self._aim(twist[_TWIST_ORDER])
        return hand

    def _gripper_actions(self, seen: Sighting, hand: Hand | None) -> list[Action]:
        """The pinch's action, if it has just changed."""
        follow = self._config.follow
        if not (follow and hand) or hand.pinch is None:
            return []
        is_leaving = seen.likeliest[0] in (self._config.engage, *self._config.stop)
        closed = self._pinch.see(hand.pinch, self._surroundings.stamp, may_open=not is_leaving)
        action = {True: follow.pinch, False: follow.unpinch, None: None}[closed]
        return [action] if action else []

    def _hold_still(self, reason: Reason) -> None:
        self._target = self._zero
        self.reason = reason

    def _steer(self, seen: Sighting) -> None:
        joystick = self._config.joystick
        if not (joystick and self._grip and seen.label == joystick.grab):
            self._let_go()
            self._aim(self._config.velocities.get(seen.label, self._zero))
            return
        around = self._surroundings
        if abs(seen.stamp - around.stamp) > 2 * self._config.timeout:
            around = Surroundings(seen.stamp)
        up = around.up if self._config.up is None else self._config.up
        if not joystick.from_body:
            place = seen.position
        elif self._config.up is not None and around.joints is not None and around.palm is not None:
            place = body_offset(around.palm, around.joints, self._config.up)
        else:
            place = seen.body_offset
        if place is None or not np.isfinite(place).all():
            self._let_go()
            self._brake()
            lacks_up = up is None and around.joints is not None
            self.reason = Reason.NO_UP if lacks_up else Reason.NO_BODY
        elif (velocity := self._grip.velocity(place, up, seen.stamp)) is None:
            self._brake()
            self.reason = Reason.NOT_STILL
        else:
            self._aim(velocity)

    def _aim(self, velocity: Array) -> None:
        self._target = velocity
        self.reason = Reason.MOVING if velocity.any() else Reason.READY

    def _actions_for(self, label: str) -> list[Action]:
        return [action for action in self._config.actions if action.gesture == label]
