"""Broadcasting of the layouts that awkward's own steps get wrong."""

from collections.abc import Sequence
from typing import Any

import awkward as ak
import numpy as np
from awkward import _broadcasting
from awkward.contents import Content, NumpyArray, RegularArray, UnmaskedArray

from serrate._repairs.layouts import is_lists, is_text
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of, unmasked
from serrate._repairs.steps import Descend, Results, WithStep, is_settled, layouts_among


def _into_regular_lists(inputs: Sequence[Any], descend: Descend) -> Results | None:
    layouts = layouts_among(inputs)
    lists = list(filter(is_lists, layouts))
    if not 0 < len(lists) < len(layouts) or not all(one.is_regular for one in lists):
        return None
    if any(
        one.is_option or not is_settled(one) or (one.is_regular and is_text(one)) for one in layouts
    ):
        return None
    is_item = [isinstance(one, Content) and not is_lists(one) for one in inputs]
    return descend(
        [RegularArray(one, 1) if wrap else one for one, wrap in zip(inputs, is_item, strict=True)]
    )


def _step_into_regular_lists(
    original: Function,
    backend: object,
    inputs: Sequence[Any],
    action: Function,
    depth: int,
    *rest: Any,
) -> Any:
    options = rest[-1]
    may_be_regular = options["numpy_to_regular"] or RegularArray in map(type, inputs)
    if depth and may_be_regular and options["left_broadcast"]:
        action = WithStep(action, _into_regular_lists)
    return original(backend, inputs, action, depth, *rest)


def _fills_regular_lists() -> bool:
    lists = RegularArray(layout_of([[1], []]), 2)
    return all(gives(ak.broadcast_arrays(lists, [item])[1], [[[item], []]]) for item in ("a", 7))


INTO_REGULAR = Repair(
    "broadcast_into_regular",
    "a number or a string for each row broadcasts into regular lists of lists",
    _fills_regular_lists,
    {"_broadcasting:apply_step": _step_into_regular_lists},
)


def _named_lists_as_options(inputs: Sequence[Any], descend: Descend) -> Results | None:
    """Awkward gives each result's option the parameters of its input, whatever node that is."""
    layouts = layouts_among(inputs)
    named = [one for one in layouts if one.is_list and one._parameters]
    if not named or not any(one.is_option for one in layouts) or not all(map(is_settled, layouts)):
        return None
    return descend(
        [UnmaskedArray(one) if any(one is it for it in named) else one for one in inputs]
    )


def _with_own_parameters(original: Function, inputs: Any, action: Function, **options: Any) -> Any:
    if options.get("broadcast_parameters_rule") == "one_to_one":
        action = WithStep(action, _named_lists_as_options)
    return original(inputs, action, **options)


STRINGS_BESIDE_OPTIONS = Repair(
    "strings_beside_options",
    "broadcast_arrays takes strings beside values that may be missing",
    lambda: gives(ak.broadcast_arrays(["a", "b"], [1, None])[0], ["a", None]),
    {"_broadcasting:broadcast_and_apply": _with_own_parameters},
)


def _past_unmasked(inputs: Sequence[Any], descend: Descend) -> Results | None:
    """Awkward puts the results in an UnmaskedArray, which cannot hold an option or an index."""
    layouts = layouts_among(inputs)
    options = [one for one in layouts if one.is_option]
    if (
        not options
        or any(not one.is_unmasked for one in options)
        or not all(map(is_settled, layouts))
    ):
        return None
    results = descend([one.content if type(one) is UnmaskedArray else one for one in inputs])
    rule = descend.context["options"]["broadcast_parameters_rule"]
    given = [_broadcasting.parameters_of(one) for one in inputs]
    parameters = _broadcasting.BROADCAST_RULE_TO_FACTORY_IMPL[rule](given, len(results))
    pairs = zip(results, parameters, strict=True)
    return tuple(UnmaskedArray.simplified(one, parameters=its) for one, its in pairs)


def _step_past_unmasked(
    original: Function, backend: object, inputs: Sequence[Any], action: Function, *rest: Any
) -> Any:
    if UnmaskedArray in map(type, inputs):
        action = WithStep(action, _past_unmasked)
    return original(backend, inputs, action, *rest)


PAST_UNMASKED = Repair(
    "broadcast_unmasked",
    "mask and where take Arrow's columns that may have nulls and have none",
    lambda: gives(ak.mask([1], unmasked([False])), [None]),
    {"_broadcasting:apply_step": _step_past_unmasked},
)


def _step_with_regular_rows(
    original: Function, backend: object, inputs: Sequence[Any], *rest: Any
) -> Any:
    """A ufunc hands NumPy's arrays to NumPy, which would align their rows with the columns."""
    if len({one._data.ndim for one in inputs if type(one) is NumpyArray}) > 1:
        inputs = [one.to_RegularArray() if type(one) is NumpyArray else one for one in inputs]
    return original(backend, inputs, *rest)


def _adds_to_rows() -> bool:
    numbers = layout_of([[1, 2]])
    rows = numbers.copy(content=NumpyArray(np.zeros((2, 2))))
    return gives(np.add(ak.Array(numbers), ak.Array(rows)), [[[1, 1], [2, 2]]])


INTO_ROWS = Repair(
    "broadcast_into_rows",
    "numbers in lists broadcast into the rows of a NumPy array in lists",
    _adds_to_rows,
    {"_broadcasting:apply_step": _step_with_regular_rows},
)
