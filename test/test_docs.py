"""The manual's tables against the code."""

import re
import shlex
from dataclasses import fields

import pytest
from paths import REPOSITORY

from hand_gesture_ros.cli.parser import build_parser
from hand_gesture_ros.control.config import KEYS
from hand_gesture_ros.control.controller import Reason
from hand_gesture_ros.core.labels import MOTIONS, POSTURES
from hand_gesture_ros.pipeline.models import METHODS
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.ros.cameras import PRESETS
from hand_gesture_ros.ros.graph import NODE_OPTIONS, Setup
from hand_gesture_ros.ros.teleop_graph import TeleopSetup

PAGES = [
    REPOSITORY / "README.md",
    REPOSITORY / "CHANGELOG.md",
    *sorted((REPOSITORY / "docs").glob("*.md")),
]
NODES = "".join(path.read_text() for path in (REPOSITORY / "hand_gesture_ros/ros").rglob("*.py"))


def page(name):
    return (REPOSITORY / "docs" / f"{name}.md").read_text()


def anchors(path):
    headings = re.findall(r"^#+ (.+)", path.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def row(field):
    default = str(field.default).lower()
    return f"| `{field.name}` | {default and f'`{default}`'} | {field.metadata['help']} |"


def test_every_parameter_is_listed_with_its_default_and_its_nodes():
    for field in (*fields(Setup), *fields(TeleopSetup)):
        assert row(field) in page("reference")
    for field in fields(Options):
        nodes = ", ".join(node for node, names in NODE_OPTIONS.items() if field.name in names)
        assert f"{row(field)} {nodes} |" in page("reference")
    for name in re.findall(r"(\w+): \w+ = described\(", NODES):
        assert f"| `{name}` |" in page("reference")


def test_every_command_is_listed():
    for name in re.findall(r"^    (\w+) ", build_parser().format_help(), re.MULTILINE):
        assert f"`{name}" in page("reference")


def test_the_changelog_opens_on_the_packages_version():
    version = re.search("<version>(.+)<", (REPOSITORY / "package.xml").read_text())[1]
    assert re.search("^## (.+)", (REPOSITORY / "CHANGELOG.md").read_text(), re.M)[1] == version


def test_every_topic_and_service_is_listed():
    for name in re.findall(
        r'(?:create_publisher\(|create_service\(|Outlet\(self,)\s*\w+, "~?/?([\w/]+)"', NODES
    ):
        assert f"{name}`" in page("reference")


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        ("gestures", (*POSTURES, *MOTIONS)),
        ("methods", [name for kind, table in METHODS.items() if kind != "input" for name in table]),
        ("cameras", [*PRESETS, *(preset.depth for preset in PRESETS.values())]),
        ("teleoperation", [*KEYS, *(reason.value for reason in Reason)]),
    ],
)
def test_a_page_names_everything_in_its_table(name, terms):
    assert [term for term in terms if f"`{term}`" not in page(name)] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere_and_commands_parse(path):
    text = path.read_text()
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", text):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"
    for command in re.findall(r"^(?:scripts/with-ros )?hand-gesture ([^#\n]+)", text, re.MULTILINE):
        assert build_parser().parse_args(shlex.split(command)).module
