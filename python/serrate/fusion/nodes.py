"""What a scope knows of an `ak.Array`.

A *pending* array has its node in its `__dict__`, in place of a `_layout`. Any other is *real*.
"""

from typing import TYPE_CHECKING, Any

from serrate.fusion.inputs import Entry
from serrate.fusion.kinds import Kind
from serrate.fusion.outputs import Export
from serrate.fusion.recording import Recording
from serrate.fusion.values import Value

if TYPE_CHECKING:
    from serrate.fusion.scope import Scope

Array = Any

NODE = "_serrate_node"

MADE = "_serrate_made"
"""The key under which an array made within a scope has that scope's number. It is negative until
the scope has found out who else can write to its buffers."""


class Node:
    entry: Entry | None = None
    """That of a real array, or of the one of which this is a view."""
    view: tuple[str, ...] | None = None
    """The fields that lead to it from the entry's layout, if that is all that the array is."""
    packs = False
    """Whether its layout must be packed."""
    export: Export | None = None
    virtual: Any = None
    """The layout of virtual buffers that it has been asked for."""
    shadow: Any = None
    """Under `--check`, the layout that unfused code gives."""

    def __init__(self, scope: "Scope", recording: Recording, kind: Kind, value: Value, depth: int) -> None:
        self.scope, self.recording, self.kind, self.value = scope, recording, kind, value
        self.depth = depth
        """How many operations lie between it and real arrays."""

    def twin(self) -> "Node":
        """For a second array of the same values."""
        twin = Node(self.scope, self.recording, self.kind, self.value, self.depth)
        twin.shadow = self.shadow
        return twin

    def prepared(self) -> Export:
        if self.export is None:
            self.export = Export(self.recording, self.value, self.kind.shape)
        return self.export


def pending_node(array: Array) -> Node | None:
    node: Node | None = array.__dict__.get(NODE)
    return node
