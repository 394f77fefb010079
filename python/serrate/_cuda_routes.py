"""Keeps awkward's `cuda` backend on CuPy and Serrate's kernels, with the errors of the CPU.

Each function takes one of awkward's, and then its arguments. From 2.16 on, some of awkward's go
round the table of kernels to cuda.compute. Two more go through it, and need nothing here:
`simplify_index` and `drop_none_offsets`.
"""

from collections.abc import Callable
from typing import Any

import awkward as ak
import numpy as np

Array = Any
Function = Callable[..., Any]


def to_regular(original: Function, self: Any) -> Any:
    return as_regular(self) if self.backend.name == "cuda" else original(self)


def as_regular(lists: Any) -> Any:
    backend, offsets = lists.backend, lists.offsets
    size = backend.nplike.empty(1, dtype=np.int64)
    measure = backend["awkward_ListOffsetArray_toRegularArray", np.int64, offsets.dtype.type]
    backend.maybe_kernel_error(measure(size, offsets.data, offsets.length))
    items = lists.content._getitem_range(offsets[0], offsets[-1])
    return ak.contents.RegularArray(items, size.item(), lists.length, parameters=lists._parameters)


def validate_carry(_original: Function, self: Any, *arguments: object, **keywords: object) -> Any:
    """The method that the other backends inherit needs only array operations."""
    return ak._backends.backend.Backend.validate_carry(self, *arguments, **keywords)


def index_error(original: Function, subarray: Any, slicer: Any, details: str | None = None) -> Any:
    """On CUDA, awkward names the type of an index where the CPU shows its values."""
    error = original(subarray, slicer, details)
    if getattr(getattr(subarray, "backend", None), "name", None) != "cuda":
        return error
    terse = ak._errors._cuda_argument(slicer)
    full = ak._errors.SlicingErrorContext.format_slice(slicer)
    return IndexError(str(error).replace(f") with {terse}", f") with {full}", 1))


def slice_numbers(original: Function, self: Any, head: Any, tail: Any, advanced: Any) -> Any:
    """Awkward leaves the inner axes of a rectangular array to CuPy, which wraps a wrong index."""
    if self.backend.name == "cuda":
        require_within(self, (head, *tail), advanced)
    return original(self, head, tail, advanced)


def require_within(numbers: Any, where: tuple[Any, ...], advanced: Any) -> None:
    """Raises the CPU's error if an array in `where`, which slices the inner axes, leaves one."""
    lengths = [item.length for item in where if isinstance(item, ak.index.Index)]
    for_numpy = (ak.index.Index, int, np.integer, slice, type(None), type(...))
    if not lengths or 0 in lengths or not all(isinstance(item, for_numpy) for item in where):
        return

    def try_on_host(rows: Any, convert: Callable[[Any], Array]) -> None:
        """NumPy checks the indices, on an array of that shape that takes no memory."""
        inner = (convert(item) if isinstance(item, ak.index.Index) else item for item in where)
        np.broadcast_to(False, numbers.shape)[rows, *inner]

    try:
        try_on_host(slice(1), _extremes)
    except IndexError:  # Again with whole arrays, for the words about the first wrong index.
        has_rows = isinstance(where[0], ak.index.Index) and advanced is not None
        try:
            try_on_host(_on_host(advanced) if has_rows else slice(None), _on_host)
        except IndexError as error:
            raise ak._errors.index_error(numbers, where, str(error)) from None


def _extremes(index: Any) -> Array:
    return np.array([int(index.nplike.min(index.data)), int(index.nplike.max(index.data))])


def _on_host(index: Any) -> Array:
    return np.asarray(index.raw(ak._nplikes.numpy.Numpy.instance()))
