"""The graph's vocabulary is the classifier's parameter. Other nodes hear it on a latched topic."""

from __future__ import annotations

from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter

from hand_gesture_ros.core.errors import InputError

VOCABULARY_TOPIC = "gesture/vocabulary"
SWITCH_SERVICE = "classifier/set_parameters"


def switch_request(name: str) -> SetParameters.Request:
    return SetParameters.Request(
        parameters=[Parameter("vocabulary", value=name).to_parameter_msg()]
    )


def check_switched(response: SetParameters.Response) -> None:
    (result,) = response.results
    if not result.successful:
        raise InputError(result.reason)
