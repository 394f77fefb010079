"""Which numbers are NaN, and what reducers make of them."""

import functools
import math
from typing import Any

import awkward as ak
from awkward.contents import ByteMaskedArray, NumpyArray

from serrate._repairs.layouts import Layout, has_values
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of


def _mask_complex_nan(layout: Layout, **_: object) -> Layout | None:
    if not layout.is_numpy or layout.dtype.kind != "c":
        return None
    is_nan = ak.index.Index8(layout.backend.nplike.isnan(layout.data))
    return ByteMaskedArray(is_nan, layout, valid_when=False)


def _complex_too(original: Function, array: Any, highlevel: bool, behavior: Any, attrs: Any) -> Any:
    result = original(array, highlevel, behavior, attrs)
    if not any(dtype.kind == "c" for dtype in _dtypes(ak.to_layout(result))):
        return result
    return ak.transform(_mask_complex_nan, result, highlevel=highlevel)


def _dtypes(layout: Layout) -> list[Any]:
    if layout.is_record or layout.is_union:
        return [dtype for content in layout.contents for dtype in _dtypes(content)]
    if layout.is_leaf:
        return [layout.dtype] if layout.is_numpy else []
    return _dtypes(layout.content)


COMPLEX_NAN = Repair(
    "complex_nan",
    "nan_to_none, nansum and the like know a complex NaN",
    lambda: gives(ak.nan_to_none([complex("nan")]), [None]),
    {"operations.ak_nan_to_none:_impl": _complex_too},
)


def _may_have_nan(array: Layout) -> bool:
    return array.dtype.kind in "fc" and has_values(array) and array.length != 0


@functools.cache
def _stopping_at_nan(kind: type) -> Any:
    class FirstNaN(kind):  # type: ignore[misc]
        def apply(self, array: Layout, *rest: object) -> Layout:
            if _may_have_nan(array):
                is_nan = array.backend.nplike.isnan(array.data)
                if is_nan.any():
                    return ak._reducers.ArgMax().apply(NumpyArray(is_nan), *rest)
            return super().apply(array, *rest)

    return FirstNaN()


def _for_whole_arrays(original: Function, self: Any) -> Any:
    """The min or the max of a whole array is NumPy's, which is NaN if any item is."""
    kind: type = type(self)
    return _stopping_at_nan(kind)


def _agree_on_nan() -> bool:
    numbers = ak.Array(layout_of([1, math.nan]))
    return math.isnan(numbers[ak.argmax(numbers)]) == math.isnan(ak.max(numbers))


WHOLE_ARRAY_NAN = Repair(
    "whole_array_nan",
    "argmin and argmax of a whole array point at the NaN that its min and max give",
    _agree_on_nan,
    {f"_reducers:{name}.axis_none_reducer": _for_whole_arrays for name in ("ArgMin", "ArgMax")},
)


def _as_without_keepdims(
    original: Function,
    layout: Layout,
    reducer: Any,
    axis: Any = -1,
    mask: bool = True,
    keepdims: bool = False,
    behavior: Any = None,
) -> Any:
    """Awkward takes the dimensions that it keeps for lists, and so reduces them by a kernel."""
    is_extremum = reducer.name in ("min", "max", "argmin", "argmax")
    if axis is None and keepdims and is_extremum and has_values(layout):
        kinds = {dtype.kind for dtype in _dtypes(layout)}
        reducer = (reducer.axis_none_reducer() if kinds <= {"f", "c"} else None) or reducer
    return original(layout, reducer, axis, mask, keepdims, behavior)


KEEPDIMS_NAN = Repair(
    "keepdims_nan",
    "keepdims does not change the min or the max of a whole array that has a NaN",
    lambda: (
        math.isnan(ak.max(layout_of([[1, math.nan]]), keepdims=True)[0, 0])
        == math.isnan(ak.max(layout_of([[1, math.nan]])))
    ),
    {"_do:reduce": _as_without_keepdims},
)
