"""The generated inputs on which upstream is no oracle: it may leave its buffers, or take too long.

Each function takes a kernel's arguments in order, and says whether they are such an input.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray


def greatest_index(_result: ndarray, index: ndarray, count: int, *_: object) -> bool:
    """Upstream adds 1 before it checks the index."""
    return bool((index[:count] == np.iinfo(index.dtype).max).any())


def reversed_bounds(_index: ndarray, starts: ndarray, stops: ndarray, *rest: int) -> bool:
    """Upstream pads such a list from before its first slot."""
    count = rest[-1]
    return bool((stops[:count] < starts[:count]).any())


def reversed_offsets(index: ndarray, offsets: ndarray, count: int, _target: int) -> bool:
    return reversed_bounds(index, offsets, offsets[1:], count)


def string_beyond_its_row(
    _text: ndarray, offsets: ndarray, count: int, width: int, _rows: ndarray
) -> bool:
    sizes = np.diff(offsets[:count].astype(np.int64))
    return bool(((sizes < 0) | (sizes > width)).any())


def cursor_overflows(
    _tags: ndarray, _index: ndarray, cursors: ndarray, _tag: int, counts: ndarray, count: int
) -> bool:
    steps = zip(cursors[:count].tolist(), counts[:count].tolist(), strict=True)
    return any(cursor + step < -(2**63) for cursor, step in steps)


def surplus_offsets(
    restored: ndarray, offset_count: int, _offsets: ndarray, starts: ndarray, count: int
) -> bool:
    runs = len(np.unique(starts[:count]))
    return count + offset_count - runs > len(restored)


def wrapped_size(_total: ndarray, starts: ndarray, stops: ndarray, count: int, *_: int) -> bool:
    """A reversed uint32 list has some 2**32 items, which upstream counts one by one."""
    return starts.dtype == np.uint32 and bool((stops[:count] < starts[:count]).any())


def wide_tuples(
    _columns: object, _totals: ndarray, _unused: ndarray, width: int, replacement: bool, *lists: Any
) -> bool:
    """Upstream visits every narrower tuple on its way: 2**n of them for n items out of n."""
    *bounds, count = lists
    longest = (
        bounds[0] if len(bounds) == 1 else (bounds[1][:count] - bounds[0][:count]).max(initial=0)
    )
    return not replacement and min(width, longest) > 16


OVERRUNS: dict[str, Callable[..., bool]] = {
    "awkward_IndexedArray_flatten_none2empty": greatest_index,
    "awkward_ListArray_combinations": wide_tuples,
    "awkward_RegularArray_combinations_64": wide_tuples,
    "awkward_ListArray_getitem_next_range_carrylength": wrapped_size,
    "awkward_ListArray_rpad_axis1": reversed_bounds,
    "awkward_ListOffsetArray_rpad_axis1": reversed_offsets,
    "awkward_ListOffsetArray_rpad_and_clip_axis1": reversed_offsets,
    "awkward_NumpyArray_pad_zero_to_length": string_beyond_its_row,
    "awkward_UnionArray_nestedfill_tags_index": cursor_overflows,
    "awkward_unique_offsets": surplus_offsets,
}
