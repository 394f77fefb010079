"""The generated inputs on which upstream is no oracle: it may leave its buffers.

Each function takes a kernel's arguments in order, and says whether they are such an input.
"""

from collections.abc import Callable

import numpy as np
from numpy import ndarray


def greatest_index(_result: ndarray, index: ndarray, count: int, *_: object) -> bool:
    """Upstream adds 1 before it checks the index."""
    return bool((index[:count] == np.iinfo(index.dtype).max).any())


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


OVERRUNS: dict[str, Callable[..., bool]] = {
    "awkward_IndexedArray_flatten_none2empty": greatest_index,
    "awkward_ListArray_getitem_next_range_carrylength": wrapped_size,
    "awkward_NumpyArray_pad_zero_to_length": string_beyond_its_row,
    "awkward_UnionArray_nestedfill_tags_index": cursor_overflows,
    "awkward_unique_offsets": surplus_offsets,
}
