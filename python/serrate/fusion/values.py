"""An array as a tree of columns.

All the columns of one node have its `domain`. The way from the top of a tree to its first record is
always worked out. The fields of a record may be `Later`, so that only those that are read cost
anything. A tree has no parameters and no names of types: a `Shape` has those.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias, cast

import numpy as np

from serrate.fusion import steps
from serrate.fusion.steps import Column

DType: TypeAlias = np.dtype[Any]


class UnfusableError(Exception):
    """The operation must run unfused. The text says why, for the report."""


class Numbers:
    __slots__ = ("column", "domain", "dtype", "is_view", "ranks_in")

    def __init__(self, column: Column, dtype: DType, domain: Column) -> None:
        self.column, self.dtype, self.domain = column, dtype, domain
        self.is_view = False
        """Whether a layout may have its column's memory even if another has it too."""
        self.ranks_in: Column | None = None
        """The offsets of the lists of which each number is known to be a rank."""


class Lists:
    __slots__ = ("content", "domain", "offsets", "size")

    def __init__(self, offsets: Column, content: "Value", domain: Column, size: int | None) -> None:
        self.offsets, self.content, self.domain = offsets, content, domain
        self.size = size
        """Of regular lists."""

    def around(self, content: "Value") -> "Lists":
        return Lists(self.offsets, content, self.domain, self.size)

    @property
    def is_single(self) -> bool:
        """Whether the lists are known to be their items, one each."""
        return self.content.domain is self.domain


class Option:
    """The content has only the rows where the mask is set. Without a mask, none is missing."""

    __slots__ = ("content", "domain", "mask")

    def __init__(self, mask: Column | None, content: "Value", domain: Column) -> None:
        self.mask, self.content, self.domain = mask, content, domain


class Relabel:
    """In place of positions: the same rows, in a domain that has as many if `check` passes."""

    __slots__ = ("check", "domain")

    def __init__(self, domain: Column, check: Column | None = None) -> None:
        self.domain, self.check = domain, check


Picks: TypeAlias = Column | Relabel
Path: TypeAlias = tuple[Picks, ...]


class Later:
    """A field that is worked out when it is first read."""

    __slots__ = ("value",)

    def __init__(self) -> None:
        self.value: Value | None = None

    def read(self) -> "Value":
        if self.value is None:
            self.value = self.work_out()
        return self.value

    def work_out(self) -> "Value":
        raise NotImplementedError


class Taken(Later):
    """A field at some positions, then at some of those, and so on."""

    __slots__ = ("base", "path")

    def __init__(self, base: "Field", path: Path) -> None:
        self.value = None
        if type(base) is Taken and base.value is None:
            path, base = base.path + path, base.base
        self.base: Field = base
        self.path: Path = path

    def work_out(self) -> "Value":
        value = read(self.base)
        for picks in self.path:
            value = take(value, picks)
        return value

    # If its base is a record:

    @property
    def names(self) -> Iterable[str]:
        return cast(Record, self.base).names

    def field(self, name: str) -> "Taken":
        return Taken(cast(Record, self.base).field(name), self.path)


class Record:
    __slots__ = ("_fields", "_is_whole", "domain", "origin")

    def __init__(
        self, fields: "dict[str, Field] | None", domain: Column, origin: Any = None
    ) -> None:
        self._fields, self._is_whole, self.domain = fields or {}, fields is not None, domain
        self.origin = origin
        """The `Taken` or `inputs.Stored` that it is, which gives the fields if they are None."""

    def field(self, name: str) -> "Field":
        """Of a hundred fields, few are ever asked for."""
        field = self._fields.get(name)
        if field is None:
            field = self._fields[name] = self.origin.field(name)
        return field

    @property
    def names(self) -> Iterable[str]:
        names: Iterable[str] = self._fields if self._is_whole else self.origin.names
        return names

    @property
    def fields(self) -> "dict[str, Field]":
        if not self._is_whole:
            self._fields, self._is_whole = {name: self.field(name) for name in self.names}, True
        return self._fields


class Opaque:
    """Strings, unions and the like, which can only be moved."""

    __slots__ = ("domain", "origin")

    def __init__(self, origin: Later, domain: Column) -> None:
        self.origin, self.domain = origin, domain


Value: TypeAlias = Numbers | Lists | Option | Record | Opaque
Field: TypeAlias = Value | Later
VALUE_TYPES = frozenset({Numbers, Lists, Option, Record, Opaque})


def read(field: Field) -> Value:
    return field.read() if isinstance(field, Later) else field


def moved(column: Column, picks: Picks) -> Column:
    if isinstance(picks, Relabel):
        return steps.relabel(column, picks.domain, picks.check)
    return steps.gather(column, picks)


def take(value: Value, picks: Picks) -> Value:
    """The rows at some positions."""
    domain = picks.domain
    if domain is value.domain and (isinstance(picks, Relabel) or picks is steps.positions(domain)):
        return value
    if type(value) is Numbers:
        return Numbers(moved(value.column, picks), value.dtype, domain)
    if type(value) is Lists:
        return _take_lists(value, picks, domain)
    if type(value) is Option:
        return _take_option(value, picks, domain)
    assert isinstance(value, Record | Opaque)
    origin = value.origin
    taken = (
        Taken(origin.base, (*origin.path, picks))
        if type(origin) is Taken
        else Taken(value, (picks,))
    )
    return Record(None, domain, taken) if type(value) is Record else Opaque(taken, domain)


def _take_lists(lists: Lists, picks: Picks, domain: Column) -> Lists:
    if lists.is_single:
        return Lists(
            steps.regular_offsets(domain, 1), take(lists.content, picks), domain, lists.size
        )
    if isinstance(picks, Relabel):
        return Lists(moved(lists.offsets, picks), lists.content, domain, lists.size)
    if lists.size is None:
        offsets = steps.picked_offsets(lists.offsets, picks)
    else:
        offsets = steps.regular_offsets(domain, lists.size)
    content = take(lists.content, steps.picked_items(offsets, lists.offsets, picks))
    return Lists(offsets, content, domain, lists.size)


def _take_option(option: Option, picks: Picks, domain: Column) -> Option:
    if option.mask is None:
        return Option(None, take(option.content, picks), domain)
    mask = moved(option.mask, picks)
    if isinstance(picks, Relabel):
        return Option(
            mask, take(option.content, Relabel(steps.selection(mask), picks.check)), domain
        )
    present = steps.gather(picks, steps.kept(mask))
    return Option(
        mask, take(option.content, steps.gather(steps.slots(option.mask), present)), domain
    )


def optional(mask: Column | None, content: Value, domain: Column) -> Option:
    """An option whose content may be one too."""
    if type(content) is not Option:
        return Option(mask, content, domain)
    if mask is None:
        return content
    if content.mask is None:
        return Option(mask, content.content, domain)
    both = steps.spread(content.mask, mask)
    return Option(both, take(content.content, Relabel(steps.selection(both))), domain)


def source_of(field: Field | None) -> tuple[Field | None, Path]:
    """What a field or a record has been taken from in the first place, and along which path."""
    path: Path = ()
    while True:
        if isinstance(field, Taken):
            path, field = field.path + path, field.base
        elif isinstance(field, Record | Opaque) and field.origin is not None:
            field = field.origin
        else:
            return field, path
