"""Finds the buffers of a layout that the user can write to, by counting references.

If awkward's layouts account for every reference to a buffer and to the views of it, the user has no
NumPy or CuPy array of that memory. A reference that cannot be explained costs a copy.
"""

import gc
import sys
import weakref
from collections.abc import Iterable
from typing import Any

import awkward as ak
import numpy as np

from serrate.fusion.buffers import (
    Buffer,
    is_virtual,
    loaded_buffers,
    parent_of,
    root_behind,
    root_of,
)

SEARCH_BYTES = 32 << 20
"""To copy so much takes about as long as to search the process for all layouts."""
LEAST_COPY_BYTES = 128 << 10
"""A smaller copy costs as much, in Python's time."""


def roots_in_reach(holders: list[Any], *, trusts_arrow: bool) -> set[int]:
    """The ids of the roots of those holders' buffers that something else may write to."""
    doubted = _doubted_roots(holders, trusts_arrow)
    if doubted:
        doubted = _doubted_roots(_census.with_others(holders, doubted), trusts_arrow)
    if doubted and _census.renew_if_due(x for x in holders if id(root_behind(x)) in doubted):
        doubted = _doubted_roots(_census.with_others(holders, doubted), trusts_arrow)
    return doubted


def _doubted_roots(holders: list[Any], trusts_arrow: bool) -> set[int]:
    arrays, known = _arrays_behind(holders)
    arrays[0], known[0] = np.empty(0), 0  # It shows how many references the counting itself makes.
    counts = {key: sys.getrefcount(arrays[key]) - known[key] for key in arrays}
    doubted = set()
    for key, array in arrays.items():
        if counts[key] > counts[0] or _is_foreign(array, trusts_arrow):
            root = root_of(array)
            if getattr(root.flags, "writeable", True):
                doubted.add(id(root))
    return doubted


def _arrays_behind(holders: list[Any]) -> tuple[dict[int, Buffer], dict[int, int]]:
    """Buffers and all of which they are views, and the references that holders and views make."""
    arrays: dict[int, Buffer] = {}
    known: dict[int, int] = {}
    # Holders may share a virtual buffer, which refers to its values once.
    distinct = {id(x._data if is_virtual(x._data) else x): x for x in holders}
    for array in loaded_buffers(distinct.values()):
        while array is not None:
            key = id(array)
            known[key] = known.get(key, 0) + 1
            if key in arrays:
                break
            arrays[key] = array
            array = parent_of(array)
    return arrays, known


def _is_foreign(array: Buffer, trusts_arrow: bool) -> bool:
    """Whether another library has its memory. Arrow's arrays are immutable by definition."""
    base = array.base
    if base is None or base is parent_of(array):
        return False
    return not (trusts_arrow and type(base).__module__ == "pyarrow.lib")


class _Census:
    """The holders of the whole process. Slices and zips of an array share its buffers."""

    def __init__(self) -> None:
        self._by_root: dict[int, list[weakref.ref[Any]]] = {}
        self._doubted_bytes = 0

    def with_others(self, holders: list[Any], roots: set[int]) -> list[Any]:
        """All known holders of those roots."""
        others = [reference() for root in roots for reference in self._by_root.get(root, ())]
        return [x for x in holders + others if x is not None and id(root_behind(x)) in roots]

    def renew_if_due(self, doubted_holders: Iterable[Any]) -> bool:
        """A search is due once the copies that it might have spared have taken as long."""
        buffers = loaded_buffers(doubted_holders)
        self._doubted_bytes += sum(max(x.nbytes, LEAST_COPY_BYTES) for x in buffers)
        if self._doubted_bytes < SEARCH_BYTES:
            return False
        classes = ak.contents.NumpyArray, *ak.index.Index.__subclasses__()
        by_root: dict[int, list[weakref.ref[Any]]] = {}
        for found in gc.get_referrers(*classes):
            if type(found) in classes and hasattr(found, "_data"):
                by_root.setdefault(id(root_behind(found)), []).append(weakref.ref(found))
        self._by_root, self._doubted_bytes = by_root, 0
        return True


_census = _Census()
