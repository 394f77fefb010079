"""The operation `array[where]`."""

from collections.abc import Sequence
from typing import Any

import awkward as ak
import numpy as np

from serrate.fusion.kinds import Shape
from serrate.fusion.lowering import records, selection
from serrate.fusion.lowering.common import ACROSS_ROWS
from serrate.fusion.operations import Operation
from serrate.fusion.recording import Recording
from serrate.fusion.templates import filled_in
from serrate.fusion.values import VALUE_TYPES, Numbers, Option, UnfusableError, Value, optional


class Slicing(Operation):
    """`array[where]`. The array is the first operand."""

    name = "a slice"

    def __init__(self, template: Any) -> None:
        self._template = template

    def unfused(self, operands: list[Any], context: dict[str, Any]) -> Any:
        return ak.Array.__getitem__(operands[0], filled_in(self._template, iter(operands[1:])))

    def prepare(self, examples: list[Any], shapes: tuple[Shape, ...]) -> None:
        self._depths = shapes[0].depths
        slicer = shapes[1] if len(shapes) == 2 else None
        if slicer is not None and slicer.tag == "option":
            slicer = slicer.content
        self._is_flat_index = (
            slicer is not None and slicer.tag == "numbers" and slicer.dtype.kind != "b"
        )
        self.aligns = not self._is_flat_index

    def lower(self, recording: Recording, operands: list[Any]) -> Sequence[Value]:
        value = operands[0]
        where = filled_in(self._template, iter(operands[1:]))
        if type(where) in VALUE_TYPES and not self._is_flat_index:
            return [selection.by_array(recording, value, where)]
        items = list(where) if type(where) is tuple else [where]
        names = [x for x in items if _is_fields(x)]
        items = self._without_ellipsis([x for x in items if not _is_fields(x)], bool(names))
        first, *rest = items or [slice(None)]
        is_plain = all(x is None or _is_integer(x) or _is_range(x) for x in rest)
        if not is_plain or (len(names) > 1 and list in map(type, names)):
            raise UnfusableError("it is fused with an array in the first dimension alone")
        if type(first) in VALUE_TYPES:
            if rest and type(first) is not Numbers:
                raise UnfusableError("more follows a nested slicer")
            select = self._by_flat_index if self._is_flat_index else selection.by_array
            value = select(recording, value, first)
        elif first != slice(None):
            raise UnfusableError(ACROSS_ROWS)
        for name in names:
            if type(name) is str:
                value = records.field_of(value, name)
            else:
                value = records.only_fields(value, name, self.result_shape.leaf.names)
        return [selection.within_rows(recording, value, list(map(_in_python_integers, rest)))]

    def _without_ellipsis(self, items: list[Any], has_fields: bool) -> list[Any]:
        places = [k for k, x in enumerate(items) if x is Ellipsis]
        if not places:
            return items
        if len(places) > 1 or len(self._depths) > 1 or not VALUE_TYPES.isdisjoint(map(type, items)):
            raise UnfusableError("the ellipsis has no single meaning")
        spanned = min(self._depths) - sum(x is not None and x is not Ellipsis for x in items)
        return [*items[: places[0]], *[slice(None)] * spanned, *items[places[0] + 1 :]]

    def _by_flat_index(self, recording: Recording, value: Value, index: Value) -> Value:
        """The array is computed as a whole, and the plan of the index gathers from it."""
        present = index.content if type(index) is Option else index
        recording.reason = "it is indexed across rows"
        layout = recording.layout_of(value, self.operand_shapes[0])
        positions = selection.checked_positions(recording, present, layout.length)
        items = recording.entered(layout, self.operand_shapes[0], positions.domain, positions)
        return optional(index.mask, items, index.domain) if type(index) is Option else items


def _in_python_integers(item: Any) -> Any:
    if type(item) is slice:
        return slice(*map(_in_python_integers, (item.start, item.stop, item.step)))
    return None if item is None else int(item)


def _is_integer(item: object) -> bool:
    return type(item) is int or isinstance(item, np.integer)


def _is_range(item: Any) -> bool:
    return type(item) is slice and all(
        x is None or _is_integer(x) for x in (item.start, item.stop, item.step)
    )


def _is_fields(item: Any) -> bool:
    return type(item) is str or (
        type(item) is list and bool(item) and all(type(x) is str for x in item)
    )
