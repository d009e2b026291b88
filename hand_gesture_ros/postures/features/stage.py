"""Extracting one feature from each hand, or several joined."""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.stamps import follows
from hand_gesture_ros.io.model_file import Step
from hand_gesture_ros.perception.interfaces import Data
from hand_gesture_ros.postures.features.cutout import cut_out
from hand_gesture_ros.postures.features.own import Function, OwnFeature
from hand_gesture_ros.postures.features.registry import completed, data_read_by, parts_of
from hand_gesture_ros.postures.features.stored_network import StoredNetwork, needed_network

Description = list[Array]  # One array for each part of a combination.
_STEADY_MILLIMETRES = 12


class FeatureStage:
    def __init__(self, step: Step) -> None:
        self.step = completed(step)
        self._network: StoredNetwork | None = None
        if "learned" in step.settings:
            self._network = needed_network(step)
        self._parts = parts_of(self.step)
        describers = [part.describe for part in self._parts.values()]
        self.own_parts = [each for each in describers if isinstance(each, OwnFeature)]
        self._image = self.step.settings["image"]
        self._reads_cutout = any(not part.reads for part in self._parts.values())
        self.reads_embedding = Data.EMBEDDING in data_read_by(self.step)
        self._earlier: dict[int, Hand] = {}  # By track id.
        self._stamp: float | None = None

    @cached_property
    def signature(self) -> str:
        """Equal for two stages only if their vectors mean the same."""
        settings = dict(self.step.settings)
        if self.reads_embedding:  # The network's name stands for its weights and its window.
            settings["learned"] = {"network": settings["learned"]["network"]}
        digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
        for name in sorted(self.step.arrays.keys() - {"learned"}):
            digest.update(self.step.arrays[name].tobytes())
        return f"{self.step.name}:{digest.hexdigest()[:12]}"

    @property
    def needs_fitting(self) -> bool:
        return any(part.fit for part in self._parts.values())

    def import_own_parts(self) -> list[Function]:
        """Raises now what the first hand would raise."""
        return [part.function for part in self.own_parts]

    def extract_all(self, hands: Sequence[Hand], stamp: float | None) -> None:
        """Gives a vector to each hand of one frame from which a posture can be read."""
        earlier, self._earlier = self._earlier, {}
        elapsed = (stamp or 0.0) - (self._stamp or 0.0)
        averaging = self._image["memory"] and follows(stamp, self._stamp)
        self._stamp = stamp
        for hand in hands:
            if not (hand.shown and hand.readable):
                continue
            steady = hand
            if averaging and hand.track_id in earlier:
                kept = math.exp(-elapsed / self._image["memory"])
                steady = _averaged(hand, earlier[hand.track_id], kept)
            self._earlier[hand.track_id] = steady
            hand.vector = self.vector_of(steady)

    def vector_of(self, hand: Hand) -> Array | None:
        if (description := self.describe(hand)) is None:
            return None
        return np.concatenate(self.encode(description)).astype(np.float32, copy=False)

    def describe(self, hand: Hand) -> Description | None:
        """All the work that does not depend on fitting."""
        hand = hand.upright()
        if self._network:
            hand = replace(hand, embedding=self._network.embedding_of(hand))
        cutout = self._reads_cutout and cut_out(hand, self._image["color"], self._image["median"])
        description = []
        for part in self._parts.values():
            read = hand if part.reads else cutout
            array = part.describe(read) if read else None
            if array is None:
                return None
            description.append(array)
        return description

    def encode(self, description: Description) -> list[Array]:
        return [
            part.encode(array, self.step.arrays[name]) if part.encode else array
            for (name, part), array in zip(self._parts.items(), description, strict=True)
        ]

    def fitted(self, descriptions: Sequence[Description], classes: Array) -> FeatureStage:
        arrays = {
            name: part.fit([d[index] for d in descriptions], classes, self.step.settings[name])
            for index, (name, part) in enumerate(self._parts.items())
            if part.fit
        }
        return FeatureStage(replace(self.step, arrays=arrays))


def _averaged(hand: Hand, earlier: Hand, kept: float) -> Hand:
    """Averages depth over time wherever the surface has stayed put."""
    if hand.depth is None or earlier.depth is None:
        return hand
    change = earlier.depth.astype(np.float32) - hand.depth
    change *= (np.abs(change) < _STEADY_MILLIMETRES) & (hand.depth > 0)
    return replace(hand, depth=np.rint(hand.depth + kept * change).astype(np.uint16))
