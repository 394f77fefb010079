"""Reducing and sorting along an outer axis, in memory that is linear in the items.

The lists that are combined form a group, and a column holds item j of each list of a group:
`[[[1, 2], [3]], [[4]]]` has two groups, with the columns `[1, 3]` and `[2]`, and `[4]`. Awkward
gives every group as many columns as the longest list of all has items.
"""

import dataclasses
from typing import Any

import awkward as ak
import numpy as np
from awkward.contents import ListArray, NumpyArray, RegularArray

from serrate._repairs.indices import Array, as_index, loaded, offsets_of, owners, ranks
from serrate._repairs.layouts import Layout, has_values, packed_lists
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import layout_of

MOST_COLUMNS_FOR_AN_ITEM = 4
"""Up to here the empty columns cost less than the sort that does without them."""


@dataclasses.dataclass(frozen=True)
class _Columns:
    carry: Array
    """The items, column by column."""
    offsets: Array
    """Of each column, in `carry`."""
    groups: Array
    """The offsets of each group's columns."""


def _are_uneven(lists: Layout, groups: int) -> bool:
    if not has_values(lists) or groups <= MOST_COLUMNS_FOR_AN_ITEM or lists.length == 0:
        return False
    offsets = loaded(lists.offsets)
    longest, items = int((offsets[1:] - offsets[:-1]).max()), int(offsets[-1] - offsets[0])
    return groups * longest > MOST_COLUMNS_FOR_AN_ITEM * (items + groups)


def _columns(lists: Layout, groups: Any) -> _Columns:
    nplike, offsets = lists.backend.nplike, loaded(lists.offsets)
    counts = NumpyArray(offsets[1:] - offsets[:-1])
    widths = ak._reducers.Max(0).apply(counts, groups, None, None, groups.length - 1)
    firsts = offsets_of(nplike, widths.data)
    first_of_list = firsts[owners(nplike, loaded(groups))]
    column = nplike.repeat(first_of_list, counts.data) + ranks(nplike, offsets)
    carry = ak._do.argsort(NumpyArray(column), stable=True).data
    every_column = nplike.arange(int(firsts[-1]) + 1, dtype=np.int64)
    return _Columns(carry, nplike.searchsorted(column[carry], every_column, side="left"), firsts)


def _is_along_columns(lists: Layout, negaxis: int) -> bool:
    return negaxis > 1 and lists.branch_depth == (False, negaxis)


def by_column(lists: Layout, groups: Any) -> tuple[Any, Any]:
    """A carry that takes the items of packed lists column by column, and the columns' offsets."""
    if _are_uneven(lists, groups.length - 1):
        columns = _columns(lists, groups)
        return as_index(columns.carry), as_index(columns.offsets)
    *_, carry, offsets, _ = lists._rearrange_prepare_next(groups.length - 1, groups)
    return carry, offsets


def put_back(lists: Layout, carry: Any, items: Layout) -> Layout:
    """The lists with other items, which are in the order of that carry."""
    nplike = lists.backend.nplike
    inverse = nplike.empty(carry.length, dtype=np.int64)
    inverse[carry.data] = nplike.arange(carry.length, dtype=np.int64)
    return lists.copy(content=items._carry(as_index(inverse), False))


def _sort(
    original: Function,
    self: Layout,
    negaxis: int,
    starts: Any,
    offsets: Any,
    outlength: int,
    *order: bool,
) -> Layout:
    if not _is_along_columns(self, negaxis) or not _are_uneven(self, outlength):
        return original(self, negaxis, starts, offsets, outlength, *order)
    lists = packed_lists(self)
    carry, bounds = by_column(lists, offsets)
    items = lists.content._carry(carry, False)
    return put_back(
        lists, carry, items._sort_next(negaxis - 1, bounds[:-1], bounds, bounds.length - 1, *order)
    )


def _reduce(
    original: Function,
    self: Layout,
    reducer: Any,
    negaxis: int,
    starts: Any,
    shifts: Any,
    offsets: Any,
    outlength: int,
    mask: bool,
    keepdims: bool,
    behavior: object,
) -> Layout:
    """A position is an item's place in the content, plus its shift, less its group's start."""
    if not _is_along_columns(self, negaxis) or not _are_uneven(self, outlength):
        rest = offsets, outlength, mask, keepdims, behavior
        return original(self, reducer, negaxis, starts, shifts, *rest)
    lists, nplike = packed_lists(self), self.backend.nplike
    columns = _columns(lists, offsets)
    if reducer.needs_position:
        positions = nplike.arange(lists.length) - loaded(starts)[owners(nplike, loaded(offsets))]
        positions = positions if shifts is None else positions + loaded(shifts)
        rows = owners(nplike, loaded(lists.offsets))[columns.carry]
        shifts = as_index(positions[rows] - ranks(nplike, columns.offsets))
    bounds, firsts = as_index(columns.offsets), as_index(columns.groups)
    results = lists.content._carry(as_index(columns.carry), False)._reduce_next(
        reducer, negaxis - 1, bounds[:-1], shifts, bounds, bounds.length - 1, mask, False, behavior
    )
    by_group = ListArray(firsts[:-1], firsts[1:], results)
    return RegularArray(by_group, 1) if keepdims else by_group


def _keeps_no_empty_columns() -> bool:
    sums = ak.sum(layout_of([[[1] * 16]] + [[[1]]] * 15), axis=1, highlevel=False)
    return bool(sums.content.length < 16 * 8)


UNEVEN_COLUMNS = Repair(
    "uneven_columns",
    "one long list does not multiply the memory of a reducer or a sort along an outer axis",
    _keeps_no_empty_columns,
    {
        "contents:ListOffsetArray._reduce_next": _reduce,
        "contents:ListOffsetArray._sort_next": _sort,
    },
)
