"""Adding, finding, filling and dropping missing values."""

import functools
from typing import TYPE_CHECKING, Any

import numpy as np

from serrate.fusion import functions, steps
from serrate.fusion.functions import on_indices
from serrate.fusion.kinds import Shape
from serrate.fusion.lowering.broadcasting import Results, broadcast
from serrate.fusion.lowering.common import (
    OPAQUE,
    Lowering,
    expect,
    flags,
    for_items,
    guided,
    lowers,
    map_fields,
    on_lists,
    present,
    without_missing_items,
)
from serrate.fusion.values import (
    Lists,
    Numbers,
    Opaque,
    Option,
    Picks,
    Record,
    Relabel,
    UnfusableError,
    Value,
    optional,
    take,
)

if TYPE_CHECKING:
    from serrate.fusion.recording import Recording


@lowers()
def mask(lowering: Lowering, array: Value, mask: Value, valid_when: bool) -> Value:
    def at_flags(inner: list[Any], _: int) -> Results | None:
        value, found = inner
        if type(found) is not Numbers:
            return None
        column = found.column if valid_when else functions.on_masks(np.logical_not, found.column)
        return [optional(column, take(value, steps.kept(column)), found.domain)]

    return broadcast(lowering.recording, [array, mask], at_flags, like_numpy=False)[0]


@lowers()
def is_none(lowering: Lowering, array: Value, axis: int) -> Value:
    def test(value: Value, shape: Shape, depth: int) -> Value | None:
        if depth != axis or shape.tag != "numbers":
            return None
        if type(value) is Opaque:
            raise UnfusableError(OPAQUE)
        if type(value) is Option and value.mask is not None:
            return flags(functions.on_masks(np.logical_not, value.mask))
        return functions.filled(lowering.recording, False, value.domain)

    return guided(array, lowering.shape, test)


def empty_where_missing(value: Value) -> Lists:
    if type(value) is not Option:
        return expect(value, Lists)
    lists = expect(value.content, Lists)
    if value.mask is None:
        return lists
    offsets = steps.counted_offsets(steps.spread(steps.sizes(lists.offsets), value.mask))
    return Lists(offsets, take(lists.content, Relabel(offsets)), value.domain, None)


@lowers(numbers="value")
def fill_none(lowering: Lowering, array: Value, value: Any, axis: int | None) -> Value:
    if not (
        isinstance(value, int | float | complex | np.generic) or (type(value) is list and not value)
    ):
        raise UnfusableError("the value is neither a number nor an empty list")
    return guided(array, lowering.shape, functools.partial(_fill, lowering.recording, value, axis))


def _fill(
    recording: "Recording", value: Any, axis: int | None, found: Value, shape: Shape, depth: int
) -> Value | None:
    if type(found) is Opaque:
        raise UnfusableError(OPAQUE)
    if type(found) is Option and axis in (None, depth):
        if axis is None:
            fill = functools.partial(_fill, recording, value, axis)
            found = Option(found.mask, guided(found.content, shape, fill, depth), found.domain)
        return _filled(recording, found, value, shape)
    return found if type(found) is Numbers or (type(found) is Lists and depth == axis) else None


def _filled(recording: "Recording", option: Option, value: Any, shape: Shape) -> Value:
    if isinstance(value, list):
        return empty_where_missing(option)
    if shape.tag != "numbers":
        raise UnfusableError(f"the result has the type {shape}")
    numbers = functions.cast(recording, expect(option.content, Numbers), shape.dtype)
    column = numbers.column
    if option.mask is not None:
        filler = functions.filled(recording, value, option.domain, shape.dtype).column
        column = steps.choose(option.mask, steps.spread(column, option.mask), filler)
    return Numbers(column, shape.dtype, option.domain)


@lowers()
def drop_none(lowering: Lowering, array: Value, axis: int | None) -> Value:
    if axis:
        return on_lists(array, axis, without_missing_items)
    return present(array) if axis == 0 else _drop_everywhere(present(array))


def _drop_everywhere(value: Value) -> Value:
    if type(value) is Option:
        return Option(value.mask, _drop_everywhere(value.content), value.domain)
    if type(value) is Lists:
        lists = without_missing_items(value)
        return lists.around(_drop_everywhere(lists.content))
    return map_fields(value, _drop_everywhere) if type(value) is Record else expect(value, Numbers)


@lowers()
def pad_none(lowering: Lowering, array: Value, target: int, axis: int, clip: bool) -> Value:
    recording = lowering.recording
    if target < 0:
        raise UnfusableError("the target is negative")

    def pad(lists: Lists) -> Lists:
        sizes = steps.sizes(lists.offsets)
        if clip:
            offsets = steps.regular_offsets(lists.domain, target)
        elif lists.size is not None and lists.size >= target:
            return lists
        else:
            offsets = steps.counted_offsets(on_indices(recording, np.maximum, sizes, target))
        ranks = steps.ranks(offsets)
        exists = on_indices(recording, np.less, ranks, for_items(sizes, offsets))
        kept = steps.kept(exists)
        picks = steps.gather(steps.parents(offsets), kept)
        items: Picks = Relabel(kept.domain)
        if clip:
            items = steps.located_items(lists.offsets, picks, steps.gather(ranks, kept))
        content = optional(exists, take(lists.content, items), offsets.target)
        return Lists(offsets, content, lists.domain, None)

    return on_lists(array, axis, pad)
