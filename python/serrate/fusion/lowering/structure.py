"""Counting, making and removing lists."""

from typing import Any

from serrate.fusion import functions, steps
from serrate.fusion.kinds import Shape
from serrate.fusion.lowering.common import (
    Lowering,
    expect,
    guided,
    has_items,
    indices,
    items_at,
    lowers,
    on_lists,
    present,
    without_missing_items,
)
from serrate.fusion.lowering.selection import as_index
from serrate.fusion.values import (
    Lists,
    Numbers,
    UnfusableError,
    Value,
    optional,
    take,
)


@lowers()
def num(lowering: Lowering, array: Value, axis: int) -> Value:
    def count(value: Value, shape: Shape, depth: int) -> Value | None:
        if type(value) is not Lists or depth != axis - 1 or shape.tag != "numbers":
            return None
        return functions.cast(lowering.recording, indices(steps.sizes(value.offsets)), shape.dtype)

    return guided(array, lowering.shape, count)


@lowers()
def local_index(lowering: Lowering, array: Value, axis: int) -> Value:
    return on_lists(array, axis, lambda lists: lists.around(indices(steps.ranks(lists.offsets))))


def join_inner_lists(outer: Lists) -> Lists:
    """Missing inner lists count as empty."""
    outer = without_missing_items(outer)
    inner = expect(outer.content, Lists)
    offsets = steps.nested_offsets(outer.offsets, inner.offsets)
    return Lists(offsets, inner.content, outer.domain, None)


def all_items(value: Value) -> Value:
    """The items below all lists. They may be missing."""
    while type(present(value)) is Lists:
        value = expect(present(value), Lists).content
    return value


@lowers()
def flatten(lowering: Lowering, array: Value, axis: int | None) -> Value:
    if axis is None:
        return expect(present(all_items(array)), Numbers)
    if axis == 0:
        return present(array)
    if axis == 1:
        return expect(present(array), Lists).content
    return on_lists(array, axis - 1, join_inner_lists)


@lowers()
def ravel(lowering: Lowering, array: Value) -> Value:
    items = all_items(array)
    expect(present(items), Numbers)
    return items


@lowers(aligns=False)
def unflatten(lowering: Lowering, array: Value, counts: Any, axis: int) -> Value:
    if axis != 0 or type(counts) is not Numbers:
        raise UnfusableError("it is fused at axis 0, by counts of which none is missing")
    recording = lowering.recording
    offsets = steps.counted_offsets(as_index(recording, counts))
    recording.reason = "ak.unflatten must see that the counts fit"
    array = recording.moved_to(offsets.target, array, lowering.operand_shapes[0])
    return Lists(offsets, array, counts.domain, None)


@lowers()
def firsts(lowering: Lowering, array: Value, axis: int) -> Value:
    recording = lowering.recording

    def first(lists: Lists) -> Value:
        if lists.is_single:
            return optional(None, lists.content, lists.domain)
        mask = has_items(recording, lists.offsets)
        content = take(lists.content, items_at(recording, lists, steps.kept(mask), 0))
        return optional(mask, content, lists.domain)

    return on_lists(array, axis, first)


@lowers()
def singletons(lowering: Lowering, array: Value, axis: int) -> Value:
    def wrap(value: Value, shape: Shape, depth: int) -> Value | None:
        if depth != axis or shape.tag != "lists":
            return None
        return without_missing_items(
            Lists(steps.regular_offsets(value.domain, 1), value, value.domain, None)
        )

    return guided(array, lowering.shape, wrap)
