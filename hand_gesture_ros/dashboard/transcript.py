"""What has been spelt lately."""

from __future__ import annotations

from collections import deque
from typing import Any

_MOST_WORDS = 20


class Transcript:
    def __init__(self) -> None:
        self.spelling = ""  # The word that is not complete yet.
        self._words: deque[str] = deque(maxlen=_MOST_WORDS)

    @property
    def is_in_use(self) -> bool:
        return bool(self.spelling or self._words)

    def add(self, word: str) -> None:
        self._words.append(word)

    def clear(self) -> None:
        self._words.clear()

    def state(self) -> dict[str, Any]:
        return {"words": list(self._words), "spelling": self.spelling}
