"""What a scope does with each of awkward's functions, and with `array[where]`."""

import functools
from typing import Any

import awkward as ak
import numpy as np

from serrate.fusion import entering, overloads, recorder, settling, unfusing
from serrate.fusion.active import unfused
from serrate.fusion.function_calls import Concatenation, FunctionCall, parameters_of
from serrate.fusion.lowering import FUNCTIONS
from serrate.fusion.lowering.common import ACROSS_ROWS
from serrate.fusion.lowering.reducers import REDUCERS
from serrate.fusion.nodes import Array, pending_node
from serrate.fusion.operations import Head
from serrate.fusion.outcomes import Context
from serrate.fusion.scope import Scope
from serrate.fusion.slices import Slicing
from serrate.fusion.templates import OPERAND, template_of
from serrate.fusion.values import UnfusableError

_INSPECTING = frozenset({"backend", "fields", "is_tuple", "parameters", "type"})
"""They need no values."""

_GIVING_NO_BUFFERS = frozenset(
    {"to_list", "to_json", "to_parquet", "to_feather", "array_equal", "almost_equal"}
)

_WITHOUT_OWN_MEMORY = (ak.Array, str, int, float, type(None))
"""Arguments that have no buffer, or none that the scope does not know."""

_BY_ARRAY = (Slicing, OPERAND)


def get_item(scope: Scope, array: Array, where: Any) -> Any:
    cls = type(where)
    if cls is ak.Array:
        return recorder.record(scope, _BY_ARRAY, (array, where))
    operands = [array]
    try:
        first = where[0] if cls is tuple and where else where
        if isinstance(first, int | np.integer) or (
            type(first) is slice and (first.start, first.stop, first.step) != (None,) * 3
        ):
            raise UnfusableError(ACROSS_ROWS)
        template = template_of(where, operands, with_numbers=not _has_regular_lists(scope, array))
    except UnfusableError as error:
        operands = [array, *unfusing.arrays_in([where])]
        result = unfusing.fall_back(
            scope, Slicing.name, str(error), operands, lambda: ak.Array.__getitem__(array, where)
        )
        return unfusing.derived(scope, result)
    return recorder.record(scope, (Slicing, template), operands)


def _has_regular_lists(scope: Scope, array: Array) -> bool:
    """Then the numbers in a slice decide the type of its result."""
    node = pending_node(array) or entering.enter(scope, array)
    return node.kind.shape.has_regular_lists


def call_function(
    scope: Scope, function: Any, positional: tuple[Any, ...], keywords: dict[str, Any]
) -> Any:
    name = function.__name__
    is_awkwards = getattr(ak, name, None) is function
    if is_awkwards and name in _INSPECTING:
        return _inspect(function, positional, keywords)
    reason = "it is not one of the fused operations"
    if is_awkwards and name in FUNCTIONS:
        if name in REDUCERS:
            if (own := overloads.call_reducer(scope, function, positional, keywords)) is not None:
                return own
            if answer := _reduce_whole(scope, function, positional, keywords):
                return answer[0]
        try:
            head, operands, context = _parsed(name, positional, keywords)
        except UnfusableError as error:
            reason = str(error)
        else:
            return recorder.record(scope, head, operands, context)
    elif name.startswith("to_") and name not in ("to_regular", "to_backend"):
        reason = ""  # To leave awkward is to force a value, and no falling back.
    arguments, title = [*positional, *keywords.values()], f"ak.{name}"
    call = functools.partial(function, *positional, **keywords)
    if name in _GIVING_NO_BUFFERS:
        return unfusing.fall_back(scope, title, reason, list(unfusing.arrays_in(arguments)), call)
    result = unfusing.leave(scope, title, reason, arguments, call)
    brings_no_memory = is_awkwards and all(isinstance(x, _WITHOUT_OWN_MEMORY) for x in arguments)
    return unfusing.derived(scope, result) if brings_no_memory else result


def _inspect(function: Any, positional: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    nodes = [pending_node(x) if isinstance(x, ak.Array) else None for x in positional]
    if len(nodes) == 1 and nodes[0] is not None and not keywords:
        if function is ak.fields:
            return list(nodes[0].kind.fields)
        if function is ak.backend:
            return nodes[0].recording.backend.name
    arrays = [
        unfused(ak.Array, settling.virtual_layout(x, node), behavior=x._behavior) if node else x
        for x, node in zip(positional, nodes, strict=True)
    ]
    return unfused(function, *arrays, **keywords)


def _parsed(
    name: str, positional: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[Head, list[Any], Context | None]:
    numbers, (names, starred) = FUNCTIONS[name].numbers, parameters_of(name)
    operands: list[Any] = []
    templates = []
    for place, argument in enumerate(positional):
        keyword = names[place] if place < len(names) else starred
        templates.append(template_of(argument, operands, with_numbers=keyword in numbers))
    context, options = None, []
    for keyword, argument in keywords.items():
        if keyword in ("behavior", "attrs"):
            if argument is not None:
                context = Context(keywords.get("behavior"), keywords.get("attrs"))
        elif keyword != "highlevel":
            options.append(
                (keyword, template_of(argument, operands, with_numbers=keyword in numbers))
            )
        elif argument is not True:
            raise UnfusableError("it gives a layout")
    kind = Concatenation if name == "concatenate" else FunctionCall
    return (kind, name, tuple(templates), tuple(options)), operands, context


_IN_PARTS = {"any": "any", "all": "all", "count": "sum", "count_nonzero": "sum"}
"""The reducers whose results on all lists give that on the whole, and the reducer for this."""


def _reduce_whole(
    scope: Scope, function: Any, positional: tuple[Any, ...], keywords: dict[str, Any]
) -> list[Any]:
    """Reduces a pending array to one number, which awkward does on as few numbers as will serve.

    Gives a list of that number, or an empty one for any other call.
    """
    if len(positional) != 1 or not isinstance(positional[0], ak.Array):
        return []
    if keywords.get("axis") is not None or not keywords.keys() <= {"axis", "mask_identity"}:
        return []
    name, array = function.__name__, positional[0]
    if (node := pending_node(array)) is None:
        return []
    leaf = node.kind.shape.leaf
    if leaf.tag != "numbers" or leaf.dtype.kind not in "biufc":
        return []
    last = _IN_PARTS.get(name, "sum" if name == "sum" and leaf.dtype.kind in "biu" else None)
    if node.kind.ndim > 1 and node.view is None and not name.startswith("arg"):
        if last is not None and not keywords.get("mask_identity"):
            array, function = function(array, axis=-1), getattr(ak, last)
            while array.ndim > 1:
                array = function(array, axis=-1)
        else:
            array = ak.flatten(array, axis=None)
    call = functools.partial(function, array, **keywords)
    return [unfusing.fall_back(scope, f"ak.{name}", "", [array], call)]
