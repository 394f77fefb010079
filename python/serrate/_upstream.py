"""Awkward-cpp's kernels, as functions of the arguments that Serrate's take."""

import ctypes
import functools
from collections.abc import Callable
from typing import Any

import awkward_cpp.cpu_kernels
import numpy as np

from serrate import _kernels, _string_groups

_POINTER_DEPTHS = {"scalar": 0, "in": 1, "out": 1, "in_out": 1, "table_in": 2, "table_out": 2}


def table() -> dict[_kernels.Key, Any]:
    """The ctypes function for each key."""
    functions: dict[_kernels.Key, Any] = awkward_cpp.cpu_kernels.kernel
    return functions


def has_our_signature(key: _kernels.Key) -> bool:
    """Whether Serrate has that kernel of awkward-cpp, with the same types."""
    if key not in _kernels.signatures():
        return False
    ours = [(_POINTER_DEPTHS[role], dtype) for _, role, dtype in _kernels.signatures()[key][1]]
    return ours == [_describe(ctype) for ctype in table()[key].argtypes]


def kernel(key: _kernels.Key, passes_offsets: bool) -> Callable[..., Any] | None:
    """None if there is none. `passes_offsets` is how awkward groups the strings to sort."""
    if (function := table().get(key)) is None:
        return None
    upstream = functools.partial(_run, function)
    if key[0] == _string_groups.KERNEL and passes_offsets:
        return _string_groups.taking_parents(upstream)
    return upstream


def _run(function: Any, *arguments: Any) -> Any:
    def address(value: Any, ctype: Any) -> Any:
        if isinstance(value, list):
            table = (ctypes.c_void_p * len(value))(*(row.ctypes.data for row in value))
            return ctypes.cast(table, ctype)
        return value.ctypes.data_as(ctype) if isinstance(value, np.ndarray) else value

    return function(*map(address, arguments, function.argtypes))


@functools.cache
def _describe(ctype: Any) -> tuple[int, str]:
    """How many times it is a pointer, and to what."""
    depth = 0
    while issubclass(ctype, ctypes._Pointer):
        depth, ctype = depth + 1, ctype._type_
    return depth, np.dtype(ctype).name
