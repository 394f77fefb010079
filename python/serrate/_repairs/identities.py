"""What a reducer starts from: `initial`, and the result for no items."""

from typing import Any

import awkward as ak
import numpy as np
from awkward.contents import NumpyArray, RegularArray

from serrate._repairs.indices import loaded
from serrate._repairs.layouts import Layout, has_values
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of, numbers


def _check_fits(initial: Any, dtype: np.dtype[Any]) -> None:
    low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    if not low <= initial <= high or initial != int(initial):
        raise OverflowError(f"initial={initial} does not fit the array's type, {dtype}")


def _unless_initial_wins(reducer: Any, extrema: Layout) -> Layout:
    nplike, best = extrema.backend.nplike, loaded(extrema)
    start = nplike.asarray(reducer.initial, dtype=best.dtype)
    with np.errstate(invalid="ignore"):
        stays = best > start if reducer.name == "max" else best < start
    return NumpyArray(nplike.where(stays, best, start))


def _from_initial(original: Function, self: Any, array: Layout, *rest: object) -> Layout:
    """The kernels wrap `initial` into an integer type, and take none that is a bool or complex."""
    initial, kind = self.initial, array.dtype.kind
    if initial is None or not has_values(array):
        return original(self, array, *rest)
    if kind in "biu":
        _check_fits(initial, array.dtype)
    if kind in "iu":
        return original(type(self)(int(initial)), array, *rest)
    is_whole = isinstance(self, ak._reducers.AxisNoneMin | ak._reducers.AxisNoneMax)
    if is_whole or not (kind == "b" or (kind == "c" and np.iscomplexobj(initial))):
        return original(self, array, *rest)
    return _unless_initial_wins(self, original(type(self)(None), array, *rest))


def _extended_from_initial(original: Function, reducer: Any, array: Layout, *rest: object) -> Any:
    """Awkward reduces numbers that are wider than 64 bits without a kernel."""
    result = original(reducer, array, *rest)
    is_extremum = type(reducer) in (ak._reducers.Min, ak._reducers.Max)
    if not is_extremum or array.dtype.kind != "c" or reducer.initial is None:
        return result
    return _unless_initial_wins(reducer, result)


def _honours_initial() -> bool:
    if not gives(ak.max(layout_of([[False]]), axis=1, initial=True), [True]):
        return False
    try:
        is_right = gives(ak.max(numbers([[1, 2]], np.uint8), axis=1, initial=-1), [2])
    except (OverflowError, ValueError):
        is_right = True
    return is_right and gives(ak.max([[1 + 1j]], axis=1, initial=5 + 1j), [5 + 1j])


INITIAL = Repair(
    "initial",
    "min and max honour `initial`, or refuse one that the type cannot hold",
    _honours_initial,
    {
        "_reducers:Min.apply": _from_initial,
        "_reducers:Max.apply": _from_initial,
        "_reducers:AxisNoneMin.apply": _from_initial,
        "_reducers:AxisNoneMax.apply": _from_initial,
        "contents.numpyarray:_reduce_extended": _extended_from_initial,
    },
)


def _by_kernel_if_empty(original: Function, self: Any, array: Layout, *rest: object) -> Layout:
    """Awkward's identity for a whole array is minus infinity, which as a bool is true."""
    if array.dtype.kind == "b" and array.length == 0:
        return ak._reducers.Max(self.initial).apply(array, *rest)
    return original(self, array, *rest)


MAX_OF_NO_BOOLS = Repair(
    "max_of_no_bools",
    "the max of no bools is false",
    lambda: not ak.max(numbers([], bool), mask_identity=False),
    {"_reducers:AxisNoneMax.apply": _by_kernel_if_empty},
)


def _in_one_row(original: Function, self: Layout, backend: object, options: dict[str, Any]) -> Any:
    parts = original(self, backend, options)
    if not options["keepdims"]:
        return parts
    return [part if part is self else part.copy(zeros_length=1) for part in parts]


KEEPDIMS_OF_NOTHING = Repair(
    "keepdims_of_nothing",
    "reducing a whole regular array without items gives a result, with keepdims too",
    lambda: gives(ak.count(RegularArray(layout_of([]), 2), keepdims=True), [[0]]),
    {"contents:RegularArray._remove_structure": _in_one_row},
)
