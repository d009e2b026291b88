"""Which names people can see and tell apart."""

from __future__ import annotations

import re
import unicodedata

from hand_gesture_ros.core.errors import InputError

MAX_NAME = 40
# Kept for emoji and Chinese characters, of which a phone knows more than this Python does.
_NEWER = re.compile("[\U0001f000-\U0001fffd\U00020000-\U0003fffd]")
# Letters and symbols by their category, but drawn as nothing.
_BLANK = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\U0001d159]")
# Joiners, variation selectors and the tags of flags, which only shape their neighbours.
_SHAPING = re.compile("[\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0020-\U000e01ef]+")


def is_legible(name: str) -> bool:
    """Whether there is something to see, and no hidden character that serves no purpose."""
    for shaping in _SHAPING.finditer(name):
        before = name[: shaping.start()][-1:]
        after = name[shaping.end() :][:1]
        if not before or (before + after).isascii():
            return False
    drawn = _NEWER.sub("x", _SHAPING.sub("", name))
    has_body = any(unicodedata.category(character)[0] in "LNPS" for character in drawn)
    return has_body and drawn.isprintable() and not _BLANK.search(name)


def check_legible(name: str, as_typed: str) -> None:
    if len(name) > MAX_NAME or not is_legible(name):
        raise InputError(
            f"a name needs 1 to {MAX_NAME} printable characters, unlike {as_typed[:60]!r}"
        )


def quoted(name: str) -> str:
    """For a message. `repr` would spell out the codes of joiners and of new emoji."""
    return f"'{name}'" if is_legible(name) else repr(name)
