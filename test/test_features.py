import cv2
import numpy as np
import pytest
from simulated import as_color, empty_room, still

from hand_gesture_ros.control.operator import Operator
from hand_gesture_ros.core.frame import Frame
from hand_gesture_ros.core.hand import Hand
from hand_gesture_ros.perception.interfaces import Data
from hand_gesture_ros.perception.stage import SegmentationStage
from hand_gesture_ros.postures.features import signatures, texture
from hand_gesture_ros.postures.features.cutout import SIDE, Cutout, cut_out
from hand_gesture_ros.postures.features.from_network import landmarks
from hand_gesture_ros.postures.features.registry import FEATURES, feature_step
from hand_gesture_ros.postures.features.sift_bow import fit_codebook, word_histogram
from hand_gesture_ros.postures.features.stage import FeatureStage
from hand_gesture_ros.postures.features.wavelet import WaveletNetwork
from hand_gesture_ros.simulation.geometry import Z, rotation

Y, X = np.indices((SIDE, SIDE)) - (SIDE - 1) / 2
TURNS = np.arctan2(X, Y)


def shape(inside, grey=200):
    mask = inside.astype("u1") * 255
    return Cutout(mask, *[(inside * grey).astype("u1")] * 2)


def segmented(name, depth=None, color=None, **settings):
    stage = SegmentationStage(name, {name: settings}, Data.DEPTH if color is None else Data.COLOR)
    scene = stage.process(Frame(depth, color))
    Operator().choose(scene, None)
    return scene.active


def test_a_squares_signatures_follow_the_secant():
    square = shape(np.maximum(abs(X), abs(Y)) < 30)
    turns = np.arange(100) * 2 * np.pi / 100
    secant = 1 / np.maximum(abs(np.sin(turns)), abs(np.cos(turns)))
    assert signatures.radial_signature(square) == pytest.approx(secant / secant.max(), abs=0.03)
    along_side = (np.arange(128) / 16 + 1) % 2 - 1
    assert signatures.centroid_distance(square) == pytest.approx(
        np.hypot(1, along_side) / 2**0.5, abs=0.02
    )


def test_the_radial_signature_does_not_count_gaps():
    radius = np.hypot(X, Y)
    signature = signatures.radial_signature(
        shape((radius < 40) & ~((X > 0) & (radius > 10) & (radius < 30)))
    )
    assert (signature[25], signature[75]) == pytest.approx((0.5, 1), abs=0.04)


@pytest.mark.parametrize("feature", [signatures.radial_fourier, signatures.centroid_fourier])
def test_fourier_features_find_a_flowers_petals_at_any_rotation(feature):
    upright, turned = (
        feature(shape(np.hypot(X, Y) < 30 + 8 * np.cos(5 * (TURNS + by))), phase=False)
        for by in (0, 0.5)
    )
    assert len(upright) == 20
    assert upright.argmax() + 1 == 5
    assert turned == pytest.approx(upright, abs=0.08 * upright.max())


@pytest.mark.parametrize("feature", [signatures.radial_fourier, signatures.centroid_fourier])
def test_fourier_features_see_where_a_finger_stands_but_not_which_hand_it_is_on(feature):
    def with_finger(towards):
        return feature(shape(np.hypot(X, Y) < 24 + 18 * np.cos((TURNS - towards) / 2) ** 40))

    right, left, elsewhere = map(with_finger, (2.4, -2.4, 1.6))
    assert len(right) == 20
    assert np.linalg.norm(right - left) < 0.2 * np.linalg.norm(right - elsewhere)


def test_lbp_matches_a_plain_count_and_ignores_rotation_and_gain():
    grey = np.random.default_rng(0).integers(1, 120, (48, 48)).astype("u1")
    hand = lambda g: Cutout(None, np.kron(g, np.ones((2, 2), "u1")), None)  # noqa: E731
    padded = np.pad(grey, 1)
    ring = (
        np.array([padded[2:, 1:-1], padded[1:-1, 2:], padded[:-2, 1:-1], padded[1:-1, :-2]]) >= grey
    )
    codes = np.where((ring != np.roll(ring, 1, axis=0)).sum(axis=0) <= 2, ring.sum(axis=0), 5)
    assert texture.lbp(hand(grey), points=4) == pytest.approx(
        np.bincount(codes.ravel()) / grey.size
    )
    assert texture.lbp(hand(np.rot90(grey) * 2)) == pytest.approx(
        texture.lbp(hand(grey)), abs=0.005
    )


def test_hog_of_an_edge_is_the_blur_kernel_at_its_direction_whatever_its_contrast():
    for grey in (60, 240):
        histogram = texture.hog(shape(Y > 0, grey))
        assert histogram[7:12] == pytest.approx(np.array([1, 4, 6, 4, 1]) / 16)


def test_hog_cells_put_an_edge_in_its_own_bin_whatever_its_contrast():
    dim, bright = (texture.hog_cells(shape(X > 0, grey)) for grey in (120, 240))
    assert np.square(bright).reshape(-1, 9).sum(axis=0).argmax() in (0, 8)
    assert texture.hog_cells(shape(Y > 0)).reshape(-1, 9).sum(axis=0).argmax() == 4
    assert np.corrcoef(dim, bright)[0, 1] > 0.98


def test_corners_of_a_rectangle_come_in_order_from_the_wrist():
    found = texture.corners(shape((abs(X) < 20) & (abs(Y) < 30))).reshape(-1, 2) * SIDE
    assert found[:4] == pytest.approx(
        np.array([[20, 30], [20, -30], [-20, -30], [-20, 30]]), abs=2.6
    )
    assert not found[4:].any()


def test_wavelet_steps_follow_the_true_gradient_of_all_three_parameters():
    image = cv2.resize(shape(np.hypot(X - 9, Y) < 25, 1).grey, (64, 64)).astype(float)
    start = WaveletNetwork.initial()
    errors = [start.descend(image.astype("f4"), 90) for _ in range(20)]
    assert errors[-1] < 0.3 * errors[0]

    def copy():
        return WaveletNetwork(*(values.astype(float) for values in vars(start).values()))

    stepped = copy()
    stepped.descend(image, 1.0)
    for name, index in (
        ("weights", (70, 0)),
        ("translations", (1, 70, 0)),
        ("dilations", (0, 20, 0)),
    ):
        nudged = copy()
        getattr(nudged, name)[index] += 1e-5
        slope = (
            (nudged.descend(image, 0) - copy().descend(image, 0))
            / 1e-5
            * np.square(image).mean()
            / 2
        )
        assert getattr(stepped, name)[index] - getattr(start, name)[index] == pytest.approx(
            -slope, rel=0.01
        )


def test_the_codebook_keeps_each_classes_commonest_words():
    words = np.eye(128, dtype="u1")[:4] * 200
    descriptors = [words[[0] * 9 + [1]], words[[2] * 9 + [3]]]
    codebook = fit_codebook(descriptors, np.array([0, 1]), {"clusters": 2, "words": 1})
    assert codebook == pytest.approx(words[[0, 2]], abs=0.01)
    assert word_histogram(words[[2, 0, 2, 2]], codebook).tolist() == [0.25, 0.75]


def test_landmark_distances_ignore_place_size_and_rotation():
    hand = segmented("network", still("two"))
    moved = Hand(hand.position, 1.3 * hand.landmarks @ rotation(Z, 70).T + 0.4)
    assert landmarks(moved)[:-5] == pytest.approx(landmarks(hand)[:-5], abs=1e-4)
    assert landmarks(hand)[4] == pytest.approx(1)  # From the wrist to the middle knuckle.


@pytest.mark.parametrize("name", FEATURES)
def test_a_turned_and_further_hand_stays_nearest_to_its_own_posture(name):
    postures = ("fist", "two", "five")
    stage = FeatureStage(feature_step(name, {}))
    known = [stage.describe(segmented("network", still(posture))) for posture in postures]
    stage = stage.fitted(known, np.arange(3))
    turn = cv2.getRotationMatrix2D((320, 240), 35, 1)
    depth = cv2.warpAffine(
        still("five", distance=1.45, take=1), turn, (640, 480), flags=cv2.INTER_NEAREST
    )
    vector = stage.vector_of(segmented("network", depth))
    distances = [
        np.linalg.norm(vector - np.hstack(stage.encode(description))) for description in known
    ]
    assert postures[np.argmin(distances)] == "five"


@pytest.mark.parametrize("name", ["network", "depth_threshold", "skin"])
def test_segmenters_cut_the_forearm_off_and_turn_the_hand_upright(name):
    turn = cv2.getRotationMatrix2D((320, 240), -30, 1)
    depth = cv2.warpAffine(still("one"), turn, (640, 480), flags=cv2.INTER_NEAREST)
    hand = segmented(name, color=as_color(depth)) if name == "skin" else segmented(name, depth)
    signature = signatures.radial_signature(cut_out(hand, from_color=name == "skin"))
    assert abs(signature.argmax() - 50) < 9
    assert signature[0] < 0.75


@pytest.mark.parametrize("color", [False, True])
def test_the_background_segmenter_finds_what_is_new_until_it_is_retaken(color):
    stage = SegmentationStage("background", {}, Data.COLOR if color else Data.DEPTH)
    room = Frame(empty_room(), as_color(np.full((480, 640), 9, "u2")) * 0 + 60)
    scene = Frame(still("five"), as_color(still("five")))
    scene.color[scene.color[..., 0] < 100] = 60
    assert [bool(stage.process(frame).hands) for frame in (room, scene)] == [False, True]
    stage.retake_background()
    assert not stage.process(scene).hands


def test_averaging_over_time_quietens_depth_noise():
    hands = [segmented("network", still("five")) for _ in range(12)]
    jitter = []
    for memory in (0, 0.2):
        stage = FeatureStage(feature_step("wavelet", {"image": {"memory": memory}}))
        rng = np.random.default_rng(0)
        noisy = [
            Hand(h.position, h.landmarks, depth=h.depth + rng.integers(0, 8, h.depth.shape, "u2"))
            for h in hands
        ]
        for number, hand in enumerate(noisy):
            stage.extract_all([hand], 1 + number / 30)
        # The median, as the vector also leaps whenever the outline gains or loses a row.
        jitter.append(np.median(np.abs(np.diff([hand.vector for hand in noisy], axis=0)[5:])))
    assert jitter[1] < 0.3 * jitter[0]
