"""Faster ways through whole operations of awkward, on plain layouts.

As in _shortcuts.py, each gives what awkward would, in the same layout, or else None.
"""

import functools
from collections.abc import Sequence
from typing import Any

import awkward as ak
import numpy as np

from serrate._operations import BY_TYPE, LEAST_HOST_ITEMS, host, loaded

_contents = ak.contents
_SCALARS = frozenset({bool, int, float, np.bool_, np.int32, np.int64, np.float32, np.float64})


def _context_of(arrays: Sequence[Any], behavior: Any = None, attrs: Any = None) -> Any:
    """The keywords for a result, or None if an array has named axes."""
    if any(x._attrs and x._attrs.get("__named_axis__") for x in arrays):
        return None
    behavior = ak._behavior.behavior_of(*arrays, behavior=behavior)
    return {"behavior": behavior, "attrs": ak._attrs.attrs_of(*arrays, attrs=attrs)}


def _is_plain_lists(layout: Any) -> bool:
    return type(layout) is _contents.ListOffsetArray and not layout._parameters


def _is_plain_numbers(layout: Any) -> bool:
    """They may be under an index. A name would let a behaviour take over."""
    if type(layout) is _contents.IndexedArray and not layout._parameters:
        layout = layout._content
    if type(layout) is not _contents.NumpyArray or layout._data.ndim != 1:
        return False
    return not layout._parameters or layout._parameters.keys() <= {"__doc__", "typename"}


def ufunc(function: Any, method: str, inputs: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """On numbers that are flat or in the same lists, nearly all of awkward's time is Python's."""
    if method != "__call__" or keywords or type(function) is not np.ufunc or function.nout != 1:
        return None
    arrays = [x for x in inputs if isinstance(x, ak.Array)]
    if not arrays or sum(type(x) in _SCALARS for x in inputs) + len(arrays) != len(inputs):
        return None
    layouts, context = [x._layout for x in arrays], _context_of(arrays)
    backend = layouts[0]._backend
    if context is None or backend.name not in ("cpu", "cuda") or function.signature:
        return None
    if any(x._backend is not backend for x in layouts) or _has_cast(inputs, context["behavior"]):
        return None
    above: list[Any] = []
    while all(map(_is_plain_lists, layouts)) and _have_one_offsets(layouts):
        above.append(layouts[0]._offsets)
        layouts = [x._content for x in layouts]
        if any(x.length != above[-1][-1] for x in layouts):
            return None
    if not all(map(_is_plain_numbers, layouts)) or len({x.length for x in layouts}) > 1:
        return None
    leaves = [x.project() if x.is_indexed else x for x in layouts]
    parameters = functools.reduce(
        ak._parameters.parameters_intersect, [x._parameters for x in leaves]
    )
    buffers = (x._data for x in leaves)
    operands = [x if type(x) in _SCALARS else next(buffers) for x in inputs]
    data = backend.nplike.apply_ufunc(function, method, operands, keywords)
    layout = _contents.NumpyArray(data, parameters=parameters, backend=backend)
    for offsets in reversed(above):
        layout = _contents.ListOffsetArray(offsets, layout)
    return ak.Array(layout, **context)


def _has_cast(inputs: Sequence[Any], behavior: Any) -> bool:
    keys = [("__cast__", type(x)) for x in inputs]
    return any(key in ak.behavior or (behavior and key in behavior) for key in keys)


def _have_one_offsets(lists: list[Any]) -> bool:
    """Equal ones, from 0."""
    first, nplike = lists[0]._offsets, lists[0]._backend.nplike
    others = [x._offsets for x in lists[1:] if x._offsets is not first]
    if any(x.dtype != first.dtype or x.length != first.length for x in others) or first[0] != 0:
        return False
    return all(nplike.array_equal(first.data, x.data) for x in others)


def concatenate(
    arrays: Any, axis: object, mergebool: bool, highlevel: bool, behavior: Any, attrs: Any
) -> Any:
    """Awkward joins lists of numbers by way of a union, whose tags and index it writes twice."""
    if type(arrays) not in (list, tuple) or len(arrays) != 2 or type(axis) is not int:
        return None
    if axis not in (1, -1) or not highlevel or not all(isinstance(x, ak.Array) for x in arrays):
        return None
    layouts, context = [x._layout for x in arrays], _context_of(arrays, behavior, attrs)
    if context is None or not all(map(_has_bare_lists, layouts)):
        return None
    buffers = [loaded(part.data) for x in layouts for part in (x._offsets, x._content)]
    if (joined := host.join_lists(*buffers)) is None:
        return None
    offsets, items = ak.index.Index64(joined[0]), _contents.NumpyArray(joined[1])
    return ak.Array(_contents.ListOffsetArray(offsets, items), **context)


def _has_bare_lists(layout: Any) -> bool:
    """Lists of numbers in the CPU's memory, without parameters."""
    if not _is_plain_lists(layout) or layout._backend.name != "cpu":
        return False
    items = layout._content
    return bool(items.is_numpy and items.dtype.isnative and not items._parameters and layout.length)


def cartesian(
    arrays: Any,
    axis: object,
    nested: object,
    parameters: Any,
    with_name: str | None,
    highlevel: bool,
    behavior: Any,
    attrs: Any,
) -> Any:
    """Awkward pairs two arrays by broadcasting them twice, with an index for each step."""
    if type(arrays) not in (list, tuple, dict) or len(arrays) != 2 or type(axis) is not int:
        return None
    fields = list(arrays) if type(arrays) is dict else None
    arrays = list(arrays.values()) if fields else arrays
    if axis != 1 or not highlevel or not all(isinstance(x, ak.Array) for x in arrays):
        return None
    layouts, context = [x._layout for x in arrays], _context_of(arrays, behavior, attrs)
    if context is None or not all(map(_has_lists_of_rows, layouts)) or parameters is not None:
        return None
    if not (nested is None or type(nested) is bool) or layouts[0].length != layouts[1].length:
        return None
    left, right = (x.to_ListOffsetArray64(True) for x in layouts)
    if any(x._offsets[-1] == x.length for x in (left, right)):
        return None  # Lists of one item each would be refused below, after the work.
    if (crossed := host.cross(loaded(left._offsets.data), loaded(right._offsets.data))) is None:
        return None
    offsets, firsts, seconds = map(ak.index.Index64, crossed)
    if _counts_up(firsts.data) or _counts_up(seconds.data):
        return None  # Awkward then leaves some items as they are, by rules of its own.
    members = [_picked(left, firsts), _picked(right, seconds)]
    names = None if with_name is None else {"__record__": with_name}
    pairs = _contents.RecordArray(members, fields, parameters=names)
    if not nested:
        return ak.Array(_contents.ListOffsetArray(offsets[left._offsets.data], pairs), **context)
    inner = _contents.ListOffsetArray(offsets, pairs)
    return ak.Array(_contents.ListOffsetArray(left._offsets, inner), **context)


def _picked(lists: Any, positions: Any) -> Any:
    return lists._content[: lists._offsets[-1]]._carry(positions, True)


def _counts_up(positions: Any) -> bool:
    size = positions.size
    return size == 0 or (positions[-1] == size - 1 and np.array_equal(positions, np.arange(size)))


def _has_lists_of_rows(layout: Any) -> bool:
    """Many lists without parameters in the CPU's memory, of numbers or of records."""
    if type(layout) not in (_contents.ListOffsetArray, _contents.ListArray) or layout._parameters:
        return False
    if layout._backend.name != "cpu" or layout.length < LEAST_HOST_ITEMS:
        return False
    if layout.starts.dtype != np.int64:
        return False
    items = layout._content
    if type(items) is _contents.IndexedArray and not items._parameters:
        return type(items._content) is _contents.RecordArray
    return type(items) is _contents.RecordArray or _is_plain_numbers(items)


def firsts(array: Any, axis: object, highlevel: bool, behavior: Any, attrs: Any) -> Any:
    """Awkward marks the empty lists by a loop that branches on each."""
    if not isinstance(array, ak.Array) or type(axis) is not int or axis != 1 or not highlevel:
        return None
    layout, context = array._layout, _context_of([array], behavior, attrs)
    if context is None or not _is_plain_lists(layout) or layout._backend.name != "cpu":
        return None
    items = layout._content
    if items.is_numpy and items._data.ndim > 1:
        return None
    if (index := host.firsts(loaded(layout._offsets.data))) is None:
        return None
    first = _contents.IndexedOptionArray.simplified(ak.index.Index64(index), items)
    return ak.Array(first, **context)


def to_numpy(array: Any, allow_missing: bool) -> Any:
    """Each fill of a histogram asks for it, often of an option in which nothing is missing."""
    layout, index = array._layout if isinstance(array, ak.Array) else array, None
    if type(layout) is _contents.IndexedOptionArray and not (allow_missing or layout._parameters):
        layout, index = layout._content, layout._index
    if type(layout) is not _contents.NumpyArray or not _is_plain_numbers(layout):
        return None
    data = loaded(layout._data)
    if (operations := BY_TYPE[type(data)]) is None:
        return None
    if index is not None and (data := operations.gather(data, loaded(index.data))) is None:
        return None
    return data.get() if operations.on_device else data
