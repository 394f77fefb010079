"""Prints the plan of pending arrays."""

from collections.abc import Iterable

from serrate.fusion import steps
from serrate.fusion.nodes import Array, pending_node
from serrate.fusion.recording import Recording
from serrate.fusion.steps import Column


def explain(arrays: Iterable[Array]) -> str:
    columns: dict[Recording, list[Column]] = {}
    for node in filter(None, map(pending_node, arrays)):
        if node.view is None:
            columns.setdefault(node.recording, []).extend(
                x for export in node.exports() for x in export.columns
            )
    return "".join(map(steps.explain, columns.values())) or "nothing is pending\n"
