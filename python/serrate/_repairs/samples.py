"""Small arrays for the probes, in layouts that a literal does not give."""

import awkward as ak
import numpy as np

from serrate._repairs.layouts import Layout


def layout_of(values: object) -> Layout:
    return ak.from_iter(values, highlevel=False)


def numbers(values: object, dtype: type) -> Layout:
    """Given a bare NumPy array, awkward would import `numpy.ma`, which takes long."""
    return ak.contents.NumpyArray(np.array(values, dtype))


def narrow(values: object) -> Layout:
    """Lists with 32-bit offsets, as Arrow has them."""
    lists = layout_of(values)
    return lists.copy(offsets=ak.index.Index32(lists.offsets.data.astype(np.int32)))


def unmasked(values: object) -> Layout:
    """Of an option type, with nothing missing."""
    return ak.contents.UnmaskedArray(layout_of(values))


def gives(result: Layout, right: object) -> bool:
    return bool(ak.to_list(result) == right)
