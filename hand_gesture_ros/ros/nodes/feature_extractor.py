"""Turns every shown hand into a vector."""

from __future__ import annotations

from collections.abc import Iterator

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.io.images.decoding import seconds
from hand_gesture_ros.msg import Features, Hands
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.pipeline.stages import feature_stage
from hand_gesture_ros.postures.features.stage import FeatureStage
from hand_gesture_ros.ros.support.in_process import Inlet, Outlet
from hand_gesture_ros.ros.support.messages import (
    active_hand,
    drop_images,
    hand_from_message,
    packed,
)
from hand_gesture_ros.ros.support.stage_node import StageNode


class FeatureExtractor(StageNode[FeatureStage]):
    def __init__(self, arguments: list[str] | None = None) -> None:
        super().__init__("feature_extractor", arguments)
        if self.options.model:
            feature_stage(self.options)  # So that a feature that cannot be had stops the start.
        self._output = Outlet(self, Features, "features")
        self.input = Inlet(self, Hands, "hands", self._on_hands)

    def build(self, options: Options) -> Iterator[FeatureStage]:
        yield feature_stage(options)

    def _on_hands(self, message: Hands) -> None:
        stage = self.stage
        shown = [hand for hand in message.hands if hand.shown]
        try:
            hands = [hand_from_message(hand) for hand in shown]
        except InputError as error:
            self.complain(str(error))
            return
        try:
            if stage:
                stage.extract_all(hands, seconds(message.header.stamp))
        except InputError as error:  # Hands without a vector are `unknown`, which stops a robot.
            self.complain(str(error))
            self.complain("the feature fails, so postures are unknown", failure=True)
        for sent, hand in zip(shown, hands, strict=True):
            if hand.vector is not None:
                sent.vector = packed(hand.vector)
        for sent in message.hands:
            drop_images(sent)
        output = Features(
            header=message.header,
            feature=self.options.feature,
            settings=self.options.settings,
            signature=stage.signature if stage else "",
            scene=message,
        )
        if active := active_hand(message):
            output.hand, output.vector = [active], active.vector
        self._output.publish(output)
        self.handled(message.header)
