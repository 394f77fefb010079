"""Concatenation, which awkward does by copying the whole content of each layout."""

from collections.abc import Sequence
from typing import Any

import awkward as ak
import numpy as np
from awkward.contents import Content, IndexedOptionArray, ListOffsetArray, NumpyArray

from serrate._repairs.columns import offsets_of, ranks
from serrate._repairs.layouts import Layout, as_index, has_values, loaded
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives

LEAST_WASTE = 1024
"""Fewer items than this are copied faster than they are left out."""


def _is_wasteful(content: Layout, reached: int) -> bool:
    return bool(content.length > 2 * reached + LEAST_WASTE)


def _reachable(layout: Layout) -> Layout:
    """The same node, without its content that nothing reaches, if that is most of it."""
    if layout.is_union:
        is_wasteful = any(_is_wasteful(content, layout.length) for content in layout.contents)
        return layout.to_packed(False) if is_wasteful else layout
    if not (layout.is_list or layout.is_indexed) or not _is_wasteful(layout.content, 0):
        return layout
    if layout.is_indexed:
        return _reachable_items(layout)
    if type(layout) is ListOffsetArray:
        reached = int(layout.offsets[-1] - layout.offsets[0])
        return layout.to_packed(False) if _is_wasteful(layout.content, reached) else layout
    return layout if layout.is_regular else _reachable_lists(layout)


def _reachable_items(indexed: Layout) -> Layout:
    is_categorical = indexed.parameter("__array__") == "categorical"
    if is_categorical or not _is_wasteful(indexed.content, indexed.length):
        return indexed
    nplike, index = indexed.backend.nplike, loaded(indexed.index)
    is_present = index >= 0
    places = nplike.where(is_present, offsets_of(nplike, is_present)[:-1], nplike.asarray(-1))
    content = indexed.content._carry(as_index(index[is_present]), False)
    return indexed.copy(index=as_index(places), content=content)


def _reachable_lists(lists: Layout) -> Layout:
    nplike, starts = lists.backend.nplike, loaded(lists.starts)
    counts = (loaded(lists.stops)[: len(starts)] - starts).astype(np.int64, copy=False)
    if not _is_wasteful(lists.content, int(counts.sum())):
        return lists
    offsets = offsets_of(nplike, counts)
    carry = as_index(nplike.repeat(starts, counts) + ranks(nplike, offsets))
    bounds = as_index(offsets)
    return lists.copy(bounds[:-1], bounds[1:], lists.content._carry(carry, False))


def _merge_reachable(original: Function, self: Layout, others: Sequence[Layout]) -> Layout:
    if not others or not has_values(self):
        return original(self, others)
    return original(_reachable(self), [_reachable(other) for other in others])


def _merge_reachable_after(original: Function, self: Layout, other: Layout) -> Layout:
    return original(_reachable(self) if has_values(self) else self, other)


def _copies_only_the_cut() -> bool:
    cut = ak.contents.RegularArray(
        ak.to_layout(np.zeros(4 * LEAST_WASTE)), 1
    ).to_ListOffsetArray64()[[0]]
    return bool(ak.concatenate([cut, cut], highlevel=False).content.length < LEAST_WASTE)


MERGE_CUTS = Repair(
    "merge_cuts",
    "concatenate does not copy what a cut has left behind",
    _copies_only_the_cut,
    {
        **{
            f"contents:{kind}Array._mergemany": _merge_reachable
            for kind in ("List", "Indexed", "IndexedOption", "Union")
        },
        **{
            f"contents:{kind}Array._reverse_merge": _merge_reachable_after
            for kind in ("Indexed", "IndexedOption", "Union")
        },
    },
)


def _concatenating_rows(original: Function, inputs: Any, action: Function, **options: Any) -> Any:
    """Awkward takes a NumPy array under an option for no lists, and empty rows for no rows."""
    if getattr(action, "__module__", "") != "awkward.operations.ak_concatenate":
        return original(inputs, action, **options)

    def mended(inputs: Sequence[Any], **context: object) -> Any:
        results = action([_with_regular_content(one) for one in inputs], **context)
        if results and results[0].is_regular and has_values(results[0]):
            rows = next(one for one in inputs if isinstance(one, Content)).length
            return (results[0].copy(zeros_length=rows),)
        return results

    return original(inputs, mended, **options)


def _with_regular_content(one: Any) -> Any:
    if isinstance(one, Content) and one.is_option and one.content.is_numpy:
        return one.copy(content=one.content.to_RegularArray())
    return one


def _concatenates_rows() -> bool:
    missing = IndexedOptionArray(ak.index.Index64([-1]), NumpyArray(np.zeros((1, 2))))
    return gives(ak.concatenate([np.zeros((1, 0))] * 2, axis=1), [[]]) and gives(
        ak.concatenate([missing, [[1]]], axis=1), [[1]]
    )


CONCATENATE_ROWS = Repair(
    "concatenate_rows",
    "concatenate along an inner axis keeps regular rows that are empty or missing",
    _concatenates_rows,
    {"_broadcasting:broadcast_and_apply": _concatenating_rows},
)
