"""The operations that take each item from one of several arrays: `concatenate` and `where`."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from serrate.fusion import functions, steps
from serrate.fusion.functions import BOOL, on_indices, on_masks
from serrate.fusion.kinds import Shape
from serrate.fusion.lowering.broadcasting import Results, broadcast, items_beside, on_rows
from serrate.fusion.lowering.common import ACROSS_ROWS, OPAQUE, Lowering, expect, for_items, lowers
from serrate.fusion.lowering.missing import empty_where_missing
from serrate.fusion.steps import Column
from serrate.fusion.values import (
    VALUE_TYPES,
    Field,
    Later,
    Lists,
    Numbers,
    Option,
    Record,
    Relabel,
    UnfusableError,
    Value,
    optional,
    read,
    take,
)

if TYPE_CHECKING:
    from serrate.fusion.recording import Recording


class _Merge:
    """The rows of `domain` are those of a left and of a right value, each in its order.

    `is_left` says which are the left's. `join` merges two columns, if there is a quicker way.
    """

    def __init__(
        self,
        recording: "Recording",
        is_left: Column,
        join: Callable[[Column, Column], Column] | None = None,
    ) -> None:
        self._recording, self._is_left, self.domain = recording, is_left, is_left.domain
        self._join = join or self._spread

    def _spread(self, left: Column, right: Column) -> Column:
        is_left, is_right = self._is_left, on_masks(np.logical_not, self._is_left)
        return steps.choose(is_left, steps.spread(left, is_left), steps.spread(right, is_right))

    def values(self, left: Value, right: Value, shape: Shape) -> Value:
        recording, domain = self._recording, self.domain
        if shape.tag == "option":
            return self._options(left, right, shape)
        if shape.tag == "record":
            a, b = expect(left, Record).fields, expect(right, Record).fields
            parts = zip(shape.names, shape.children, strict=True)
            return Record({k: _Merged(self, a[k], b[k], child) for k, child in parts}, domain)
        if shape.tag == "lists":
            first, second = expect(left, Lists), expect(right, Lists)
            sizes = self._join(steps.sizes(first.offsets), steps.sizes(second.offsets))
            offsets = steps.counted_offsets(sizes)
            inner = _Merge(recording, for_items(self._is_left, offsets))
            content = inner.values(first.content, second.content, shape.content)
            return Lists(offsets, content, domain, shape.size)
        if shape.tag != "numbers":
            raise UnfusableError(OPAQUE)
        columns = (
            functions.cast(recording, expect(x, Numbers), shape.dtype).column for x in (left, right)
        )
        return Numbers(self._join(*columns), shape.dtype, domain)

    def _options(self, left: Value, right: Value, shape: Shape) -> Value:
        sides = [optional(None, x, x.domain) for x in (left, right)]
        mask, inner = None, self
        if any(side.mask is not None for side in sides):
            recording = self._recording
            masks = (x.mask or functions.filled(recording, True, x.domain).column for x in sides)
            mask = self._join(*masks)
            inner = _Merge(recording, steps.gather(self._is_left, steps.kept(mask)))
        content = inner.values(sides[0].content, sides[1].content, shape.content)
        return Option(mask, content, self.domain)


class _Merged(Later):
    __slots__ = ("_parts",)

    def __init__(self, merge: _Merge, left: Field, right: Field, shape: Shape) -> None:
        self.value = None
        self._parts = merge, left, right, shape

    def work_out(self) -> Value:
        merge, left, right, shape = self._parts
        value = merge.values(read(left), read(right), shape)
        del self._parts
        return value


def join_lists(recording: "Recording", left: Lists, right: Lists, items: Shape) -> Lists:
    """Each left list followed by the right one. The result's items have that shape."""
    offsets = steps.joined_offsets(left.offsets, right.offsets)
    left_sizes = for_items(steps.sizes(left.offsets), offsets)
    is_left = on_indices(recording, np.less, steps.ranks(offsets), left_sizes)
    join = functools.partial(steps.gather_joined, left.offsets, right.offsets)
    merge = _Merge(recording, is_left, join)
    return Lists(offsets, merge.values(left.content, right.content, items), left.domain, None)


def _below(shape: Shape, lists: int) -> Shape:
    """The shape below so many lists."""
    while lists > 0:
        if shape.tag not in ("lists", "option"):
            raise UnfusableError(f"the result has the type {shape}")
        lists -= shape.tag == "lists"
        shape = shape.content
    return shape


@lowers()
def concatenate(lowering: Lowering, arrays: Any, axis: int, mergebool: bool) -> Value:
    if axis == 0:
        raise UnfusableError(ACROSS_ROWS)
    if type(arrays) not in (list, tuple) or not VALUE_TYPES.issuperset(map(type, arrays)):
        raise UnfusableError("it is fused for a sequence of arrays")
    recording, items = lowering.recording, _below(lowering.shape, axis)

    def at_lists(inner: list[Any], depth: int) -> Results | None:
        if depth != axis:
            return None
        all_lists = map(empty_where_missing, inner)
        return [functools.reduce(lambda a, b: join_lists(recording, a, b, items), all_lists)]

    return broadcast(recording, list(arrays), at_lists, like_numpy=False)[0]


@lowers(numbers="args")
def where(lowering: Lowering, condition: Value, args: tuple[Any, ...], mergebool: bool) -> Value:
    if len(args) != 2 or type(condition) not in VALUE_TYPES:
        raise UnfusableError(ACROSS_ROWS)
    at_flags = functools.partial(_at_flags, lowering)
    return broadcast(lowering.recording, [condition, *args], at_flags, like_numpy=True)[0]


def _at_flags(lowering: Lowering, inner: list[Any], depth: int) -> Results | None:
    recording = lowering.recording
    found, *choices = inner
    if type(found) is Numbers:
        return [_choose(recording, found, choices, _below(lowering.shape, depth - 1))]
    if not any(type(x) is Option and x.mask is not None for x in choices):
        return None
    if type(found) is not Option:
        lists = expect(found, Lists)
        below: list[Any] = [lists, *(_with_missing_items(recording, x, lists) for x in choices)]
    elif found.mask is None:
        below = [found.content, *choices]
    else:
        kept = steps.kept(found.mask)
        below = [take(x, kept) if type(x) in VALUE_TYPES else x for x in choices]
        below.insert(0, found.content)
    at_flags = functools.partial(_at_flags, lowering)
    [result] = broadcast(recording, below, at_flags, like_numpy=True, depth=depth)
    return [optional(found.mask, result, found.domain) if type(found) is Option else result]


def _with_missing_items(recording: "Recording", choice: Any, model: Lists) -> Any:
    """In `where`, a missing list stands for a list of missing items."""
    if type(choice) is not Option:
        return choice
    if type(choice.content) is not Lists:
        return model.around(take(choice, steps.parents(model.offsets)))
    if choice.mask is None:
        return choice.content
    if model.size is not None or choice.content.size is not None:
        raise UnfusableError("it is not fused on regular lists that may be missing")
    mask = for_items(choice.mask, model.offsets)
    items = items_beside(recording, choice.content, on_rows(model, choice.mask))
    return model.around(optional(mask, take(items, Relabel(steps.selection(mask))), mask.domain))


def _choose(recording: "Recording", condition: Numbers, choices: list[Any], shape: Shape) -> Value:
    """`shape` may have an option that comes of the condition."""
    mask, domain = functions.cast(recording, condition, BOOL).column, condition.domain
    left, right = (
        x if type(x) in VALUE_TYPES else functions.filled(recording, x, domain, shape.leaf.dtype)
        for x in choices
    )
    if type(left) is Numbers and type(right) is Numbers and shape.leaf.tag == "numbers":
        dtype = shape.leaf.dtype
        first, second = (functions.cast(recording, x, dtype).column for x in (left, right))
        return Numbers(steps.choose(mask, first, second), dtype, domain)
    is_right = on_masks(np.logical_not, mask)
    return _Merge(recording, mask).values(
        take(left, steps.kept(mask)), take(right, steps.kept(is_right)), shape
    )
