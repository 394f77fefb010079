"""concatenate along an inner axis, where a missing list counts as an empty one."""

from collections.abc import Sequence
from typing import Any

import awkward as ak
from awkward.contents import Content, IndexedOptionArray, NumpyArray, RegularArray

from serrate._repairs.layouts import Layout, has_values
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, numbers
from serrate._repairs.steps import layouts_among


def _concatenating_rows(original: Function, inputs: Any, action: Function, **options: Any) -> Any:
    """Awkward counts regular rows by their items, so that empty ones are lost."""
    if getattr(action, "__module__", "") != "awkward.operations.ak_concatenate":
        return original(inputs, action, **options)

    def mended(inputs: Sequence[Any], **context: object) -> Any:
        layouts = layouts_among(inputs)
        if any(one.is_option for one in layouts):
            inputs = [_as_lists(one, layouts[0]) for one in inputs]
        results = action(inputs, **context)
        if results and results[0].is_regular and has_values(results[0]):
            return (results[0].copy(zeros_length=layouts[0].length),)
        return results

    return original(inputs, mended, **options)


def _as_lists(one: Any, beside: Layout) -> Layout:
    """Beside an option, awkward takes neither a number nor NumPy's rows for lists."""
    if not isinstance(one, Content):
        nplike = beside.backend.nplike
        column = nplike.broadcast_to(nplike.asarray([one]), (beside.length,))
        return RegularArray(NumpyArray(column, backend=beside.backend), 1)
    if one.is_option and one.content.is_numpy:
        return one.copy(content=one.content.to_RegularArray())
    return one


def _concatenates_rows() -> bool:
    missing = IndexedOptionArray(ak.index.Index64([-1]), numbers([[0, 0]], float))
    return gives(ak.concatenate([numbers([[]], float)] * 2, axis=1), [[]]) and gives(
        ak.concatenate([missing, [[1]]], axis=1), [[1]]
    )


CONCATENATE_ROWS = Repair(
    "concatenate_rows",
    "concatenate along an inner axis takes numbers and regular rows, also empty or missing ones",
    _concatenates_rows,
    {"_broadcasting:broadcast_and_apply": _concatenating_rows},
)
