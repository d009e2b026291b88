"""Colour as depth's assistant: depth finds the hands, and colour reads those that depth cannot."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.hand import Hand, palm_centre
from hand_gesture_ros.core.scene import Scene
from hand_gesture_ros.core.stamps import follows
from hand_gesture_ros.perception.color.bundle import FusionThresholds
from hand_gesture_ros.perception.color.liveness import Liveness
from hand_gesture_ros.perception.color.locating import ColorView
from hand_gesture_ros.perception.color.posture_network import LABELS
from hand_gesture_ros.perception.color.reader import ColorNetworks, ColorReading
from hand_gesture_ros.perception.color.vouching import Vouching
from hand_gesture_ros.perception.tracker import Tracker

_READS_A_FRAME = 2  # Hands. With more changing at once, they take turns.
_TRANSIT = 0.05  # Metres: a doubtful hand that has moved this far is on its way somewhere.
# Seconds.
_PASSING_DOUBT = 0.25  # Depth is in doubt for about this long between any two postures.
_CHECK_EVERY = 1.0  # Between checks of a posture that depth is sure of.
_NEAR_LOOK = 0.12  # Between readings of a hand that depth can read too.
_FIRST_RETRY, _LAST_RETRY = 0.08, 0.6  # After colour finds no hand, as in the dark or in a glove.
_STALE = 0.3  # After which even a hand that seems unchanged is read again.
_MEMORY = 0.35  # For which a hand that is no longer shown is remembered.


@dataclass
class _Watch:
    """What colour knows of one of depth's hands."""

    seen: float
    checked_at: float
    doubted_since: float  # By depth, while it has stayed in about this place:
    doubted_where: Array
    pixel: Array | None = None  # Where depth last placed it in the colour image.
    reading: ColorReading | None = None
    disputed: bool = False  # Colour has seen another posture than the one that depth is sure of.
    next_try: float = -math.inf
    retry: float = _FIRST_RETRY


class AssistedTracker:
    def __init__(
        self,
        tracker: Tracker,
        networks: ColorNetworks,
        thresholds: FusionThresholds,
    ) -> None:
        self._tracker = tracker
        self._vouching = tracker.interpose(
            lambda detector, reader: Vouching(detector, reader, networks, thresholds)
        )
        self._networks = networks
        self._thresholds = thresholds
        self._watches: dict[int, _Watch] = {}  # By track id.
        self._stamp: float | None = None
        self._reads_left = 0
        self._liveness = Liveness()
        self._has_had_color = False
        self._failure: str | None = None
        self.wants_color = True
        self.follow_arms = tracker.follow_arms

    def segment(self, frame: Frame) -> Scene:
        if not follows(frame.stamp, self._stamp):
            self._watches, self._liveness = {}, Liveness()
            self._vouching.start_over()
        self._stamp, now = frame.stamp, frame.stamp or 0.0
        if frame.color is not None and not self._has_had_color:
            self._load()
        depth_alone = frame if frame.color is None else replace(frame, color=None)
        scene = self._tracker.segment(depth_alone)
        is_color_still = frame.stamp is None and frame.color is not None
        if is_color_still and self._vouching.examine_suspects(frame, scene.hands):
            scene = self._tracker.segment(depth_alone)
        self.wants_color = not self._has_had_color
        if self._has_had_color:
            self._assist_all(frame, scene, now)
        return scene

    def _load(self) -> None:
        """Before any hand has to wait for it."""
        self._has_had_color = True
        try:
            self._networks.load()
        except InputError as error:
            self._failure = f"colour is not read: {error}"
        self._vouching.enabled = not self._failure

    def _assist_all(self, frame: Frame, scene: Scene, now: float) -> None:
        self._watches = {key: w for key, w in self._watches.items() if now - w.seen < _MEMORY}
        wanted = []
        for hand in scene.hands:
            if hand.shown and hand.depth_chances is not None:
                if hand.track_id not in self._watches:
                    self._watches[hand.track_id] = _Watch(now, now, now, hand.position)
                by_depth = hand.depth_chances * hand.presence
                if self._is_wanted(hand, by_depth, now):
                    wanted.append((hand, by_depth))
        scene.color_problem = self._failure
        suspects = self._vouching.wants_color(now)
        self.wants_color = (bool(wanted) or suspects) and not self._failure
        if not self.wants_color or frame.color is None:
            self._liveness.skip()
        elif self._liveness.is_live(frame):
            self._reads_left = len(wanted) if frame.stamp is None else _READS_A_FRAME
            wanted.sort(key=lambda pair: self._watches[pair[0].track_id].checked_at)
            for hand, by_depth in wanted:
                view = ColorView(frame, hand, scene.hands, self._networks, self._thresholds)
                self._assist(hand, by_depth, view, now)
            if suspects:
                self._vouching.examine_suspects(frame, scene.hands)
        elif self._liveness.is_frozen:
            scene.color_problem = "the colour image repeats itself, so only depth is read"

    def _assist(self, hand: Hand, by_depth: Array, view: ColorView, now: float) -> None:
        watch = self._watches[hand.track_id]
        sure = self._is_sure(hand, by_depth)
        if not hand.readable:
            by_depth = (by_depth + self._networks.judge(hand).chances) / 2
        guess = int(by_depth[:-1].argmax())
        if not (reading := self._current_reading(watch, view, guess, now)):
            return
        objects = (
            reading.chances[:-1].max() > self._thresholds.agreement or not reading.is_exhausted
        )
        watch.disputed = sure and objects and not view.confirms(reading, guess)
        if hand.readable and watch.checked_at == now and not watch.disputed:
            watch.next_try = now + _NEAR_LOOK
        if not reading.is_readable(view.image) or (watch.disputed and not reading.is_exhausted):
            return
        hand.color_chances = reading.chances
        if not sure:
            hand.landmarks = view.in_metres(reading)
            hand.landmarks += hand.position - palm_centre(hand.landmarks)
        if not hand.readable:
            hand.color_chances = self._hinted(hand.color_chances, by_depth)
            hand.readable, hand.embedding, hand.depth = True, None, None
            hand.color = view.patch(reading)
            self._vouching.vouch(hand, reading, now)

    def _hinted(self, by_color: Array, by_depth: Array) -> Array:
        """Beyond its range, depth may tip the balance between postures that colour sees too."""
        floor = self._thresholds.hint_floor * (1 + 3 * by_depth[-1])
        weights = floor + np.concatenate((by_depth[:-1], [0.0]))
        chances: Array = by_color * weights / (by_color @ weights)
        # Far depth loses fingers, so its `fist` proves nothing. Any other posture it has seen.
        guess = int(by_depth[:-1].argmax())
        if LABELS[guess] != "fist" and by_depth[guess] > self._thresholds.depth_is_sure:
            chances = np.where(np.arange(len(chances)) == guess, chances, 0.0)
            chances[-1] = 1 - chances[guess]
        return chances

    def _is_sure(self, hand: Hand, by_depth: Array) -> bool:
        return hand.readable and bool(by_depth[:-1].max() > self._thresholds.depth_is_sure)

    def _is_wanted(self, hand: Hand, by_depth: Array, now: float) -> bool:
        """Whether to consult colour about a shown hand."""
        watch = self._watches[hand.track_id]
        watch.seen = now
        sure = self._is_sure(hand, by_depth)
        in_transit = not watch.reading and math.dist(hand.position, watch.doubted_where) > _TRANSIT
        if sure or in_transit:
            watch.doubted_since, watch.doubted_where = now, hand.position
        if self._stamp is None or watch.disputed or not hand.readable:
            return True
        if sure:
            wanted = now - watch.checked_at > _CHECK_EVERY
        else:
            wanted = now - watch.doubted_since > _PASSING_DOUBT
        watch.reading = watch.reading if wanted else None
        return wanted

    def _current_reading(
        self, watch: _Watch, view: ColorView, guess: int, now: float
    ) -> ColorReading | None:
        def needs_more(reading: ColorReading) -> bool:
            return not (reading.is_exhausted or view.confirms(reading, guess))

        reading = watch.reading
        if reading and watch.pixel is not None:
            reading.move(*(view.pixel - watch.pixel).tolist())
        watch.pixel = view.pixel
        unchanged = bool(reading and reading.keep_up(view.image, now, _STALE))
        if reading and unchanged and not needs_more(reading):
            return reading
        if now < watch.next_try or not self._reads_left:
            return reading if unchanged else None
        self._reads_left -= 1
        watch.checked_at = now
        if reading:
            found = reading.look_again(view.image) if unchanged else reading.follow(view.image, now)
            reading = reading if found and view.holds(reading) else None
        reading = reading or view.find(guess, now)
        # A still picture has no next frame, and a disputed posture may be moving a robot.
        while reading and (self._stamp is None or watch.disputed) and needs_more(reading):
            reading = reading if reading.look_again(view.image) else None
        watch.reading = reading
        if reading:
            watch.retry = _FIRST_RETRY
        else:
            watch.next_try, watch.retry = now + watch.retry, min(2 * watch.retry, _LAST_RETRY)
            watch.disputed = False
        return reading
