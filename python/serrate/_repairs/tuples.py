"""combinations and cartesian."""

import math
from collections.abc import Mapping
from typing import Any

import awkward as ak
from awkward._layout import maybe_posaxis

from serrate._repairs.layouts import Layout, has_values
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of


def _keeping_names(
    original: Function,
    self: Layout,
    n: int,
    replacement: bool,
    recordlookup: Any,
    parameters: Any,
    axis: int,
    depth: int,
) -> Layout:
    """Awkward gives a record above the axis the names that are meant for the tuples."""
    arguments = n, replacement, recordlookup, parameters, axis, depth
    if maybe_posaxis(self, axis, depth) == depth - 1:
        return original(self, *arguments)
    fields = map(self.content, range(len(self.contents)))
    return self.copy(contents=[field._combinations(*arguments) for field in fields])


COMBINATIONS_IN_RECORDS = Repair(
    "combinations_in_records",
    "combinations within the fields of a record keep the fields' names",
    lambda: gives(ak.combinations([{"x": [1, 2]}], 2), [{"x": [(1, 2)]}]),
    {"contents:RecordArray._combinations": _keeping_names},
)


def _with_empty_groups(
    original: Function,
    arrays: Any,
    axis: Any,
    nested: Any,
    parameters: Any,
    with_name: Any,
    highlevel: bool,
    behavior: Any,
    attrs: Any,
) -> Any:
    """At axis 0 awkward divides the tuples into groups, and of no tuples it makes no groups."""
    if not nested:
        return original(arrays, axis, nested, parameters, with_name, highlevel, behavior, attrs)
    arrays = arrays if isinstance(arrays, Mapping) else list(arrays)
    result = original(arrays, axis, nested, parameters, with_name, highlevel, behavior, attrs)
    layout = ak.to_layout(result)
    if not has_values(layout) or layout.length != 0:
        return result
    named = arrays if isinstance(arrays, Mapping) else dict(enumerate(arrays))
    lengths = [ak.to_layout(array).length for array in named.values()]
    is_grouped = [False, *(nested is True or name in nested for name in named)]
    groups = math.prod(n for n, grouped in zip(lengths, is_grouped, strict=False) if not grouped)
    return ak.transform(lambda layout, **_: _with_rows(layout, groups), result, highlevel=highlevel)


def _with_rows(layout: Layout, rows: int) -> Layout:
    if not layout.is_regular:
        return layout
    return layout.copy(content=_with_rows(layout.content, rows * layout.size), zeros_length=rows)


EMPTY_GROUPS = Repair(
    "empty_groups",
    "a nested cartesian product with an empty array keeps a group for each item",
    lambda: gives(ak.cartesian([layout_of([1]), layout_of([1])[:0]], axis=0, nested=True), [[]]),
    {"operations.ak_cartesian:_impl": _with_empty_groups},
)
