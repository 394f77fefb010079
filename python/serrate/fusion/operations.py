"""The calls that a scope records, each with its *operands* taken out: its arrays and its numbers.

A *head* is a hashable tuple of one of these classes and the arguments that make it.
"""

import functools
import inspect
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import awkward as ak
import numpy as np

from serrate.fusion.kinds import Shape
from serrate.fusion.lowering import FUNCTIONS, arithmetic, records, selection
from serrate.fusion.lowering.common import ACROSS_ROWS, Lowering
from serrate.fusion.nodes import AcrossRows, Node
from serrate.fusion.recording import Recording
from serrate.fusion.values import VALUE_TYPES, Numbers, Option, Record, UnfusableError, Value, optional

NUMBER_TYPES = frozenset({bool, int, float, complex, *(np.dtype(code).type for code in "?bBhHiIlLqQefdFD")})

OPERAND = type("Operand", (), {"__repr__": lambda _: "OPERAND"})()
"""Stands for an operand in a template."""


Head = tuple[Any, ...]


class Operation:
    name: str
    aligns = True
    """Whether its arrays go row by row."""
    is_lowered = True
    """Whether the values that it lowers to are its results."""
    marks_nodes = False
    """Whether it has a `mark`."""
    operand_shapes: tuple[Shape, ...]
    result_shape: Shape
    """Of its first result. Its `Outcome` sets these two."""

    def unfused(self, operands: list[Any], context: dict[str, Any]) -> Any:
        """Calls awkward. `context` may have a `behavior` and `attrs`."""
        raise NotImplementedError

    def prepare(self, examples: list[Any], shapes: tuple[Shape, ...]) -> None:
        """Learns what it can from the types of its arrays, once awkward has accepted them."""

    def lower(self, recording: Recording, operands: list[Any]) -> Sequence[Value]:
        raise NotImplementedError

    def mark(self, node: Node, first: Node, operands: list[Any]) -> None:
        """Says how a result gets its layout. `first` is the node of the first array."""

    def lowering(self, recording: Recording) -> Lowering:
        return Lowering(recording, self.result_shape, self.operand_shapes)


class Ufunc(Operation):
    def __init__(self, ufunc: np.ufunc) -> None:
        self._ufunc, self.name = ufunc, f"numpy.{ufunc.__name__}"

    def unfused(self, operands: list[Any], context: dict[str, Any]) -> Any:
        array = next(x for x in operands if isinstance(x, ak.Array))
        return ak.Array.__array_ufunc__(array, self._ufunc, "__call__", *operands)

    def prepare(self, examples: list[Any], shapes: tuple[Shape, ...]) -> None:
        self._has_regular_lists = any(shape.has_regular_lists for shape in shapes)

    def lower(self, recording: Recording, operands: list[Any]) -> Sequence[Value]:
        return arithmetic.ufunc(recording, self._ufunc, operands, has_regular_lists=self._has_regular_lists)


class FieldAccess(Operation):
    name = "a field"
    marks_nodes = True

    def __init__(self, field: str) -> None:
        self._field = field

    def unfused(self, operands: list[Any], context: dict[str, Any]) -> Any:
        return ak.Array.__getitem__(operands[0], self._field)

    def lower(self, recording: Recording, operands: list[Any]) -> Sequence[Value]:
        return [records.field_of(operands[0], self._field)]

    def mark(self, node: Node, first: Node, operands: list[Any]) -> None:
        if first.view is not None:
            node.entry, node.view = first.entry, (*first.view, self._field)


def as_number(argument: Any) -> Any:
    """The number in a NumPy or CuPy array without dimensions. Anything else stays."""
    if not is_buffer(argument) or argument.ndim > 0:
        return argument
    return (argument if type(argument) is np.ndarray else argument.get())[()]


def template_of(argument: Any, operands: list[Any], *, with_numbers: bool) -> Any:
    """A hashable form of an argument, whose operands are added to the list."""
    cls = type(argument)
    if cls is ak.Array:
        operands.append(argument)
        return OPERAND
    if cls is str or argument is None:
        return argument
    if cls in NUMBER_TYPES and not with_numbers:
        return cls, argument
    if cls is list or cls is tuple:
        return cls, *[template_of(x, operands, with_numbers=with_numbers) for x in argument]
    if cls is dict:
        return cls, tuple(argument), *[template_of(x, operands, with_numbers=with_numbers) for x in argument.values()]
    if cls is slice:
        parts = argument.start, argument.stop, argument.step
        return cls, *[template_of(x, operands, with_numbers=with_numbers) for x in parts]
    if is_buffer(argument) and argument.ndim == 0:
        return template_of(as_number(argument), operands, with_numbers=with_numbers)
    if cls in NUMBER_TYPES or is_buffer(argument) or isinstance(argument, ak.Array):
        operands.append(argument)
        return OPERAND
    if argument is Ellipsis or isinstance(argument, type | np.dtype | str):
        return object, argument
    raise UnfusableError(f"an argument is of the type {cls.__name__}")


def filled_in(template: Any, operands: Iterator[Any]) -> Any:
    if template is OPERAND:
        return next(operands)
    if type(template) is not tuple:
        return template
    cls = template[0]
    if cls is list or cls is tuple:
        return cls([filled_in(x, operands) for x in template[1:]])
    if cls is dict:
        return {k: filled_in(x, operands) for k, x in zip(template[1], template[2:], strict=True)}
    if cls is slice:
        return slice(*[filled_in(x, operands) for x in template[1:]])
    return template[1]


def is_buffer(argument: object) -> bool:
    """Whether it is a NumPy or a CuPy array, and of no subclass."""
    cls = type(argument)
    return cls is np.ndarray or (cls.__name__ == "ndarray" and cls.__module__ == "cupy")


class Slicing(Operation):
    """`array[where]`. The array is the first operand."""

    name = "a slice"

    def __init__(self, template: Any) -> None:
        self._template = template

    def unfused(self, operands: list[Any], context: dict[str, Any]) -> Any:
        return ak.Array.__getitem__(operands[0], filled_in(self._template, iter(operands[1:])))

    def prepare(self, examples: list[Any], shapes: tuple[Shape, ...]) -> None:
        self._depths = shapes[0].depths
        slicer = shapes[1] if len(shapes) == 2 else None
        if slicer is not None and slicer.tag == "option":
            slicer = slicer.content
        self._is_flat_index = slicer is not None and slicer.tag == "numbers" and slicer.dtype.kind != "b"
        self.aligns = not self._is_flat_index

    def lower(self, recording: Recording, operands: list[Any]) -> Sequence[Value]:
        value = operands[0]
        where = filled_in(self._template, iter(operands[1:]))
        if type(where) in VALUE_TYPES and not self._is_flat_index:
            return [selection.by_array(recording, value, where)]
        items = list(where) if type(where) is tuple else [where]
        names = [x for x in items if _is_fields(x)]
        items = self._without_ellipsis([x for x in items if not _is_fields(x)], bool(names))
        first, *rest = items or [slice(None)]
        if not all(x is None or _is_integer(x) or _is_range(x) for x in rest) or len(names) > 1 and list in map(type, names):
            raise UnfusableError("it is fused with an array in the first dimension alone")
        if type(first) in VALUE_TYPES:
            if rest and type(first) is not Numbers:
                raise UnfusableError("more follows a nested slicer")
            value = self._by_flat_index(recording, value, first) if self._is_flat_index else selection.by_array(recording, value, first)
        elif first != slice(None):
            raise UnfusableError(ACROSS_ROWS)
        for name in names:
            value = records.field_of(value, name) if type(name) is str else records.only_fields(value, name, self.result_shape.leaf.names)
        rest = [slice(*(x if x is None else int(x) for x in (item.start, item.stop, item.step))) if type(item) is slice else item if item is None else int(item) for item in rest]
        return [selection.within_rows(recording, value, rest)]

    def _without_ellipsis(self, items: list[Any], has_fields: bool) -> list[Any]:
        places = [k for k, x in enumerate(items) if x is Ellipsis]
        if not places:
            return items
        if len(places) > 1 or len(self._depths) > 1 or not VALUE_TYPES.isdisjoint(map(type, items)):
            raise UnfusableError("the ellipsis has no single meaning")
        spanned = min(self._depths) - sum(x is not None and x is not Ellipsis for x in items)
        return [*items[: places[0]], *[slice(None)] * spanned, *items[places[0] + 1 :]]

    def _by_flat_index(self, recording: Recording, value: Value, index: Value) -> Value:
        """The array is computed as a whole, and the plan of the index gathers from it."""
        present = index.content if type(index) is Option else index
        recording.reason = "it is indexed across rows"
        layout = recording.layout_of(value, self.operand_shapes[0])
        positions = selection.checked_positions(recording, present, layout.length)
        items = recording.entered(layout, self.operand_shapes[0], positions.domain, positions)
        return optional(index.mask, items, index.domain) if type(index) is Option else items


def _is_integer(item: object) -> bool:
    return type(item) is int or isinstance(item, np.integer)


def _is_range(item: Any) -> bool:
    return type(item) is slice and all(x is None or _is_integer(x) for x in (item.start, item.stop, item.step))


def _is_fields(item: Any) -> bool:
    return type(item) is str or (type(item) is list and bool(item) and all(type(x) is str for x in item))


@functools.cache
def parameters_of(name: str) -> tuple[list[str], str | None]:
    """The names of a function's positional parameters, and that of its `*args`."""
    parameters = inspect.signature(getattr(ak, name)).parameters.values()
    names = [x.name for x in parameters if x.kind is x.POSITIONAL_OR_KEYWORD]
    return names, next((x.name for x in parameters if x.kind is x.VAR_POSITIONAL), None)


class FunctionCall(Operation):
    """`ak.name(*positional, **keywords)`, of which it has the templates."""

    def __init__(self, name: str, positional: tuple[Any, ...], keywords: tuple[tuple[str, Any], ...]) -> None:
        self.name, self._function, self._lowering = f"ak.{name}", getattr(ak, name), FUNCTIONS[name]
        self._positional, self._keywords = positional, keywords
        self.aligns, self.marks_nodes = self._lowering.aligns, name == "to_packed"
        self._names, self._starred = parameters_of(name)

    def _arguments(self, operands: list[Any]) -> tuple[list[Any], dict[str, Any]]:
        rest = iter(operands)
        return [filled_in(x, rest) for x in self._positional], {k: filled_in(x, rest) for k, x in self._keywords}

    def unfused(self, operands: list[Any], context: dict[str, Any]) -> Any:
        positional, keywords = self._arguments(operands)
        return self._function(*positional, **keywords, **context)

    def prepare(self, examples: list[Any], shapes: tuple[Shape, ...]) -> None:
        positional, keywords = self._arguments(examples)
        bound = inspect.signature(self._function).bind(*positional, **keywords)
        bound.apply_defaults()
        self._defaults = {k: x for k, x in bound.arguments.items() if k not in ("highlevel", "behavior", "attrs")}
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
        named = self._defaults | dict(zip(self._names, positional, strict=False)) | keywords | self._axis
        if self._starred is not None:
            named[self._starred] = tuple(positional[len(self._names) :])
        return named

    def lower(self, recording: Recording, operands: list[Any]) -> Sequence[Value]:
        results = self._lowering.lower(self.lowering(recording), **self._named(*self._arguments(operands)))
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
        def join(layouts: list[Any]) -> Any:
            return self.unfused([ak.Array(layout) for layout in layouts], {})._layout

        node.across = AcrossRows(list(zip(operands, self.operand_shapes, strict=True)), join)
        node.depth = sys.maxsize


def _holds_no_array(argument: tuple[str, Any]) -> bool:
    """Whether an array, or a number, is wanted and something else is given."""
    name, given = argument
    if name in ("array", "x", "mask", "condition"):
        return not isinstance(given, ak.Array)
    if name in ("arrays", "args") and not isinstance(given, ak.Array):
        members = given.values() if type(given) is dict else given
    else:
        members = [given] if name in ("a", "b", "what", "fill_value") else []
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
