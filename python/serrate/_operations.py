"""The work on indices and masks that awkward leaves to NumPy and CuPy, done by kernels."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from serrate import _extension

Array = Any

LEAST_HOST_ITEMS = 2048
"""On fewer, NumPy is done in the time that it takes to prepare a call."""

_GLANCE_ITEMS = 4096
_WORTH_A_GLANCE = 64 * _GLANCE_ITEMS
"""Unequal offsets nearly always differ early, so long ones are first compared on a few items."""

_BOOL, _INT8, _INT64 = np.dtype(np.bool_), np.dtype(np.int8), np.dtype(np.int64)


def loaded(array: Array) -> Array:
    """For a buffer that awkward is about to read anyway, and that may be virtual."""
    return array.materialize() if hasattr(array, "is_materialized") else array


class Operations:
    """Those of one library. Each returns None for arrays that do not suit it, or are too short."""

    def __init__(self, module: _extension.Extension, library: Any, least_items: int) -> None:
        self.module = module
        self.library = library
        self.on_device = library is not np
        self.least_items = least_items
        self._array_type = library.ndarray
        catalog = module.catalog()

        def by_type(name: str, *same: int) -> dict[np.dtype[Any], Callable[..., bool]]:
            """The specialisations in which those parameters have the type of the first."""
            return {
                np.dtype(parameters[0][2]): module.attempt(name, place)
                for place, parameters in enumerate(catalog[name])
                if all(parameters[other][2] == parameters[0][2] for other in same)
            }

        self._gather, self._choose = by_type("gather"), by_type("choose")
        self._copy, self._join_items = by_type("copy_items"), by_type("join_items")
        self._firsts = {
            np.dtype(x[1][2]): module.attempt("carry_of_firsts", k)
            for k, x in enumerate(catalog["carry_of_firsts"])
        }
        self._equal = by_type("check_equal", 1)
        self._bits_by_size = {dtype.itemsize: dtype for dtype in self._gather}
        # The first specialisation of each has int64 throughout.
        self._check_index = module.attempt("awkward_IndexedArray_validity", 0)
        self._copy_index = module.attempt("awkward_IndexedArray_getitem_nextcarry", 0)
        self._regularize = module.attempt("awkward_RegularArray_getitem_next_array_regularize", 0)
        self._count_missing = module.counter("awkward_ByteMaskedArray_numnull", 0)
        self._find_present = module.attempt("awkward_ByteMaskedArray_getitem_nextcarry", 0)
        self._mask_lists = module.attempt("mask_lists", 0)
        self._check_offsets = module.attempt("check_offsets", 0)
        self._offsets_of_counts = module.counter("offsets_of_counts", 0)
        self._repeat = module.attempt("repeat", 0)
        self._offsets_of_picks = module.attempt("offsets_of_picks", 0)
        self._carry_of_picks = module.attempt("carry_of_picks", 0)

    def gather(self, items: Array, index: Array, *, wrap: bool = False) -> Array | None:
        """`items[index]`; None if an index is out of range, or is negative without `wrap`."""
        if not self._is_index(index) or not self._is_flat(items):
            return None
        if (bits := self._bits_by_size.get(items.itemsize)) is None:
            return None
        size, shift = index.size, items.size if wrap else 0
        out = self.library.empty(size, items.dtype)
        gather = self._gather[bits]
        done = gather(out.view(bits), items.view(bits), self._wide(index), size, shift, False)
        return out if done else None

    def copy(self, out: Array, items: Array) -> None:
        """`out[:] = items`, for one type and length, on all threads."""
        bits = self._bits_by_size.get(items.itemsize)
        if bits is None or not self._is_long(items):
            out[:] = items
        elif not self._copy[bits](out.view(bits), items.view(bits), items.size):
            raise ValueError("the arrays differ in length")

    def take(self, items: Array, index: Array) -> Array | None:
        """`items[index]`. An index out of range raises NumPy's error, where CuPy would wrap it."""
        if not self._is_index(index):
            return None
        out = self.gather(items, index, wrap=True)
        if out is None and self.on_device:
            size, length = index.size, len(items)
            if not self._regularize(
                self.library.empty(size, _INT64), self._wide(index), size, length
            ):
                np.broadcast_to(False, length)[index.get()]  # NumPy words the error.
        return out

    def checked_index(self, index: Array, length: int, *, copy: bool) -> Array | None:
        """The index or a copy, if all of it is from 0 up to `length`."""
        if not self._is_long(index) or index.dtype != _INT64:
            return None
        size = index.size
        if not copy:
            return index if self._check_index(index, size, length, False) else None
        out = self.library.empty(size, _INT64)
        return out if self._copy_index(out, index, size, length) else None

    def equal(self, left: Array, right: Array) -> bool | None:
        """Whether two arrays of offsets, of one type and length, are equal."""
        if not self._is_flat(left) or (compare := self._equal.get(left.dtype)) is None:
            return None
        if left is right:
            return True
        size = left.size
        if not self._is_flat(right) or right.dtype != left.dtype or right.size != size:
            return None
        if size >= _WORTH_A_GLANCE and not compare(left, right, _GLANCE_ITEMS):
            return False
        return compare(left, right, size)

    def count(self, mask: Array) -> int | None:
        """How many items of a mask are set."""
        if not self._is_long(mask) or mask.dtype not in (_BOOL, _INT8):
            return None
        return self._count_missing(mask, mask.size, False)

    def find(self, mask: Array) -> Array | None:
        """Where they are."""
        if (count := self.count(mask)) is None:
            return None
        positions = self.library.empty(count, _INT64)
        return positions if self._find_present(positions, mask, mask.size, True) else None

    def mask_lists(self, mask: Array, offsets: Array) -> tuple[Array, Array] | None:
        """The offsets and the positions of what lists keep, if they ascend over the whole mask."""
        if mask.dtype != _BOOL or (count := self.count(mask)) is None:
            return None
        size = offsets.size
        new_offsets, positions = self.library.empty(size, _INT64), self.library.empty(count, _INT64)
        done = self._mask_lists(positions, new_offsets, mask, mask.size, self._wide(offsets), size)
        return (new_offsets, positions) if done else None

    def join_lists(
        self, left_offsets: Array, left: Array, right_offsets: Array, right: Array
    ) -> tuple[Array, Array] | None:
        """The offsets and items of each left list followed by the right one, if all are valid."""
        if not (self._is_long(left) and self._is_flat(right)) or left.dtype != right.dtype:
            return None
        bits, lists = self._bits_by_size.get(left.itemsize), left_offsets.size - 1
        if bits is None or right_offsets.size != lists + 1:
            return None
        first, second = self._wide(left_offsets), self._wide(right_offsets)
        check = self._check_offsets
        if not (check(first, lists, left.size) and check(second, lists, right.size)):
            return None
        offsets = first + second
        if offsets[0] != 0:
            offsets -= offsets[0]
        out, join = self.library.empty(int(offsets[-1]), left.dtype), self._join_items[bits]
        sources = left.view(bits), first, right.view(bits), second
        return (offsets, out) if join(out.view(bits), offsets, *sources, lists) else None

    def cross(self, left: Array, right: Array) -> tuple[Array, Array, Array] | None:
        """For int64 offsets from 0: each left item's list of pairs, and the positions in those."""
        if not (self._is_long(left) and self._is_flat(right)) or left.size != right.size:
            return None
        lists, items = left.size - 1, int(left[-1])
        check = self._check_offsets
        if not (check(left, lists, items) and check(right, lists, int(right[-1]))):
            return None
        parents, offsets = self.library.empty(items, _INT64), self.library.empty(items + 1, _INT64)
        if not (
            self._repeat(parents, left, left, lists, True)
            and self._offsets_of_picks(offsets, right, parents, items)
        ):
            return None
        firsts, seconds = (self.library.empty(int(offsets[-1]), _INT64) for _ in range(2))
        done = self._carry_of_picks(seconds, offsets, right, parents, items)
        done = done and self._repeat(firsts, offsets, offsets, items, True)
        return (offsets, firsts, seconds) if done else None

    def firsts(self, offsets: Array) -> Array | None:
        """The position of each list's first item, or -1."""
        if not self._is_long(offsets) or (find := self._firsts.get(offsets.dtype)) is None:
            return None
        positions = self.library.empty(offsets.size - 1, _INT64)
        return positions if find(positions, offsets, positions.size) else None

    def repeat(self, values: Array, counts: Array) -> Array | None:
        if not self._is_long(counts) or not self._is_flat(values) or values.size != counts.size:
            return None
        if not values.dtype == counts.dtype == _INT64:
            return None
        lists = counts.size
        offsets = self.library.empty(lists + 1, _INT64)
        if (total := self._offsets_of_counts(offsets, counts, lists)) is None or total < 0:
            return None
        out = self.library.empty(total, _INT64)
        return out if self._repeat(out, values, offsets, lists, False) else None

    def choose(self, mask: Array, if_set: Array, if_clear: Array) -> Array | None:
        if not (self._is_long(mask) and self._is_flat(if_set) and self._is_flat(if_clear)):
            return None
        dtype, bits = if_set.dtype, self._bits_by_size.get(if_set.itemsize)
        if bits is None or dtype.kind not in "biufc" or not dtype.isnative:
            return None
        if mask.dtype != _BOOL or if_clear.dtype != dtype:
            return None
        if not (size := mask.size) == if_set.size == if_clear.size:
            return None
        out, choose = self.library.empty(size, dtype), self._choose[bits]
        done = choose(out.view(bits), mask, if_set.view(bits), if_clear.view(bits), size)
        return out if done else None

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
