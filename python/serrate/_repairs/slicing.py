"""Slices of several dimensions, and NumPy's index arrays.

Awkward slices a dimension at a time: `node._getitem_next(head, tail, advanced)` applies `head`
within each item of the node, and `tail` below. After a first index array, `advanced` tells for each
item which entry of the further index arrays is its own.
"""

from typing import Any

import awkward as ak
import numpy as np
from awkward._slicing import head_tail
from awkward.contents import RegularArray, UnionArray
from awkward.index import Index64

from serrate._repairs.indices import as_index, loaded
from serrate._repairs.layouts import Layout, has_values
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of

Tail = tuple[Any, ...]


def _is_field(item: object) -> bool:
    return isinstance(item, str | list)


def _keeping_entries(original: Function, self: Layout, head: Any, tail: Tail, advanced: Any) -> Any:
    """After a second index array, awkward numbers the items afresh and so loses their entries."""
    if advanced is None or not tail or type(head) is not Index64:
        return original(self, head, tail, advanced)
    return original(self, head, (), advanced)._getitem_next(*head_tail(tail), advanced)


def _entries_of_present(
    original: Function, self: Layout, head: Any, tail: Tail, advanced: Any
) -> Any:
    if advanced is not None and isinstance(head, Index64 | slice) and has_values(self):
        advanced = as_index(loaded(advanced)[self.mask_as_bool(valid_when=True)])
    return original(self, head, tail, advanced)


def _entries_by_tag(original: Function, self: Layout, head: Any, tail: Tail, advanced: Any) -> Any:
    if advanced is None or not isinstance(head, Index64 | slice) or not has_values(self):
        return original(self, head, tail, advanced)
    tags, entries = loaded(self.tags), loaded(advanced)
    contents = [
        self.project(tag)._getitem_next(head, tail, as_index(entries[tags == tag]))
        for tag in range(len(self.contents))
    ]
    index = UnionArray.regular_index(self.tags, backend=self.backend)
    return UnionArray.simplified(self.tags, index, contents, parameters=self._parameters)


def _as_regular(original: Function, self: Layout, head: Any, tail: Tail, advanced: Any) -> Any:
    """Awkward hands the rest to NumPy, which knows neither the entries nor the index's shape."""
    arrays = [item for item in (head, *tail) if isinstance(item, Index64 | ak.contents.Content)]
    if arrays and len(self.shape) > 1:
        return self.to_RegularArray()._getitem_next(head, tail, advanced)
    return original(self, head, tail, advanced)


INDEX_ARRAYS = Repair(
    "index_arrays",
    "several index arrays stay in step, after a slice and past missing values",
    lambda: (
        gives(layout_of([None, [1, 2]])[(layout_of([0, 1]),) * 2], [None, 2])
        and gives(layout_of([[[[1, 2]]], [[[3, 4]]]])[:, [0, 0], [0, 0], [1, 0]], [[2, 1], [4, 3]])
    ),
    {
        "contents:ListArray._getitem_next": _keeping_entries,
        "contents:RegularArray._getitem_next": _keeping_entries,
        "contents:IndexedOptionArray._getitem_next": _entries_of_present,
        "contents:ByteMaskedArray._getitem_next": _entries_of_present,
        "contents:NumpyArray._getitem_next": _as_regular,
        "contents:UnionArray._getitem_next": _entries_by_tag,
    },
)


def _with_gaps(rows: Layout, index: Any) -> Layout:
    """Spreads each regular row over the places where the index is not missing."""
    nplike = rows.backend.nplike
    starts = nplike.arange(rows.length, dtype=np.int64)[:, np.newaxis] * rows.size
    places = nplike.where(index < 0, index, starts + index).reshape(-1)
    items = ak.contents.IndexedOptionArray.simplified(as_index(places), rows.content)
    return RegularArray(items, len(index), rows.length, parameters=rows._parameters)


def _index_with_gaps(original: Function, self: Layout, head: Any, tail: Tail, advanced: Any) -> Any:
    """Within lists, awkward takes an index with missing entries only if there are plain rows."""
    is_outermost = self.is_regular and has_values(self) and self.length == 1
    if is_outermost or advanced is not None or not head.content.is_numpy or not has_values(self):
        return original(self, head, tail, advanced)
    head = head.to_backend(self.backend)

    def spread(layout: Layout, **_: object) -> Layout | None:
        return _with_gaps(layout, loaded(head.index)) if layout.is_regular else None

    return ak._do.recursively_apply(
        self._getitem_next(Index64(head.content.data), tail, None), spread
    )


INDEX_WITH_GAPS = Repair(
    "index_with_gaps",
    "an index with missing entries applies within lists that may be missing, and within no lists",
    lambda: gives(layout_of([[1], None])[:, layout_of([None, 0])], [[None, 1], None]),
    {"contents:Content._getitem_next_missing": _index_with_gaps},
)


def _within_fields(original: Function, self: Layout, head: Any, tail: Tail, advanced: Any) -> Any:
    """Awkward applies the head to the fields, and then the tail to the same dimension."""
    keeps_dimension = head is None or isinstance(
        head, slice | Index64 | ak.contents.ListOffsetArray
    )
    if not keeps_dimension or all(map(_is_field, tail)):
        return original(self, head, tail, advanced)
    for place, item in enumerate(tail):
        if _is_field(item):
            return self._getitem_next(item, (head, *tail[:place], *tail[place + 1 :]), advanced)
    fields = map(self.content, range(len(self.contents)))
    contents = [field._getitem_next(head, tail, advanced) for field in fields]
    return self.copy(contents=contents, parameters=self._parameters if advanced is None else None)


SLICES_IN_RECORDS = Repair(
    "slices_in_records",
    "a slice of several dimensions reaches the right ones within a record",
    lambda: gives(layout_of([{"x": [[1, 2], [3]]}])[:, :, 0], [{"x": [1, 3]}]),
    {"contents:RecordArray._getitem_next": _within_fields},
)
