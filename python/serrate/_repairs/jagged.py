"""Slicing by a nested mask or index.

Awkward pairs the inner lists of an array with those of the slicer by their places in the content,
so neither may have content that is out of reach, or that lies under the other's missing values.
"""

from typing import Any

import awkward as ak
from awkward import _slicing
from awkward.contents import ByteMaskedArray, ListArray, ListOffsetArray, RegularArray

from serrate._repairs.layouts import Layout, has_values, packed_lists
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of


def _packed_slicer(original: Function, item: Layout) -> Layout:
    if type(item) is ListOffsetArray and not item.content.is_numpy and has_values(item):
        item = packed_lists(item)
    return original(item)


def _reaches_all_in_order(lists: Layout) -> bool:
    starts, stops = lists.starts.data, lists.stops.data
    if lists.length == 0 or starts[0] != 0 or stops[-1] != lists.content.length:
        return False
    return bool(lists.backend.nplike.array_equal(starts[1:], stops[:-1]))


def _with_packed_slicer(
    original: Function,
    self: Layout,
    slicestarts: Any,
    slicestops: Any,
    slicecontent: Layout,
    tail: object,
) -> Layout:
    """An option above has taken some of the slicer's lists away, but left their content."""
    if slicecontent.is_numpy or not has_values(self) or slicestarts.length != self.length:
        return original(self, slicestarts, slicestops, slicecontent, tail)
    slicer = ListArray(slicestarts, slicestops, slicecontent)
    if not _reaches_all_in_order(slicer):
        slicer = _slicing._normalise_item_nested(slicer)
    if slicer.content.is_option and slicer.purelist_depth > 2:
        counts = (node.stops.data[: node.length] - node.starts.data for node in (self, slicer))
        if not self.backend.nplike.array_equal(*counts):
            raise ak._errors.index_error(
                self, slicer, "jagged slice inner length differs from array inner length"
            )
    return original(self, slicer.starts, slicer.stops, slicer.content, tail)


def _skipping_missing_rows(
    original: Function, self: Layout, head: Layout, tail: object, advanced: object, that: Layout
) -> Layout:
    """Where the slicer is missing, awkward slices by an empty list, which fits no nested row."""
    rows = that._getitem_at(0)
    if head.purelist_depth > 2 and has_values(self) and rows.length == head.length:
        present = ak.index.Index8(head.to_backend(self.backend).mask_as_bool(valid_when=True))
        that = RegularArray(ByteMaskedArray.simplified(present, rows, True), rows.length, 1)
    return original(self, head, tail, advanced, that)


def _slices_rightly() -> bool:
    cut, mask = layout_of([[1, 5], [3, 4]])[1:], layout_of([[True, None], [False, True]])[1:]
    return (
        gives(cut[mask], [[4]])
        and gives(layout_of([None, [[1, 2]]])[layout_of([[[0]], [[1]]])], [None, [[2]]])
        and gives(layout_of([[[1]], [[2]]])[layout_of([None, [[0]]])], [None, [[2]]])
    )


NESTED_SLICERS = Repair(
    "nested_slicers",
    "a nested mask or index may have been cut, and either side may have missing lists",
    _slices_rightly,
    {
        "_slicing:_normalise_item_nested": _packed_slicer,
        "contents:ListArray._getitem_next_jagged": _with_packed_slicer,
        "contents:Content._getitem_next_missing_jagged": _skipping_missing_rows,
    },
)
