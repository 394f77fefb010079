"""Ufuncs, and the other operations that go number by number."""

import functools
from typing import TYPE_CHECKING, Any

import numpy as np

from serrate.fusion import functions, steps
from serrate.fusion.lowering.broadcasting import Results, broadcast
from serrate.fusion.lowering.common import Lowering, expect, lowers, on_numbers
from serrate.fusion.values import VALUE_TYPES, Lists, Numbers, Option, Record, UnfusableError, Value

if TYPE_CHECKING:
    from serrate.fusion.recording import Recording

_ABOVE_NUMBERS = VALUE_TYPES - {Numbers}


def ufunc(
    recording: "Recording", function: np.ufunc, operands: list[Any], *, has_regular_lists: bool
) -> Results:
    lists, inner = (None, None) if has_regular_lists else _in_same_lists(operands)
    if inner is not None:
        results = functions.apply(recording, function, inner)
        return results if lists is None else [lists.around(x) for x in results]

    def at_numbers(inner: list[Any], _: int) -> Results | None:
        return functions.apply(recording, function, inner) if are_numbers(inner) else None

    return broadcast(recording, operands, at_numbers, like_numpy=has_regular_lists)


def _in_same_lists(operands: list[Any]) -> tuple[Lists | None, list[Any] | None]:
    """Most operands need no broadcasting. Gives their lists, if any, and the numbers in those."""
    lists, inner, has_flat = None, [], False
    for operand in operands:
        if type(operand) is Lists and (lists is None or operand.offsets is lists.offsets):
            lists, operand = operand, operand.content
        elif type(operand) is Numbers:
            has_flat = True
        if type(operand) in _ABOVE_NUMBERS or (has_flat and lists is not None):
            return None, None
        inner.append(operand)
    return lists, inner


def are_numbers(operands: list[Any]) -> bool:
    return _ABOVE_NUMBERS.isdisjoint(map(type, operands))


def _one(recording: "Recording", function: np.ufunc, *operands: Any) -> Numbers:
    return functions.apply(recording, function, list(operands))[0]


def as_values(recording: "Recording", operands: list[Any]) -> list[Value]:
    """Scalars become columns of their own type."""
    domain = next(x.domain for x in operands if type(x) in VALUE_TYPES)
    return [
        x if type(x) in VALUE_TYPES else functions.filled(recording, x, domain) for x in operands
    ]


@lowers()
def values_astype(lowering: Lowering, array: Value, to: Any, including_unknown: bool) -> Value:
    def convert(numbers: Numbers) -> Numbers:
        converted = functions.cast(lowering.recording, numbers, np.dtype(to))
        return Numbers(converted.column, converted.dtype, converted.domain)

    return on_numbers(array, convert)


@lowers(numbers="fill_value")
def full_like(
    lowering: Lowering, array: Value, fill_value: Any, dtype: Any, including_unknown: bool
) -> Value:
    if type(fill_value) in VALUE_TYPES:
        raise UnfusableError("the fill value is an array")

    def fill(numbers: Numbers) -> Numbers:
        value = fill_value if dtype is None else np.asarray([fill_value], dtype)[0]
        item = np.full_like(np.empty((), numbers.dtype), value, dtype)
        return functions.filled(lowering.recording, item, numbers.domain)

    return on_numbers(array, fill)


@lowers()
def zeros_like(lowering: Lowering, array: Value, dtype: Any, including_unknown: bool) -> Value:
    return full_like(lowering, array, 0, dtype, including_unknown)


@lowers()
def ones_like(lowering: Lowering, array: Value, dtype: Any, including_unknown: bool) -> Value:
    return full_like(lowering, array, 1, dtype, including_unknown)


def replace_non_finite(
    recording: "Recording", numbers: Numbers, nan: Any, posinf: Any, neginf: Any
) -> Numbers:
    """As `numpy.nan_to_num`."""
    dtype, domain = numbers.dtype, numbers.domain
    if dtype.kind in "biu":
        return Numbers(numbers.column, dtype, domain)
    given = nan, posinf, neginf
    if dtype.kind != "f" or not are_numbers(list(given)):
        raise UnfusableError("it is fused for real numbers")
    specials = np.array([np.nan, np.inf, -np.inf], dtype)
    nan, posinf, neginf = (0 if type(x) is Numbers else x for x in given)
    replacements = np.nan_to_num(specials, nan=nan, posinf=posinf, neginf=neginf)
    column = numbers.column
    for special, replacement, own in zip(specials, replacements, given, strict=True):
        if special == replacement:
            continue
        if type(own) is Numbers:
            filler = functions.cast(recording, own, dtype)
        else:
            filler = functions.filled(recording, replacement, domain)
        if np.isnan(special):
            found = _one(recording, np.isnan, numbers)
        else:
            found = _one(recording, np.equal, numbers, special)
        column = steps.choose(found.column, filler.column, column)
    return Numbers(column, dtype, domain)


@lowers(numbers="nan posinf neginf")
def nan_to_num(
    lowering: Lowering, array: Value, copy: bool, nan: Any, posinf: Any, neginf: Any
) -> Value:
    if not VALUE_TYPES.isdisjoint(map(type, (nan, posinf, neginf))):
        raise UnfusableError("it is fused with numbers in place of the others")
    return on_numbers(
        array, lambda x: replace_non_finite(lowering.recording, x, nan, posinf, neginf)
    )


def are_close(
    recording: "Recording", a: Any, b: Any, rtol: Any, atol: Any, equal_nan: bool
) -> Numbers:
    """As `numpy.isclose`: `|a - b| <= atol + rtol * |b|` for a finite `b`, or `a == b`."""
    if {type(rtol), type(atol)} & VALUE_TYPES or not np.isfinite([rtol, atol]).all():
        raise UnfusableError("a tolerance is no finite number")
    b = functions.cast(recording, expect(b, Numbers), np.result_type(b.dtype, 1.0))
    of = functools.partial(_one, recording)
    with np.errstate(invalid="ignore"):
        distance = of(np.absolute, of(np.subtract, a, b))
        tolerance = of(np.add, atol, of(np.multiply, rtol, of(np.absolute, b)))
        is_near = of(np.less_equal, distance, tolerance)
    is_near = of(np.bitwise_and, is_near, of(np.isfinite, b))
    result = of(np.bitwise_or, is_near, of(np.equal, a, b))
    if not equal_nan:
        return result
    return of(np.bitwise_or, result, of(np.bitwise_and, of(np.not_equal, a, a), of(np.isnan, b)))


@lowers(numbers="a b rtol atol")
def isclose(lowering: Lowering, a: Any, b: Any, rtol: Any, atol: Any, equal_nan: bool) -> Value:
    recording = lowering.recording

    def at_numbers(inner: list[Any], _: int) -> Results | None:
        if not are_numbers(inner):
            return None
        first, second = as_values(recording, inner)
        return [are_close(recording, first, second, rtol, atol, equal_nan)]

    return broadcast(recording, [a, b], at_numbers, like_numpy=True)[0]


def is_flat(operand: Any) -> bool:
    """Whether no list lies above its numbers or records."""
    return type(operand.content if type(operand) is Option else operand) is not Lists


@lowers(numbers="arrays")
def broadcast_arrays(
    lowering: Lowering,
    arrays: tuple[Any, ...],
    depth_limit: int | None,
    broadcast_parameters_rule: str,
    left_broadcast: bool,
    right_broadcast: bool,
) -> Results:
    if not left_broadcast:
        raise UnfusableError("left_broadcast is off")

    def at_leaves(inner: list[Any], depth: int) -> Results | None:
        if depth == depth_limit or all(
            type(x) in (Numbers, Record) or type(x) not in VALUE_TYPES for x in inner
        ):
            return as_values(lowering.recording, inner)
        return None

    return broadcast(lowering.recording, list(arrays), at_leaves, like_numpy=right_broadcast)
