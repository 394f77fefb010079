"""Buffers that are loaded when they are first read."""

from typing import Any

import awkward as ak
import numpy as np
from awkward._nplikes.virtual import VirtualNDArray

from serrate._repairs.layouts import Layout
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of


def _into_loaded(
    original: Function, self: Any, ufunc: Any, method: str, *inputs: Any, **options: Any
) -> Any:
    """Awkward passes a virtual `out` on to NumPy, which passes it back, without end."""
    if "out" in options:
        loaded = (
            one.materialize() if isinstance(one, VirtualNDArray) else one for one in options["out"]
        )
        options["out"] = tuple(loaded)
    return original(self, ufunc, method, *inputs, **options)


def _computes_in_place() -> bool:
    """Awkward would take long to reach the limit of recursion, so this stops at the second call."""
    calls = []

    class Counting(VirtualNDArray):  # type: ignore[misc]
        def __array_ufunc__(self, *arguments: object, **options: object) -> object:
            calls.append(arguments)
            return super().__array_ufunc__(*arguments, **options) if len(calls) == 1 else None

    nplike = ak._nplikes.numpy.Numpy.instance()
    numbers = Counting(nplike, (1,), np.dtype(np.float64), lambda: np.ones(1))
    np.negative(numbers, out=numbers)
    return len(calls) == 1


VIRTUAL_IN_PLACE = Repair(
    "virtual_in_place",
    "concatenate and where take an index that has not been loaded yet",
    _computes_in_place,
    {"_nplikes.virtual:VirtualNDArray.__array_ufunc__": _into_loaded},
)


def _of_loaded(original: Function, self: Any, array: Layout, *rest: object) -> Layout:
    return original(self, array.materialize(), *rest)


def _squares_virtual_integers() -> bool:
    form, length, buffers = ak.to_buffers(layout_of([3]))
    virtual = ak.from_buffers(form, length, {key: one.copy for key, one in buffers.items()})
    return gives(ak._do.reduce(virtual.layout, ak._reducers.SumOfSquares(), mask=False), 9)


VIRTUAL_SQUARES = Repair(
    "virtual_squares",
    "var and std take a whole array of integers that has not been loaded yet",
    _squares_virtual_integers,
    {"_reducers:AxisNoneSumOfSquares.apply": _of_loaded},
)
