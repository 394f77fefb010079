"""The compiled operations on indices and masks, as functions of NumPy or CuPy arrays."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from serrate import _extension

Array = Any

LEAST_HOST_ITEMS = 2048
"""On fewer, NumPy is done in the time that it takes to prepare a call."""

_BOOL, _INT8, _INT64 = np.dtype(np.bool_), np.dtype(np.int8), np.dtype(np.int64)


class Operations:
    """Those of one library. Each returns None for arrays that do not suit it, or are too short."""

    def __init__(self, module: _extension.Extension, library: Any, least_items: int) -> None:
        self.module = module
        self.library = library
        self.on_device = library is not np
        self.least_items = least_items
        self._array_type = library.ndarray
        catalog = module.catalog()

        def by_type(name: str) -> dict[np.dtype[Any], Callable[..., int | None]]:
            types = (np.dtype(parameters[0][2]) for parameters in catalog[name])
            return {dtype: module.operation(name, place) for place, dtype in enumerate(types)}

        self._gather, self._choose, self._equal = map(by_type, ("gather", "choose", "equal"))
        self._bits_by_size = {dtype.itemsize: dtype for dtype in self._gather}
        self._check_index = module.operation("check_index", 0)
        self._copy_index = module.operation("copy_index", 0)
        self._count_set = module.operation("count_set", 0)
        self._find_set = module.operation("find_set", 0)
        self._mask_lists = module.operation("mask_lists", 0)
        self._total = module.operation("total", 0)
        self._repeat = module.operation("repeat", 0)

    def gather(self, items: Array, index: Array, *, wrap: bool = False) -> Array | None:
        """`items[index]`; None if an index is out of range, or is negative without `wrap`."""
        if not self._is_index(index) or not self._is_flat(items):
            return None
        if (bits := self._bits_by_size.get(items.itemsize)) is None:
            return None
        out = self.library.empty(index.size, items.dtype)
        shift = items.size if wrap else 0
        done = self._gather[bits](out.view(bits), items.view(bits), self._wide(index), shift)
        return None if done is None else out

    def take(self, items: Array, index: Array) -> Array | None:
        """`items[index]`. An index out of range raises NumPy's error, where CuPy would wrap it."""
        if not self._is_index(index):
            return None
        out = self.gather(items, index, wrap=True)
        if out is None and self.on_device:
            length = len(items)
            if self._check_index(self._wide(index), -length, length) is None:
                np.broadcast_to(False, length)[index.get()]  # NumPy words the error.
        return out

    def checked_index(self, index: Array, length: int, *, copy: bool) -> Array | None:
        """The index or a copy, if all of it is from 0 up to `length`."""
        if not self._is_long(index) or index.dtype != _INT64:
            return None
        if not copy:
            return None if self._check_index(index, 0, length) is None else index
        out = self.library.empty(index.size, _INT64)
        return None if self._copy_index(out, index, length) is None else out

    def equal(self, left: Array, right: Array) -> bool | None:
        """Whether two arrays of offsets, of one type and length, are equal."""
        if not self._is_flat(left) or (compare := self._equal.get(left.dtype)) is None:
            return None
        if left is right:
            return True
        if not self._is_flat(right) or right.dtype != left.dtype or right.size != left.size:
            return None
        return bool(compare(left, right))

    def count(self, mask: Array) -> int | None:
        """How many items of a mask are set."""
        if not self._is_long(mask) or mask.dtype not in (_BOOL, _INT8):
            return None
        return self._count_set(mask)

    def find(self, mask: Array) -> Array | None:
        """Where they are."""
        if (count := self.count(mask)) is None:
            return None
        positions = self.library.empty(count, _INT64)
        return None if self._find_set(positions, mask) is None else positions

    def mask_lists(self, mask: Array, offsets: Array) -> tuple[Array, Array] | None:
        """The offsets and the positions of what lists keep, if they ascend over the whole mask."""
        if mask.dtype != _BOOL or (count := self.count(mask)) is None:
            return None
        kept = self.library.empty(offsets.size, _INT64), self.library.empty(count, _INT64)
        return None if self._mask_lists(*kept, mask, self._wide(offsets)) is None else kept

    def repeat(self, values: Array, counts: Array) -> Array | None:
        if not self._is_long(counts) or not self._is_flat(values) or values.size != counts.size:
            return None
        if not values.dtype == counts.dtype == _INT64 or (total := self._total(counts)) is None:
            return None
        out = self.library.empty(total, values.dtype)
        return None if self._repeat(out, values, counts) is None else out

    def choose(self, mask: Array, if_set: Array, if_clear: Array) -> Array | None:
        if not (self._is_long(mask) and self._is_flat(if_set) and self._is_flat(if_clear)):
            return None
        dtype, bits = if_set.dtype, self._bits_by_size.get(if_set.itemsize)
        if bits is None or dtype.kind not in "biufc" or not dtype.isnative:
            return None
        if mask.dtype != _BOOL or if_clear.dtype != dtype:
            return None
        if not mask.size == if_set.size == if_clear.size:
            return None
        out = self.library.empty(mask.size, dtype)
        done = self._choose[bits](out.view(bits), mask, if_set.view(bits), if_clear.view(bits))
        return None if done is None else out

    def _is_flat(self, array: Array) -> bool:
        return type(array) is self._array_type and array.ndim == 1 and array.flags.c_contiguous

    def _has_enough(self, array: Array) -> bool:
        return type(array) is self._array_type and array.size >= self.least_items

    def _is_long(self, array: Array) -> bool:
        return self._has_enough(array) and self._is_flat(array)

    def _is_index(self, array: Array) -> bool:
        return self._has_enough(array) and array.ndim == 1 and array.dtype.kind in "iu"

    def _wide(self, index: Array) -> Array:
        return self.library.ascontiguousarray(index, _INT64)


class _ByType(dict[type, Operations | None]):
    def __missing__(self, kind: type) -> Operations | None:
        cupy = sys.modules.get("cupy")
        if kind is not getattr(cupy, "ndarray", None) or not _extension.has_cuda():
            return self.setdefault(kind, None)
        # CuPy's own operations take as long to launch, and it compiles each at its first use.
        return self.setdefault(kind, Operations(_extension.cuda(), cupy, least_items=1))


host = Operations(_extension.host, np, LEAST_HOST_ITEMS)

BY_TYPE = _ByType({np.ndarray: host})
"""The operations for a type of array. Subclasses, which may behave otherwise, have none."""
