"""Arithmetic on columns: NumPy's ufuncs and casts, as steps."""

import dataclasses
import functools
from typing import TYPE_CHECKING, Any

import numpy as np

from serrate.fusion import float_errors, steps
from serrate.fusion.steps import Column
from serrate.fusion.values import DType, Numbers, UnfusableError

if TYPE_CHECKING:
    from serrate.fusion.recording import Recording

BOOL, INDEX, FLOAT = np.dtype(np.bool_), np.dtype(np.int64), np.dtype(np.float64)

_CHEAP = frozenset(
    """add subtract multiply divide negative positive absolute fabs square sqrt
    reciprocal sign maximum minimum fmax fmin floor ceil trunc rint copysign
    conjugate deg2rad rad2deg""".split()
)
_SILENT = frozenset(
    """less less_equal greater greater_equal equal not_equal logical_and logical_or
    logical_xor logical_not bitwise_and bitwise_or bitwise_xor invert left_shift
    right_shift isnan isinf isfinite signbit negative positive maximum minimum""".split()
)
"""They are cheap too, and raise no floating-point exception."""


@functools.cache
def item_of(dtype: DType) -> steps.Item:
    if _is_plain(dtype):
        return steps.Item(dtype.name, 1)
    if dtype.kind == "c" and dtype.itemsize <= 16:
        return steps.Item(f"float{4 * dtype.itemsize}", 2)
    return steps.Item(f"uint{8 * min(dtype.itemsize, 8)}", max(dtype.itemsize // 8, 1))


def _is_plain(dtype: DType) -> bool:
    """Whether kernels and chains compute with it."""
    return dtype.kind in "biu" or dtype.char in "fd"


@dataclasses.dataclass(frozen=True, slots=True)
class _Loop:
    function: steps.Function
    operands: tuple[DType, ...]
    results: tuple[DType, ...]
    is_silent: bool
    may_fail: bool
    runs_on_device: bool


@functools.lru_cache(maxsize=4096, typed=True)
def _loop(ufunc: np.ufunc, *types: Any) -> _Loop:
    """`types` are dtypes, and the classes of scalars. Python's own are weak."""
    given = [x if x is int or x is float or x is complex else np.dtype(x) for x in types]
    dtypes = ufunc.resolve_dtypes((*given, *[None] * ufunc.nout))
    operands, results = dtypes[: ufunc.nin], dtypes[ufunc.nin :]
    loops = [tuple(map(np.dtype, codes.replace("->", ""))) for codes in ufunc.types]
    if (
        any(dtype.kind not in "biufc" for dtype in dtypes)
        or dtypes not in loops
        or ufunc.nargs > 12
    ):
        raise UnfusableError(
            f"{ufunc.__name__} has no plain loop for {', '.join(map(str, operands))}"
        )
    name = ufunc.__name__
    is_numpys = getattr(np, name, None) is ufunc
    is_whole = all(dtype.kind in "biu" for dtype in dtypes)
    is_silent = is_numpys and (name in _SILENT or (is_whole and name in _CHEAP - {"reciprocal"}))
    may_fail = not is_numpys or (name == "power" and results[0].kind == "i")
    function = steps.ufunc(
        ufunc,
        loops.index(dtypes),
        [item_of(dtype) for dtype in operands],
        [item_of(dtype) for dtype in results],
        is_numpys and not may_fail and all(map(_is_plain, dtypes)),
        name not in _CHEAP | _SILENT,
        may_fail,
    )
    return _Loop(function, operands, results, is_silent, may_fail, function.runs_on_device)


@functools.cache
def logic() -> tuple[steps.Function, steps.Function]:
    """The functions of which preselections are made."""
    return (
        _loop(np.bitwise_and, BOOL, BOOL).function,
        _loop(np.greater_equal, INDEX, INDEX).function,
    )


def apply(recording: "Recording", ufunc: np.ufunc, operands: list[Any]) -> list[Numbers]:
    """The results of a ufunc on `Numbers` of one domain and on scalars, as awkward calls it."""
    types: list[Any] = [x.dtype if type(x) is Numbers else type(x) for x in operands]
    loop = _loop(ufunc, *types)
    if recording.is_device and not loop.runs_on_device:
        raise UnfusableError(f"{ufunc.__name__} of {loop.operands[0]} is left to CuPy")
    columns = []
    for operand, dtype in zip(operands, loop.operands, strict=True):
        if type(operand) is Numbers:
            domain = operand.domain
            columns.append(
                operand.column if operand.dtype == dtype else cast(recording, operand, dtype).column
            )
        else:
            columns.append(constant(recording, np.asarray(operand, dtype)))
    watch, is_check = float_errors.UNWATCHED, loop.may_fail
    if not (loop.is_silent or recording.is_device):
        watch, is_fatal = float_errors.current_policy().watch(ufunc.__name__)
        is_check |= is_fatal
    results = [Numbers(steps.apply(loop.function, columns, 0, watch), loop.results[0], domain)]
    for number in range(1, len(loop.results)):
        results.append(
            Numbers(
                steps.apply(loop.function, columns, number, watch), loop.results[number], domain
            )
        )
    if is_check:
        recording.require(results[0].column)
    return results


@functools.cache
def _cast(old: DType, new: DType) -> steps.Function:
    in_chain = _is_plain(old) and _is_plain(new)
    try:
        return steps.cast(old.char, new.char, item_of(old), item_of(new), in_chain)
    except ValueError as error:
        raise UnfusableError(f"{old} would be cast to {new}") from error


@functools.cache
def _may_warn(old: DType, new: DType) -> bool:
    is_whole = old.kind in "biu" and new.kind in "iu"
    return not (is_whole or new.kind == "b" or np.can_cast(old, new))


def cast(recording: "Recording", numbers: Numbers, dtype: DType) -> Numbers:
    if numbers.dtype == dtype:
        return numbers
    function = _cast(numbers.dtype, dtype)
    watch, is_check = float_errors.UNWATCHED, False
    if recording.is_device:
        if not function.runs_on_device:
            raise UnfusableError(f"a cast from {numbers.dtype} to {dtype} is left to CuPy")
    elif _may_warn(numbers.dtype, dtype):
        watch, is_check = float_errors.current_policy().watch("cast")
    column = steps.apply(function, [numbers.column], 0, watch)
    if is_check:
        recording.require(column)
    return Numbers(column, dtype, numbers.domain)


def constant(recording: "Recording", scalar: Any) -> Column:
    """Of a NumPy scalar, or an array without dimensions."""
    if scalar.itemsize > (8 if recording.is_device else 16):
        raise UnfusableError(f"a constant is {scalar.dtype}")
    return steps.constant(recording.graph, item_of(scalar.dtype), scalar.tobytes())


def filled(
    recording: "Recording", scalar: object, domain: Column, dtype: DType | None = None
) -> Numbers:
    """Without a `dtype`, a number of Python's is int64 or float64."""
    item = np.asarray(scalar) if dtype is None else np.asarray(scalar).astype(dtype)
    if recording.is_device and item.dtype.kind == "c":
        raise UnfusableError("a constant is complex")
    return Numbers(steps.fill(constant(recording, item), domain), item.dtype, domain)


def on_indices(recording: "Recording", ufunc: np.ufunc, *operands: Column | int) -> Column:
    """Arithmetic on int64 columns, which is no business of the user's `errstate`."""
    columns = [constant(recording, np.int64(x)) if isinstance(x, int) else x for x in operands]
    function = _loop(ufunc, *[INDEX] * len(operands)).function
    return steps.apply(function, columns, 0, float_errors.UNWATCHED)


def on_masks(ufunc: np.ufunc, *masks: Column) -> Column:
    return steps.apply(
        _loop(ufunc, *[BOOL] * len(masks)).function, masks, 0, float_errors.UNWATCHED
    )
