"""Faster ways through some of awkward's methods, for the common cases.

Each takes the arguments of the method that _hooks.py gives it, and returns what that would, or None
to leave the call to it. So it leaves typetracers, JAX, small arrays on the CPU, and most errors.
It loads only those virtual buffers that the method would.
"""

from typing import Any

import awkward as ak
import numpy as np

from serrate import _kernels
from serrate._operations import BY_TYPE, Array, Operations, loaded

_MASK_KERNEL = "awkward_ListOffsetArray_getitem_boolmask", np.int64, np.int64, np.int8, np.int64


def index_items(self: Any, where: object) -> Any:
    data = self._data
    if type(where) is int:
        # Awkward reads single offsets all the time; this pays for the calls that are left to it.
        return data[where] if type(data) is np.ndarray else None
    if type(where) is slice:
        return None
    data, where = loaded(data), loaded(where)
    operations = BY_TYPE[type(data)]
    if operations is None or (items := operations.take(data, where)) is None:
        return None
    return type(self)(items, metadata=self._metadata, nplike=self._nplike)


def carry_numbers(self: Any, carry: Any, allow_lazy: bool | str) -> Any:
    data = loaded(self._data)
    operations = BY_TYPE[type(data)]
    if operations is None:
        return None
    try:
        items = operations.take(data, loaded(carry.data))
    except IndexError as error:
        raise ak._errors.index_error(self, carry.data, str(error)) from error
    if items is None:
        return None
    return ak.contents.NumpyArray(items, parameters=self._parameters, backend=self._backend)


def carry_records(self: Any, carry: Any, allow_lazy: bool | str) -> Any:
    if not allow_lazy:
        return None
    nplike, index = self._backend.nplike, loaded(carry.data)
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
    data, index = loaded(content.data), loaded(self._index.data)
    operations = BY_TYPE[type(data)]
    if operations is None or (items := operations.gather(data, index)) is None:
        return None
    return ak.contents.NumpyArray(items, parameters=content._parameters, backend=content.backend)


def mask_lists(self: Any, where: Any, named_axis: object = None) -> Any:
    """Awkward turns a jagged mask into places within lists, and those into positions.

    If the mask has the offsets of the lists, the positions are simply those where it is set.
    """
    lists = type(self)
    if type(where) is not lists or where.backend is not self._backend or not where.content.is_numpy:
        return None
    mask, offsets = loaded(where.content.data), loaded(self._offsets.data)
    operations = BY_TYPE[type(mask)]
    if operations is None or not operations.equal(offsets, loaded(where.offsets.data)):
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


def array_equal(self: Any, x1: Array, x2: Array, *, equal_nan: bool = False) -> Any:
    x1, x2 = loaded(x1), loaded(x2)
    operations = _operations_of(self, x1)
    if operations is None or equal_nan or (equal := operations.equal(x1, x2)) is None:
        return None
    return np.array(equal) if operations.on_device else equal


def count_nonzero(self: Any, x: Array, *, axis: object = None) -> int | None:
    operations = _operations_of(self, x := loaded(x))
    return None if operations is None or axis is not None else operations.count(x)


def nonzero(self: Any, x: Array) -> tuple[Array] | None:
    operations = _operations_of(self, x := loaded(x))
    if operations is None or (positions := operations.find(x)) is None:
        return None
    return (positions,)


def repeat(self: Any, x: Array, repeats: Array | int, *, axis: int | None = None) -> Array | None:
    operations = _operations_of(self, x := loaded(x))
    return None if operations is None or axis is not None else operations.repeat(x, loaded(repeats))


def where(self: Any, condition: Array, x1: Array, x2: Array) -> Array | None:
    condition, x1, x2 = map(loaded, (condition, x1, x2))
    operations = _operations_of(self, condition)
    return None if operations is None else operations.choose(condition, x1, x2)


def _operations_of(nplike: Any, array: Array) -> Operations | None:
    operations = BY_TYPE[type(array)]
    if operations is None or operations.library is not getattr(nplike, "_module", None):
        return None
    return operations
