"""Compares each hook with the code that it replaces, on the CPU.

Those for CUDA are tried on NumPy's arrays too: what they must give is the CPU's result.
"""

import functools
from collections.abc import Callable
from typing import Any

import awkward as ak
import numpy as np

from serrate import (
    _check,
    _cuda_routes,
    _kernels,
    _operations,
    _parts,
    _shortcuts,
    _whole_operations,
)

Function = Callable[..., Any]

_SIZE = _operations.LEAST_HOST_ITEMS


def hook_passes(target: str) -> bool:
    """Serrate must not be installed."""
    test = TESTS[target]
    try:
        return test()
    except Exception:
        return False


def _numbers() -> Any:
    return np.arange(_SIZE, dtype=np.int64) * 7 % 11


def _uneven_lists() -> Any:
    return ak.unflatten(np.arange(2 * _SIZE), np.arange(_SIZE) % 2 * 4)


def _places() -> Any:
    return ak.index.Index64(_numbers())


def _flat() -> Any:
    return ak.contents.NumpyArray(_numbers())


def _lists(items: Any) -> Any:
    offsets = ak.index.Index64(np.array([0, 3, 3, _SIZE]))
    return ak.contents.ListOffsetArray(offsets, ak.contents.NumpyArray(items))


def _cpu() -> Any:
    return _flat().backend


def _agree(ours: Function, original: str, arguments: Callable[[], tuple[Any, ...]]) -> bool:
    result = ours(*arguments())
    return result is not None and _check.same(result, _parts.resolve(original)(*arguments()))


def _of_numpy(ours: Function, *arrays: Callable[[], Any]) -> Callable[[], bool]:
    original = f"_nplikes.numpy:Numpy.{ours.__name__}"
    return lambda: _agree(ours, original, lambda: (_cpu().nplike, *(make() for make in arrays)))


def _error_of(operation: Callable[[], object]) -> str | None:
    try:
        operation()
    except (IndexError, ValueError) as error:
        return repr(error)
    return None


def _reads_outcomes() -> bool:
    failure = _kernels.failure("kernel", "the message", "function", 0, 7)
    _cpu().maybe_kernel_error(_kernels.SUCCESS)
    return "the message" in str(_error_of(lambda: _cpu().maybe_kernel_error(failure)))


def _masks_lists() -> bool:
    lists, mask = _lists(_numbers()), _lists(_numbers() > 4)
    return _check.same(_shortcuts.mask_lists(lists, mask), lists[mask])


def _counts_nonzero() -> bool:
    nplike, mask = _cpu().nplike, _numbers() > 4
    return bool(_shortcuts.count_nonzero(nplike, mask) == nplike.count_nonzero(mask))


def _finds_wrong_indices() -> bool:
    matrix, where = ak.contents.NumpyArray(np.ones((2, 3))), ak.index.Index64(np.array([0, 3]))
    ours = _error_of(lambda: _cuda_routes.require_within(matrix, (where,), None))
    return ours is not None and ours == _error_of(lambda: matrix._getitem_next(where, (), None))


def _makes_regular() -> bool:
    lists = ak.to_layout([[1, 2], [3, 4], [5, 6]])[1:]
    return _check.same(_cuda_routes.as_regular(lists), lists.to_RegularArray())


def _validates_carry() -> bool:
    """The hook relies on the method that the backends inherit."""
    validate = _parts.resolve("_backends.backend:Backend.validate_carry")
    where, is_invalid = validate(_cpu(), np.array([-1, 5]), 3, False)
    return bool(where.tolist() == [2, 5] and is_invalid)


def _words_errors() -> bool:
    """The hook swaps these two descriptions of an index."""
    terse = ak._errors._cuda_argument(_places())
    full = ak._errors.SlicingErrorContext.format_slice(_places())
    return terse != full and f") with {full}" in str(ak._errors.index_error(_flat(), _places()))


_METHODS: dict[str, tuple[Function, Callable[[], tuple[Any, ...]]]] = {
    "index:Index.__getitem__": (_shortcuts.index_items, lambda: (_places(), _numbers() - 5)),
    "contents:NumpyArray._carry": (_shortcuts.carry_numbers, lambda: (_flat(), _places(), True)),
    "contents:RecordArray._carry": (
        _shortcuts.carry_records,
        lambda: (ak.contents.RecordArray([_flat()], ["x"]), _places(), True),
    ),
    "contents:IndexedArray.project": (
        _shortcuts.project,
        lambda: (ak.contents.IndexedArray(_places(), _flat()),),
    ),
    "operations:ak_concatenate._impl": (
        _whole_operations.concatenate,
        lambda: ([ak.Array(_lists(_numbers()))] * 2, 1, True, True, None, None),
    ),
    "operations:ak_cartesian._impl": (
        _whole_operations.cartesian,
        lambda: ([_uneven_lists()] * 2, 1, True, None, "pair", True, None, None),
    ),
    "operations:ak_firsts._impl": (
        _whole_operations.firsts,
        lambda: (_uneven_lists(), 1, True, None, None),
    ),
    "operations:ak_to_numpy._impl": (
        _whole_operations.to_numpy,
        lambda: (ak.Array(ak.contents.IndexedOptionArray(_places(), _flat())), False),
    ),
    "_connect.numpy:array_ufunc": (
        _whole_operations.ufunc,
        lambda: (np.add, "__call__", (ak.Array(_lists(_numbers()), attrs={"a": 1}), 0.5), {}),
    ),
    "_slicing:_normalise_item_bool_to_int": (
        _shortcuts.places_by_kernel,
        lambda: (_lists(_numbers() > 4)[1:], _cpu()),
    ),
}

_OF_LIBRARIES = {
    "array_equal": _of_numpy(_shortcuts.array_equal, _numbers, _numbers),
    "nonzero": _of_numpy(_shortcuts.nonzero, lambda: _numbers() > 4),
    "repeat": _of_numpy(_shortcuts.repeat, _numbers, _numbers),
    "where": _of_numpy(_shortcuts.where, lambda: _numbers() > 4, _numbers, lambda: -_numbers()),
}

TESTS: dict[str, Callable[[], bool]] = {
    "_backends.numpy:NumpyBackend.__getitem__": _reads_outcomes,
    "_backends.cupy:CupyBackend.__getitem__": _reads_outcomes,
    "_backends.cupy:CupyBackend.validate_carry": _validates_carry,
    "_errors:index_error": _words_errors,
    "_nplikes.cupy:Cupy.count_nonzero": _counts_nonzero,
    "contents:ListOffsetArray._getitem": _masks_lists,
    "contents:ListOffsetArray.to_RegularArray": _makes_regular,
    "contents:NumpyArray._getitem_next": _finds_wrong_indices,
    **{f"_nplikes.numpy:Numpy.{name}": test for name, test in _OF_LIBRARIES.items()},
    **{f"_nplikes.cupy:Cupy.{name}": test for name, test in _OF_LIBRARIES.items()},
    **{
        target: functools.partial(_agree, ours, target, arguments)
        for target, (ours, arguments) in _METHODS.items()
    },
}
"""By the target of each hook."""
