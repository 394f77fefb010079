"""ak.where with missing lists, strings and records.

Awkward broadcasts what lies under the masks, and then the masks, which is right for numbers alone.
Here a missing condition gives a missing result, and a missing list of x or y stands for a list of
missing items, which shows only where it is chosen.
"""

import operator
from collections.abc import Sequence
from typing import Any

import awkward as ak
import numpy as np
from awkward.contents import Content, IndexedOptionArray, ListOffsetArray, RegularArray

from serrate._repairs.layouts import Layout, is_lists, packed_lists, presence
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of
from serrate._repairs.steps import Descend, Results, WithStep, is_settled, layouts_among
from serrate._repairs.surplus import without_surplus


def _past_options(inputs: Sequence[Any], descend: Descend) -> Results | None:
    layouts, (*choices, condition) = layouts_among(inputs), inputs
    options = [one for one in layouts if one.is_option]
    if not options or not all(map(is_settled, layouts)):
        return None
    if all(type(one) is ak.contents.UnmaskedArray for one in options):
        return None
    if all(_is_numbers(one.content if one.is_option else one) for one in layouts):
        trimmed = [without_surplus(one) if isinstance(one, Content) else one for one in inputs]
        return None if all(map(operator.is_, trimmed, inputs)) else descend(trimmed)
    if condition.is_option:
        _, kept, index = presence(condition)._nextcarry_outindex()
        rest = [one._carry(kept, False) if isinstance(one, Content) else one for one in choices]
        [result] = descend([*rest, condition.project()])
        return (IndexedOptionArray.simplified(index, result),)
    if not is_lists(condition):
        return None
    return descend([*(_option_inside(one, layouts) for one in choices), condition])


def _is_numbers(layout: Layout) -> bool:
    return layout.is_numpy and len(layout.shape) == 1


def _option_inside(choice: Any, layouts: list[Layout]) -> Any:
    """Lists of items that may be missing, in place of lists or items that may be."""
    if not isinstance(choice, Content) or not choice.is_option:
        return choice
    nplike, content = choice.backend.nplike, choice.content
    if content.is_numpy and len(content.shape) > 1:
        choice = choice.copy(content=content.to_RegularArray())
    if not is_lists(choice.content):
        return RegularArray(choice, 1)
    is_present, lists = choice.mask_as_bool(valid_when=True), choice.project()
    if lists.is_regular:
        counts = nplike.full(choice.length, nplike.shape_item_as_index(lists.size), dtype=np.int64)
        items = lists.to_packed(False).content
    else:
        counts = _lengths(choice, _lengths_beside(layouts))
        items = packed_lists(lists).content
    if not nplike.known_data:
        inner = IndexedOptionArray.simplified(ak.index.Index64(counts), items)
    else:
        is_kept = nplike.repeat(is_present, counts)
        index = nplike.where(is_kept, nplike.cumsum(is_kept) - 1, nplike.asarray(-1))
        inner = IndexedOptionArray.simplified(ak.index.Index64(index), items)
    if lists.is_regular:
        return RegularArray(inner, lists.size, choice.length)
    offsets = nplike.concat([nplike.zeros(1, dtype=np.int64), nplike.cumsum(counts)])
    return ListOffsetArray(ak.index.Index64(offsets), inner)


def _lengths(lists: Layout, otherwise: Any) -> Any:
    """Of each list; `otherwise` where it is missing."""
    counts = ak.num(lists, axis=1, highlevel=False)
    if not counts.is_option:
        return counts.to_packed().data
    nplike = lists.backend.nplike
    own = ak.fill_none(counts, 0, highlevel=False).to_packed().data
    return nplike.where(counts.mask_as_bool(valid_when=True), own, otherwise)


def _lengths_beside(layouts: list[Layout]) -> Any:
    """How long the result's lists are. A regular list of one item takes the others' length."""
    *choices, condition = layouts
    lengths = _lengths(condition, None)
    if condition.is_regular:
        for choice in choices:
            content = choice.content if choice.is_option else choice
            if is_lists(content) and not content.is_regular:
                lengths = _lengths(choice, lengths)
    return lengths


def _mending_where(original: Function, inputs: Any, action: Function, **options: Any) -> Any:
    if options.get("function_name") == "ak.where":
        action = WithStep(action, _past_options)
    return original(inputs, action, **options)


WHERE = Repair(
    "where",
    "where takes missing lists, strings and records",
    lambda: gives(
        ak.where(layout_of([[True], None]), layout_of([[1], None]), layout_of([0, 0])), [[1], None]
    ),
    {"_broadcasting:broadcast_and_apply": _mending_where},
)
