"""The comparison's report, in the browser."""

import json
from statistics import pstdev

from browsing import chromium
from playwright.sync_api import expect

from hand_gesture_ros.drawing import ACTIVE, thumbnail
from hand_gesture_ros.evaluation.cross_validation import compare_postures, make_folds
from hand_gesture_ros.learning.postures import Example
from hand_gesture_ros.postures.classifiers.registry import classifier_step
from hand_gesture_ros.postures.features.registry import feature_step
from hand_gesture_ros.postures.features.trial_hand import trial_hand


def test_the_report_opens_on_a_grid_whose_cells_lead_to_their_confusions(
    cli, posture_set, tmp_path
):
    words = ("--features", "lbp,centroid_distance", "--classifiers", "knn,svm", "--jobs", 1)
    report = tmp_path / "report.html"
    output = cli("compare", posture_set, *words, "--json", "--report", report)[1]
    results = json.loads(output)["results"]
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 360, "height": 640})
        page.goto(report.as_uri())
        expect(page.locator(".grid")).to_be_in_viewport()
        expect(page.locator("svg circle")).to_have_count(4)
        expect(page.locator(".papers tr", has_text="lbp")).to_contain_text("89.3 %")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        columns = [text.strip() for text in page.locator(".grid tr").first.inner_text().split()]
        for result in results:
            row = page.locator(".grid tr", has_text=result["feature"])
            cell = row.locator("a").nth(columns.index(result["classifier"]) - 1)
            spread = pstdev(result["by_subject"].values())  # Each fold is one subject.
            expect(cell).to_have_text(f"{100 * result['accuracy']:.1f} % ± {100 * spread:.1f}")
            cell.click()
            opened = page.locator("details[open]:has(:target) summary")
            expect(opened).to_contain_text(f"{result['feature']} with {result['classifier']}")


def test_a_mistaken_hand_that_has_only_landmarks_is_drawn_from_them():
    examples = [Example(f"{n}", "ab"[n % 2], "", trial_hand()) for n in range(8)]
    steps = [feature_step("landmarks", {})], [classifier_step("knn", {})]
    (entry,) = compare_postures(examples, make_folds(examples, "random", 2), *steps, 1)
    assert entry.score.accuracy == 0.5
    assert (thumbnail(examples[0].hand) == ACTIVE).all(axis=2).sum() > 100
