"""Turning takes into samples to learn from: hands, or clips of motion."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from hand_gesture_ros.errors import InputError
from hand_gesture_ros.evaluation.running import Complaints, SpanFinder
from hand_gesture_ros.frames.frame import Frame
from hand_gesture_ros.frames.items import Item, Take
from hand_gesture_ros.frames.recordings import Recording
from hand_gesture_ros.labels import NONE, Spellings
from hand_gesture_ros.learning.motions import Clip, clips_of
from hand_gesture_ros.learning.postures import Example
from hand_gesture_ros.segmentation.table import SegmentationStage
from hand_gesture_ros.segmentation.view import View
from hand_gesture_ros.skeleton.joints import Skeleton

MAX_SAMPLES = 30_000
_SPACING = 0.095  # Seconds between the frames of a span that become samples.


@dataclass
class Gatherer:
    segmentation: SegmentationStage
    complaints: Complaints
    _spell: Spellings = field(default_factory=Spellings, init=False)
    _count: int = field(default=0, init=False)

    def examples(self, takes: Iterable[Take]) -> list[Example]:
        """Frames labelled `none` are left out: they hold no hand to learn from."""
        examples = []
        for take in takes:
            finder, latest = SpanFinder(take.spans), -math.inf
            for item, view in self._views(take):
                if take.stills:
                    label, subject, key = item.label, item.subject, ""
                elif (span := finder.at(item.elapsed)) and item.elapsed - latest > _SPACING:
                    label, subject, key = span.label, span.subject, f"{self._count} {span.start}"
                    latest = item.elapsed
                else:
                    continue
                if view and label not in ("", NONE):
                    examples.append(Example(item.name, label, subject, view.active, key))
                    _check_count(len(examples))
        if not examples:
            raise InputError("no usable frame is labelled with a posture")
        return examples

    def recordings(self, takes: Iterable[Take]) -> Iterator[Recording]:
        untracked = np.full((6, 3), np.nan)
        for take in takes:
            rows = []
            for item, view in self._views(take):
                skeleton = view and view.find_skeleton()
                rows.append((item.elapsed, skeleton.points if skeleton else untracked))
            stamps, points = (np.array(column) for column in zip(*rows, strict=True))
            spans = [span.until(float(stamps[-1])) for span in take.spans]
            yield Recording(take.name, stamps, points, spans)

    def clips(self, takes: Iterable[Take]) -> list[Clip]:
        clips: list[Clip] = []
        for recording in self.recordings(takes):
            clips += clips_of(recording)
            _check_count(len(clips))
        return clips

    def _views(self, take: Take) -> Iterator[tuple[Item, View | None]]:
        take.require_labels()
        take.respell(self._spell)
        self._count += 1
        self.segmentation.reset()
        return self.complaints.each(take, self._segment)

    def _segment(self, data: Frame | Skeleton, item: Item) -> View:
        if isinstance(data, Skeleton):
            return View(find_skeleton=lambda: data)
        view = self.segmentation.process(data)
        if view.problem:
            self.complaints.about(item, view.problem)
        return view


def _check_count(count: int) -> None:
    if count > MAX_SAMPLES:
        raise InputError(f"training takes {MAX_SAMPLES:,} samples at most")
