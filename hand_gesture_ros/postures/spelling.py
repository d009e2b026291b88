"""Turning held letters into words."""

from __future__ import annotations

from collections import Counter, deque

from hand_gesture_ros.core.labels import NONE
from hand_gesture_ros.postures.letters import DELETES, is_letter
from hand_gesture_ros.postures.stage import Decision

LONGEST_WORD = 100  # Letters.
# Seconds.
HOLD = 0.4  # For which a letter is held before it is typed.
DIP = 0.2  # Without a hand, after which the same letter may be typed again.
PAUSE = 1.2  # Without a hand, after which the word is complete.
_IDLE = 4.0  # Likewise, with a hand that shows no letter.
_REPEAT = 0.7  # Between deletions, while the posture for them is held.
_MAJORITY = 0.75  # Of the frames of a hold.
_POSSIBLE = 0.01  # A probability.


class Speller:
    """Follows the operator's active hand. `text` is the word so far."""

    def __init__(self) -> None:
        self.text = ""
        self._frames: deque[tuple[float, str]] = deque()  # Of the latest `HOLD` seconds.
        self._typed = ""  # The sign that has had its effect, and is still being held.
        self._stamp = 0.0
        self._began = 0.0  # When the hand was raised.
        self._hand_seen = 0.0
        self._sign_seen = 0.0  # A sign is a letter, or a posture that deletes.
        self._typed_at = 0.0
        self._typed_seen = 0.0

    def see(self, decision: Decision, stamp: float) -> str | None:
        """Returns the word that this frame completes. A lowered hand has no `ranking`."""
        if stamp == self._stamp:
            return None
        is_break = not 0 < stamp - self._stamp < PAUSE
        is_over = stamp - self._hand_seen >= PAUSE or stamp - self._sign_seen >= _IDLE
        word = self.finish() if is_break or is_over else None
        self._stamp = stamp
        if decision.ranking:
            self._see_hand(decision, stamp)
        elif stamp - self._hand_seen >= DIP:
            self._let_go()
        return word

    def finish(self) -> str | None:
        """Completes the word at once, as at the end of a recording."""
        word, self.text = self.text, ""
        if word:
            self._let_go()
        return word or None

    def _let_go(self) -> None:
        self._frames.clear()
        self._typed = ""

    def _see_hand(self, decision: Decision, stamp: float) -> None:
        if not self._frames or stamp < self._hand_seen:
            self._let_go()
            self._began = stamp
        self._hand_seen = stamp
        label = decision.frame_label
        if is_sign := is_letter(label) or label in DELETES:
            self._sign_seen = stamp
        self._frames.append((stamp, label if is_sign else NONE))
        while stamp - self._frames[0][0] > HOLD:
            self._frames.popleft()
        # A letter that is merely in doubt has not been let go.
        if dict(decision.ranking).get(self._typed, 0) > _POSSIBLE:
            self._typed_seen = stamp
        elif stamp - self._typed_seen > HOLD:
            self._typed = ""
        ((sign, count),) = Counter(name for _, name in self._frames).most_common(1)
        is_held = count >= _MAJORITY * len(self._frames) and stamp - self._began >= HOLD - 1e-3
        if is_held and sign == label:
            self._type(sign, stamp)

    def _type(self, sign: str, stamp: float) -> None:
        repeats = sign in DELETES and stamp - self._typed_at >= _REPEAT
        if sign == self._typed and not repeats:
            return
        self._typed = sign
        self._typed_at = self._typed_seen = stamp
        self.text = self.text[:-1] if sign in DELETES else (self.text + sign)[:LONGEST_WORD]
