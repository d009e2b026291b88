"""Remakes the simulated pictures here: `scripts/with-ros python docs/make_pictures.py`."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.core.labels import MOTIONS, POSTURES
from hand_gesture_ros.dashboard.guide import built_in_picture
from hand_gesture_ros.drawing import ACTIVE, annotated, encode
from hand_gesture_ros.postures.features import signatures, texture
from hand_gesture_ros.postures.features.cutout import SIDE, cut_out
from hand_gesture_ros.postures.features.registry import feature_step
from hand_gesture_ros.postures.features.sift_bow import keypoints
from hand_gesture_ros.postures.features.stage import FeatureStage
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.simulation.cast import cast_of
from hand_gesture_ros.simulation.performance import Actor, Studio

FOLDER = Path(__file__).parent / "pictures"
TILE = 2 * SIDE
SCRIPT = (
    "at:0.45,1.65 five:1.2 two:1 thumb_up:1.2 rest:9"
    " | at:-0.35,2.5 rest:3.4 wave point:2.2:2,0.4,0.6"
)
RATE, EVERY = 30, 3  # Frames a second that are recognised, and how many make one that is shown.
UNNOTICED = 16  # A smaller change of colour is left out, or the sensor's noise would fill the file.


def seen(posture: str) -> Hand:
    actor = Actor(posture, distance=1.45)
    frame = Studio(actor).frame(0.5, actor.at_chest_height())
    result = Recognizer(motions=True).process(frame.depth)
    return next(hand for hand in result.hands if hand.active)


def captioned(picture: np.ndarray, text: str) -> np.ndarray:
    tile = cv2.copyMakeBorder(cv2.resize(picture, (TILE, TILE)), 0, 28, 2, 2, cv2.BORDER_CONSTANT)
    return cv2.putText(
        tile, text, (6, TILE + 18), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (235,) * 3, 1, cv2.LINE_AA
    )


def sheet(tiles: list[np.ndarray], columns: int) -> np.ndarray:
    tiles = tiles + [0 * tiles[0]] * (-len(tiles) % columns)
    return np.vstack([np.hstack(tiles[at : at + columns]) for at in range(0, len(tiles), columns)])


def feature_tiles(hand: Hand) -> list[np.ndarray]:
    """Each feature over the hand that it describes: as marks on it, or as its vector's bars."""
    cutout = cut_out(hand, from_color=False)
    middle = np.array([TILE, TILE]) / 2
    turns = np.arange(100) * 2 * np.pi / 100
    rays = (
        np.column_stack((np.sin(turns), np.cos(turns)))
        * signatures.radial_signature(cutout)[:, None]
    )
    corners = texture.corners(cutout).reshape(-1, 2)
    marks = {
        "radial_signature": [(middle, middle + 84 * ray) for ray in rays],
        "corners": [(middle + TILE * c - 1, middle + TILE * c + 1) for c in corners if c.any()],
        "sift_bow": [
            (2 * np.array(k.pt) - (k.size, 0), 2 * np.array(k.pt) + (k.size, 0))
            for k in keypoints(cutout)[0]
        ],
    }
    tiles = [captioned(cv2.cvtColor(cutout.grey, cv2.COLOR_GRAY2RGB), "the cutout")]
    for name in (
        "radial_signature",
        "centroid_distance",
        "radial_fourier",
        "centroid_fourier",
        "lbp",
        "hog",
        "corners",
        "wavelet",
        "sift_bow",
        "hog_cells",
        "landmarks",
    ):
        picture = cv2.cvtColor(cv2.resize(cutout.grey // 2, (TILE, TILE)), cv2.COLOR_GRAY2RGB)
        if name not in marks:
            vector = FeatureStage(feature_step(name, {})).vector_of(hand)
            base = TILE * (0.5 if vector.min() < 0 else 0.97)
            columns = np.linspace(8, TILE - 8, len(vector))
            heights = vector / np.abs(vector).max() * TILE * 0.45
            marks[name] = [
                ((x, base), (x, base - height)) for x, height in zip(columns, heights, strict=True)
            ]
        for start, end in np.rint(marks[name]).astype(int).tolist():
            cv2.line(picture, start, end, ACTIVE, 1 if len(marks[name]) > 60 else 3, cv2.LINE_AA)
        tiles.append(captioned(picture, name))
    return tiles


def animation() -> list[Image.Image]:
    """What the recogniser makes of two simulated people."""
    actors = cast_of(SCRIPT)
    studio = Studio(*actors)
    recognizer = Recognizer(motions=True)
    pictures: list[np.ndarray] = []
    title, title_until = "", 0
    for number in range(int(actors[1].seconds * RATE)):
        frame = studio.frame(number / RATE)
        result = recognizer.process_frame(frame)
        if result.motion:
            title, title_until = result.motion, number + RATE
        elif number > title_until:
            title = "pointing" if result.pointing else ""
        if number % EVERY == 0:
            picture = annotated(frame, result.hands, result.people, title)
            picture = cv2.resize(picture, (480, 360), interpolation=cv2.INTER_AREA)
            if pictures:
                unchanged = cv2.absdiff(picture, pictures[-1]).max(axis=2) < UNNOTICED
                picture[unchanged] = pictures[-1][unchanged]
            pictures.append(picture)
    palette = Image.fromarray(np.vstack(pictures[::5])).quantize(32, Image.FASTOCTREE)
    return [Image.fromarray(each).quantize(palette=palette, dither=0) for each in pictures]


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    pictures = {
        "gestures.jpg": sheet(
            [captioned(built_in_picture(n), n) for n in (*POSTURES, *MOTIONS)], 6
        ),
        "features.jpg": sheet(feature_tiles(seen("love_you")), 4),
    }
    for name, picture in pictures.items():
        (FOLDER / name).write_bytes(encode(picture, ".jpg"))
    first, *rest = animation()
    delay = 1000 * EVERY // RATE
    first.save(FOLDER / "demo.gif", save_all=True, append_images=rest, duration=delay, loop=0)
