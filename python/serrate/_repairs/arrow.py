"""Arrow's arrays, which awkward converts node by node, taking their buffers from one list."""

import contextlib
from typing import Any

import awkward as ak
import numpy as np
from awkward.contents import ByteMaskedArray, IndexedOptionArray, NumpyArray, RegularArray

from serrate._repairs.layouts import Layout
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of, numbers
from serrate._repairs.surplus import trimming

pyarrow = ak._connect.pyarrow.pyarrow
"""None if it is not installed."""


def _array(layout: Layout) -> Any:
    """`pyarrow.array` would import pandas."""
    return ak.to_arrow(layout, extensionarray=False)


def _union(tags: list[int], codes: list[int]) -> Any:
    contents = [_array(layout_of([1, 2, 3])), _array(layout_of([1.5, 2.5, 3.5]))]
    return pyarrow.UnionArray.from_sparse(
        _array(numbers(tags, np.int8)), contents, type_codes=codes
    )


def _converts(array: Any) -> bool:
    return gives(ak.from_arrow(array), array.to_pylist())


def _with_plain_tags(
    original: Function,
    paarray: Any,
    awkwardarrow_type: object,
    storage_type: Any,
    buffers: list[Any],
    generate_bitmasks: bool,
) -> Layout:
    """Arrow names a union's contents by any codes, which awkward takes for their places."""
    codes = getattr(storage_type, "type_codes", [])
    if codes != list(range(len(codes))) and buffers[1] is not None:
        places = np.zeros(128, np.int8)
        places[codes] = range(len(codes))
        buffers[1] = places[np.frombuffer(buffers[1], np.int8) & 127]
    return original(paarray, awkwardarrow_type, storage_type, buffers, generate_bitmasks)


ARROW_UNION_CODES = Repair(
    "arrow_union_codes",
    "from_arrow takes a union whose type codes are not 0, 1, 2 and so on",
    lambda: _converts(_union([1, 1, 0], codes=[1, 0])),
    {"_connect.pyarrow.conversions:popbuffers": _with_plain_tags},
)


def _from_its_start(
    original: Function,
    paarray: Any,
    awkwardarrow_type: object,
    storage_type: object,
    buffers: list[Any],
    generate_bitmasks: bool,
) -> Layout:
    """A slice is an offset, which awkward forgets for nulls and applies twice in a sparse union."""
    if paarray.offset and (buffers[0] is not None or pyarrow.types.is_union(storage_type)):
        del buffers[: len(paarray.buffers())]
        paarray = pyarrow.concat_arrays([paarray])
        buffers = paarray.buffers()
    return original(paarray, awkwardarrow_type, storage_type, buffers, generate_bitmasks)


ARROW_SLICES = Repair(
    "arrow_slices",
    "from_arrow takes a slice of an array with nulls, or of a sparse union",
    lambda: (
        _converts(_array(layout_of([10, None, 30]))[1:])
        and _converts(_union([0, 0, 1], [0, 1])[1:])
    ),
    {"_connect.pyarrow.conversions:popbuffers": _from_its_start},
)


def _counting_empty_rows(
    original: Function, out: Layout, array: Any, *rest: Any, **more: Any
) -> Layout:
    if out.is_regular and out.size == 0:
        out = out.copy(zeros_length=array.offset + len(array))
    return original(out, array, *rest, **more)


ARROW_EMPTY_ROWS = Repair(
    "arrow_empty_rows",
    "from_arrow keeps the rows of a list whose fixed size is 0",
    lambda: _converts(_array(numbers([[]], float))),
    {"_connect.pyarrow.conversions:popbuffers_finalize": _counting_empty_rows},
)


def _contiguous(original: Function, self: Layout, *rest: object) -> Any:
    return original(self if self.is_contiguous else self.to_contiguous(), *rest)


ARROW_STRIDES = Repair(
    "arrow_strides",
    "to_arrow and to_parquet take numbers that are not side by side in memory",
    lambda: ak.to_arrow(NumpyArray(np.arange(4)[::2])).to_pylist() == [0, 2],
    {"contents:NumpyArray._to_arrow": _contiguous},
)


def _exports(layout: Layout) -> bool:
    return gives(layout, layout.to_arrow(extensionarray=False).to_pylist())


ARROW_SURPLUS = Repair(
    "arrow_surplus",
    "to_arrow and to_parquet write no rows that lie beyond an array's mask",
    lambda: _exports(
        ByteMaskedArray(ak.index.Index8([1]), RegularArray(layout_of([1, 2]), 1), True)
    ),
    {"contents:ByteMaskedArray._to_arrow": trimming},
)


def _with_one_item(original: Function, self: Layout, *rest: object) -> Any:
    """Arrow has a slot under each null, which awkward fills from the content."""
    if self.content.length == 0 and self.length > 0:
        with contextlib.suppress(TypeError):  # The unknown type has no items, and needs no slots.
            self = self.copy(content=self.content.form.length_one_array())
    return original(self, *rest)


ARROW_ALL_MISSING = Repair(
    "arrow_all_missing",
    "to_arrow and to_parquet take an array whose items are all missing",
    lambda: _exports(IndexedOptionArray(ak.index.Index64([-1]), layout_of([[1]])[:0])),
    {"contents:IndexedOptionArray._to_arrow": _with_one_item},
)
