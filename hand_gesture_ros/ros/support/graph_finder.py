"""Finding the running graph for a command that was not told its namespace."""

from __future__ import annotations

import sys
import time

from hand_gesture_ros.core.errors import InputError
from hand_gesture_ros.ros.support.base_node import BaseNode

_DISCOVERY = 3.5  # Seconds: Fast DDS can take 3 s to connect two programs.


class GraphFinder:
    """`topic` is the one that the command needs. With `any_namespace`, a lone graph will do."""

    def __init__(self, node: BaseNode, topic: str, any_namespace: bool) -> None:
        self._node = node
        self._topic = topic
        self._any_namespace = any_namespace
        self._everyone_known = time.monotonic() + _DISCOVERY

    def prefix(self) -> str | None:
        """The graph's namespace, ending in a slash; None while it may still turn up."""
        wanted = self._node.resolve_topic_name(self._topic)
        own = wanted.removesuffix(self._topic)
        if self._node.count_publishers(wanted):
            return own
        if time.monotonic() < self._everyone_known:
            return None
        running = self._running_graphs()
        if not running:
            raise InputError(f"no graph is running, as nobody publishes {wanted}: start one first")
        if own in running:
            chosen = own
        elif self._any_namespace and len(running) == 1:
            chosen = running[0]
            print(f"Using the graph in {chosen.rstrip('/')}", file=sys.stderr, flush=True)
        else:
            namespaces = ", ".join(prefix.rstrip("/") or "/" for prefix in running)
            raise InputError(f"nobody publishes {wanted}: pick with --namespace from {namespaces}")
        if not self._node.count_publishers(chosen + self._topic):
            cause = "has motions off" if self._topic == "skeleton" else "has no classifier"
            raise InputError(f"nobody publishes {chosen}{self._topic}: the graph {cause}")
        return chosen

    def _running_graphs(self) -> list[str]:
        return sorted(
            topic.removesuffix("hands")
            for topic, types in self._node.get_topic_names_and_types()
            if topic.endswith("/hands")
            and "hand_gesture_ros/msg/Hands" in types
            and self._node.count_publishers(topic)
        )
