"""The NumPy, CuPy and virtual arrays in awkward's layouts."""

from collections.abc import Iterable
from typing import Any

import numpy as np

Buffer = Any

_INDICES = ("_starts", "_stops", "_index", "_mask", "_tags")


def is_virtual(buffer: Buffer) -> bool:
    return hasattr(buffer, "is_materialized")


def is_unloaded(buffer: Buffer) -> bool:
    """A placeholder, as dask-awkward leaves for a column that nothing needs, never loads."""
    return not buffer.is_materialized if is_virtual(buffer) else not hasattr(buffer, "base")


def address_of(buffer: Buffer) -> int:
    return int(buffer.ctypes.data if isinstance(buffer, np.ndarray) else buffer.data.ptr)


def parent_of(buffer: Buffer) -> Buffer | None:
    """The array of which it is a view."""
    base = buffer.base
    if base is None or type(base) is np.ndarray:
        return base
    base = base.obj if type(base) is memoryview else base
    return base if hasattr(base, "base") and hasattr(base, "dtype") else None


def root_of(buffer: Buffer) -> Buffer:
    """The last of its parents, or itself."""
    while (parent := parent_of(buffer)) is not None:
        buffer = parent
    return buffer


def holders_in(layout: Any, *, with_offsets: bool = True) -> list[Any]:
    """The `NumpyArray`s and `Index`es of a layout, which have a buffer as their `_data`."""
    names = ("_offsets", *_INDICES) if with_offsets else _INDICES
    holders, nodes = [], [layout]
    for node in nodes:
        state = vars(node)
        if "_data" in state:
            holders.append(node)
            continue
        holders += [state[name] for name in names if name in state]
        nodes += state.get("_contents") or ([state["_content"]] if "_content" in state else ())
    return holders


def buffer_of(holder: Any) -> Buffer | None:
    """None if it has not been loaded."""
    buffer = holder._data
    if type(buffer) is np.ndarray:
        return buffer
    if is_unloaded(buffer):
        return None
    return buffer.materialize() if is_virtual(buffer) else buffer


def loaded_buffers(holders: Iterable[Any]) -> list[Buffer]:
    return [buffer for buffer in map(buffer_of, holders) if buffer is not None]


def root_behind(holder: Any) -> Buffer | None:
    buffer = buffer_of(holder)
    return None if buffer is None else root_of(buffer)
