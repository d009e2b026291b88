"""Slips in a teleoperation file."""

import pytest
from teleoperator import ARM, BASE, load

from hand_gesture_ros.core.errors import InputError


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("  one:", "  uno:", "velocities names 'uno'"),
        ("stop: [five, arms_crossed]", "stop: [unknown]", "stop names 'unknown'"),
        ("stop: [five, arms_crossed]", "stop: [one]", "one is used for both"),
        ("limits:", "limit:", "limit is not a known key"),
        ("  speed:", "  sped:", "limits.sped is not a known key"),
        ("{x: 0.2}", "{x: .nan}", "velocities.one.x is nan"),
        ("{x: 0.2}", "{x: 2}", "velocities.one.x is 2.*-0.3 to 0.3"),
        ("{x: 0.2}", "{x: 0,2}", "velocities.one.2 is not a known key"),
        ("speed: 0.3", "speed: .inf", "limits.speed is inf"),
        ("speed: 0.3", "speed: yes", "limits.speed is True"),
        ("  two:", "  one:", "one is given twice"),
        ("x: forward", "x: fwd", "joystick.axes.x is 'fwd'"),
        ("output: twist", "output: servo", "needs `frame`.*`camera`"),
        ("  speed:", "\tspeed:", "line 10"),
        ("output: twist", "camera: {pitch: up}", "camera.pitch is 'up'"),
        ("output: twist", "joy: {x: 0}", "two axes one index"),
        ("output: twist", "joy: {x: 1.5}", "joy.x is 1.5, but must be a whole number"),
        ("actions: []", "actions: [{gesture: ok, gripper: g}]", "values.position is empty"),
    ],
)
def test_a_slip_in_the_file_is_named(old, new, cause):
    with pytest.raises(InputError, match=f"mine.yaml.*{cause}"):
        load(BASE.replace(old, new))


def test_the_arm_preset_does_not_load_until_it_is_filled_in():
    with pytest.raises(InputError, match="needs `frame`"):
        load(ARM)
