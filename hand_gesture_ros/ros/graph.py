"""The live graph as data. The launch files, `hand-gesture run` and the tests all read it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.core.fields import described, fields_of
from hand_gesture_ros.core.settings import choose
from hand_gesture_ros.perception.color import store
from hand_gesture_ros.pipeline.options import Options
from hand_gesture_ros.ros.cameras import COLOR_TOPIC, DEPTH_TOPIC, PRESETS

# Which of `Options` each recognition node has as parameters.
NODE_OPTIONS = {
    "segmentation": ("model", "segmenter", "settings", "mirror", "motions", "use_color"),
    "feature_extractor": ("model", "feature", "settings"),
    "classifier": ("model", "classifier", "settings", "confidence", "gestures", "vocabulary"),
    "skeleton_tracker": ("motion_model", "motion_classifier", "settings", "gestures"),
}
WAIT_OPTIONS = ("model", "motion_model", "motions", "gestures")  # They say which labels exist.


@dataclass(frozen=True)
class Setup:
    """Everything about a graph but how it recognises."""

    camera: str = described("kinect", f"One of {', '.join(PRESETS)}")
    namespace: str = described(
        "", "The nodes' namespace; empty adds none, except for a simulated or replayed camera"
    )
    params_file: str = described("", "A ROS parameter file for the nodes")
    use_sim_time: bool = described(False, "Take the time from /clock")
    depth_topic: str = described("", "The depth images, if not the camera's usual topic")
    color_topic: str = described("", "The colour images, if not the camera's usual topic")
    compressed: bool = described(False, "Receive the images compressed")
    skeleton_topic: str = described("", "Take joints from this Skeleton topic")
    azure_skeleton_topic: str = described(
        "", "Take joints from this Azure Kinect MarkerArray topic"
    )
    target_frame: str = described("", "The TF frame in which to give pointing and the hand's pose")
    device: int = described(0, "Which Kinect to use, counted from 0")
    script: str = described("", "What the simulated people do, such as `five:2 one:1 wave`")
    bag: str = described("", "A bag or other recording to play in place of a camera")
    loop: bool = described(False, "Play the recording over and over")
    dashboard: bool = described(False, "Serve the dashboard")
    dashboard_host: str = described(
        "127.0.0.1", "The dashboard's address; on any but loopback it needs a token"
    )
    dashboard_port: int = described(8765, "The dashboard's port")
    hri: bool = described(False, "Republish people and gestures for ROS4HRI; needs hri_msgs")
    driver_only: bool = described(False, "Start just the camera, for recognition on another host")
    separate: bool = described(False, "Give each node a process of its own")

    @property
    def own_camera(self) -> bool:
        """Whether the images come from one of this package's nodes."""
        return bool(self.bag or choose(PRESETS, self.camera, "camera").driver)


@dataclass
class NodeSpec:
    executable: str  # Also the node's name, and its module in `nodes`.
    parameters: dict[str, Any] = field(default_factory=dict)
    remappings: dict[str, str] = field(default_factory=dict)


@dataclass
class Graph:
    namespace: str
    params_file: str
    nodes: list[NodeSpec]
    own_camera: bool = False
    separate: bool = False


def changed(settings: Any, names: Collection[str]) -> dict[str, Any]:
    """Those of these fields that differ from their defaults: the rest yield to a parameter file."""
    return {
        each.name: getattr(settings, each.name)
        for each in fields_of(type(settings), names)
        if getattr(settings, each.name) != each.default
    }


def recognition_graph(setup: Setup, options: Options) -> Graph:
    preset = choose(PRESETS, setup.camera, "camera")
    if setup.camera == "webcam" and not (
        options.model or setup.params_file or store.is_installed()
    ):
        raise InputError(f"a webcam needs the colour networks: {store.HOW_TO_FETCH}")
    if setup.bag:
        played = changed(setup, ("bag", "loop", "depth_topic", "color_topic"))
        played |= changed(options, ("model", "segmenter", "use_color"))
        nodes, remappings = [NodeSpec("player", played)], {}
    else:
        own = {"kinect_driver": ("device",), "simulated_camera": ("script",)}.get(preset.driver)
        nodes = [NodeSpec(preset.driver, changed(setup, own))] if own else []
        remappings = _camera_remappings(setup)
    if not setup.driver_only:
        nodes += _recognition_nodes(setup, options, remappings)
    if setup.dashboard:
        address = changed(setup, ("dashboard_host", "dashboard_port"))
        nodes.append(NodeSpec("dashboard", address | changed(options, ("gestures",))))
    return graph_of(setup, nodes)


def listener_graph(setup: Setup, executable: str) -> Graph:
    """One node that listens to the camera of a graph that is running."""
    return graph_of(setup, [NodeSpec(executable, remappings=_camera_remappings(setup))])


def replay_graph(setup: Setup, options: Options) -> Graph:
    if not setup.bag:
        raise InputError("name a recording to play, with bag:=PATH")
    return recognition_graph(setup, options)


def graph_of(setup: Setup, nodes: list[NodeSpec]) -> Graph:
    for node in nodes if setup.use_sim_time or setup.bag else ():
        node.parameters["use_sim_time"] = True
    # Only a live camera may reach a real robot.
    own_namespace = "replay" if setup.bag else "simulated" if setup.camera == "simulated" else ""
    namespace = "/" + (setup.namespace or own_namespace).strip("/")
    return Graph(namespace, setup.params_file, nodes, setup.own_camera, setup.separate)


def _camera_remappings(setup: Setup) -> dict[str, str]:
    preset = choose(PRESETS, setup.camera, "camera")
    topics = {
        DEPTH_TOPIC: setup.depth_topic or preset.depth,
        COLOR_TOPIC: setup.color_topic or preset.color,
    }
    if setup.compressed:
        topics[DEPTH_TOPIC] += "/compressed" if setup.camera == "kinect2" else "/compressedDepth"
        topics[COLOR_TOPIC] += "/compressed"
    return {ours: theirs for ours, theirs in topics.items() if ours != theirs}


def _recognition_nodes(
    setup: Setup, options: Options, remappings: dict[str, str]
) -> list[NodeSpec]:
    nodes = {name: NodeSpec(name, changed(options, keys)) for name, keys in NODE_OPTIONS.items()}
    nodes["visualizer"] = NodeSpec("visualizer", changed(options, ("mirror",)))
    nodes["classifier"].parameters |= changed(setup, ("target_frame",))
    nodes["wait_server"] = NodeSpec("wait_server", changed(options, WAIT_OPTIONS))
    color_only = _is_color_only(setup)
    if setup.hri:
        nodes["hri_bridge"] = NodeSpec("hri_bridge", changed(options, ("mirror",)))
    for name in nodes.keys() & {"segmentation", "visualizer", "hri_bridge"}:
        nodes[name].remappings = remappings
        if color_only:
            nodes[name].parameters["color_only"] = True
    if setup.bag:  # A recording may hold one picture many times over.
        nodes["segmentation"].parameters["live"] = False
    if outside := setup.skeleton_topic or setup.azure_skeleton_topic:
        nodes["skeleton_tracker"].remappings["joints"] = outside
        nodes["skeleton_tracker"].parameters["azure"] = not setup.skeleton_topic
        nodes["wait_server"].parameters["motions"] = True
    elif not options.motions:
        del nodes["skeleton_tracker"]
    return list(nodes.values())


def _is_color_only(setup: Setup) -> bool:
    if not setup.bag:
        return setup.camera == "webcam"
    from hand_gesture_ros.io.sources import has_depth  # It is slow to import.

    try:
        return not (setup.depth_topic or has_depth(Path(setup.bag).expanduser()))
    except InputError:  # The player says what is wrong.
        return False
