"""Combinations and cartesian products."""

from typing import Any

from serrate.fusion import steps
from serrate.fusion.lowering.broadcasting import Results, broadcast
from serrate.fusion.lowering.common import ACROSS_ROWS, Lowering, expect, lowers, on_lists
from serrate.fusion.lowering.records import named
from serrate.fusion.lowering.structure import join_inner_lists, local_index
from serrate.fusion.values import (
    VALUE_TYPES,
    Lists,
    Option,
    Record,
    UnfusableError,
    Value,
    optional,
    take,
)

_MOST_MEMBERS = 64


@lowers()
def combinations(
    lowering: Lowering,
    array: Value,
    n: int,
    replacement: bool,
    axis: int,
    fields: Any,
    parameters: object,
    with_name: object,
) -> Value:
    if n > _MOST_MEMBERS:
        raise UnfusableError(f"a tuple has more than {_MOST_MEMBERS} members")
    names = fields or [str(k) for k in range(n)]

    def choose(lists: Lists) -> Lists:
        offsets = steps.tuple_offsets(lists.offsets, n, bool(replacement))
        members = (steps.member(lists.offsets, n, bool(replacement), k) for k in range(n))
        record = Record(
            {k: take(lists.content, x) for k, x in zip(names, members, strict=True)}, offsets
        )
        return Lists(offsets, record, lists.domain, None)

    return on_lists(array, axis, choose)


@lowers()
def argcombinations(lowering: Lowering, array: Value, axis: int, **options: Any) -> Value:
    return combinations(lowering, local_index(lowering, array, axis), axis=axis, **options)


@lowers()
def cartesian(
    lowering: Lowering, arrays: Any, axis: int, nested: Any, parameters: object, with_name: object
) -> Value:
    names, members = named(arrays)
    if not axis:
        raise UnfusableError(ACROSS_ROWS)
    if not VALUE_TYPES.issuperset(map(type, members)):
        raise UnfusableError("it is fused for arrays")
    grouped = set(names if nested is True else map(str, nested or ()))

    def at_lists(inner: list[Any], depth: int) -> Results | None:
        return [_product(names, grouped, [], inner)] if depth == axis else None

    return broadcast(lowering.recording, members, at_lists, like_numpy=False)[0]


def _product(
    names: list[str], grouped: set[str], chosen: list[Value], others: list[Value]
) -> Value:
    """For each row of the members chosen so far, its tuples with the others' lists there."""
    first, *rest = others
    if type(first) is Option:
        if first.mask is not None:
            kept = steps.kept(first.mask)
            chosen, rest = [take(x, kept) for x in chosen], [take(x, kept) for x in rest]
        return optional(
            first.mask, _product(names, grouped, chosen, [first.content, *rest]), first.domain
        )
    lists = expect(first, Lists)
    parents = steps.parents(lists.offsets)
    chosen = [*(take(x, parents) for x in chosen), lists.content]
    if not rest:
        return lists.around(Record(dict(zip(names, chosen, strict=True)), lists.content.domain))
    groups = lists.around(_product(names, grouped, chosen, [take(x, parents) for x in rest]))
    return groups if names[len(chosen) - 1] in grouped else join_inner_lists(groups)


@lowers()
def argcartesian(lowering: Lowering, arrays: Any, axis: int, **options: Any) -> Value:
    names, members = named(arrays)
    ranks = {k: local_index(lowering, x, axis) for k, x in zip(names, members, strict=True)}
    return cartesian(lowering, ranks, axis, **options)
