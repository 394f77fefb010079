"""Making records, and taking them apart."""

from collections.abc import Callable, Sequence
from typing import Any

from serrate.fusion.lowering.arithmetic import as_values, is_flat
from serrate.fusion.lowering.broadcasting import Results, broadcast
from serrate.fusion.lowering.common import OPAQUE, Lowering, expect, lowers
from serrate.fusion.values import (
    Field,
    Lists,
    Opaque,
    Option,
    Record,
    UnfusableError,
    Value,
    optional,
    read,
)


def on_records(value: Value, action: Callable[[Record], Value]) -> Value:
    if type(value) is Lists:
        return value.around(on_records(value.content, action))
    if type(value) is Option:
        return optional(value.mask, on_records(value.content, action), value.domain)
    return action(expect(value, Record))


def field_of(value: Value, name: str) -> Value:
    if type(value) is Record:
        return read(value.field(name))
    if type(value) is Lists:
        return Lists(value.offsets, field_of(value.content, name), value.domain, value.size)
    option = expect(value, Option)
    return optional(option.mask, field_of(option.content, name), option.domain)


def only_fields(value: Value, names: Sequence[str], shape_names: Sequence[str]) -> Value:
    """The fields of a tuple are numbered anew."""
    if len(shape_names) != len(names):
        raise UnfusableError(OPAQUE)
    pairs = list(zip(shape_names, names, strict=True))
    return on_records(value, lambda x: Record({new: x.field(old) for new, old in pairs}, x.domain))


def named(arrays: Any) -> tuple[list[str], list[Any]]:
    """The names and members of a dict, or of a sequence that makes a tuple."""
    if type(arrays) is dict:
        return list(arrays), list(arrays.values())
    if type(arrays) not in (list, tuple):
        raise UnfusableError("it takes the rows of an array as its arrays")
    return [str(k) for k in range(len(arrays))], list(arrays)


@lowers("zip", numbers="arrays")
def zip_(
    lowering: Lowering,
    arrays: Any,
    depth_limit: int | None,
    parameters: object,
    with_name: object,
    right_broadcast: bool,
    optiontype_outside_record: bool,
) -> Value:
    names, members = named(arrays)

    def at_leaves(inner: list[Any], depth: int) -> Results | None:
        if depth != depth_limit and not all(map(is_flat, inner)):
            return None
        if optiontype_outside_record and Option in map(type, inner):
            return None
        values = as_values(lowering.recording, inner)
        return [Record(dict(zip(names, values, strict=True)), values[0].domain)]

    return broadcast(lowering.recording, members, at_leaves, like_numpy=right_broadcast)[0]


@lowers()
def unzip(lowering: Lowering, array: Value, how: type) -> Results:
    leaf = array
    while isinstance(leaf, Lists | Option):
        leaf = leaf.content
    if type(leaf) is Opaque or how is not tuple:
        raise UnfusableError("it is fused for tuples of the fields of records")
    names = leaf.names if type(leaf) is Record else ()
    return [field_of(array, name) for name in names] or [array]


@lowers(numbers="what")
def with_field(lowering: Lowering, array: Value, what: Any, where: Any) -> Value:
    if isinstance(where, list | tuple):
        where, *below = where
        if below:
            what = with_field(lowering, field_of(array, where), what, below)

    def at_records(inner: list[Any], _: int) -> Results | None:
        if type(inner[0]) is not Record:
            return None
        fields: dict[str, Field] = inner[0].fields
        name = str(len(fields)) if where is None else where
        return [Record(fields | {name: as_values(lowering.recording, inner)[1]}, inner[0].domain)]

    return broadcast(lowering.recording, [array, what], at_records, like_numpy=False)[0]


@lowers("with_name", "with_parameter", "without_parameters", "to_packed", "from_regular")
def unchanged(lowering: Lowering, array: Value, **options: object) -> Value:
    """The shape of the result has all that changes."""
    return array
