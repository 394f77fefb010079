"""sort and argsort. `negaxis` counts the axis from the leaves, where it is 1."""

from typing import Any

import awkward as ak
from awkward.contents import IndexedOptionArray, NumpyArray, UnmaskedArray

from serrate._repairs.columns import by_column, put_back
from serrate._repairs.indices import Array, as_index, loaded, offsets_of, owners, ranks
from serrate._repairs.layouts import Layout, has_values, is_lists, on_present, packed_lists
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of


def _around_missing_lists(original: Function, self: Layout, negaxis: int, *rest: object) -> Layout:
    """Above the axis nothing moves, so the lists below do not look at `rest`'s groups."""
    if self.minmax_depth[0] <= negaxis:
        return original(self, negaxis, *rest)
    return on_present(self, lambda lists: getattr(lists, original.__name__)(negaxis, *rest))


SORT_BELOW_MISSING = Repair(
    "sort_below_missing",
    "a missing list above the axis of a sort stays where it is, and so do the others",
    lambda: gives(ak.sort(layout_of([[[1], None], [[3, 2]]])), [[[1], None], [[2, 3]]]),
    {
        "contents:IndexedOptionArray._sort_next": _around_missing_lists,
        "contents:IndexedOptionArray._argsort_next": _around_missing_lists,
    },
)


def _positions_in_order(node: Layout, groups: Array, positions: Array, ascending: bool) -> Layout:
    """Sorts the items of each group, and gives for each its entry of `positions`."""
    nplike, count = node.backend.nplike, len(groups) - 1
    if type(node) is UnmaskedArray or (node.is_indexed and not node.is_option):
        return _positions_in_order(node.project(), groups, positions, ascending)
    if node.is_option:
        return _missing_last(node, groups, positions, ascending)
    bounds = as_index(groups)
    if not is_lists(node) and not (node.is_numpy and len(node.shape) > 1):
        order = node._argsort_next(1, bounds[:-1], None, bounds, count, ascending, True)
        return NumpyArray(positions[groups[owners(nplike, groups)] + loaded(order)])
    lists = packed_lists(node.to_RegularArray() if node.is_numpy else node)
    carry, columns = by_column(lists, bounds)
    items, rows = (
        lists.content._carry(carry, False),
        owners(nplike, loaded(lists.offsets))[carry.data],
    )
    return put_back(
        lists, carry, _positions_in_order(items, columns.data, positions[rows], ascending)
    )


def _missing_last(node: Layout, groups: Array, positions: Array, ascending: bool) -> Layout:
    """A missing number has a position; a missing list has no items to hold one."""
    nplike, is_present = node.backend.nplike, node.mask_as_bool(valid_when=True)
    kept = offsets_of(nplike, is_present)[groups]
    ordered = _positions_in_order(node.project(), kept, positions[is_present], ascending)
    group = owners(nplike, groups)
    index = kept[group] + ranks(nplike, groups)
    is_late = index >= kept[group + 1]
    if not ordered.is_numpy:
        index[is_late] = -1
        return IndexedOptionArray(as_index(index), ordered)
    index[~is_late], index[is_late] = ordered.data, positions[~is_present]
    return NumpyArray(index)


def _argsort(
    original: Function,
    self: Layout,
    negaxis: int,
    starts: Any,
    shifts: Any,
    offsets: Any,
    outlength: int,
    ascending: bool,
    stable: bool,
) -> Layout:
    """Awkward counts what it has skipped in `shifts`, which only plain numbers heed."""
    is_plain = negaxis == 1 and (self.is_list or self.content.is_numpy)
    if is_plain or self.branch_depth != (False, negaxis) or not has_values(self):
        return original(self, negaxis, starts, shifts, offsets, outlength, ascending, stable)
    groups = loaded(offsets)
    return _positions_in_order(self, groups, ranks(self.backend.nplike, groups), ascending)


ARGSORT_POSITIONS = Repair(
    "argsort_positions",
    "argsort counts missing values and short lists, among strings and along outer axes",
    lambda: (
        gives(ak.argsort(layout_of([[[3]], [], [[1]]]), axis=0), [[[2]], [], [[0]]])
        and gives(ak.argsort([["b", None, "a"]]), [[2, 0, 1]])
    ),
    {
        "contents:ListOffsetArray._argsort_next": _argsort,
        "contents:IndexedOptionArray._argsort_next": _argsort,
    },
)
