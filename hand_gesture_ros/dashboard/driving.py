"""What teleoperation is doing, and what each gesture means to it."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from hand_gesture_ros.control.controller import Reason, State
from hand_gesture_ros.control.roles import ENGAGE, STOP, Role
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.teaching.uses import in_use

_SILENT = 1.5  # Seconds: teleoperation reports twice a second.


class Driving:
    def __init__(self) -> None:
        self._heard = -math.inf
        self._report: tuple[State, str] | None = None
        self._mapping: tuple[str, Sequence[Role]] = ("", ())
        self.robot: dict[str, float] | None = None  # The simulated one's pose.

    def see_state(self, state: State, reason: str) -> None:
        self._heard = time.monotonic()
        self._report = None if reason == Reason.SHUTDOWN.value else (state, reason)

    def see_mapping(self, file: str, roles: Sequence[Role]) -> None:
        self._mapping = file, roles

    def see_robot(self, x: float, y: float, heading: float) -> None:
        if math.isfinite(x + y + heading):
            self.robot = {"x": x, "y": y, "heading": heading}

    def is_in_control(self) -> bool:
        return self._mode() in ("moving", "still", "hindered", "stopping")

    def check_may_switch_off(self, name: str) -> None:
        file, roles = self._mapping
        for role in roles if self._is_running() else ():
            if role.gesture == name and role.key == STOP:
                raise InputError(f"{in_use(role, file)}, so it stays on")

    def check_may_lose(self, name: str) -> None:
        file, roles = self._mapping
        for role in roles if self._is_running() else ():
            if role.gesture == name:
                raise InputError(f"{in_use(role, file)}: change that file and restart it first")

    def state(self) -> dict[str, Any] | None:
        if not (report := self._report):
            return None
        roles = self._mapping[1]
        reason = report[1]
        for role in roles:
            if role.key == ENGAGE and reason == Reason.ENGAGE_NEEDED.value:
                reason = f"hold {role.gesture} to take control"
        return {"mode": self._mode(), "reason": reason, "roles": [asdict(role) for role in roles]}

    def _is_running(self) -> bool:
        return self._mode() not in ("", "silent")

    def _mode(self) -> str:
        if not (report := self._report):
            return ""
        if time.monotonic() - self._heard > _SILENT:
            return "silent"
        state, reason = report
        if state != State.ENGAGED:
            return state.name.lower()
        if reason == Reason.MOVING.value:
            return "moving"
        # An output's own complaint takes the reason's place, and says nothing of movement.
        return "still" if reason in (each.value for each in Reason) else "hindered"
