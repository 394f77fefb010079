"""Keeps what is pending safe from writes to NumPy and CuPy arrays.

Memory is *shared* once the user may write to it: they have an array of it, or it has been handed to
them. Plans read only copies of shared memory.
"""

import weakref
from typing import Any

import numpy as np

from serrate.fusion import referrers, steps
from serrate.fusion.buffers import Buffer, address_of, loaded_buffers, root_behind, root_of

CLAIMED = 1
"""The mark of a column whose memory a layout has."""
BORROWED = 2
"""The mark of an input from before the scope, whose memory is needed with or without fusion."""


class Memory:
    def __init__(self, graph: steps.Graph) -> None:
        self._graph = graph
        self._shared: weakref.WeakValueDictionary[int, Buffer] = weakref.WeakValueDictionary()
        self._copies: weakref.WeakValueDictionary[int, Buffer] = weakref.WeakValueDictionary()
        self._examined: weakref.WeakValueDictionary[int, Buffer] = weakref.WeakValueDictionary()

    def share(self, buffer: Buffer) -> None:
        root = root_of(buffer)
        self._shared[id(root)] = root

    def is_shared(self, root: Buffer) -> bool:
        return id(root) in self._shared

    def shared_among(self, holders: list[Any]) -> list[Buffer]:
        buffers = loaded_buffers(holders) if self._shared else ()
        return [x for x in buffers if self.is_shared(root_of(x))]

    def share_unless_private(self, holders: list[Any], *, is_borrowed: bool) -> None:
        """Shares the buffers that the user can reach.

        Each is looked at once, before the plans' own references could be taken for the user's.
        """
        new = [holder for holder in holders if self._is_new(root_behind(holder))]
        in_reach = referrers.roots_in_reach(new, trusts_arrow=is_borrowed) if new else ()
        for root in map(root_behind, new):
            self._examined[id(root)] = root
            if id(root) in in_reach:
                self.share(root)

    def _is_new(self, root: Buffer | None) -> bool:
        return root is not None and id(root) not in self._examined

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
