"""Bounds and positions of a slice that do not fit 64 bits."""

import sys
from typing import Any

import numpy as np

from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of

_FAR = 2**62
"""Beyond every list. The kernels read 2**63 - 1 as a bound that was left out."""


def _near(bound: Any) -> Any:
    return max(-_FAR, min(int(bound), _FAR)) if isinstance(bound, int | np.integer) else bound


def _slice_with_near_bounds(original: Function, slice_: slice, **options: object) -> Any:
    return original(slice(_near(slice_.start), _near(slice_.stop), _near(slice_.step)), **options)


def _with_positions_that_fit(original: Function, where: Any, backend: object) -> Any:
    for item in where:
        if isinstance(item, int | np.integer) and not -(2**63) <= int(item) < 2**63:
            raise IndexError(f"index {item} is out of range")
    return original(where, backend)


SLICE_BOUNDS = Repair(
    "slice_bounds",
    "a bound or a step of any size slices as in Python",
    lambda: (
        gives(layout_of([[1, 2]])[:, sys.maxsize :], [[]])
        and gives(layout_of([[1, 2]])[:, : 2**63], [[1, 2]])
    ),
    {
        "_slicing:normalize_slice": _slice_with_near_bounds,
        "_slicing:normalise_items": _with_positions_that_fit,
    },
)
