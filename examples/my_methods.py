"""Methods of your own, to copy. In this folder, run:

hand-gesture compare DATA --features my_methods:rings my_methods:reach --classifiers my_methods:lda
"""

import numpy as np

from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.postures.features.cutout import Cutout


def rings(hand: Cutout, count: int = 8, sectors: int = 12) -> np.ndarray:
    """The hand's share of pixels in each cell of a dartboard round its middle."""
    y, x = np.argwhere(hand.mask).T - len(hand.mask) / 2
    board = [(0, len(hand.mask) / 2), (-np.pi, np.pi)]
    cells = np.histogram2d(np.hypot(x, y), np.arctan2(x, y), (count, sectors), board)[0]
    return cells.ravel() / len(x)


def reach(hand: Hand) -> np.ndarray:
    """How far each landmark is from the wrist, in palm lengths."""
    distances = np.linalg.norm(hand.landmarks - hand.landmarks[0], axis=1)
    return distances[1:] / distances[9]


def lda() -> object:
    # Imported here, so that the features above start quickly on a robot.
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    return LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
