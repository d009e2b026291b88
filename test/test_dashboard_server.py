import http.client
import json

import numpy as np
import pytest

from hand_gesture_ros.control.operator import Operator
from hand_gesture_ros.core.labels import MOTIONS, POSTURES
from hand_gesture_ros.core.skeleton import Skeleton
from hand_gesture_ros.dashboard.access import Access
from hand_gesture_ros.dashboard.board import Board
from hand_gesture_ros.dashboard.server import Server
from hand_gesture_ros.dashboard.sketches import RATE, SKETCHES
from hand_gesture_ros.recognizer import Recognizer
from hand_gesture_ros.teaching.library import Library

TOKEN = "correct-horse-battery"


@pytest.fixture
def ask(request):
    server = Server(
        Board("", Operator().lock, print), "127.0.0.1", 0, getattr(request, "param", "")
    )

    def send(path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        headers = {"Content-Type": "application/json"} | {
            k.replace("_", "-"): v for k, v in headers.items()
        }
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        return connection.getresponse()

    yield send
    server.close()


def test_the_page_its_state_and_every_guide_picture_are_served(ask):
    assert b"<title>" in ask("/").read()
    assert "Connecting" in json.load(ask("/state"))["hint"]
    names = (*POSTURES, *MOTIONS)
    assert len({ask(f"/guide?name={name}").read() for name in names}) == len(names)
    assert ask("/guide?name=../page.js").status == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Host": "other.example"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Content_Type": "text/plain"},
    ],
)
def test_requests_from_elsewhere_change_nothing(ask, headers):
    assert ask("/off", {"name": "five"}, **headers).status in (400, 403)
    assert not Library().switched_off()
    assert ask("/off", {"name": "five"}).status == 204
    assert Library().switched_off() == {"five"}


@pytest.mark.parametrize("ask", [TOKEN], indirect=True)
def test_a_token_is_needed_for_everything_and_becomes_a_cookie(ask):
    assert [ask(path).status for path in ("/", "/state", "/picture", "/?token=wrong")] == [401] * 4
    cookie = ask(f"/?token={TOKEN}").getheader("Set-Cookie")
    assert ask("/state", Cookie=cookie.split(";")[0]).status == 200


def test_any_address_but_loopback_gets_a_token():
    access = Access("0.0.0.0", "")
    headers = {"Host": "192.0.2.7:8765"}
    assert not Access("127.0.0.1", "").token
    assert access.refusal(headers, "")[0] == 401
    assert access.refusal(headers, access.token) is None
    assert access.refusal({"Host": "other.example"}, access.token)[0] == 403


@pytest.mark.parametrize("body", [{"name": ""}, {"name": 7}, ["name"], {"name": "x" * 9000}])
def test_a_bad_request_is_refused_and_the_server_lives_on(ask, body):
    assert ask("/teach", body).status in (400, 413)
    assert ask("/state").status == 200


@pytest.mark.parametrize("person_id", ["", "-1", "²", "7", "9" * 30])
def test_only_someone_in_view_can_be_chosen(ask, person_id):
    assert ask("/select", {"id": person_id}).status == 400


def test_a_damaged_list_of_gestures_is_named_and_the_state_still_comes(ask):
    Library().switch("five", on=False)
    (table,) = Library().tables()
    table.write_text("nonsense\n1\n")
    assert table.name in json.load(ask("/state"))["problems"][0]


@pytest.mark.parametrize("name", MOTIONS)
def test_copying_the_guides_animation_gives_that_motion(name):
    sketch = SKETCHES[name]()
    arms = np.stack((0 * sketch.wrists, sketch.elbows, sketch.wrists), axis=2)
    right = (-0.18, -0.2, 2.2) + 0.52 * arms[:, 0] * (-1, -1, -1)
    left = (0.18, -0.2, 2.2) + 0.52 * arms[:, 1] * (1, -1, -1)
    recognizer = Recognizer(motions=True)
    results = [
        recognizer.process_skeleton(Skeleton.of(points), number / RATE)
        for number, points in enumerate(np.concatenate((left, right), axis=1))
    ]
    assert [result.motion for result in results if result.motion] == [name]
