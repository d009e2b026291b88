"""When a gesture triggers its action."""

import pytest
from teleoperator import BASE, Operator, load

from hand_gesture_ros.control.sightings import Sighting

WITH_ACTIONS = BASE.replace(
    "actions: []", "actions: [{gesture: rock, call: a}, {gesture: wave, call: b}]"
)


def test_an_action_fires_once_and_only_under_control():
    operator = Operator(load(WITH_ACTIONS))
    operator.hold("rock", 1)
    operator.engaged().hold("rock", 0.2)
    operator.hold("one", 0.2)
    assert operator.actions == []
    operator.hold("rock", 2)
    assert [action.name for action in operator.actions] == ["a"]
    operator.hold("unknown", 1.5)

    def wave(duration, **others):
        return operator.controller.see_motion(
            Sighting("wave", 0.9, operator.now, 0, duration=duration, **others), operator.now
        )

    assert [len(wave(1.6)), len(wave(1.0)), len(wave(1.6, operator_id=7)), len(wave(60))] == [
        1,
        0,
        0,
        0,
    ]


@pytest.mark.parametrize(
    ("blink", "others"),
    [("unknown", {}), ("none", {"track_id": 0}), ("shaka", {}), ("rock", {"confidence": 0.2})],
)
def test_an_action_fires_once_through_blinks_and_again_after_another_posture(blink, others):
    operator = Operator(load(WITH_ACTIONS)).engaged()
    for _ in range(3):
        operator.hold("rock", 0.6)
        operator.hold(blink, 1 / 30, **others)
    assert len(operator.actions) == 1
    operator.hold("thumb_up", 0.4)
    operator.hold("rock", 0.4)
    assert len(operator.actions) == 2


def test_a_stop_posture_cancels_a_motion_under_way():
    operator = Operator(load(WITH_ACTIONS)).engaged()
    operator.hold("thumb_up", 0.3)
    operator.hold("unknown", 1, around={"labels": ["five"]})
    wave = Sighting("wave", 0.9, operator.now, 0, duration=1.1)
    assert operator.controller.see_motion(wave, operator.now) == []
