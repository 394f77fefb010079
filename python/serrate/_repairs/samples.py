"""Small arrays for the probes, in layouts that a literal does not give."""

from typing import Any

import awkward as ak
import numpy as np

from serrate._repairs.layouts import Layout


def layout_of(values: list[Any]) -> Layout:
    """As `ak.from_iter` gives it. For lists of numbers this is ten times as quick."""
    kinds = set(map(type, values))
    if type(None) in kinds:
        is_present = np.array([value is not None for value in values])
        index = ak.index.Index64(np.where(is_present, is_present.cumsum() - 1, -1))
        content = layout_of([value for value in values if value is not None])
        return ak.contents.IndexedOptionArray.simplified(index, content)
    if kinds == {list}:
        offsets = ak.index.Index64(np.cumsum([0, *map(len, values)]))
        return ak.contents.ListOffsetArray(offsets, layout_of([x for row in values for x in row]))
    if kinds and kinds <= {bool, int, float}:
        return ak.contents.NumpyArray(np.array(values))
    return ak.from_iter(values, highlevel=False)


def numbers(values: object, dtype: type) -> Layout:
    """Given a bare NumPy array, awkward would import `numpy.ma`, which takes long."""
    return ak.contents.NumpyArray(np.array(values, dtype))


def narrow(values: list[Any]) -> Layout:
    """Lists with 32-bit offsets, as Arrow has them."""
    lists = layout_of(values)
    return lists.copy(offsets=ak.index.Index32(lists.offsets.data.astype(np.int32)))


def unmasked(values: list[Any]) -> Layout:
    """Of an option type, with nothing missing."""
    return ak.contents.UnmaskedArray(layout_of(values))


def gives(result: Layout, right: object) -> bool:
    return bool(ak.to_list(result) == right)
