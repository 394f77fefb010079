"""Merging layouts end to end, which awkward does by copying the whole content of each layout."""

from collections.abc import Sequence

import awkward as ak
import numpy as np
from awkward.contents import ListOffsetArray, NumpyArray

from serrate._repairs.indices import as_index, loaded, offsets_of, ranks
from serrate._repairs.layouts import Layout, has_values
from serrate._repairs.repair import Function, Repair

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
    first = ak.index.Index64([0]), ak.index.Index64([1])
    cut = ak.contents.ListArray(*first, NumpyArray(np.zeros(4 * LEAST_WASTE)))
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
