"""The package vector. Each method is a `dispatch`, which picks a formula for raw buffers."""

import functools
import importlib
import pkgutil
import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

import awkward as ak
import numpy as np

from serrate._changes import Changes, routed
from serrate.fusion import macros, recorder
from serrate.fusion.active import current
from serrate.fusion.formulas import Formula
from serrate.fusion.kinds import Kind
from serrate.fusion.lowering.arithmetic import are_numbers
from serrate.fusion.lowering.broadcasting import Results, broadcast
from serrate.fusion.operations import Operation
from serrate.fusion.recording import Recording
from serrate.fusion.templates import NUMBER_TYPES, is_buffer
from serrate.fusion.values import Value

MODULE = "vector.backends.awkward"

Function = Callable[..., Any]


def only_reads(caller: FrameType) -> bool:
    """Whether it is vector that asks for a layout. It often does, and never writes to one."""
    return str(caller.f_globals.get("__name__")).startswith("vector.")


def _library_of(array: Any) -> Any:
    """Vector's choice of NumPy or CuPy, which is the first argument of each formula."""
    return sys.modules[MODULE].VectorAwkward.lib.fget(array)


class Transform(Operation):
    def __init__(self, formula: Function) -> None:
        self._function, self.name = formula, f"vector's {formula.__module__.rpartition('.')[2]}"
        self._formula = Formula(functools.partial(formula, np))

    def example_of(self, kind: Kind) -> Any:
        """On a typetracer, the types of scalars would count."""
        return kind.form.length_zero_array()

    def unfused(self, operands: list[Any], context: dict[str, Any]) -> Any:
        library = _library_of(next(x for x in operands if isinstance(x, ak.Array)))
        return sys.modules[MODULE].awkward_transform(self._function)(library, *operands)

    def lower(self, recording: Recording, operands: list[Any]) -> Sequence[Value]:
        def at_numbers(inner: list[Any], _: int) -> Results | None:
            return self._formula.apply(recording, inner) if are_numbers(inner) else None

        has_regular_lists = any(shape.has_regular_lists for shape in self.operand_shapes)
        return broadcast(recording, operands, at_numbers, like_numpy=has_regular_lists)


def _transform(original: Function, self: Any, *arguments: Any, **keywords: Any) -> Any:
    scope, operands = current(), arguments[1:]
    if scope is None or not getattr(self.func, "__awkward_transform_allowed__", True):
        return original(self, *arguments, **keywords)
    others = [x for x in operands if not isinstance(x, ak.Array)]
    are_plain = all(type(x) in NUMBER_TYPES or is_buffer(x) for x in others)
    if keywords or len(others) == len(operands) or not are_plain:
        return original(self, *arguments, **keywords)
    return recorder.record(scope, (Transform, self.func), operands)


def _dispatch(original: Function, *arguments: Any, **keywords: Any) -> Any:
    scope = current()
    if scope is None or keywords:
        return original(*arguments, **keywords)
    return macros.call(scope, original, arguments, sys.modules["vector"]._awkward_registered)


def put_in(changes: Changes) -> None:
    """Releases before 1.6 have no `awkward_transform`: their formulas are awkward's ufuncs."""
    module = sys.modules[MODULE]
    if hasattr(module, "awkward_transform"):
        changes.wrap(module.awkward_transform, "__call__", lambda call: routed(call, _transform))
    package = importlib.import_module("vector._compute")
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        method = importlib.import_module(found.name)
        if hasattr(method, "dispatch"):
            changes.wrap(method, "dispatch", lambda dispatch: routed(dispatch, _dispatch))
