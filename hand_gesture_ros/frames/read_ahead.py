"""Decoding the next frames on other cores, as a PNG takes longer to unpack than to recognise."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from hand_gesture_ros.frames.items import Item

_THREADS = min(os.cpu_count() or 1, 4)


def read_ahead(items: Iterable[Item]) -> Iterator[Item]:
    """The same items in the same order. A bad one still raises from its own `load`."""
    waiting: deque[Item] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for item in items:
            if item.compressed:
                item = replace(item, load=pool.submit(item.load).result)
            waiting.append(item)
            while waiting and (len(waiting) > _THREADS or not waiting[0].compressed):
                yield waiting.popleft()
        yield from waiting
