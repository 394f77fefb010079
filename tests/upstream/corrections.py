"""The inputs on which Serrate differs from upstream on purpose, as docs/differences.md lists them.

Each function takes a kernel's arguments in order, and says whether they are such an input.
"""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy import ndarray


def unstable_sort(*arguments: object) -> bool:
    return not arguments[-1]


def unstable_or_huge_offset(
    _ranks: ndarray, _items: ndarray, _length: int, offsets: ndarray, count: int, *flags: bool
) -> bool:
    return unstable_sort(*flags) or max(offsets[:count].tolist(), default=0) >= 2**63


def unstable_or_after_nul(
    _carry: ndarray,
    _parents: ndarray,
    count: int,
    text: ndarray,
    starts: ndarray,
    stops: ndarray,
    stable: bool,
    *_: bool,
) -> bool:
    strings = (bytes(text[starts[i] : stops[i]]) for i in range(count))
    return not stable or any(any(string.partition(b"\0")[2]) for string in strings)


def equal_values(_carry: ndarray, values: ndarray, count: int) -> bool:
    return len(set(values[:count].tolist())) < count


def masked_uint32(_result: ndarray, mask: ndarray, index: ndarray, count: int) -> bool:
    return index.dtype == np.uint32 and bool(mask[:count].any())


def endless_range(*arguments: Any) -> bool:
    """Upstream's position overflows, or never advances."""
    *_, starts, stops, count, start, stop, step = arguments
    is_reversed = bool((stops[:count] < starts[:count]).any())
    return not 0 < abs(step) < 2**62 or (is_reversed and min(start, stop) < -(2**62))


def no_lists(_least: ndarray, _starts: ndarray, _stops: ndarray, count: int) -> bool:
    return count == 0


def huge_count(
    _total: ndarray,
    _offsets: ndarray,
    n: int,
    replacement: bool,
    starts: ndarray,
    stops: ndarray,
    count: int,
) -> bool:
    sizes = (stops[:count] - starts[:count]).tolist()
    choices = [max(size + (n - 1 if replacement else 0), 0) for size in sizes]
    if any(min(n, size - n) > 63 for size in choices):
        return True
    return sum(math.comb(size, n) for size in choices) >= 2**57


def empty_or_nan_first(items: ndarray, offsets: ndarray, count: int, _result: ndarray) -> bool:
    lists = pairwise(offsets[:count].tolist())
    return any(start >= stop or np.isnan(items[start]) for start, stop in lists)


def first_offset_above_zero(_text: ndarray, offsets: ndarray, *_: object) -> bool:
    return bool(offsets[0] != 0)


def flag_past_the_buffer(
    _index: ndarray, _result: ndarray, offsets: ndarray, flags: ndarray, count: int
) -> bool:
    position = 0
    for start, stop in pairwise(offsets[: count + 1].tolist()):
        position += max(stop - start, 0)
        if position >= len(flags):
            return True
        position += int(flags[position] == 1)
    return False


def first_bad_lead(text: ndarray, offsets: ndarray, count: int) -> str | None:
    for position, stop in pairwise(offsets[:count].tolist()):
        while position < stop:
            leading_ones = 8 - (int(text[position]) ^ 0xFF).bit_length()
            if leading_ones == 1 or leading_ones > 4:
                return "invalid"
            position += max(leading_ones, 1)
        if position > stop:
            return "cut"
    return None


def invalid_or_cut_lead(text: ndarray, offsets: ndarray, count: int, _longest: ndarray) -> bool:
    return first_bad_lead(text, offsets, count) is not None


def cut_lead(text: ndarray, offsets: ndarray, count: int, *_: object) -> bool:
    return first_bad_lead(text, offsets, count) == "cut"


CORRECTED: dict[str, Callable[..., bool]] = {
    "awkward_sort": unstable_sort,
    "awkward_argsort": unstable_or_huge_offset,
    "awkward_ListOffsetArray_argsort_strings": unstable_or_after_nul,
    "awkward_ListOffsetArray_local_preparenext_64": equal_values,
    "awkward_IndexedArray_overlay_mask": masked_uint32,
    "awkward_ListArray_getitem_next_range": endless_range,
    "awkward_ListArray_getitem_next_range_carrylength": endless_range,
    "awkward_ListArray_min_range": no_lists,
    "awkward_ListArray_combinations_length": huge_count,
    "awkward_unique_ranges": empty_or_nan_first,
    "awkward_unique_ranges_bool": empty_or_nan_first,
    "awkward_NumpyArray_unique_strings": first_offset_above_zero,
    "awkward_IndexedArray_unique_next_index_and_offsets_64": flag_past_the_buffer,
    "awkward_NumpyArray_prepare_utf8_to_utf32_padded": invalid_or_cut_lead,
    "awkward_NumpyArray_utf8_to_utf32_padded": cut_lead,
}
