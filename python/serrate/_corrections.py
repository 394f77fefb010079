"""The inputs on which Serrate differs from upstream on purpose, as docs/differences.md lists them.

Each function takes a kernel's arguments in order, and says whether they are such an input.
"""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

Array = Any


def unstable_sort(*arguments: object) -> bool:
    return not arguments[-1]


def unstable_or_huge_offset(
    _ranks: Array, _items: Array, _length: int, offsets: Array, count: int, *flags: bool
) -> bool:
    return unstable_sort(*flags) or max(offsets[:count].tolist(), default=0) >= 2**63


def unstable_or_after_nul(
    _carry: Array,
    _parents: Array,
    count: int,
    text: Array,
    starts: Array,
    stops: Array,
    stable: bool,
    *_: bool,
) -> bool:
    strings = (bytes(text[starts[i] : stops[i]]) for i in range(count))
    return not stable or any(any(string.partition(b"\0")[2]) for string in strings)


def equal_values(_carry: Array, values: Array, count: int) -> bool:
    return len(set(values[:count].tolist())) < count


def masked_uint32(_result: Array, mask: Array, index: Array, count: int) -> bool:
    return index.dtype == np.uint32 and bool(mask[:count].any())


def endless_range(*arguments: Any) -> bool:
    """Upstream's position overflows, or never advances."""
    *_, starts, stops, count, start, stop, step = arguments
    is_reversed = bool((stops[:count] < starts[:count]).any())
    return not 0 < abs(step) < 2**62 or (is_reversed and min(start, stop) < -(2**62))


def no_lists(_least: Array, _starts: Array, _stops: Array, count: int) -> bool:
    return count == 0


def huge_count(
    _total: Array,
    _offsets: Array,
    n: int,
    replacement: bool,
    starts: Array,
    stops: Array,
    count: int,
) -> bool:
    sizes = (stops[:count] - starts[:count]).tolist()
    choices = [max(size + (n - 1 if replacement else 0), 0) for size in sizes]
    if any(min(n, size - n) > 63 for size in choices):
        return True
    return sum(math.comb(size, n) for size in choices) >= 2**57


def empty_or_nan_first(items: Array, offsets: Array, count: int, _result: Array) -> bool:
    lists = pairwise(offsets[:count].tolist())
    return any(start >= stop or np.isnan(items[start]) for start, stop in lists)


def first_offset_above_zero(_text: Array, offsets: Array, *_: object) -> bool:
    return bool(offsets[0] != 0)


def flag_past_the_buffer(
    _index: Array, _result: Array, offsets: Array, flags: Array, count: int
) -> bool:
    position = 0
    for start, stop in pairwise(offsets[: count + 1].tolist()):
        position += max(stop - start, 0)
        if position >= len(flags):
            return True
        position += int(flags[position] == 1)
    return False


def first_bad_lead(text: Array, offsets: Array, count: int) -> str | None:
    for position, stop in pairwise(offsets[:count].tolist()):
        while position < stop:
            leading_ones = 8 - (int(text[position]) ^ 0xFF).bit_length()
            if leading_ones == 1 or leading_ones > 4:
                return "invalid"
            position += max(leading_ones, 1)
        if position > stop:
            return "cut"
    return None


def invalid_or_cut_lead(text: Array, offsets: Array, count: int, _longest: Array) -> bool:
    return first_bad_lead(text, offsets, count) is not None


def cut_lead(text: Array, offsets: Array, count: int, *_: object) -> bool:
    return first_bad_lead(text, offsets, count) == "cut"


def reversed_bounds(_index: Array, starts: Array, stops: Array, *rest: int) -> bool:
    """Upstream pads such a list from before its first slot."""
    count = rest[-1]
    return bool((stops[:count] < starts[:count]).any())


def reversed_offsets(index: Array, offsets: Array, count: int, _target: int) -> bool:
    return reversed_bounds(index, offsets, offsets[1:], count)


def wide_tuples(
    _columns: object, _totals: Array, _unused: Array, width: int, replacement: bool, *lists: Any
) -> bool:
    """Upstream visits every narrower tuple on its way: 2**n of them for n items out of n."""
    *bounds, count = lists
    longest = (
        bounds[0] if len(bounds) == 1 else (bounds[1][:count] - bounds[0][:count]).max(initial=0)
    )
    return not replacement and min(width, longest) > 16


def _lists_with(flags: Array, starts: Array, stops: Array) -> Array:
    """Which of the lists have an item whose flag is set."""
    before = np.concatenate([[0], np.cumsum(flags)])
    return before[stops] > before[starts]


def _filled_lists(offsets: Array, count: int) -> tuple[Array, Array]:
    starts, stops = offsets[:count], offsets[1 : count + 1]
    return starts[starts < stops], stops[starts < stops]


def _complex_keys(sign: int, parts: Array) -> Array:
    """The items, of which the greatest is wanted: `sign` is -1 for the least."""
    pairs = parts[: len(parts) // 2 * 2]
    return (pairs if sign > 0 else -pairs).view(f"c{2 * parts.itemsize}")


def nan_leads(_positions: Array, items: Array, offsets: Array, *rest: Any) -> bool:
    """Upstream keeps a NaN in first place, though the list has a number too."""
    if items.dtype.kind != "f":
        return False
    starts, stops = _filled_lists(offsets, rest[-1])
    is_nan = np.isnan(items)
    return bool((is_nan[starts] & _lists_with(~is_nan, starts, stops)).any())


def complex_nan_leads(sign: int, _result: Array, parts: Array, offsets: Array, count: int) -> bool:
    """Upstream's leader is NaN where Serrate's is another item."""
    keys = _complex_keys(sign, parts)
    starts, stops = _filled_lists(offsets, count)
    with_nan = _lists_with(np.isnan(keys), starts, stops)
    for start, stop in zip(starts[with_nan], stops[with_nan], strict=True):
        own = keys[start:stop]
        real = own.real
        leader = 0 if np.isnan(real[0]) else np.argmax(real == real[~np.isnan(real)].max())
        if np.isnan(own[leader]) and (leader > 0 or not np.isnan(own).all()):
            return True
    return False


def complex_extremum_differs(
    sign: int, result: Array, parts: Array, offsets: Array, count: int, identity: Any
) -> bool:
    """A NaN leads, or no item of some list beats the identity, which upstream ignores."""
    if complex_nan_leads(sign, result, parts, offsets, count):
        return True
    with np.errstate(over="ignore"):
        bound = parts.dtype.type(sign * np.real(identity))
    if bound == -np.inf:
        return False
    keys = _complex_keys(sign, parts)
    wins = ~np.isnan(keys) & ((keys.real > bound) | ((keys.real == bound) & (keys.imag > 0)))
    return not _lists_with(wins, *_filled_lists(offsets, count)).all()


def _is_no_tag(value: int) -> bool:
    return not -128 <= value < 128


def wide_tag_sum(_result: Array, _slot: int, tags: Array, count: int, base: int) -> bool:
    ends = (tags[:count].min(initial=0), tags[:count].max(initial=0))
    return any(_is_no_tag(int(tag) + base) for tag in ends)


def wide_tag_at(place: int, *arguments: Any) -> bool:
    return _is_no_tag(arguments[place])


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
    "awkward_ListArray_combinations": wide_tuples,
    "awkward_RegularArray_combinations_64": wide_tuples,
    "awkward_ListArray_rpad_axis1": reversed_bounds,
    "awkward_ListOffsetArray_rpad_axis1": reversed_offsets,
    "awkward_ListOffsetArray_rpad_and_clip_axis1": reversed_offsets,
    "awkward_unique_ranges": empty_or_nan_first,
    "awkward_unique_ranges_bool": empty_or_nan_first,
    "awkward_NumpyArray_unique_strings": first_offset_above_zero,
    "awkward_IndexedArray_unique_next_index_and_offsets_64": flag_past_the_buffer,
    "awkward_NumpyArray_prepare_utf8_to_utf32_padded": invalid_or_cut_lead,
    "awkward_NumpyArray_utf8_to_utf32_padded": cut_lead,
    "awkward_reduce_argmax": nan_leads,
    "awkward_reduce_argmin": nan_leads,
    "awkward_reduce_argmax_complex": partial(complex_nan_leads, 1),
    "awkward_reduce_argmin_complex": partial(complex_nan_leads, -1),
    "awkward_reduce_max_complex": partial(complex_extremum_differs, 1),
    "awkward_reduce_min_complex": partial(complex_extremum_differs, -1),
    "awkward_UnionArray_filltags": wide_tag_sum,
    "awkward_UnionArray_filltags_const": partial(wide_tag_at, 3),
    "awkward_UnionArray_simplify_one": partial(wide_tag_at, 4),
    "awkward_UnionArray_simplify": partial(wide_tag_at, 6),
}
