"""The operations `ak.name(...)`."""

import functools
import inspect
import sys
from collections.abc import Sequence
from typing import Any

import awkward as ak

from serrate.fusion import joining
from serrate.fusion.kinds import Shape
from serrate.fusion.lowering import FUNCTIONS
from serrate.fusion.lowering.common import Lowering
from serrate.fusion.nodes import AcrossRows, Node
from serrate.fusion.operations import Operation
from serrate.fusion.recording import Recording
from serrate.fusion.templates import NUMBER_TYPES, filled_in
from serrate.fusion.values import VALUE_TYPES, Record, UnfusableError, Value


@functools.cache
def parameters_of(name: str) -> tuple[list[str], str | None]:
    """The names of a function's positional parameters, and that of its `*args`."""
    parameters = inspect.signature(getattr(ak, name)).parameters.values()
    names = [x.name for x in parameters if x.kind is x.POSITIONAL_OR_KEYWORD]
    return names, next((x.name for x in parameters if x.kind is x.VAR_POSITIONAL), None)


class FunctionCall(Operation):
    """`ak.name(*positional, **keywords)`, of which it has the templates."""

    def __init__(
        self, name: str, positional: tuple[Any, ...], keywords: tuple[tuple[str, Any], ...]
    ) -> None:
        self.name, self._function, self._lowering = f"ak.{name}", getattr(ak, name), FUNCTIONS[name]
        self._positional, self._keywords = positional, keywords
        self.aligns, self.marks_nodes = self._lowering.aligns, name == "to_packed"
        self._names, self._starred = parameters_of(name)

    def _arguments(self, operands: list[Any]) -> tuple[list[Any], dict[str, Any]]:
        rest = iter(operands)
        return [filled_in(x, rest) for x in self._positional], {
            k: filled_in(x, rest) for k, x in self._keywords
        }

    def unfused(self, operands: list[Any], context: dict[str, Any]) -> Any:
        positional, keywords = self._arguments(operands)
        return self._function(*positional, **keywords, **context)

    def prepare(self, examples: list[Any], shapes: tuple[Shape, ...]) -> None:
        positional, keywords = self._arguments(examples)
        bound = inspect.signature(self._function).bind(*positional, **keywords)
        bound.apply_defaults()
        self._defaults = {
            k: x for k, x in bound.arguments.items() if k not in ("highlevel", "behavior", "attrs")
        }
        for name in (*self._names[: len(positional)], *keywords):
            self._defaults.pop(name, None)
        if any(map(_holds_no_array, bound.arguments.items())):
            raise UnfusableError("an argument would have to be converted to an array")
        self._axis = {}
        if "axis" in bound.arguments:
            arrays = [x for x in examples if isinstance(x, ak.Array)]
            self._axis = {"axis": _axis_from_zero(bound.arguments["axis"], arrays, shapes)}
        try:
            inspect.signature(self._lowering.lower).bind(None, **self._named(positional, keywords))
        except TypeError as error:
            raise UnfusableError(f"this awkward's {self.name} has other parameters") from error

    def _named(self, positional: list[Any], keywords: dict[str, Any]) -> dict[str, Any]:
        named = (
            self._defaults
            | dict(zip(self._names, positional, strict=False))
            | keywords
            | self._axis
        )
        if self._starred is not None:
            named[self._starred] = tuple(positional[len(self._names) :])
        return named

    def lower(self, recording: Recording, operands: list[Any]) -> Sequence[Value]:
        lowering = Lowering(recording, self.result_shape, self.operand_shapes)
        results = self._lowering.lower(lowering, **self._named(*self._arguments(operands)))
        return [results] if type(results) in VALUE_TYPES else results

    def mark(self, node: Node, first: Node, operands: list[Any]) -> None:
        node.packs = True


class Concatenation(FunctionCall):
    """At axis 0, it is put off until its result is needed, and awkward then joins the arrays."""

    def prepare(self, examples: list[Any], shapes: tuple[Shape, ...]) -> None:
        super().prepare(examples, shapes)
        self._is_across = self._axis["axis"] == 0 and len(shapes) == len(examples) > 1
        self.aligns, self.marks_nodes = not self._is_across, self._is_across
        self.is_lowered = not self._is_across

    def lower(self, recording: Recording, operands: list[Any]) -> Sequence[Value]:
        if not self._is_across:
            return super().lower(recording, operands)
        return [Record({str(k): x for k, x in enumerate(operands)}, operands[0].domain)]

    def mark(self, node: Node, first: Node, operands: list[Any]) -> None:
        shape, node.depth = self.result_shape, sys.maxsize
        mergebool = self._named(*self._arguments(operands))["mergebool"]
        parts = list(zip(operands, self.operand_shapes, strict=True))
        node.across = joining.of_numbers(node.recording, parts, shape) or AcrossRows(
            parts, functools.partial(ak.concatenate, mergebool=mergebool, highlevel=False)
        )


_NUMBERS_OR_ARRAYS = frozenset("a b what fill_value nan posinf neginf rtol atol".split())


def _holds_no_array(argument: tuple[str, Any]) -> bool:
    """Whether an array, or a number, is wanted and something else is given."""
    name, given = argument
    if given is None and name in ("posinf", "neginf"):
        return False
    if name in ("array", "x", "mask", "condition"):
        return not isinstance(given, ak.Array)
    if name in ("arrays", "args") and not isinstance(given, ak.Array):
        members = given.values() if type(given) is dict else given
    else:
        members = [given] if name in _NUMBERS_OR_ARRAYS else []
    return not all(type(x) in NUMBER_TYPES or isinstance(x, ak.Array) for x in members)


def _axis_from_zero(axis: Any, arrays: list[Any], shapes: tuple[Shape, ...]) -> int | None:
    if isinstance(axis, str):
        axis = next(x.named_axis[axis] for x in arrays if axis in x.named_axis)
    if axis is None or axis >= 0:
        return None if axis is None else int(axis)
    depths = frozenset().union(*(shape.depths for shape in shapes))
    if len(depths) > 1 or min(depths) + axis < 0:
        raise UnfusableError("its axis counts from leaves of different depths")
    return int(min(depths) + axis)
