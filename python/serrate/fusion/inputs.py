"""Turns awkward's layouts into values, as far as they are looked at."""

import functools
from typing import TYPE_CHECKING, Any

import awkward as ak
import numpy as np

from serrate.fusion import functions, memory, steps
from serrate.fusion.buffers import (
    Buffer,
    holders_in,
    is_unloaded,
    is_virtual,
    loaded_buffers,
    root_of,
)
from serrate.fusion.functions import BOOL, INDEX, item_of, on_indices
from serrate.fusion.kinds import Shape
from serrate.fusion.steps import Column
from serrate.fusion.values import Later, Lists, Numbers, Opaque, Option, Record, Value, take

if TYPE_CHECKING:
    from serrate.fusion.recording import Recording

_contents = ak.contents


class Entry:
    """A layout that has entered a recording."""

    def __init__(self, recording: "Recording", layout: Any, *, is_borrowed: bool) -> None:
        self.recording, self.layout = recording, layout
        self.is_borrowed = is_borrowed
        """Whether it was made before the scope, and has entered without copies."""
        self.copies: dict[int, tuple[Buffer, Buffer]] = {}
        """Each shared buffer, and what plans read in its place."""

    @functools.cached_property
    def holders(self) -> list[Any]:
        return holders_in(self.layout)

    @functools.cached_property
    def bytes(self) -> int:
        return sum(buffer.nbytes for buffer in loaded_buffers(self.holders))

    @functools.cached_property
    def _roots_and_unloaded(self) -> tuple[set[int], list[Any]]:
        """The ids of the roots of the buffers that are there, and the holders of the rest."""
        unloaded = [holder for holder in self.holders if is_unloaded(holder._data)]
        return {id(root_of(x)) for x in loaded_buffers(self.holders)}, unloaded

    def has_any(self, roots: dict[int, Buffer]) -> bool:
        """Whether it has a part of one of those arrays, which are by id."""
        own, unloaded = self._roots_and_unloaded
        return not own.isdisjoint(roots) or any(
            id(root_of(x)) in roots for x in loaded_buffers(unloaded)
        )

    def view(self, names: tuple[str, ...]) -> Any:
        return functools.reduce(
            lambda layout, name: layout._getitem_field(name), names, self.layout
        )

    def shared_buffers(self) -> list[Buffer]:
        return self.recording.memory.shared_among(self.holders)

    def copy_shared(self) -> None:
        for buffer in self.shared_buffers():
            if id(buffer) not in self.copies:
                self.copies[id(buffer)] = buffer, self.recording.memory.copy_of(buffer)

    def is_current(self) -> bool:
        return all(memory.is_copy(copy, buffer) for buffer, copy in self.copies.values())

    def safe(self, buffer: Buffer) -> Buffer:
        """The buffer as it was when it entered."""
        if self.copies:
            is_loaded = is_virtual(buffer) and buffer.is_materialized
            pair = self.copies.get(id(buffer.materialize() if is_loaded else buffer))
            if pair is not None:
                return pair[1]
        return buffer


class Stored(Later):
    """A node of a layout. Its rows are those of `domain` in order, or else those at `index`."""

    __slots__ = ("domain", "entry", "index", "is_content", "layout", "shape")

    def __init__(
        self,
        entry: Entry,
        layout: Any,
        shape: Shape,
        domain: Column,
        is_content: bool = False,
        index: Column | None = None,
    ) -> None:
        self.value = None
        self.entry, self.layout, self.shape = entry, layout, shape
        self.domain, self.is_content, self.index = domain, is_content, index

    def read(self) -> Value:
        """A record refers to a twin, so that no cycle keeps buffers alive."""
        is_indexed = type(self.layout) is _contents.IndexedArray and not self.layout._parameters
        if self.shape.tag == "opaque" and not is_indexed:
            return Opaque(self, self.domain)
        if self.shape.tag == "record" and type(self.layout) is _contents.RecordArray:
            if self.value is None:
                twin = Stored(
                    self.entry, self.layout, self.shape, self.domain, self.is_content, self.index
                )
                self.value = Record(None, self.domain, twin)
            return self.value
        return super().read()

    @property
    def names(self) -> list[str]:
        return self.shape.names

    def field(self, name: str) -> "Stored":
        place = self.shape.names.index(name)
        content, shape = self.layout._contents[place], self.shape.children[place]
        return Stored(self.entry, content, shape, self.domain, self.is_content, self.index)

    def work_out(self) -> Value:
        layout, cls = self.layout, type(self.layout)
        if cls is _contents.NumpyArray:
            if self.shape.tag == "lists":
                regular = layout.copy(data=self.entry.safe(layout._data)).to_RegularArray()
                return self._beside(regular, self.shape).read()
            numbers = self._numbers(layout._data)
            numbers.is_view = self.index is None and not self.entry.copies
            return numbers
        if cls is _contents.RegularArray:
            return self._regular()
        if layout.is_list:
            return self._lists()
        if layout.is_indexed:
            return self._indexed()
        return self._masked()

    def _beside(self, layout: Any, shape: Shape) -> "Stored":
        return Stored(self.entry, layout, shape, self.domain, self.is_content, self.index)

    def _content_at(self, index: Column, shape: Shape) -> Value:
        content = self.layout._content
        if shape is self.shape and self.layout._parameters:
            content = content.copy(parameters=shape.parameters)
        return Stored(self.entry, content, shape.bare, index.domain, index=index).read()

    def _input(self, make: Any, buffer: Buffer, *place: object) -> Column:
        column: Column = make(self.entry.safe(buffer), item_of(buffer.dtype), *place)
        if not column.has_values:
            self.entry.recording.prepare_input(column)
        if self.entry.is_borrowed:
            column.mark = memory.BORROWED
        return column

    def _numbers(self, buffer: Buffer, index: Column | None = None) -> Numbers:
        index = index or self.index
        if index is None:
            column = self._input(steps.input, buffer, self.domain, self.is_content)
        else:
            table = self._input(functools.partial(steps.table, self.entry.recording.graph), buffer)
            column = steps.gather(table, index)
        return Numbers(column, buffer.dtype, self.domain)

    def _indices(self, buffer: Buffer, index: Column | None = None) -> Column:
        return functions.cast(self.entry.recording, self._numbers(buffer, index), INDEX).column

    def _regular(self) -> Lists:
        size, shape = self.layout.size, self.shape.content
        offsets = steps.regular_offsets(self.domain, size)
        if self.index is None:
            stored = Stored(
                self.entry, self.layout._content, shape, offsets.target, self.is_content
            )
            return Lists(offsets, stored.read(), self.domain, size)
        starts = on_indices(self.entry.recording, np.multiply, self.index, size)
        items = steps.picked_items(offsets, starts, steps.positions(self.domain))
        return Lists(offsets, self._content_at(items, shape), self.domain, size)

    def _lists(self) -> Lists:
        recording, layout, shape = self.entry.recording, self.layout, self.shape.content
        if type(layout) is _contents.ListArray:
            starts, stops = self._indices(layout.starts.data), self._indices(layout.stops.data)
        elif self.index is not None:
            starts = self._indices(layout.offsets.data)
            stops = self._indices(layout.offsets.data, on_indices(recording, np.add, self.index, 1))
        else:
            offsets = self._input(
                steps.input_offsets, layout._offsets._data, self.domain, self.is_content
            )
            content = Stored(self.entry, layout._content, shape, offsets, True).read()
            return Lists(offsets, content, self.domain, None)
        offsets = steps.counted_offsets(on_indices(recording, np.subtract, stops, starts))
        items = steps.picked_items(offsets, starts, steps.positions(self.domain))
        return Lists(offsets, self._content_at(items, shape), self.domain, None)

    def _indexed(self) -> Value:
        index = self._indices(self.layout.index.data)
        if not self.layout.is_option:
            return self._content_at(index, self.shape)
        mask = on_indices(self.entry.recording, np.greater_equal, index, 0)
        content = self._content_at(steps.gather(index, steps.kept(mask)), self.shape.content)
        return Option(mask, content, self.domain)

    def _masked(self) -> Option:
        layout = self.layout
        content = self._beside(layout._content, self.shape.content).read()
        if type(layout) is _contents.UnmaskedArray:
            return Option(None, content, self.domain)
        if type(layout) is _contents.BitMaskedArray:
            bits = ak.index.IndexU8(self.entry.safe(layout.mask.data))
            layout = layout.copy(mask=bits).to_ByteMaskedArray()
        flags = self._numbers(layout.mask.data)
        mask = functions.cast(self.entry.recording, flags, BOOL).column
        if not layout.valid_when:
            mask = functions.on_masks(np.logical_not, mask)
        return Option(mask, take(content, steps.kept(mask)), self.domain)
