"""The page in Chromium, at a desktop's size and a phone's."""

import time
from dataclasses import replace

import cv2
import numpy as np
import pytest
from browsing import SIZES, Robot, chromium, new_page, seen
from playwright.sync_api import expect
from simulated import invented, joints_for, performed

from hand_gesture_ros.control.controller import Reason, State
from hand_gesture_ros.core.labels import MOTIONS
from hand_gesture_ros.dashboard import board
from hand_gesture_ros.teaching import lesson, teacher
from hand_gesture_ros.teaching.arranging import add_to_vocabulary
from hand_gesture_ros.teaching.library import MOTION, POSTURE, Library
from hand_gesture_ros.teaching.uses import note_use

MOVING = State.ENGAGED, Reason.MOVING.value


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def robot(request, monkeypatch):
    monkeypatch.setattr(lesson, "COUNTDOWN", 0.05)
    monkeypatch.setattr(lesson, "_ROUNDS", {POSTURE: (1, 0.6), MOTION: (3, 0.25)})
    monkeypatch.setitem(teacher.KEPT, POSTURE, 3)
    with Robot(*getattr(request, "param", ())) as running:
        yield running


@pytest.fixture(params=SIZES)
def tab(request, browser, robot):
    with new_page(browser, request.param) as opened:
        yield opened


@pytest.fixture
def page(tab, robot):
    tab.goto(robot.url)
    expect(tab.locator("#label")).to_have_text("five")
    return tab


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).filter(visible=True)


def switch(page, name):
    return page.get_by_role("switch", name=name, exact=True)


def teach(page, name, kind=POSTURE):
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Kind").select_option(kind)
    page.locator("#teach button").click()


def expect_in_view(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text)
    expect(page.locator(selector)).to_be_in_viewport(ratio=1)


def taught():
    return {entry.name: (entry.taught, entry.on) for entry in Library().entries() if entry.taught}


def misread(showing, label, ranking):
    result, *rest = showing
    hands = [replace(hand, label=label) if hand.active else hand for hand in result.hands]
    return replace(result, label=label, ranking=ranking, hands=hands), *rest


def test_a_frozen_server_is_marked_as_lost_within_two_seconds(page, robot):
    robot.teleop = State.DISENGAGED, Reason.ENGAGE_NEEDED.value
    expect(page.locator("#mode")).to_have_text("Not in control")
    switch(page, "wave").focus()
    with robot.frozen():
        began = time.monotonic()
        page.wait_for_function("() => !document.getElementById('lost').hidden", polling=20)
        assert time.monotonic() - began < 2
        expect_in_view(page, "#lost", "may be moving")
        expect(page.locator("#mode")).to_have_text("Unknown")
        expect(page.locator("#label")).not_to_have_text("five")
        expect(page.locator("#picture")).to_have_class("stale")
        expect(page.locator("#controls :is(button, input, select):enabled")).to_have_count(0)
    expect(page.locator("#lost")).to_be_hidden()
    expect(switch(page, "wave")).to_be_focused()


def test_a_switch_shows_the_servers_state_and_keeps_the_focus(page, robot):
    switch(page, "rock").focus()
    with robot.down():
        page.keyboard.press("Space")
        expect_in_view(page, "#notice", "did not answer")
        expect(switch(page, "rock")).to_be_checked()
        Library().switch("two", on=False)
    expect(switch(page, "two")).not_to_be_checked()
    expect(switch(page, "rock")).to_be_checked()
    page.keyboard.press("Space")
    expect(switch(page, "rock")).not_to_be_checked()
    expect(switch(page, "rock")).to_be_focused()
    assert Library().switched_off() == {"two", "rock"}


@pytest.mark.parametrize("robot", [["0.0.0.0"]], indirect=True, ids=["public"])
def test_a_phone_is_paired_by_a_code_and_stays_so_after_a_restart(tab, robot):
    link = robot.server.url
    assert tab.goto(robot.url).status == 401
    tab.goto(f"{robot.url}?{link.partition('?')[2]}")
    button(tab, "Open on a phone").click()
    tab.wait_for_function("() => document.querySelector('#phone img').naturalWidth")
    code = cv2.imdecode(np.frombuffer(tab.locator("#phone img").screenshot(), "u1"), 0)
    assert cv2.QRCodeDetector().detectAndDecode(code)[0] == link
    with robot.down():
        pass
    assert tab.reload().status == 200
    expect(tab.locator("#label")).to_have_text("five")
    assert tab.context.cookies()[0]["expires"] > time.time() + 1e7
    assert Library().folder.with_name("dashboard_token").stat().st_mode & 0o777 == 0o600


def test_a_lesson_asks_before_it_merges_and_can_be_cancelled_and_undone(page, robot, monkeypatch):
    robot.teleop = MOVING
    expect(page.locator("#mode")).to_have_text("Moving")
    teach(page, "Five")
    expect_in_view(page, "#question", "named 'five' already")
    expect(page.locator("#question")).to_contain_text("Someone is driving")
    button(page, "Cancel").click()
    assert robot.board.classroom.advance(time.monotonic()) is None

    robot.teleop = State.DISENGAGED, Reason.LESSON.value
    teach(page, "five")
    page.locator("#question .primary").click()
    expect_in_view(page, "#outcome", "Added 3 samples")
    expect(button(page, "Close")).to_be_focused()
    assert taught() == {"five": (3, True)}
    button(page, "Undo").click()
    expect_in_view(page, "#outcome", "Undone")
    assert not list(Library().folder.rglob("*.png"))

    monkeypatch.setattr(lesson, "COUNTDOWN", 60)
    teach(page, "hello")
    expect_in_view(page, "#lesson", "Get ready")
    page.keyboard.press("Enter")
    expect_in_view(page, "#outcome", "Cancelled")
    assert taught() == {}


def test_a_motion_like_a_built_in_one_does_not_take_its_place(page, robot):
    stamps, path = performed("swipe_left")
    robot.performing = list(zip(stamps.tolist(), joints_for(path), strict=True))
    teach(page, "next", MOTION)
    expect_in_view(page, "#outcome", "too like 'swipe_left'")
    expect(switch(page, "next")).not_to_be_checked()


def test_what_teleoperation_uses_is_neither_renamed_nor_removed(page, robot, tmp_path):
    Library().add_motions([invented("flap", np.random.default_rng(0))])
    file = tmp_path / "teleop.yaml"
    file.write_text("actions: [{gesture: flap, call: take_off}]")
    note_use(Library().folder, file, {})  # It has run, but does not now.

    def rename():
        button(page, "Rename").click()
        page.get_by_role("textbox", name="New name").fill("fly")
        page.keyboard.press("Enter")

    rename()
    expect_in_view(page, "#notice", f"'flap' for `actions` (call take_off) in {file}")

    robot.drive_by(file)
    robot.teleop = MOVING
    file.write_text("stop: [five]")
    button(page, "Remove").click()
    page.locator("#question .primary").click()
    expect_in_view(page, "#notice", "restart it first")
    switch(page, "five").click()
    expect_in_view(page, "#notice", "so it stays on")

    robot.teleop = State.DISENGAGED, Reason.SHUTDOWN.value
    expect(page.locator("#teleop")).to_be_hidden()
    rename()
    expect(switch(page, "fly")).to_be_checked()
    expect(button(page, "Rename")).to_be_focused()


def test_each_motion_has_an_animation_and_words_and_a_tap_on_it_changes_nothing(page):
    motions = page.locator("#built-in-motion")
    expect(motions.get_by_role("heading", level=2)).to_contain_text("Motions")
    for name in MOTIONS:
        card = motions.locator(f"li[data-key={name}]")
        card.evaluate("card => card.scrollIntoView()")
        expect(card.locator("img")).to_be_visible()
    assert len(set(motions.locator("li p").all_inner_texts())) == len(MOTIONS)
    wave = motions.locator("li", has_text="wave")
    wave.get_by_role("heading").click()
    wave.locator("img").click()
    first = wave.locator("img").screenshot()
    assert any(wave.locator("img").screenshot() != first for _ in range(10))
    assert not Library().switched_off()
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_teleoperation_is_clear_from_afar_and_the_form_stays_where_it_is(page, robot):
    def brightness():
        shot = page.locator("#banner").screenshot()
        return cv2.imdecode(np.frombuffer(shot, "u1"), cv2.IMREAD_GRAYSCALE).mean()

    robot.drive_by()
    robot.teleop = State.DISENGAGED, Reason.ENGAGE_NEEDED.value
    expect_in_view(page, "#reason", "Hold thumb_up to take control")
    expect(page.locator("#mapping li", has_text="l_shape")).to_contain_text("turn left 0.8 rad/s")
    place = page.locator("#teach").bounding_box()

    robot.teleop = State.ENGAGED, Reason.READY.value
    robot.showing = misread(seen("five"), "w" * 40, [("w" * 40, 0.874)])
    robot.board.see_motion("wave")
    expect_in_view(page, "#mode", "Standing still")
    expect(page.locator("#confidence")).to_have_text("87 %")
    assert page.locator("#teach").bounding_box() == place
    still = brightness()

    robot.teleop = MOVING
    robot.showing = misread(seen("five"), "one", [])
    expect_in_view(page, "#banner", "Forward 0.2 m/s")
    assert brightness() > 1.5 * still
    assert page.locator("#teach").bounding_box() == place

    robot.teleop = None
    expect(page.locator("#banner")).to_contain_text("does not report")


def test_the_page_gives_the_true_cause(tab, robot, monkeypatch):
    robot.showing = None
    monkeypatch.setattr(board, "_CONNECTING", 60)
    hint = tab.locator("#hint")
    tab.wait_for_timeout(1000)
    tab.goto(robot.url)
    expect(hint).to_contain_text("Connecting")

    Library().switch("five", on=False)
    robot.showing = misread(seen("five"), "unknown", [("five", 0.99)])
    expect(hint).to_have_text("That looks like five, which is switched off.")

    robot.showing = None
    expect(hint).to_contain_text("No frames")
    teach(tab, "hello")
    expect_in_view(tab, "#notice", "the camera sends no frames")


def test_a_lesson_that_fails_says_why_in_view(page, robot, monkeypatch):
    monkeypatch.setattr(lesson, "COUNTDOWN", 1)
    teach(page, "hello")
    expect_in_view(page, "#lesson", "Get ready")
    robot.showing = None
    page.locator("#guide li").last.scroll_into_view_if_needed()
    expect_in_view(page, "#outcome", "Not learnt: the camera sent no frames")


def test_a_name_in_any_script_is_shown_as_typed(page, robot):
    name = "<b>é 你好 \U0001fae9 👩\u200d🚀"
    teach(page, "\u200d")
    expect_in_view(page, "#notice", "printable")
    robot.showing = misread(seen("little_finger"), name, [(name, 0.9)])
    expect(page.locator("#tags .hand")).to_have_text(name)
    robot.wait_for_operator_showing(name)
    teach(page, name)
    expect_in_view(page, "#outcome", f"Learnt the posture '{name}'")
    expect(page.locator("#taught h3")).to_have_text(name)


def test_a_tap_chooses_the_operator_and_a_second_frees_the_place(page, robot):
    robot.showing = seen("one", "two")
    expect(page.locator("#people li")).to_have_count(2)
    expect(page.locator("#tags .hand")).to_have_count(2)
    expect(page.locator("#tags .operator")).to_have_count(1)
    before = robot.operator.person_id
    page.locator("#tags button:not(.operator)").click()
    chosen = page.locator("#people [aria-pressed=true]")
    expect(chosen).to_contain_text("chosen")
    assert robot.operator.locked_to not in (0, before)
    chosen.click()
    expect(chosen).to_have_count(0)
    expect(page.locator("#people button:focus")).to_have_count(1)
    assert robot.operator.locked_to == 0


def test_a_vocabulary_is_made_taught_into_and_deleted(page, robot):
    chooser = page.get_by_role("combobox", name="Vocabulary")
    button(page, "New").click()
    page.get_by_role("textbox", name="New name").fill("<b>signs")
    page.keyboard.press("Enter")
    expect(chooser).to_have_value("<b>signs")
    expect(page.locator("#built-in-posture")).to_be_hidden()
    page.locator("#elsewhere li[data-key=fist]").get_by_role("button", name="Put in").click()
    expect(page.locator("#built-in-posture h3")).to_have_text(["fist"])
    expect(switch(page, "fist")).to_be_focused()

    teach(page, "hello")  # With an open hand, which is nobody's here.
    expect_in_view(page, "#outcome", "Learnt the posture 'hello'")
    assert Library().vocabularies().members("<b>signs") == {"fist", "hello"}
    chooser.select_option("default")
    expect(page.locator("#elsewhere h3")).to_have_text(["hello"])
    chooser.select_option("<b>signs")
    expect(page.locator("#taught h3")).to_have_text(["hello"])
    button(page, "Delete").click()
    page.locator("#question .primary").click()
    expect(chooser.locator("option")).to_have_text(["default"])
    expect(switch(page, "hello")).not_to_be_checked()


def test_a_switch_of_vocabulary_asks_while_someone_drives_and_says_what_is_missing(page, robot):
    add_to_vocabulary(Library(), "few", ["one"])
    chooser = page.get_by_role("combobox", name="Vocabulary")
    robot.drive_by()
    robot.teleop = MOVING
    expect(page.locator("#mode")).to_have_text("Moving")
    chooser.select_option("few")
    expect_in_view(page, "#question", "Someone is driving")
    button(page, "Cancel").click()
    expect(chooser).to_have_value("default")
    assert robot.board.vocabulary == "default"

    robot.teleop = State.DISENGAGED, Reason.ENGAGE_NEEDED.value
    expect(page.locator("#mode")).to_have_text("Not in control")
    chooser.select_option("few")
    robot.showing = misread(seen("five"), "unknown", [("two", 0.99)])
    expect(page.locator("#reason")).to_contain_text("thumb_up takes control, but is not in this")
    expect(page.locator("#mapping li", has_text="five")).to_contain_text("stop")
    expect(page.locator("#hint")).to_contain_text("two, which is not in this vocabulary")


def test_the_newest_of_the_spelt_text_stays_in_view(page, robot):
    expect(page.locator("#spelling")).to_be_hidden()
    for word in ["<i>"] + ["wwwwwwww"] * 12:
        robot.board.transcript.add(word)
    robot.board.transcript.spelling = "hel"
    expect_in_view(page, "#letters", "hel")
    expect(page.locator("#words")).to_contain_text("<i> w")
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    button(page, "Clear").click()
    expect(page.locator("#text")).to_have_text("hel")
