"""Turns values into awkward's layouts, whose buffers are real or virtual."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

import awkward as ak

from serrate.fusion import memory, steps
from serrate.fusion.functions import INDEX
from serrate.fusion.inputs import Stored
from serrate.fusion.kinds import Shape
from serrate.fusion.steps import Column
from serrate.fusion.values import (
    DType,
    Field,
    Later,
    Lists,
    Numbers,
    Opaque,
    Option,
    Path,
    Record,
    Value,
    moved,
    read,
    source_of,
)

if TYPE_CHECKING:
    from serrate.fusion.recording import Recording

_contents, _nplikes = ak.contents, ak._nplikes


class Reader(Protocol):
    """Is told when a virtual buffer is read."""

    def before(self, column: Column) -> None:
        """Must give the column its values."""

    def after(self, data: Any) -> None: ...


Builder = Callable[[Reader | None], Any]
"""It must not refer to its export: that cycle would keep all buffers until a garbage collection."""


class Export:
    """One value on its way to a layout.

    `columns` and the lengths of `domains` are what the layout needs. It does not need the fields
    that only move virtual buffers that nobody has read.
    """

    def __init__(self, recording: "Recording", value: Value, shape: Shape) -> None:
        self._recording = recording
        self.columns: list[Column] = []
        self.domains: list[Column] = []
        self._may_wait = False
        self._build = self._prepare(value, shape)

    def layout(self, reader: Reader | None = None) -> Any:
        """With a reader, all buffers are virtual."""
        return self._build(reader)

    def _prepare(self, value: Value, shape: Shape) -> Builder:
        parameters = shape.parameters
        if type(value) is Numbers:
            data = self._buffer(value.column, value.dtype, value)
            backend = self._recording.backend
            return lambda reader: _contents.NumpyArray(
                data(reader), parameters=_copied(parameters), backend=backend
            )
        if type(value) is Lists:
            return self._lists(value, shape)
        if type(value) is Option:
            return self._option(value, shape)
        assert isinstance(value, Record | Opaque)
        if (whole := self._without_reading(value.origin, shape)) is not None:
            return whole
        assert type(value) is Record
        record = self._record(value, shape)
        if not shape.has_index:
            return record
        index = self._index(steps.positions(value.domain))
        return lambda reader: _contents.IndexedArray(index(reader), record(reader))

    def _lists(self, lists: Lists, shape: Shape) -> Builder:
        content = self._prepare(lists.content, shape.content)
        if shape.size is None:
            offsets = self._offsets(lists.offsets, shape.dtype)
            return lambda reader: _contents.ListOffsetArray(
                offsets(reader), content(reader), parameters=_copied(shape.parameters)
            )
        length = self._length(lists.domain, may_be_late=shape.size > 0)
        return lambda reader: _contents.RegularArray(
            content(reader), shape.size, *length(), parameters=_copied(shape.parameters)
        )

    def _option(self, option: Option, shape: Shape) -> Builder:
        content = self._prepare(option.content, shape.content)
        if option.mask is None and not shape.has_index:
            return lambda reader: _contents.UnmaskedArray.simplified(
                content(reader), parameters=_copied(shape.parameters)
            )
        index = self._index(
            steps.positions(option.domain) if option.mask is None else steps.slots(option.mask)
        )
        return lambda reader: _contents.IndexedOptionArray.simplified(
            index(reader), content(reader), parameters=_copied(shape.parameters)
        )

    def _record(self, record: Record, shape: Shape) -> Builder:
        fields = [
            self._field(record.fields[name], child)
            for name, child in zip(shape.names, shape.children, strict=True)
        ]
        names = None if shape.form.is_tuple else shape.names
        length = self._length(record.domain, may_be_late=bool(fields))
        backend = self._recording.backend
        return lambda reader: _contents.RecordArray(
            [field(reader) for field in fields],
            names and list(names),
            *length(),
            parameters=_copied(shape.parameters),
            backend=backend,
        )

    def _field(self, field: Field, shape: Shape) -> Builder:
        if not isinstance(field, Later):
            return self._prepare(field, shape)
        if (whole := self._without_reading(field, shape)) is not None:
            return whole
        may_wait, self._may_wait = self._may_wait, True
        builder = self._prepare(read(field), shape)
        self._may_wait = may_wait
        return builder

    def _without_reading(self, origin: Later | None, shape: Shape) -> Builder | None:
        """An input as it is or under an index, or else records that an index repeats."""
        base, path = source_of(origin)
        if type(base) is Stored and base.shape.bare is shape.bare:
            is_moved, is_intact = bool(path) or base.index is not None, not base.entry.copies
            if shape.tag == "opaque" or (base.shape is shape and is_intact and not is_moved):
                return self._stored(base, path)
            takes_index = is_intact and not (base.layout.is_option or base.layout.is_indexed)
            if takes_index and is_moved and (shape.has_index or shape.tag != "record"):
                return self._stored(base, path)
        elif type(base) is Record and shape.has_index and _repeats(path, base):
            index = self._index(_composed(base.domain, None, path))
            content = self._record(base, shape)
            return lambda reader: _contents.IndexedArray(index(reader), content(reader))
        return None

    def _stored(self, stored: Stored, path: Path) -> Builder:
        def content(_: Reader | None) -> Any:
            return _rows_of(stored) if stored.index is None else stored.layout

        if stored.index is None and not path:
            return content
        index = self._index(_composed(stored.domain, stored.index, path))
        if stored.layout.is_union or stored.layout.is_option or stored.layout.is_indexed:
            return lambda reader: content(reader)._carry(index(reader), True)
        return lambda reader: _contents.IndexedArray(index(reader), content(reader))

    def _length(self, domain: Column, *, may_be_late: bool) -> Callable[[], tuple[Any, ...]]:
        """The length if it is known, and a function by which a layout finds it later."""
        if not self._may_wait:
            self.domains.append(domain)
        length = functools.partial(self._recording.length_of, domain)

        def arguments() -> tuple[Any, ...]:
            if may_be_late and domain.length is None:
                return _nplikes.shape.unknown_length, length
            known = length()
            return known, lambda: known  # `length` would keep all inputs alive with the layout.

        return arguments

    def _offsets(self, column: Column, dtype: DType) -> Builder:
        if column.is_input and not (column.source.dtype == dtype and _begins_at_zero(column)):
            column = steps.nested_offsets(steps.regular_offsets(column.domain, 1), column)
        return self._index(column, dtype, edge=1)

    def _index(self, column: Column, dtype: DType = INDEX, edge: int = 0) -> Builder:
        data, nplike = self._buffer(column, dtype, None, edge), self._recording.backend.nplike
        return lambda reader: ak.index.Index(data(reader), nplike=nplike)

    def _buffer(
        self, column: Column, dtype: DType, numbers: Numbers | None, edge: int = 0
    ) -> Builder:
        recording = self._recording
        waits = self._may_wait and recording.waits_for_input(column)
        if not waits:
            self.columns.append(column)

        def build(reader: Reader | None) -> Any:
            def load() -> Any:
                reader.before(column) if reader else recording.force_column(column)
                data = _data(recording, column, dtype, numbers, edge)
                if reader:
                    reader.after(data)
                return data

            if reader is None and (not waits or column.has_values):
                return _data(recording, column, dtype, numbers, edge)
            length = column.domain.length
            shape = (_nplikes.shape.unknown_length if length is None else length + edge,)
            return _nplikes.virtual.VirtualNDArray(
                recording.backend.nplike,
                shape,
                dtype,
                load,
                lambda: (recording.length_of(column.domain) + edge,),
            )

        return build


def _rows_of(stored: Stored) -> Any:
    length = stored.entry.recording.length_of(stored.domain)
    first = stored.domain.origin if stored.is_content and length else 0
    own = ak._util.maybe_length_of(stored.layout)
    if first == 0 and (own is _nplikes.shape.unknown_length or own == length):
        return stored.layout
    return stored.layout._getitem_range(first, first + length)


def _copied(parameters: dict[str, Any] | None) -> dict[str, Any] | None:
    return parameters and dict(parameters)


def _begins_at_zero(offsets: Column) -> bool:
    """Whether an input is known to be its own rows' offsets from 0."""
    if offsets.is_content or not offsets.has_values or offsets.domain.length is None:
        return False
    return offsets.origin == 0 if offsets.length is not None else bool(offsets.values()[0][0] == 0)


def _repeats(path: Path, record: Record) -> bool:
    return bool(path) and path[-1].domain.degree > record.domain.degree


def _composed(domain: Column, index: Column | None, path: Path) -> Column:
    """The positions that a path comes to."""
    index = steps.positions(domain) if index is None else index
    for picks in path:
        index = moved(index, picks)
    return index


def _data(
    recording: "Recording", column: Column, dtype: DType, numbers: Numbers | None, edge: int
) -> Any:
    """Numbers that awkward would have computed twice get memory of their own each."""
    array, size = column.values()
    if column.is_input:
        count = recording.length_of(column.domain) + edge
        first = column.domain.origin if column.is_content and count else 0
        data = array if count == size else array[first : first + count]
    elif numbers is None:
        return array[: size * INDEX.itemsize].view(INDEX).astype(dtype, copy=False)
    else:
        data = array[: size * dtype.itemsize].view(dtype)
    if numbers is not None and not numbers.is_view:
        if column.mark:
            return data.copy()
        column.mark, numbers.is_view = memory.CLAIMED, True
    return data
