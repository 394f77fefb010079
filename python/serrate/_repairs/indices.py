"""Offsets and places, in NumPy or CuPy as `nplike` is."""

from typing import Any

import awkward as ak
import numpy as np

Array = Any


def loaded(buffer: Any) -> Array:
    """The numbers of an Index or a NumpyArray, which may be virtual."""
    data = buffer.data
    return data.materialize() if hasattr(data, "materialize") else data


def as_index(numbers: Array) -> Any:
    return ak.index.Index64(numbers.astype(np.int64, copy=False))


def owners(nplike: Any, offsets: Array) -> Array:
    """The list of each item: [0, 0, 2] for the offsets [0, 2, 2, 3]."""
    return nplike.repeat(
        nplike.arange(len(offsets) - 1, dtype=np.int64), offsets[1:] - offsets[:-1]
    )


def ranks(nplike: Any, offsets: Array) -> Array:
    """The place of each item in its list: [0, 1, 0] for the same offsets."""
    starts = nplike.repeat(offsets[:-1], offsets[1:] - offsets[:-1])
    return nplike.arange(len(starts), dtype=np.int64) - starts


def offsets_of(nplike: Any, counts: Array) -> Array:
    offsets = nplike.zeros(len(counts) + 1, dtype=np.int64)
    nplike.cumsum(counts, maybe_out=offsets[1:])
    return offsets
