"""Awkward's broadcasting: brings values, and scalars among them, to the same rows."""

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from serrate.fusion import functions, steps
from serrate.fusion.lowering.common import ACROSS_ROWS, OPAQUE, only_items
from serrate.fusion.steps import Column
from serrate.fusion.values import (
    VALUE_TYPES,
    Lists,
    Opaque,
    Option,
    Relabel,
    UnfusableError,
    Value,
    optional,
    take,
)

if TYPE_CHECKING:
    from serrate.fusion.recording import Recording

Results = Sequence[Value]
Action = Callable[[list[Any], int], Results | None]
"""Takes the operands at a depth, from 1. Gives the results there, or None to go further down."""


def broadcast(
    recording: "Recording", operands: list[Any], action: Action, *, like_numpy: bool, depth: int = 1
) -> Results:
    """With `like_numpy`, awkward lines up regular dimensions from the right."""
    if like_numpy:
        _refuse_from_the_right(operands, depth)
    results = action(operands, depth)
    if results is not None:
        return results
    types = set(map(type, operands))
    if Opaque in types:
        raise UnfusableError(OPAQUE)
    if Option in types:
        mask, domain, inner = past_options(operands)
        results = broadcast(recording, inner, action, like_numpy=like_numpy, depth=depth)
        return [optional(mask, result, domain) for result in results]
    if Lists not in types:
        raise UnfusableError("it is not fused on records")
    lists, inner = past_lists(recording, operands)
    results = broadcast(recording, inner, action, like_numpy=like_numpy, depth=depth + 1)
    return [lists.around(result) for result in results]


def past_options(operands: list[Any]) -> tuple[Column | None, Column, list[Any]]:
    """The mask of the rows that no operand misses, its domain, and the operands on those rows."""
    options = [x for x in operands if type(x) is Option]
    masks = list({id(x.mask): x.mask for x in options if x.mask is not None}.values())
    if not masks:
        return None, options[0].domain, [x.content if type(x) is Option else x for x in operands]
    mask = functools.reduce(functools.partial(functions.on_masks, np.logical_and), masks)
    return mask, options[0].domain, [on_rows(x, mask) for x in operands]


def on_rows(operand: Any, mask: Column) -> Any:
    """An operand, or an option's content, on rows where it is not missing."""
    if type(operand) is not Option:
        return take(operand, steps.kept(mask)) if type(operand) in VALUE_TYPES else operand
    if operand.mask is mask:
        return operand.content
    kept = steps.kept(mask)
    return take(
        operand.content,
        kept if operand.mask is None else steps.gather(steps.slots(operand.mask), kept),
    )


def past_lists(recording: "Recording", operands: list[Any]) -> tuple[Lists, list[Any]]:
    """The lists that all operands get, and each operand's items in them."""
    candidates = [x for x in operands if type(x) is Lists]
    lists = candidates[0]
    if lists.size is not None:
        lists = min(candidates, key=lambda x: (x.size is not None, x.size == 1))
        if lists.size is not None and any(x.size not in (1, lists.size) for x in candidates):
            raise UnfusableError("regular lists differ in size")
    inner = []
    for operand in operands:
        if type(operand) is Lists and (operand.size != 1 or operand.offsets is lists.offsets):
            inner.append(items_beside(recording, operand, lists))
        elif type(operand) in VALUE_TYPES:
            rows = only_items(recording, operand) if type(operand) is Lists else operand
            inner.append(take(rows, steps.parents(lists.offsets)))
        else:
            inner.append(operand)
    return lists, inner


def items_beside(recording: "Recording", lists: Lists, model: Lists) -> Value:
    """The items of lists that must be as long as the model's, on the rows of the model's items."""
    if lists.offsets is model.offsets:
        return lists.content
    check = steps.same_lengths(lists.offsets, model.offsets)
    recording.require(check)
    return take(lists.content, Relabel(model.content.domain, check))


def _refuse_from_the_right(operands: list[Any], depth: int) -> None:
    """Below the top, numbers that meet regular lists are repeated as they are from the left."""
    depths = set()
    for operand in operands:
        if type(operand) in VALUE_TYPES:
            if (own := _regular_depth(operand)) is None:
                return
            depths.add(own)
    if len(depths if depth == 1 else depths - {1}) > 1:
        raise UnfusableError(ACROSS_ROWS if depth == 1 else "regular lists differ in depth")


def _regular_depth(value: Value) -> int | None:
    depth = 1
    while isinstance(value, Lists | Option):
        if type(value) is Lists:
            if value.size is None:
                return None
            depth += 1
        value = value.content
    return depth
