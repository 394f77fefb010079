"""Nodes with a buffer or a content that is longer than they need."""

from typing import Any

import awkward as ak
from awkward._util import maybe_length_of
from awkward.contents import RegularArray

from serrate._repairs.layouts import Layout, has_values
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of


def without_surplus(node: Layout) -> Layout:
    """Of a regular or a masked array. Any other comes back as it is."""
    if not has_values(node) or node.is_indexed or not (node.is_regular or node.is_option):
        return node
    needed = node.length * (node.size if node.is_regular else 1)
    return node if node.content.length == needed else node.copy(content=node.content[:needed])


def trimming(original: Function, self: Layout, *rest: object, **more: object) -> Any:
    return original(without_surplus(self), *rest, **more)


def _reduces_rows_alone() -> bool:
    """The surplus makes awkward read memory that nobody wrote, so this looks one step earlier."""
    lengths = []

    class Watching(ak._reducers.Count):  # type: ignore[misc]
        def apply(self, array: Layout, *rest: object) -> Layout:
            lengths.append(array.length)
            return super().apply(array, *rest)

    ak._do.reduce(RegularArray(layout_of([1, 2, 3]), 2), Watching(), axis=1)
    return lengths == [2]


REGULAR_SURPLUS = Repair(
    "regular_surplus",
    "reducers leave out the content beyond a regular array's last row",
    _reduces_rows_alone,
    {"contents:RegularArray._reduce_next": trimming},
)


def _counts_from_its_own_end() -> bool:
    masked = ak.contents.ByteMaskedArray(ak.index.Index8([1]), layout_of([1, 2]), valid_when=True)
    return gives(masked[layout_of([-1])], [1])


NEGATIVE_INDICES = Repair(
    "negative_indices",
    "a negative index counts from an array's end, not from that of a longer buffer",
    _counts_from_its_own_end,
    {"contents:ByteMaskedArray._carry": trimming},
)


def _trimming_stops(original: Function, self: Layout, *rest: object, **more: object) -> Any:
    starts, stops = maybe_length_of(self.starts), maybe_length_of(self.stops)  # Loads nothing.
    if type(starts) is type(stops) is int and starts < stops:
        self = self.copy(stops=self.stops[:starts])
    return original(self, *rest, **more)


def _ignores_surplus_stops() -> bool:
    lists = ak.contents.ListArray(ak.index.Index64([0]), ak.index.Index64([1, 0]), layout_of([5]))
    return gives(ak.num(lists), [1]) and gives(lists[[-1]], [[5]])


SURPLUS_STOPS = Repair(
    "surplus_stops",
    "lists may have more stops than starts",
    _ignores_surplus_stops,
    {
        "contents:ListArray._recursively_apply": _trimming_stops,
        "contents:ListArray._carry": _trimming_stops,
    },
)
