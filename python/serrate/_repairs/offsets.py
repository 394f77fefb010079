"""Offsets that awkward's kernels do not take, above all the 32-bit ones of Arrow and Parquet."""

from typing import Any

import awkward as ak
import numpy as np
from awkward._layout import maybe_posaxis
from awkward._nplikes.shape import unknown_length

from serrate._repairs.layouts import Layout, packed_lists
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of, narrow


def _wide(index: Any) -> Any:
    """Awkward's `to64` copies an index that is wide already."""
    return index if index.dtype == np.int64 else index.to64()


def _with_wide_offsets(lists: Layout) -> Layout:
    return lists if lists.offsets.dtype == np.int64 else lists.to_ListOffsetArray64()


def _on_packed_lists(original: Function, self: Layout, *rest: object) -> Layout:
    return original(packed_lists(self), *rest)


SORT_OFFSETS = Repair(
    "sort_offsets",
    "sort and argsort take lists with 32-bit offsets, or whose first offset is not 0",
    lambda: (
        gives(ak.sort(narrow([[2, 1]])), [[1, 2]]) and gives(ak.argsort(narrow([[2, 1]])), [[1, 0]])
    ),
    {
        "contents:ListOffsetArray._sort_next": _on_packed_lists,
        "contents:ListOffsetArray._argsort_next": _on_packed_lists,
    },
)


def _pad_wide(
    original: Function, self: Layout, target: int, axis: int, depth: int, clip: bool
) -> Layout:
    return original(self if clip else _with_wide_offsets(self), target, axis, depth, clip)


PAD_OFFSETS = Repair(
    "pad_offsets",
    "pad_none takes lists with 32-bit offsets",
    lambda: gives(ak.pad_none(narrow([[1]]), 2), [[1, None]]),
    {"contents:ListOffsetArray._pad_none": _pad_wide},
)


def _drop_wide(original: Function, self: Layout, none_indexes: Any, new_content: Layout) -> Layout:
    return original(_with_wide_offsets(self), _wide(none_indexes), new_content)


def _drops_from_narrow() -> bool:
    option = ak.contents.IndexedOptionArray(ak.index.Index32([0, -1]), layout_of([1]))
    return gives(ak.drop_none(narrow([[0, 0]]).copy(content=option)), [[1]])


DROP_OFFSETS = Repair(
    "drop_offsets",
    "drop_none takes 32-bit offsets and indices",
    _drops_from_narrow,
    {"contents:ListOffsetArray._rebuild_without_nones": _drop_wide},
)


def _to_wide_offsets(original: Function, self: Layout, offsets: Any) -> Layout:
    return original(self, _wide(offsets))


BROADCAST_OFFSETS = Repair(
    "broadcast_offsets",
    "lists with 32-bit offsets broadcast with lists that have been cut or reordered",
    lambda: gives(ak.Array(narrow([[1], [2]])) + layout_of([[3], [5]])[::-1], [[6], [5]]),
    {"contents:ListArray._broadcast_tooffsets64": _to_wide_offsets},
)


def _as_one_empty_list(original: Function, self: Layout, axis: int, depth: int) -> Any:
    """For no lists above the axis, awkward makes the new offsets in NumPy on every backend."""
    has_lists = self.length is unknown_length or self.length > 0
    if has_lists or maybe_posaxis(self, axis, depth) in (depth - 1, depth):
        return original(self, axis, depth)
    zeros = ak.index.Index64.zeros(2, self.backend.nplike)
    unused, lists = original(self.copy(offsets=zeros), axis, depth)
    return unused, lists.copy(offsets=lists.offsets[:1])


FLATTEN_NO_LISTS = Repair(
    "flatten_no_lists",
    "flatten and cartesian take an empty array on CUDA",
    # A typetracer has the same fault, and needs no GPU.
    lambda: ak.flatten(layout_of([[[1]]])[:0].to_typetracer(), axis=2).ndim == 2,
    {"contents:ListOffsetArray._offsets_and_flattened": _as_one_empty_list},
)
