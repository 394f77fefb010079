"""The two ways to say which strings are sorted together.

Serrate's kernel takes the group of each string and their number: [0, 0, 2] and 3. From 2.16 on,
awkward passes the offsets of the groups and their number: [0, 2, 2, 3] and 3, and its awkward-cpp
takes those. The signature is the same either way.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from serrate import _kernels, _operations

Array = Any
Function = Callable[..., Any]

KERNEL = "awkward_ListOffsetArray_argsort_strings"

_BAD_OFFSETS = _kernels.failure(
    KERNEL, _kernels.OUTSIDE, "list_offset_array::argsort_strings", _kernels.NONE, _kernels.NONE
)


def key_with_parents(key: _kernels.Key) -> _kernels.Key:
    """Offsets may have 32 bits, but the parents that are made of them have 64."""
    return *key[:2], np.int64, *key[3:]


def taking_offsets(kernel: Function) -> Function:
    """A kernel that takes parents, for a caller that passes offsets."""

    def adapted(carry: Array, offsets: Array, groups: int, *rest: object) -> Any:
        if groups <= 0:
            return kernel(carry, offsets, 0, *rest)
        if hasattr(offsets, "materialize"):
            offsets = offsets.materialize()
        parents = _parents(offsets, int(groups), len(carry))
        return _BAD_OFFSETS if parents is None else kernel(carry, parents, len(parents), *rest)

    return adapted


def taking_parents(kernel: Function) -> Function:
    """A kernel that takes offsets, for a caller that passes parents. For NumPy alone."""

    def adapted(carry: Array, parents: Array, strings: int, *rest: object) -> Any:
        groups = parents[:strings]
        firsts = np.flatnonzero(np.diff(groups, prepend=groups[:1] - 1))
        return kernel(carry, np.append(firsts, strings).astype(np.int64), len(firsts), *rest)

    return adapted


def _parents(offsets: Array, groups: int, room: int) -> Array | None:
    """None unless the offsets ascend within `room`. Strings before the first make a group too."""
    stops = offsets[: groups + 1].astype(np.int64)
    if len(stops) <= groups or bool(((stops < 0) | (stops > room)).any()):
        return None
    sizes = stops.copy()
    sizes[1:] -= stops[:-1]
    if bool((sizes < 0).any()):
        return None
    operations = _operations.BY_TYPE[type(stops)] or _operations.host
    numbers = operations.library.arange(groups + 1, dtype=np.int64)
    parents = operations.repeat(numbers, sizes)
    return numbers.repeat(sizes) if parents is None else parents
