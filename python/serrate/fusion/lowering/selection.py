"""`array[...]`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from serrate.fusion import functions, steps
from serrate.fusion.functions import BOOL, INDEX, on_indices
from serrate.fusion.lowering.broadcasting import items_beside, past_options
from serrate.fusion.lowering.common import (
    ACROSS_ROWS,
    expect,
    for_items,
    items_at,
    map_fields,
    singles,
    through,
)
from serrate.fusion.steps import Column
from serrate.fusion.values import (
    Lists,
    Numbers,
    Option,
    Record,
    UnfusableError,
    Value,
    optional,
    take,
)

if TYPE_CHECKING:
    from serrate.fusion.recording import Recording

_FAR = 2**62
"""Beyond the end of any list, and safe to add to."""


def within_rows(recording: "Recording", value: Value, items: Sequence[Any]) -> Value:
    """`value[:, *items]`, for integers, slices and None."""
    if not items:
        return value
    head, *rest = items
    if head is None:
        return singles(within_rows(recording, value, rest))

    def cut(found: Value) -> Value:
        lists = expect(found, Lists)
        if type(head) is slice:
            lists = _slice(recording, lists, head)
            return lists.around(within_rows(recording, lists.content, rest))
        return within_rows(recording, _item(recording, lists, head), rest)

    return through(value, cut)


def _item(recording: "Recording", lists: Lists, rank: int) -> Value:
    if lists.size is not None and not -lists.size <= rank < lists.size:
        raise UnfusableError("no list has that item")
    if lists.is_single and rank in (0, -1):
        return lists.content
    positions = items_at(recording, lists, steps.positions(lists.domain), _near(rank))
    recording.require(positions)
    return take(lists.content, positions)


def _near(number: int) -> int:
    return max(-_FAR, min(number, _FAR))


def _slice(recording: "Recording", lists: Lists, where: slice) -> Lists:
    step = 1 if where.step is None else _near(where.step)
    if step == 1 and not where.start and where.stop is None:
        return lists
    if step == 0 or lists.size == 0:
        raise UnfusableError("the step or the size of the lists is zero")
    sizes = steps.sizes(lists.offsets)

    def arithmetic(ufunc: np.ufunc, *operands: Column | int) -> Column:
        return on_indices(recording, ufunc, *operands)

    def bound(given: int | None, default: int) -> Column:
        """As Python clips it: going backwards, to the range from -1 to the last item."""
        edge, before = default if given is None else _near(given), int(step < 0)
        if edge < 0:
            return arithmetic(np.maximum, arithmetic(np.add, sizes, edge), -before)
        return arithmetic(np.minimum, arithmetic(np.subtract, sizes, 1) if before else sizes, edge)

    start = bound(where.start, 0 if step > 0 else _FAR)
    stop = bound(where.stop, _FAR if step > 0 else -_FAR)
    counts = arithmetic(
        np.maximum, arithmetic(np.subtract, *((stop, start) if step > 0 else (start, stop))), 0
    )
    if abs(step) > 1:
        counts = arithmetic(np.floor_divide, arithmetic(np.add, counts, abs(step) - 1), abs(step))
    offsets = steps.counted_offsets(counts)
    ranks = steps.ranks(offsets)
    if step != 1:
        ranks = arithmetic(np.multiply, ranks, step)
    if step < 0 or where.start:
        ranks = arithmetic(np.add, ranks, for_items(start, offsets))
    content = take(lists.content, steps.located_items(lists.offsets, steps.parents(offsets), ranks))
    # For some backward ranges, awkward's typetracer gives another size than its arrays do.
    size = None if lists.size is None else len(range(lists.size)[where])
    return Lists(offsets, content, lists.domain, size)


def by_array(recording: "Recording", value: Value, slicer: Value) -> Value:
    """By a flat mask, or by nested masks or indices, on the same rows."""
    leaf = slicer.content if type(slicer) is Option else slicer
    if type(leaf) is Numbers:
        if leaf.dtype != BOOL:
            raise UnfusableError(ACROSS_ROWS)
        if type(slicer) is not Option or slicer.mask is None:
            return take(value, steps.kept(leaf.column))
        return _by_mask_with_gaps(value, slicer)[1]
    if _is_rectangular(slicer):
        raise UnfusableError("a regular slicer works as in NumPy")
    return _by_nested(recording, value, slicer)


def _is_rectangular(slicer: Value) -> bool:
    if type(slicer) is Lists:
        return slicer.size is not None and _is_rectangular(slicer.content)
    return type(slicer) is not Option


def _by_mask_with_gaps(value: Value, slicer: Option) -> tuple[Column, Value]:
    """A missing flag gives a missing item. Returns the mask of the rows that stay, too."""
    assert slicer.mask is not None
    is_set = steps.spread(expect(slicer.content, Numbers).column, slicer.mask)
    stays = functions.on_masks(
        np.logical_or, is_set, functions.on_masks(np.logical_not, slicer.mask)
    )
    kept = steps.kept(stays)
    is_present = steps.gather(slicer.mask, kept)
    content = take(value, steps.gather(kept, steps.kept(is_present)))
    return stays, optional(is_present, content, kept.domain)


def _by_nested(recording: "Recording", value: Value, slicer: Value) -> Value:
    if type(value) is Option or type(slicer) is Option:
        mask, domain, inner = past_options([value, slicer])
        return optional(mask, _by_nested(recording, *inner), domain)
    if type(value) is Record:
        return map_fields(value, lambda field: _by_nested(recording, field, slicer))
    lists, slicer = expect(value, Lists), expect(slicer, Lists)
    items = slicer.content
    leaf = items.content if type(items) is Option else items
    if type(leaf) is not Numbers:
        content = _by_nested(recording, items_beside(recording, lists, slicer), items)
        return Lists(slicer.offsets, content, lists.domain, None)
    if leaf.dtype != BOOL:
        return _by_ranks(recording, lists, slicer)
    has_gaps = type(items) is Option and items.mask is not None
    if lists.offsets is slicer.offsets and not has_gaps:
        content = take(lists.content, steps.kept(leaf.column))
        return Lists(steps.kept_offsets(leaf.column, lists.offsets), content, lists.domain, None)
    # As in awkward, the lists of such a mask may differ in length if no item is asked for in vain.
    ranks = Numbers(steps.ranks(slicer.offsets), INDEX, items.domain)
    if has_gaps:
        stays, chosen = _by_mask_with_gaps(ranks, expect(items, Option))
    else:
        stays, chosen = leaf.column, take(ranks, steps.kept(leaf.column))
    offsets = steps.kept_offsets(stays, slicer.offsets)
    return _by_ranks(recording, lists, Lists(offsets, chosen, lists.domain, None))


def _by_ranks(recording: "Recording", lists: Lists, slicer: Lists) -> Lists:
    items, picks = slicer.content, steps.parents(slicer.offsets)
    mask = items.mask if type(items) is Option else None
    if mask is not None:
        picks = steps.gather(picks, steps.kept(mask))
    ranks = expect(items.content if type(items) is Option else items, Numbers)
    positions = steps.located_items(lists.offsets, picks, as_index(recording, ranks))
    # Those of `argsort` have the lists' own offsets, and those of `argmax` are one to a list.
    has_their_rows = (
        slicer.is_single
        if ranks.domain is not lists.content.domain
        else slicer.offsets is lists.offsets
    )
    if ranks.ranks_in is not lists.offsets or not has_their_rows:
        recording.require(positions)
    content = take(lists.content, positions)
    if type(items) is Option:
        content = optional(mask, content, items.domain)
    return Lists(slicer.offsets, content, lists.domain, None)


def as_index(recording: "Recording", value: Value) -> Column:
    numbers = expect(value, Numbers)
    if numbers.dtype.kind not in "iu" or numbers.dtype == np.uint64:
        raise UnfusableError(f"an index is {numbers.dtype}")
    return functions.cast(recording, numbers, INDEX).column


def checked_positions(recording: "Recording", index: Value, length: int) -> Column:
    """The positions in a whole array that a flat index means."""
    numbers = as_index(recording, index)
    wraps = on_indices(recording, np.less, numbers, 0)
    positions = steps.choose(wraps, on_indices(recording, np.add, numbers, length), numbers)
    room = on_indices(recording, np.subtract, length - 1, positions)
    shortfall = on_indices(
        recording, np.minimum, on_indices(recording, np.minimum, positions, room), 0
    )
    recording.require(steps.counted_offsets(shortfall))  # It fails at a negative count.
    return positions
