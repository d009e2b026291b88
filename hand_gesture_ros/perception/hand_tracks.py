"""Following hands from frame to frame, each one's last landmarks placing its next window."""

from __future__ import annotations

import math
from copy import copy

import numpy as np

from hand_gesture_ros.core.arrays import Array
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.ids import new_id
from hand_gesture_ros.core.labels import Side
from hand_gesture_ros.core.scene import MOST_PEOPLE
from hand_gesture_ros.perception.interfaces import NEAREST, HandReader, Palm, Reading

MOST_HANDS = 2 * MOST_PEOPLE
_LOWERED_LOOK = 0.19  # Seconds between looks at a lowered hand.
_BYSTANDER_LOOK = 0.06  # Between looks at a shown hand that keeps still and is not the active one.
_STILL = 0.3  # Metres a second.
_GRACE = 0.35  # Seconds for which a lost hand keeps its id.
_REJECTION_LASTS = 0.35  # Seconds for which a palm that proved to be no hand is not read again.
_MOST_MISSES = 3  # Searches in a row that may miss a doubtful hand before it is dropped.
_SAME_HAND = 0.085  # Metres: two hands cannot be nearer.
_SAME_SPOT = 0.025  # Metres: a window moved by less would be read alike.
_FASTEST = 2.0  # Metres a second.


class Track:
    def __init__(self, reading: Reading, palm: Palm, now: float) -> None:
        self.id = new_id()
        self.person = 0  # Its owner's id.
        self.reading = reading
        self.seen = now
        self.visible = True
        self.last_shown = -math.inf
        self.surprise = 0.0  # Metres that the hand has lately been from where it was expected.
        self._velocity = np.zeros(3)
        self._rightness = 0.0  # The evidence so far that this is a right hand, as a logit.
        self.confirm(palm, now)
        self.update(reading, now)

    @property
    def hand(self) -> Hand:
        return self.reading.hand

    def expected(self, now: float) -> Array:
        place = self.hand.position + self._velocity * min(now - self.seen, 0.1)
        place[2] = max(place[2], NEAREST)
        return place

    def is_still(self) -> bool:
        return self.visible and math.hypot(*self._velocity) < _STILL

    def update(self, reading: Reading, now: float) -> None:
        if now > self.seen:
            miss = math.dist(reading.hand.position, self.expected(now))
            self.surprise = 0.7 * self.surprise + miss
            step = (reading.hand.position - self.hand.position) / (now - self.seen)
            self._velocity = 0.3 * self._velocity + 0.6 * step
        reading.hand.shown |= self.hand.shown and reading.stays_shown
        self.reading = reading
        self.seen = now
        self.visible = True
        self._rightness = 0.97 * self._rightness + 0.5 * reading.right
        if reading.hand.shown:
            self.last_shown = now

    def confirm(self, palm: Palm, now: float) -> None:
        """Takes note that a search has found this hand too."""
        self.palm = palm
        self.confirmed = now
        self.misses = 0
        self._rightness += palm.right

    def report(self) -> Hand:
        side = Side.UNKNOWN
        if abs(self._rightness) > 1:
            side = Side.RIGHT if self._rightness > 0 else Side.LEFT
        plainly_shown = min(self.reading.shown, 5) + min(self.palm.shown, 5)
        prominence = plainly_shown + 4 * self.palm.heat * self.hand.presence
        hand = copy(self.hand)
        hand.side, hand.prominence = side, prominence
        hand.track_id, hand.operator_id = self.id, self.person
        return hand


class HandTracks:
    def __init__(self, reader: HandReader) -> None:
        self._reader = reader
        self.tracks: list[Track] = []
        self._rejected: list[tuple[Array, float]] = []  # Where and when a palm was no hand.

    def any_shown(self) -> bool:
        return any(track.visible and track.hand.shown for track in self.tracks)

    def any_readable(self) -> bool:
        return any(t.visible and t.hand.shown and t.hand.readable for t in self.tracks)

    def follow(self, frame: Frame, now: float, active: int = 0) -> bool:
        """Moves the tracks on to this frame, and says whether a shown hand was lost."""
        lost = False
        for track in self.tracks:
            watched = now - track.last_shown < _GRACE
            if not (watched or (track.visible and now - track.seen > _LOWERED_LOOK)):
                continue
            if (
                active not in (0, track.id)
                and track.is_still()
                and now - track.seen < _BYSTANDER_LOOK
            ):
                continue
            reading = self._reader.read(frame, track.expected(now))
            if reading.present:
                track.update(reading, now)
            else:
                lost |= watched
                track.visible = False
        kept: list[Track] = []
        # Of two tracks on one hand, the one that slid onto it goes: an id never changes hands.
        for track in sorted(self.tracks, key=lambda track: track.surprise):
            merged = track.visible and _track_at(kept, track.hand.position)
            if now - track.seen < _GRACE and track.misses < _MOST_MISSES and not merged:
                kept.append(track)
        self.tracks = kept
        return lost

    def adopt(self, palms: list[Palm], frame: Frame, now: float) -> None:
        """Starts or resumes a track at each new palm that the reader accepts."""
        self._rejected = [
            (at, when) for at, when in self._rejected if now - when < _REJECTION_LASTS
        ]
        for track in self.tracks:
            track.misses += not track.reading.sure
        for palm in palms:
            if known := _track_at(self.tracks, palm.position):
                known.confirm(palm, now)
                self._look_if_raised(known, frame, now)
            elif reading := self._read_new_hand(palm, frame, now):
                if resumed := self._lost_near(palm, now):
                    resumed.update(reading, now)
                    resumed.confirm(palm, now)
                else:
                    self.tracks.append(Track(reading, palm, now))
        # Newcomers make way first: a tracked hand never loses its place to one.
        self.tracks.sort(key=lambda track: now - track.last_shown > _GRACE)
        del self.tracks[MOST_HANDS:]

    def _look_if_raised(self, track: Track, frame: Frame, now: float) -> None:
        """A lowered hand does not wait for its turn once a search sees it shown."""
        if track.palm.shown > 0 and not track.hand.shown and track.seen < now:
            reading = self._reader.read(frame, track.palm.position)
            if reading.present:
                track.update(reading, now)

    def _read_new_hand(self, palm: Palm, frame: Frame, now: float) -> Reading | None:
        if palm.faint and self.any_readable():
            return None
        if any(math.dist(palm.position, at) < _SAME_SPOT for at, _ in self._rejected):
            return None
        reading = self._reader.read(frame, palm.position)
        hand = reading.hand
        if not reading.present:
            self._rejected.append((palm.position, now))
        if hand.presence <= palm.needed_presence or _track_at(self.tracks, hand.position):
            return None
        if hand.shown and math.dist(hand.position, palm.position) > _SAME_SPOT:
            reading = self._reader.read(frame, hand.position)
        return reading if reading.hand.presence > palm.needed_presence else None

    def _lost_near(self, palm: Palm, now: float) -> Track | None:
        """A lost hand that could have got here, unless this is plainly the person's other hand."""

        def distance(track: Track) -> float:
            return math.dist(track.hand.position, palm.position)

        candidates = [
            track
            for track in self.tracks
            if not track.visible
            and distance(track) < min(0.1 + _FASTEST * (now - track.seen), 0.3)
            and math.dist(track.palm.chest, palm.chest) < 0.4
            and track.palm.right * palm.right > -4
        ]
        return min(candidates, key=distance, default=None)


def _track_at(tracks: list[Track], point: Array) -> Track | None:
    near = (t for t in tracks if t.visible and math.dist(t.hand.position, point) < _SAME_HAND)
    return next(near, None)
