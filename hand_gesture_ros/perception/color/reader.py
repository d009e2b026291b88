"""Reading one hand well, with as few runs of the landmark network as will do."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.perception.color.box import Box
from hand_gesture_ros.perception.color.bundle import ColorBundle
from hand_gesture_ros.perception.color.networks import LandmarkNetwork, PalmNetwork, Sighting
from hand_gesture_ros.perception.color.posture_network import Judgement
from hand_gesture_ros.perception.color.snapshot import Snapshot
from hand_gesture_ros.perception.color.space import as_seen

# Each look at one picture differs: how far its box reaches past the fingers, and if it is mirrored.
# A box fitted to a closed hand cuts off a raised finger, which would then never be found.
_FAR_REACH = 0.2
_LOOKS = ((0.05, False), (_FAR_REACH, True), (0.0, True), (0.12, False))
_OVERHANG = 0.02  # Of a box: a fingertip may touch the edge of the picture.
_MOST_GROWTH = 1.6


@dataclass(frozen=True)
class Look:
    sighting: Sighting
    judgement: Judgement


class ColorNetworks:
    """The three networks, loaded once for all the hands of one camera."""

    def __init__(self, bundle: ColorBundle) -> None:
        self.palms, self.landmarks = PalmNetwork(), LandmarkNetwork()
        self.thresholds = bundle.reading
        self._bundle = bundle

    def load(self) -> None:
        """Spares the first hand the wait. Raises `InputError` for a damaged network."""
        self.palms.network.load()
        self.landmarks.network.load()

    def look(self, image: Array, box: Box, mirrored: bool = False) -> Look:
        sighting = self.landmarks.read(image, box, mirrored)
        return Look(sighting, self._bundle.postures.judge(sighting.landmarks))

    def judge(self, hand: Hand) -> Judgement:
        assert hand.landmarks is not None
        return self._bundle.postures.judge(as_seen(hand.landmarks))

    def start_reading(self, image: Array, rough: Box, now: float) -> ColorReading | None:
        """Of the hand in a roughly placed box, if there is one."""
        first = self.landmarks.read(image, rough.reaching(_FAR_REACH / 2))
        if first.presence < self.thresholds.worth_another_look:
            return None
        box = Box.around_hand(first.landmarks)
        if box.side > _MOST_GROWTH * rough.side:  # It has taken the forearm for the palm.
            box = rough
        reading = ColorReading(self, box)
        return reading if reading.follow(image, now) else None


class ColorReading:
    """What is known of one hand: the mean of the looks taken since its picture last changed."""

    def __init__(self, networks: ColorNetworks, box: Box) -> None:
        self._networks, self._thresholds = networks, networks.thresholds
        self.box = box
        self.landmarks = np.empty((0, 3))  # In pixels, as in a `Sighting`.
        self.read_at = 0.0
        self.chances = np.empty(0)
        self.shown = self.presence = self.right = self.pixel_size = 0.0
        self._looks: list[Look] = []
        self._taken = 0
        self._snapshot: Snapshot | None = None

    @property
    def is_exhausted(self) -> bool:
        return len(self._looks) >= len(_LOOKS)

    @property
    def is_settled(self) -> bool:
        agreed = len(self._looks) > 1 and self.chances[:-1].max() > self._thresholds.settled
        return bool(agreed) or self.is_exhausted

    def is_readable(self, image: Array) -> bool:
        """Large enough, and with no finger outside the picture."""
        pixels = self.landmarks[2:, :2]
        beyond = max(-pixels.min(), *(pixels.max(axis=0) - image.shape[1::-1]))
        inside = beyond < _OVERHANG * self.box.side
        return bool(inside and self.box.side >= self._thresholds.readable_pixels)

    def move(self, right: float, down: float) -> None:
        self.box = self.box.moved(right, down)
        self.landmarks = self.landmarks + (right, down, 0)

    def keep_up(self, image: Array, now: float, stale: float) -> bool:
        """Moves with a hand that has kept its shape, if it has and the reading is not `stale`."""
        shift = self._snapshot.find(image, self.box) if self._snapshot else None
        if shift is None:
            self._snapshot = None
            return False
        self.move(*shift)
        return now - self.read_at <= stale

    def follow(self, image: Array, now: float) -> bool:
        """Reads the hand anew after `keep_up` has failed, and says whether it is still there."""
        self._looks = self._looks[-1:] if self._snapshot else []
        self.read_at = now
        return self.look_again(image)

    def look_again(self, image: Array) -> bool:
        """Adds an opinion on the same picture, and says whether they add up to a hand."""
        reach, mirrored = _LOOKS[self._taken % len(_LOOKS)]
        self._taken += 1
        look = self._networks.look(image, self.box.reaching(reach), mirrored)
        self._looks.append(look)
        if look.sighting.presence > self._thresholds.present:
            self.landmarks = look.sighting.landmarks
            self.box = Box.around_hand(self.landmarks)
            self._snapshot = Snapshot(image, self.box)
        self._sum_up()
        return self.presence > self._thresholds.present

    def _sum_up(self) -> None:
        presences = np.array([look.sighting.presence for look in self._looks]) + 1e-6
        weights = presences / presences.sum()
        self.presence = float(presences.mean())
        self.chances = weights @ [look.judgement.chances for look in self._looks]
        self.shown = float(weights @ [look.judgement.shown for look in self._looks])
        self.right = float(weights @ [look.sighting.right for look in self._looks])
        self.pixel_size = float(weights @ [look.sighting.pixel_size for look in self._looks])
