"""The invalid inputs on which awkward-cpp 60 differs from 59, which the reference follows.

Each function takes a kernel's arguments in order, and says whether they are such an input.
"""

from collections.abc import Callable

from numpy import ndarray

from overruns import wrapped_size
from serrate._corrections import first_bad_lead


def invalid_offsets(
    _result: ndarray, _items: ndarray, length: int, offsets: ndarray, count: int, *_: bool
) -> bool:
    bounds = [0, *offsets[:count].tolist(), length]
    return bounds != sorted(bounds)


def wrapped_size_to_pad(
    total: ndarray, starts: ndarray, stops: ndarray, _target: int, count: int
) -> bool:
    return wrapped_size(total, starts, stops, count)


def invalid_lead(text: ndarray, offsets: ndarray, count: int, *_: object) -> bool:
    return first_bad_lead(text, offsets, count) == "invalid"


CHANGED_IN_60: dict[str, Callable[..., bool]] = {
    "awkward_sort": invalid_offsets,
    "awkward_argsort": invalid_offsets,
    "awkward_ListArray_getitem_next_at": wrapped_size,
    "awkward_ListArray_rpad_and_clip_length_axis1": wrapped_size_to_pad,
    "awkward_NumpyArray_utf8_to_utf32_padded": invalid_lead,
}
