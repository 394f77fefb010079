"""Keeps what is pending safe from writes to NumPy and CuPy arrays.

Memory is *shared* once the user may write to it: it came from an array of theirs within the scope,
or it has been handed to them. Plans read only copies of shared memory.
"""

import sys
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from serrate.fusion import steps

Buffer = Any

CLAIMED = 1
"""The mark of a column whose memory a layout has."""
BORROWED = 2
"""The mark of an input from before the scope, which nobody may write to."""

_INDICES = ("_offsets", "_starts", "_stops", "_index", "_mask", "_tags")


def is_virtual(buffer: Buffer) -> bool:
    return hasattr(buffer, "is_materialized")


def is_unloaded(buffer: Buffer) -> bool:
    """A placeholder, as dask-awkward leaves for a column that nothing needs, never loads."""
    return not buffer.is_materialized if is_virtual(buffer) else not hasattr(buffer, "base")


def address_of(buffer: Buffer) -> int:
    return int(buffer.ctypes.data if isinstance(buffer, np.ndarray) else buffer.data.ptr)


def root_of(buffer: Buffer) -> Buffer:
    """The array of which it is a view, or itself."""
    while True:
        base = buffer.base.obj if isinstance(buffer.base, memoryview) else buffer.base
        if not hasattr(base, "base") or not hasattr(base, "dtype"):
            return buffer
        buffer = base


def holders_in(layout: Any) -> Iterator[Any]:
    """The `NumpyArray`s and `Index`es of a layout, which have a buffer as their `_data`."""
    state = vars(layout)
    if "_data" in state:
        yield layout
        return
    yield from (state[name] for name in _INDICES if state.get(name) is not None)
    for content in state.get("_contents") or ([state["_content"]] if "_content" in state else ()):
        yield from holders_in(content)


def loaded_buffers(holders: Iterable[Any]) -> Iterator[Buffer]:
    for holder in holders:
        buffer = holder._data
        if is_virtual(buffer):
            if buffer.is_materialized:
                yield buffer.materialize()
        elif hasattr(buffer, "base"):
            yield buffer


class Memory:
    def __init__(self, graph: steps.Graph) -> None:
        self._graph = graph
        self._shared: weakref.WeakValueDictionary[int, Buffer] = weakref.WeakValueDictionary()
        self._copies: weakref.WeakValueDictionary[int, Buffer] = weakref.WeakValueDictionary()

    def share(self, buffer: Buffer) -> None:
        root = root_of(buffer)
        self._shared[id(root)] = root

    def is_shared(self, root: Buffer) -> bool:
        return id(root) in self._shared

    def shared_among(self, buffers: Iterable[Buffer]) -> list[Buffer]:
        return [x for x in buffers if id(root_of(x)) in self._shared] if self._shared else []

    def share_unless_private(self, layout: Any) -> None:
        """Shares the buffers that something else than this layout refers to."""
        holders = {id(holder): holder for holder in holders_in(layout)}.values()
        known = Counter(id(holder._data) for holder in holders)
        arrays = {id(x._data): x._data for x in holders if hasattr(x._data, "base")}
        known.update(id(x.base) for x in arrays.values() if x.base is not None)
        arrays |= {id(root): root for root in map(root_of, arrays.values())}
        arrays[0] = np.empty(0)  # It shows how many references the counting itself makes.
        counts = {key: sys.getrefcount(arrays[key]) - known[key] for key in arrays}
        for key, array in arrays.items():
            if counts[key] > counts[0] or root_of(array).base is not None:
                self.share(array)

    def copy_of(self, buffer: Buffer) -> Buffer:
        """The same copy as last time if that is still true, so that equal steps stay equal."""
        copy = self._copies.get(id(buffer))
        if copy is None or id(copy) in self._shared or not is_copy(copy, buffer):
            copy = self._copies[id(buffer)] = buffer.copy(order="C")
        return copy

    def detach_readers(self, root: Buffer) -> None:
        """Gives a copy to each column that has its values in an array's memory."""
        reaches = [
            stride * (size - 1) for stride, size in zip(root.strides, root.shape, strict=True)
        ]
        begin = address_of(root) + sum(x for x in reaches if x < 0)
        end = begin + sum(map(abs, reaches)) + root.itemsize
        for column in self._graph.readers(begin, end):
            if column.mark != BORROWED:
                array, size = column.values()
                copy = array.copy()
                column.set_values(copy, address_of(copy), size)
                column.mark = 0
                if column.is_input:
                    self._graph.forget(column)


def is_copy(copy: Buffer, buffer: Buffer) -> bool:
    """Whether the bits are equal. On a device it is quicker to copy again than to ask."""
    if not isinstance(buffer, np.ndarray) or (copy.dtype, copy.shape) != (
        buffer.dtype,
        buffer.shape,
    ):
        return False
    bits = f"u{buffer.itemsize}" if buffer.itemsize <= 8 else f"V{buffer.itemsize}"
    return bool(np.array_equal(copy.view(bits), buffer.view(bits)))
