"""What the lowerings share."""

import dataclasses
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from serrate.fusion import functions, steps
from serrate.fusion.inputs import Stored
from serrate.fusion.kinds import Shape
from serrate.fusion.steps import Column
from serrate.fusion.values import (
    Field,
    Lists,
    Numbers,
    Opaque,
    Option,
    Record,
    UnfusableError,
    Value,
    optional,
    read,
    source_of,
    take,
)

if TYPE_CHECKING:
    from serrate.fusion.recording import Recording

T = TypeVar("T")
ACROSS_ROWS = "it works across rows"
OPAQUE = "it is not fused on strings, unions or the like"


@dataclasses.dataclass(slots=True)
class Lowering:
    recording: "Recording"
    shape: Shape
    """Of the result, or of the first."""
    operand_shapes: tuple[Shape, ...]


class Function(NamedTuple):
    lower: Callable[..., Any]
    numbers: frozenset[str]
    """The parameters at which a number is an operand, and no option."""
    aligns: bool
    """Whether its arrays go row by row."""


FUNCTIONS: dict[str, Function] = {}


def lowers(*names: str, numbers: str = "", aligns: bool = True) -> Callable[[T], T]:
    """Enters a function as the lowering of awkward's of its name, or of those names."""

    def enter(lower: Any) -> Any:
        for name in names or [lower.__name__]:
            FUNCTIONS[name] = Function(lower, frozenset(numbers.split()), aligns)
        return lower

    return enter


def expect(value: object, cls: type[T]) -> T:
    if type(value) is not cls:
        raise UnfusableError(OPAQUE if type(value) is Opaque else "it is not fused on this type")
    return value


def map_fields(record: Record, action: Callable[[Value], Value]) -> Record:
    return Record(
        {name: action(read(field)) for name, field in record.fields.items()}, record.domain
    )


def at_depth(value: Value, depth: int, action: Callable[[Value], Value]) -> Value:
    """Replaces what lies below `depth` lists, in every field on the way."""
    if depth == 0:
        return action(value)
    if type(value) is Option:
        return Option(value.mask, at_depth(value.content, depth, action), value.domain)
    if type(value) is Record:
        return map_fields(value, lambda field: at_depth(field, depth, action))
    lists = expect(value, Lists)
    return lists.around(at_depth(lists.content, depth - 1, action))


def on_lists(value: Value, axis: int | None, action: Callable[[Lists], Value]) -> Value:
    """Replaces the lists whose items are at `axis`."""
    if not axis:
        raise UnfusableError(ACROSS_ROWS)
    return at_depth(
        value, axis - 1, lambda found: through(found, lambda x: action(expect(x, Lists)))
    )


def through(value: Value, action: Callable[[Value], Value]) -> Value:
    """Replaces the first numbers or lists, past options and in every field."""
    if type(value) is Option:
        return optional(value.mask, through(value.content, action), value.domain)
    if type(value) is Record:
        return map_fields(value, lambda field: through(field, action))
    return action(value)


def on_numbers(value: Value, action: Callable[[Numbers], Value]) -> Value:
    def descend(found: Value) -> Value:
        if type(found) is Lists:
            return found.around(on_numbers(found.content, action))
        return action(expect(found, Numbers))

    return through(value, descend)


def guided(
    value: Value, shape: Shape, action: Callable[[Value, Shape, int], Value | None], depth: int = 0
) -> Value:
    """Goes down a value and the shape of its result together, until `action` gives a replacement.

    That also gets the number of lists above.
    """
    if (replacement := action(value, shape, depth)) is not None:
        return replacement
    if type(value) is Record and shape.tag == "record":
        parts = zip(shape.names, shape.children, strict=True)
        return Record(
            {k: guided(read(value.fields[k]), x, action, depth) for k, x in parts}, value.domain
        )
    if type(value) is Lists and shape.tag == "lists":
        return value.around(guided(value.content, shape.content, action, depth + 1))
    if type(value) is Option and shape.tag == "option":
        return optional(
            value.mask, guided(value.content, shape.content, action, depth), value.domain
        )
    raise UnfusableError(f"its result has the type {shape}")


def indices(column: Column) -> Numbers:
    return Numbers(column, functions.INDEX, column.domain)


def flags(column: Column) -> Numbers:
    return Numbers(column, functions.BOOL, column.domain)


def singles(content: Value) -> Lists:
    """Regular lists of one item each."""
    return Lists(steps.regular_offsets(content.domain, 1), content, content.domain, 1)


def has_items(recording: "Recording", offsets: Column) -> Column:
    return functions.on_indices(recording, np.greater, steps.sizes(offsets), 0)


def for_items(column: Column, offsets: Column) -> Column:
    """Each list's value, for each of its items."""
    return steps.gather(column, steps.parents(offsets))


def items_at(recording: "Recording", lists: Lists, picks: Column, rank: int) -> Column:
    """The positions of one item of each of some lists."""
    ranks = functions.filled(recording, rank, picks.domain).column
    return steps.located_items(lists.offsets, picks, ranks)


def only_items(recording: "Recording", lists: Lists) -> Value:
    """Of lists that have one item each."""
    if lists.is_single:
        return lists.content
    return take(lists.content, items_at(recording, lists, steps.positions(lists.domain), 0))


def present(value: Value) -> Value:
    """The rows that are not missing. A union may hide missing ones."""
    if type(value) is Opaque:
        raise UnfusableError(OPAQUE)
    return value.content if type(value) is Option else value


def without_missing_items(lists: Lists) -> Lists:
    items, offsets = lists.content, lists.offsets
    if present(items) is items:
        return lists
    if (mask := expect(items, Option).mask) is not None:
        offsets = steps.kept_offsets(mask, offsets)
    return Lists(offsets, present(items), lists.domain, None)


def conform(value: Value, shape: Shape) -> Value:
    """The value with the options and regular sizes that awkward gives it; itself if it has them."""
    if shape.tag == "option":
        option = value if type(value) is Option else Option(None, value, value.domain)
        content = conform(option.content, shape.content)
        return option if content is option.content else Option(option.mask, content, value.domain)
    if shape.tag == "lists" and type(value) is Lists and len({value.size, shape.size} - {None}) < 2:
        content = conform(value.content, shape.content)
        if content is value.content and value.size == shape.size:
            return value
        return Lists(value.offsets, content, value.domain, shape.size)
    if shape.tag == "numbers" and type(value) is Numbers and value.dtype == shape.dtype:
        return value
    if isinstance(value, Record | Opaque) and _is_stored_as(value, shape):
        return value
    if shape.tag == "record" and type(value) is Record and value.fields.keys() == set(shape.names):
        return _conform_fields(value, shape)
    raise UnfusableError(f"awkward's result, {shape}, is not what a plan would give")


def _conform_fields(record: Record, shape: Shape) -> Record:
    changed: dict[str, Field] = {}
    for name, child in zip(shape.names, shape.children, strict=True):
        field = record.fields[name]
        if not _is_stored_as(field, child):
            fitting = conform(read(field), child)
            if fitting is not read(field):
                changed[name] = fitting
    return Record(record.fields | changed, record.domain) if changed else record


def _is_stored_as(field: Field, shape: Shape) -> bool:
    base, _ = source_of(field)
    return type(base) is Stored and base.shape.bare is shape.bare
