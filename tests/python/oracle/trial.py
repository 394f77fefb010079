"""Runs one drawn call, and says how its result is wrong, if it is."""

import contextlib
import math
import random
from unittest import mock

import awkward as ak
import numpy as np

from oracle import layouts
from oracle.calls import OPERATIONS
from serrate._repairs import columns, merging


def equal(found, right):
    if isinstance(right, list | tuple):
        return (
            type(found) is type(right)
            and len(found) == len(right)
            and all(map(equal, found, right))
        )
    if isinstance(right, dict):
        alike = isinstance(found, dict) and found.keys() == right.keys()
        return alike and all(equal(found[name], right[name]) for name in right)
    if isinstance(right, float) and isinstance(found, int | float):
        both_nan = math.isnan(found) and math.isnan(right)
        return both_nan or math.isclose(found, right, rel_tol=1e-5, abs_tol=1e-9)
    return found == right


def _outcome(function):
    """The result in plain values, or the exception."""
    try:
        with np.errstate(all="ignore"):
            result = function()
        if isinstance(result, ak.Array) and (fault := ak.validity_error(result)):
            return AssertionError(fault)
        return result.tolist() if hasattr(result, "tolist") else result
    except Exception as error:
        return error


@contextlib.contextmanager
def _thresholds(seed):
    """For odd seeds, a few items take the paths that spare memory."""
    with contextlib.ExitStack() as stack:
        if seed % 2:
            stack.enter_context(mock.patch.object(columns, "MOST_COLUMNS_FOR_AN_ITEM", 0))
            stack.enter_context(mock.patch.object(merging, "LEAST_WASTE", -(2**40)))
        yield


def fault(name, seed, backend="cpu"):
    """None if the call of that operation which the seed draws is right; else a report."""
    rng = random.Random(f"{name} {seed}")
    call = OPERATIONS[name](rng)
    arrays = {}

    def evaluate():
        for letter, operand in zip("abc", call.operands, strict=False):
            array = layouts.draw_array(rng, operand.kind, operand.values)
            arrays[letter] = (
                array if backend == "cpu" else ak.to_backend(ak.materialize(array), backend)
            )
        return eval(call.source, {"ak": ak, "np": np, **arrays})

    with _thresholds(seed):
        found = _outcome(evaluate)
    try:
        right = call.meaning()
    except IndexError as error:
        right = error
    if isinstance(found, IndexError) if isinstance(right, IndexError) else equal(found, right):
        return None
    lines = [f"{name}, seed {seed}: {call.source}"]
    for (letter, array), operand in zip(arrays.items(), call.operands, strict=False):
        lines += [f"  {letter} = {operand.values}", f"      as {_outline(array.layout)}"]
    return "\n".join([*lines, f"  gives {found!r}", f"  right {right!r}"])


def _outline(layout):
    name = type(layout).__name__.removesuffix("Array")
    if layout.is_record or layout.is_union:
        return f"{name}({', '.join(map(_outline, layout.contents))})"
    if layout.is_numpy:
        return f"{layout.dtype}{list(layout.shape)}"
    return name if layout.is_unknown else f"{name}({_outline(layout.content)})"
