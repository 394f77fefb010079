"""Reducing and sorting the innermost lists."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from serrate.fusion import functions, steps
from serrate.fusion.functions import BOOL, FLOAT, INDEX, item_of, on_indices
from serrate.fusion.lowering.common import (
    Lowering,
    expect,
    for_items,
    has_items,
    indices,
    lowers,
    on_lists,
    singles,
    without_missing_items,
)
from serrate.fusion.steps import Column
from serrate.fusion.values import (
    DType,
    Lists,
    Numbers,
    Option,
    Relabel,
    UnfusableError,
    Value,
    take,
)

if TYPE_CHECKING:
    from serrate.fusion.recording import Recording

Reducer = Callable[["Recording", Numbers, Column], Numbers]
"""Takes the items and the offsets of lists in which nothing is missing."""


@functools.cache
def _kernel(name: str, result: DType) -> steps.Function:
    return steps.reducer(name, item_of(result))


def _by_kernel(
    name: str, dtype: DType, items: Numbers, offsets: Column, identity: int = 0
) -> Numbers:
    if items.dtype.kind == "c":
        name += "_complex"
    return Numbers(
        steps.reduce(_kernel(name, dtype), items.column, offsets, identity), dtype, offsets.domain
    )


def _total_type(dtype: DType) -> DType:
    return {"b": INDEX, "i": INDEX, "u": np.dtype(np.uint64)}.get(dtype.kind, dtype)


def _sum(recording: "Recording", items: Numbers, offsets: Column) -> Numbers:
    name = "reduce_sum_int64_bool_64" if items.dtype == BOOL else "reduce_sum"
    return _by_kernel(name, _total_type(items.dtype), items, offsets)


def _prod(recording: "Recording", items: Numbers, offsets: Column) -> Numbers:
    if items.dtype == BOOL:
        return functions.cast(recording, _all(recording, items, offsets), INDEX)
    return _by_kernel("reduce_prod", _total_type(items.dtype), items, offsets)


def _any(recording: "Recording", items: Numbers, offsets: Column) -> Numbers:
    return _by_kernel("reduce_sum_bool", BOOL, items, offsets)


def _all(recording: "Recording", items: Numbers, offsets: Column) -> Numbers:
    return _by_kernel("reduce_prod_bool", BOOL, items, offsets)


def _count(recording: "Recording", items: Numbers, offsets: Column) -> Numbers:
    return indices(steps.sizes(offsets))


def _count_nonzero(recording: "Recording", items: Numbers, offsets: Column) -> Numbers:
    return _by_kernel("reduce_countnonzero", INDEX, items, offsets)


def _extreme(name: str, recording: "Recording", items: Numbers, offsets: Column) -> Numbers:
    dtype = items.dtype
    if dtype == BOOL:
        return (_any if name == "max" else _all)(recording, items, offsets)
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        start = np.array(limits.min if name == "max" else limits.max, dtype).astype(INDEX)
    else:
        start = np.array(-np.inf if name == "max" else np.inf).view(INDEX)
    return _by_kernel(f"reduce_{name}", dtype, items, offsets, int(start))


def _rank_of_extreme(name: str, recording: "Recording", items: Numbers, offsets: Column) -> Numbers:
    if items.dtype == BOOL:
        items = functions.cast(recording, items, np.dtype(np.int8))
    kernel = _kernel(f"reduce_{name}{'_complex' if items.dtype.kind == 'c' else ''}", INDEX)
    return indices(steps.reduce_to_rank(kernel, items.column, offsets))


def _mean(recording: "Recording", items: Numbers, offsets: Column) -> Numbers:
    if items.dtype.kind == "c":
        raise UnfusableError("the numbers are complex")
    total = (
        _sum(recording, items, offsets)
        if items.dtype == BOOL
        else _by_kernel("reduce_sum", FLOAT, items, offsets)
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        [mean] = functions.apply(recording, np.divide, [total, _count(recording, items, offsets)])
    nan = functions.filled(recording, np.nan, mean.domain).column
    return Numbers(
        steps.choose(has_items(recording, offsets), mean.column, nan), FLOAT, mean.domain
    )


REDUCERS: dict[str, Reducer] = {
    "sum": _sum,
    "prod": _prod,
    "any": _any,
    "all": _all,
    "count": _count,
    "count_nonzero": _count_nonzero,
    "mean": _mean,
    "min": functools.partial(_extreme, "min"),
    "max": functools.partial(_extreme, "max"),
    "argmin": functools.partial(_rank_of_extreme, "argmin"),
    "argmax": functools.partial(_rank_of_extreme, "argmax"),
}


def _innermost(lists: Lists) -> tuple[Lists, Numbers]:
    """The lists without their missing items, and their numbers."""
    present = without_missing_items(lists)
    if type(present.content) is Lists:
        raise UnfusableError("it is fused on the innermost axis")
    numbers = expect(present.content, Numbers)
    if numbers.dtype.char not in "?bBhHiIlLqQfdFD":
        raise UnfusableError(f"no kernel takes {numbers.dtype}")
    return present, numbers


def _ranks_among_all(lists: Lists, present: Lists, picks: Column, ranks: Column) -> Column:
    """From ranks among the present items of some lists to ranks that count the missing ones."""
    mask = expect(lists.content, Option).mask
    assert mask is not None
    of_present = steps.gather(steps.ranks(lists.offsets), steps.kept(mask))
    return steps.gather(of_present, steps.located_items(present.offsets, picks, ranks))


def _reduce(
    name: str,
    lowering: Lowering,
    axis: int | None,
    keepdims: bool,
    mask_identity: bool,
    **others: Any,
) -> Value:
    recording, array = lowering.recording, others.pop("x" if name == "mean" else "array")
    if given := [option for option, value in others.items() if value is not None]:
        raise UnfusableError(f"it is not fused with {given[0]}")

    def reduce(lists: Lists) -> Value:
        present, items = _innermost(lists)
        result: Value = REDUCERS[name](recording, items, present.offsets)
        mask = has_items(recording, present.offsets)
        counts_missing = name.startswith("arg") and present.offsets is not lists.offsets
        if mask_identity or counts_missing:
            numbers = expect(take(result, steps.kept(mask)), Numbers)
            if counts_missing:
                numbers = indices(
                    _ranks_among_all(lists, present, steps.kept(mask), numbers.column)
                )
            if name.startswith("arg"):
                numbers = indices(numbers.column)
                numbers.ranks_in = lists.offsets
            result = Option(mask, numbers, lists.domain)
            if not mask_identity:
                nowhere = functions.filled(recording, -1, lists.domain).column
                result = indices(steps.choose(mask, steps.spread(numbers.column, mask), nowhere))
        return singles(result) if keepdims else result

    return on_lists(array, axis, reduce)


for _name in REDUCERS:
    lowers(_name)(functools.partial(_reduce, _name))


def _sortable(lists: Lists) -> tuple[Lists, Numbers]:
    present, numbers = _innermost(lists)
    if numbers.dtype.kind == "c":
        raise UnfusableError("the numbers are complex")
    return present, numbers


def _is_before_missing(recording: "Recording", lists: Lists, present: Lists) -> Column:
    """Missing items go last."""
    counts = for_items(steps.sizes(present.offsets), lists.offsets)
    return on_indices(recording, np.less, steps.ranks(lists.offsets), counts)


@lowers()
def sort(lowering: Lowering, array: Value, axis: int, ascending: bool, stable: bool) -> Value:
    def order(lists: Lists) -> Lists:
        present, items = _sortable(lists)
        column = steps.sort(items.column, present.offsets, bool(ascending))
        numbers = Numbers(column, items.dtype, items.domain)
        if present.offsets is lists.offsets:
            return lists.around(numbers)
        mask = _is_before_missing(lowering.recording, lists, present)
        return lists.around(
            Option(mask, take(numbers, Relabel(steps.selection(mask))), mask.domain)
        )

    return on_lists(array, axis, order)


@lowers()
def argsort(lowering: Lowering, array: Value, axis: int, ascending: bool, stable: bool) -> Value:
    def ranked(lists: Lists) -> Lists:
        present, items = _sortable(lists)
        ranks = steps.argsort(items.column, present.offsets, bool(ascending))
        if present.offsets is lists.offsets:
            order = indices(ranks)
            order.ranks_in = lists.offsets
            return lists.around(order)
        ranks = _ranks_among_all(lists, present, steps.parents(present.offsets), ranks)
        mask = expect(lists.content, Option).mask
        assert mask is not None
        missing = steps.kept(functions.on_masks(np.logical_not, mask))
        of_missing = steps.gather(steps.ranks(lists.offsets), missing)
        is_first = _is_before_missing(lowering.recording, lists, present)
        is_last = functions.on_masks(np.logical_not, is_first)
        first, last = steps.spread(ranks, is_first), steps.spread(of_missing, is_last)
        return lists.around(indices(steps.choose(is_first, first, last)))

    return on_lists(array, axis, ranked)
