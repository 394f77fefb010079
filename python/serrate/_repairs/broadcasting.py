"""Broadcasting of the layouts that awkward's own steps get wrong."""

from collections.abc import Sequence
from typing import Any

import awkward as ak
import numpy as np
from awkward import _broadcasting
from awkward.contents import Content, NumpyArray, RegularArray, UnmaskedArray

from serrate._repairs.layouts import is_lists
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of, numbers, unmasked
from serrate._repairs.steps import Descend, Results, WithStep, is_settled, layouts_among


def _into_regular_lists(inputs: Sequence[Any], descend: Descend) -> Results | None:
    """Awkward repeats an item for each of a list beside it only if the lists vary in length."""
    layouts = layouts_among(inputs)
    lists = list(filter(is_lists, layouts))
    if not descend.context["options"]["left_broadcast"] or not 0 < len(lists) < len(layouts):
        return None
    if any(one.is_regular != is_lists(one) for one in layouts):
        return None
    return descend([RegularArray(one, 1) if _is_item(one) else one for one in inputs])


def _is_item(one: object) -> bool:
    return isinstance(one, Content) and not is_lists(one)


def _past_unmasked(inputs: Sequence[Any], descend: Descend) -> Results:
    """Awkward puts the results in an UnmaskedArray, which cannot hold an option or an index."""
    results = descend([one.content if type(one) is UnmaskedArray else one for one in inputs])
    rule = descend.context["options"]["broadcast_parameters_rule"]
    given = [_broadcasting.parameters_of(one) for one in inputs]
    parameters = _broadcasting.BROADCAST_RULE_TO_FACTORY_IMPL[rule](given, len(results))
    pairs = zip(results, parameters, strict=True)
    return tuple(UnmaskedArray.simplified(one, parameters=its) for one, its in pairs)


def _step(inputs: Sequence[Any], descend: Descend) -> Results | None:
    layouts = layouts_among(inputs)
    if not all(map(is_settled, layouts)):
        return None
    if options := [one for one in layouts if one.is_option]:
        return _past_unmasked(inputs, descend) if all(one.is_unmasked for one in options) else None
    return _into_regular_lists(inputs, descend)


def _with_regular_rows(inputs: Sequence[Any]) -> Sequence[Any]:
    """A ufunc hands NumPy's arrays to NumPy, which would align their rows with the columns."""
    if len({len(one.inner_shape) for one in inputs if type(one) is NumpyArray}) <= 1:
        return inputs
    return [one.to_RegularArray() if type(one) is NumpyArray else one for one in inputs]


def _watching(
    original: Function,
    backend: object,
    inputs: Sequence[Any],
    action: Function,
    depth: int,
    depth_context: object,
    lateral_context: object,
    options: object,
) -> Any:
    """Every step of every ufunc comes this way, so three faults share one quick look."""
    for one in inputs:
        kind = type(one)
        is_regular = (kind is RegularArray and depth) or (kind is NumpyArray and one._data.ndim > 1)
        if is_regular or kind is UnmaskedArray:
            inputs, action = _with_regular_rows(inputs), WithStep(action, _step)
            break
    return original(backend, inputs, action, depth, depth_context, lateral_context, options)


def _broadcasts_rightly() -> bool:
    flat, regular = layout_of([[1, 2]]), RegularArray(layout_of([[1], []]), 2)
    rows = flat.copy(content=numbers([[0, 0], [0, 0]], int))
    return (
        gives(ak.mask(layout_of([1]), unmasked([False])), [None])
        and gives(np.add(ak.Array(flat), ak.Array(rows)), [[[1, 1], [2, 2]]])
        and all(gives(ak.broadcast_arrays(regular, [x])[1], [[[x], []]]) for x in ("a", 7))
    )


BROADCASTING = Repair(
    "broadcasting",
    "items broadcast into regular lists and NumPy's rows, and past Arrow's options without nulls",
    _broadcasts_rightly,
    {"_broadcasting:apply_step": _watching},
)


def _named_lists_as_options(inputs: Sequence[Any], descend: Descend) -> Results | None:
    """Awkward gives each result's option the parameters of its input, whatever node that is."""
    layouts = layouts_among(inputs)
    if not any(one.is_option for one in layouts) or not all(map(is_settled, layouts)):
        return None
    if not any(map(_is_named_list, layouts)):
        return None
    return descend([UnmaskedArray(one) if _is_named_list(one) else one for one in inputs])


def _is_named_list(one: Any) -> bool:
    return isinstance(one, Content) and one.is_list and bool(one._parameters)


def _with_own_parameters(original: Function, inputs: Any, action: Function, **options: Any) -> Any:
    if options.get("broadcast_parameters_rule") == "one_to_one":
        action = WithStep(action, _named_lists_as_options)
    return original(inputs, action, **options)


STRINGS_BESIDE_OPTIONS = Repair(
    "strings_beside_options",
    "broadcast_arrays takes strings beside values that may be missing",
    lambda: gives(ak.broadcast_arrays(["a", "b"], layout_of([1, None]))[0], ["a", None]),
    {"_broadcasting:broadcast_and_apply": _with_own_parameters},
)
