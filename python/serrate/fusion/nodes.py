"""What a scope knows of an `ak.Array`.

A *pending* array has its node in its `__dict__`, in place of a `_layout`. Any other is *real*.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from serrate.fusion import kinds
from serrate.fusion.inputs import Entry
from serrate.fusion.kinds import Kind, Shape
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


class AcrossRows(NamedTuple):
    """An array that awkward makes of whole others."""

    parts: list[tuple[Value, Shape]]
    join: Callable[[list[Any]], Any]


class Node:
    entry: Entry | None = None
    """That of a real array, or of the one of which this is a view."""
    view: tuple[str, ...] | None = None
    """The fields that lead to it from the entry's layout, if that is all that the array is."""
    packs = False
    """Whether its layout must be packed."""
    across: AcrossRows | None = None
    """Then its value only holds the parts, and its depth is endless."""
    _exports: list[Export] | None = None
    virtual: Any = None
    """The layout of virtual buffers that it has been asked for."""
    shadow: Any = None
    """Under `--check`, the layout that unfused code gives."""

    def __init__(
        self, scope: "Scope", recording: Recording, kind: Kind, value: Value, depth: int
    ) -> None:
        self.scope, self.recording, self.kind, self.value = scope, recording, kind, value
        self.depth = depth
        """How many operations lie between it and real arrays."""

    def twin(self) -> "Node":
        """For a second array of the same values."""
        twin = Node(self.scope, self.recording, self.kind, self.value, self.depth)
        twin.shadow = self.shadow
        return twin

    def exports(self) -> list[Export]:
        if self._exports is None:
            parts = self.across.parts if self.across else [(self.value, self.kind.shape)]
            self._exports = [Export(self.recording, *part) for part in parts]
        return self._exports

    def layout(self) -> Any:
        """Once the columns of its exports have values."""
        layouts = [export.layout() for export in self.exports()]
        if self.across is not None:
            return self.across.join(layouts)
        return layouts[0].to_packed() if self.packs else layouts[0]


def pending_node(array: Array) -> Node | None:
    node: Node | None = array.__dict__.get(NODE)
    return node


def kind_of_array(array: Array) -> Kind:
    node: Node | None = array.__dict__.get(NODE)
    return kinds.kind_of(array._layout) if node is None else node.kind
