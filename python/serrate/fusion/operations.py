"""What a scope records: a call without its operands. Here are the two commonest.

A *head* is a hashable tuple of a subclass of `Operation` and the arguments that make it.
"""

from collections.abc import Sequence
from typing import Any

import awkward as ak
import numpy as np

from serrate.fusion.kinds import Kind, Shape
from serrate.fusion.lowering import arithmetic, records
from serrate.fusion.nodes import Node
from serrate.fusion.recording import Recording
from serrate.fusion.values import Value

Head = tuple[Any, ...]


class Operation:
    name: str
    aligns = True
    """Whether its arrays go row by row."""
    is_lowered = True
    """Whether the values that it lowers to are its results."""
    marks_nodes = False
    """Whether it has a `mark`."""
    operand_shapes: tuple[Shape, ...]
    result_shape: Shape
    """Of its first result. Its `Outcome` sets these two."""

    def unfused(self, operands: list[Any], context: dict[str, Any]) -> Any:
        """Calls awkward. `context` may have a `behavior` and `attrs`."""
        raise NotImplementedError

    def example_of(self, kind: Kind) -> Any:
        """The layout on which awkward shows the type of the result."""
        return kind.example

    def prepare(self, examples: list[Any], shapes: tuple[Shape, ...]) -> None:
        """Learns what it can from the types of its arrays, once awkward has accepted them."""

    def lower(self, recording: Recording, operands: list[Any]) -> Sequence[Value]:
        raise NotImplementedError

    def mark(self, node: Node, first: Node, operands: list[Any]) -> None:
        """Says how a result gets its layout. `first` is the node of the first array."""


class Ufunc(Operation):
    def __init__(self, ufunc: np.ufunc) -> None:
        self._ufunc, self.name = ufunc, f"numpy.{ufunc.__name__}"

    def unfused(self, operands: list[Any], context: dict[str, Any]) -> Any:
        array = next(x for x in operands if isinstance(x, ak.Array))
        return ak.Array.__array_ufunc__(array, self._ufunc, "__call__", *operands)

    def prepare(self, examples: list[Any], shapes: tuple[Shape, ...]) -> None:
        self._has_regular_lists = any(shape.has_regular_lists for shape in shapes)

    def lower(self, recording: Recording, operands: list[Any]) -> Sequence[Value]:
        return arithmetic.ufunc(
            recording, self._ufunc, operands, has_regular_lists=self._has_regular_lists
        )


class FieldAccess(Operation):
    name = "a field"
    marks_nodes = True

    def __init__(self, field: str) -> None:
        self._field = field

    def unfused(self, operands: list[Any], context: dict[str, Any]) -> Any:
        return ak.Array.__getitem__(operands[0], self._field)

    def lower(self, recording: Recording, operands: list[Any]) -> Sequence[Value]:
        return [records.field_of(operands[0], self._field)]

    def mark(self, node: Node, first: Node, operands: list[Any]) -> None:
        if first.view is not None:
            node.entry, node.view = first.entry, (*first.view, self._field)
