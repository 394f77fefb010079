"""How far long floating sums and products may be from awkward's: see docs/differences.md."""

from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any

EXACT_ITEMS = 64
"""Lists of up to so many items are folded in awkward's order."""

POWER_ULPS = 8
"""Two libraries' `pow` may differ by so much."""

_SUMS = {"sum", "sum_complex", "sumofsquares", "centered_sumofsquares", "sumofpowers"}
_PRODUCTS = {"prod", "prod_complex"}


def allowance(name: str, arguments: list[Any], upstream: Callable[..., object]) -> Array | None:
    """For each number of the result, given the arguments as `upstream` left them.

    None if the kernel must give the same bits.
    """
    kind = name.removeprefix("awkward_reduce_")
    if kind not in _SUMS | _PRODUCTS or arguments[0].dtype.kind != "f":
        return None
    result, items, offsets, lists, *rest = arguments
    parts = 2 if kind.endswith("complex") else 1
    offsets = offsets[: lists + 1]
    sizes = np.diff(offsets)
    steps = np.where(sizes > EXACT_ITEMS, sizes - 1, 0)
    roundoff = float(np.finfo(result.dtype).eps) / 2
    bounds = np.zeros(len(result))
    with np.errstate(all="ignore"):
        if kind in _PRODUCTS:
            growth = np.expm1(steps * np.log1p(roundoff * (3 if parts == 2 else 1)))
            allowed = 2 * growth / (1 - growth) * _moduli(result, parts)[:lists]
            allowed[(growth >= 1) | _may_leave_range(_moduli(items, parts), offsets, result)] = (
                np.inf
            )
        else:
            magnitudes = result.copy()
            if kind != "centered_sumofsquares":
                upstream(magnitudes, np.abs(items), offsets, lists, *rest)
            steps = steps + (POWER_ULPS / 2 if kind == "sumofpowers" and rest[0] < 0 else 0)
            allowed = 2 * steps * roundoff * _moduli(magnitudes, parts)[:lists]
    allowed = np.where(steps > 0, np.nan_to_num(allowed, nan=np.inf, posinf=np.inf), 0)
    bounds[: lists * parts] = np.repeat(allowed, parts)
    return bounds


def _moduli(numbers: Array, parts: int) -> Array:
    numbers = numbers.astype(np.float64)
    return np.hypot(numbers[0::2], numbers[1::2]) if parts == 2 else np.abs(numbers)


def _may_leave_range(moduli: Array, offsets: Array, result: Array) -> Array:
    """Whether some order of each list's factors overflows or underflows."""
    logarithms = np.nan_to_num(np.log2(moduli), nan=0, posinf=0, neginf=0)

    def by_list(terms: Array) -> Array:
        return np.diff(np.concatenate([[0], np.cumsum(terms)])[offsets])

    limits = np.finfo(result.dtype)
    overflows = by_list(np.maximum(logarithms, 0)) > limits.maxexp - 1
    return overflows | (by_list(np.minimum(logarithms, 0)) < limits.minexp + limits.nmant + 3)
