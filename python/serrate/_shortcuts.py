"""Faster ways through some of awkward's methods, for the common cases.

Each takes the arguments of the method that _hooks.py gives it, and returns what that would, or None
to leave the call to it. So it leaves typetracers, JAX, small arrays on the CPU, and most virtual
arrays and errors.
"""

from typing import Any

import awkward as ak
import numpy as np

from serrate import _kernels
from serrate._operations import BY_TYPE, Array, Operations, host

_MASK_KERNEL = "awkward_ListOffsetArray_getitem_boolmask", np.int64, np.int64, np.int8, np.int64


def index_items(self: Any, where: object) -> Any:
    data = self._data
    if type(where) is int:
        # Awkward reads single offsets all the time; this pays for the calls that are left to it.
        return data[where] if type(data) is np.ndarray else None
    if type(where) is slice:
        return None
    data, where = _read_on_device(data), _read_on_device(where)
    operations = BY_TYPE[type(data)]
    if operations is None or (items := operations.take(data, where)) is None:
        return None
    return type(self)(items, metadata=self._metadata, nplike=self._nplike)


def carry_numbers(self: Any, carry: Any, allow_lazy: bool | str) -> Any:
    data = _read_on_device(self._data)
    operations = BY_TYPE[type(data)]
    if operations is None:
        return None
    try:
        items = operations.take(data, _read_on_device(carry.data))
    except IndexError as error:
        raise ak._errors.index_error(self, carry.data, str(error)) from error
    if items is None:
        return None
    return ak.contents.NumpyArray(items, parameters=self._parameters, backend=self._backend)


def carry_records(self: Any, carry: Any, allow_lazy: bool | str) -> Any:
    if not allow_lazy:
        return None
    nplike, index = self._backend.nplike, carry.data
    operations = _operations_of(nplike, index)
    if operations is None or type(length := self.length) is not int:
        return None
    # Awkward copies an index lest its user change it later. A user's comes as a view, from
    # `Content._getitem`; one that owns its memory is the output of a kernel.
    is_private = allow_lazy == "copied" or index.base is None
    if (index := operations.checked_index(index, length, copy=not is_private)) is None:
        return None
    return ak.contents.IndexedArray(ak.index.Index64(index, nplike=nplike), self)


def project(self: Any, mask: object = None) -> Any:
    """Awkward copies the index to check it, and then gathers. The gather can check it."""
    content = self._content
    if mask is not None or self._parameters or not content.is_numpy:
        return None
    operations = BY_TYPE[type(content.data)]
    if operations is None or (items := operations.gather(content.data, self._index.data)) is None:
        return None
    return ak.contents.NumpyArray(items, parameters=content._parameters, backend=content.backend)


def mask_lists(self: Any, where: Any, named_axis: object = None) -> Any:
    """Awkward turns a jagged mask into places within lists, and those into positions.

    If the mask has the offsets of the lists, the positions are simply those where it is set.
    """
    lists = type(self)
    if type(where) is not lists or where.backend is not self._backend or not where.content.is_numpy:
        return None
    mask, offsets = where.content.data, self._offsets.data
    operations = BY_TYPE[type(mask)]
    if operations is None or not operations.equal(offsets, where.offsets.data):
        return None
    kept = operations.mask_lists(mask, offsets)
    if kept is None or type(length := self._content.length) is not int or length < len(mask):
        return None
    new_offsets, carry = (ak.index.Index64(part, nplike=self._backend.nplike) for part in kept)
    return lists(new_offsets, self._content._carry(carry, "copied"))


def mask_places(item: Any, backend: Any) -> Any:
    """Awkward turns a jagged mask into places within lists by a kernel, but not on CUDA."""
    return places_by_kernel(item, backend) if item.backend.name == "cuda" else None


def places_by_kernel(mask: Any, backend: Any) -> Any:
    lists = ak.contents.ListOffsetArray
    if type(mask) is not lists or not mask.content.is_numpy or mask.content.dtype != np.bool_:
        return None
    operations = BY_TYPE[type(mask.content.data)]
    if operations is None or mask.content.data.ndim != 1:
        return None
    mask = mask.to_ListOffsetArray64(True)
    library, offsets = operations.library, mask.offsets
    flags = library.ascontiguousarray(mask.content.data[: offsets[-1]]).view(np.int8)
    count = int(mask.backend.nplike.count_nonzero(flags))
    new_offsets, places = library.empty(offsets.length, np.int64), library.empty(count, np.int64)
    # Not from the backend: once Serrate is uninstalled, that of CUDA has no such kernel.
    kernel = _kernels.bare(operations.module, _MASK_KERNEL)
    outcome = kernel(new_offsets, places, flags, offsets.data, mask.length, count)
    mask.backend.maybe_kernel_error(outcome)
    return lists(ak.index.Index64(new_offsets), ak.contents.NumpyArray(places)).to_backend(backend)


def concatenate(arrays: Any, axis: object, *options: Any, **keywords: Any) -> Any:
    """Awkward joins lists of numbers by way of a union, whose tags and index it writes twice."""
    if type(arrays) not in (list, tuple) or len(arrays) != 2 or type(axis) is not int:
        return None
    if axis not in (1, -1) or not all(isinstance(array, ak.Array) for array in arrays):
        return None
    left, right = (array.layout for array in arrays)
    if not (_has_plain_lists(left) and _has_plain_lists(right)):
        return None
    joined = host.join_lists(
        left.offsets.data, left.content.data, right.offsets.data, right.content.data
    )
    if joined is None:
        return None
    lists = ak.contents.ListOffsetArray(
        ak.index.Index64(joined[0]), ak.contents.NumpyArray(joined[1])
    )
    # Awkward itself merges the behaviours, attributes and names of axes, from arrays too short
    # for this shortcut.
    empty = [ak.to_packed(array[:0]) for array in arrays]
    like = ak.operations.ak_concatenate._impl(empty, axis, *options, **keywords)
    if not isinstance(like, ak.Array):
        return lists
    return ak.Array(lists, behavior=like.behavior, attrs=like.attrs)


def array_equal(self: Any, x1: Array, x2: Array, *, equal_nan: bool = False) -> Any:
    operations = _operations_of(self, x1)
    if operations is None or equal_nan or (equal := operations.equal(x1, x2)) is None:
        return None
    return np.array(equal) if operations.on_device else equal


def count_nonzero(self: Any, x: Array, *, axis: object = None) -> int | None:
    operations = _operations_of(self, x)
    return None if operations is None or axis is not None else operations.count(x)


def nonzero(self: Any, x: Array) -> tuple[Array] | None:
    operations = _operations_of(self, x)
    if operations is None or (positions := operations.find(x)) is None:
        return None
    return (positions,)


def repeat(self: Any, x: Array, repeats: Array | int, *, axis: int | None = None) -> Array | None:
    operations = _operations_of(self, x)
    return None if operations is None or axis is not None else operations.repeat(x, repeats)


def where(self: Any, condition: Array, x1: Array, x2: Array) -> Array | None:
    operations = _operations_of(self, condition)
    return None if operations is None else operations.choose(condition, x1, x2)


def _read_on_device(array: Any) -> Any:
    """Reads a virtual array of CuPy's, whose own gather would wrap an index out of range."""
    is_virtual = hasattr(array, "is_materialized")
    return array.materialize() if is_virtual and not array.nplike.is_eager else array


def _has_plain_lists(layout: Any) -> bool:
    """Lists of numbers in the CPU's memory, without parameters."""
    if type(layout) is not ak.contents.ListOffsetArray or not layout.content.is_numpy:
        return False
    buffers = layout.offsets.data, layout.content.data
    if not all(type(buffer) is np.ndarray for buffer in buffers) or not buffers[1].dtype.isnative:
        return False
    return layout.length > 0 and not (layout._parameters or layout.content._parameters)


def _operations_of(nplike: Any, array: Array) -> Operations | None:
    operations = BY_TYPE[type(array)]
    if operations is None or operations.library is not getattr(nplike, "_module", None):
        return None
    return operations
