"""Runs an operation within a scope as it runs under `install()`."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import awkward as ak
import numpy as np

from serrate.fusion import entering, report, settling
from serrate.fusion.active import unfused
from serrate.fusion.nodes import MADE
from serrate.fusion.scope import Scope
from serrate.fusion.templates import is_buffer


def fall_back(
    scope: Scope, name: str, reason: str, operands: Iterable[Any], call: Callable[[], Any]
) -> Any:
    """Computes the operands first. Without a `reason`, the report shows only that."""
    settling.settle([x for x in operands if isinstance(x, ak.Array)], f"{name} needs it")
    for operand in operands:
        if isinstance(operand, ak.Array):
            entering.examine(scope, operand)
        elif is_buffer(operand):
            entering.share(scope, operand)
    start = time.perf_counter()
    try:
        return unfused(call)
    except Exception:
        settling.run_checks(scope, f"{name} has failed")  # An earlier error comes first.
        raise
    finally:
        seconds = time.perf_counter() - start
        report.totals.unfused_seconds += seconds
        if reason:
            report.totals.note(f"{name}: {reason}", seconds, fell_back=True)


def derived(scope: Scope, result: Any) -> Any:
    """Awkward has made it from operands whose shared buffers are known, so it has no others."""
    for array in result if type(result) in (list, tuple) else [result]:
        if isinstance(array, ak.Array) and array.__dict__.get(MADE) == -scope.number:
            array.__dict__[MADE] = scope.number
    return result


def leave(
    scope: Scope, name: str, reason: str, arguments: Iterable[Any], call: Callable[[], Any]
) -> Any:
    """For a call that may hand out the memory of its arguments, unless it gives an array."""
    operands = list(arrays_in(arguments))
    result = fall_back(scope, name, reason, operands, call)
    if not isinstance(result, ak.Array | ak.Record | np.generic | int | float | str):
        for array in operands:
            if isinstance(array, ak.Array) and not (
                type(result) is np.ndarray and array._layout.backend.name == "cuda"
            ):
                entering.expose_array(scope, array)
    return result


def arrays_in(arguments: Iterable[Any], depth: int = 2) -> Iterator[Any]:
    for argument in arguments:
        if type(argument) in (list, tuple, dict):
            if depth > 0:
                yield from arrays_in(
                    argument.values() if type(argument) is dict else argument, depth - 1
                )
        elif is_buffer(argument) or isinstance(argument, ak.Array):
            yield argument
