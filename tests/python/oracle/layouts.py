"""Puts the same values into every layout that can carry them."""

import functools
import tempfile
from itertools import accumulate

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from oracle.kinds import Lists, Option, Record, Union, draw_value, sizes

nodes = ak.contents
INDEX_TYPES = np.int64, np.int64, np.int32, np.uint32


class Builder:
    """Builds layouts node by node. An untidy one picks each node's class at random, and
    surrounds the values with others that nothing reaches."""

    def __init__(self, rng, *, untidy):
        self.rng = rng
        self.untidy = untidy

    def build(self, kind, values, *, may_index=True):
        if may_index and not isinstance(kind, Option | Union) and self.chance(0.15):
            places, items = self.scattered(kind, [[value] for value in values])
            return nodes.IndexedArray(self.index(places), self.build(kind, items, may_index=False))
        match kind:
            case Option(Union() as item):
                return self.union(item, values, may_miss=True)
            case Option(item):
                return self.option(item, values)
            case Lists(item, None):
                return self.lists(item, values)
            case Lists(item, size):
                return self.regular(item, size, values)
            case Record(fields):
                columns = [
                    self.build(field, [value[name] for value in values] + self.junk(field))
                    for name, field in fields.items()
                ]
                return nodes.RecordArray(columns, list(fields), len(values))
            case Union():
                return self.union(kind, values)
            case "string":
                texts = self.lists("uint8", [list(text.encode()) for text in values])
                letters = np.asarray(ak.to_numpy(texts.content), np.uint8).copy()
                content = nodes.NumpyArray(letters, parameters={"__array__": "char"})
                return texts.copy(content=content, parameters={"__array__": "string"})
        if kind == "float64" and not values and self.chance(0.3):
            return nodes.EmptyArray()
        numbers = np.array(values, kind)
        return nodes.NumpyArray(np.repeat(numbers, 2)[::2] if self.chance(0.2) else numbers)

    def lists(self, item, values):
        dtype = self.pick(INDEX_TYPES)
        if self.chance(0.5):
            starts, items = self.scattered(item, values)
            stops = [start + len(value) for start, value in zip(starts, values, strict=True)]
            bounds = self.index(starts, dtype), self.index(stops + [0] * self.chance(0.1), dtype)
            return nodes.ListArray(*bounds, self.build(item, items))
        before = self.junk(item)
        offsets = accumulate(map(len, values), initial=len(before))
        items = before + [inner for value in values for inner in value] + self.junk(item)
        return nodes.ListOffsetArray(self.index(list(offsets), dtype), self.build(item, items))

    def regular(self, item, size, values):
        if isinstance(item, str) and item != "string" and self.chance(0.4):
            return nodes.NumpyArray(np.array(values, item).reshape(len(values), size))
        surplus = self.junk(item)[: size - 1 if size else None]
        items = [inner for value in values for inner in value] + surplus
        return nodes.RegularArray(self.build(item, items), size, len(values))

    def option(self, item, values):
        valid = np.array([value is not None for value in values], bool)
        way = self.pick(["index", "bytes", "bits", "unmasked" if valid.all() else "index"])
        if way == "unmasked":
            return nodes.UnmaskedArray(self.build(item, values, may_index=False))
        if way == "index":
            places, items = self.scattered(item, [[] if v is None else [v] for v in values])
            index = np.where(valid, places, self.pick([-1, -1, -2]))
            content = self.build(item, items, may_index=False)
            return nodes.IndexedOptionArray(self.index(index, self.pick(INDEX_TYPES[:3])), content)
        items = [draw_value(self.rng, item) if value is None else value for value in values]
        content = self.build(item, items + self.junk(item), may_index=False)
        valid_when, lsb_order = self.chance(0.5), self.chance(0.5)
        if way == "bytes":
            return nodes.ByteMaskedArray(
                self.index(valid == valid_when, np.int8), content, valid_when
            )
        bits = np.packbits(valid == valid_when, bitorder="little" if lsb_order else "big")
        mask = self.index(bits, np.uint8)
        return nodes.BitMaskedArray(mask, content, valid_when, len(values), lsb_order)

    def union(self, kind, values, may_miss=False):
        """Awkward puts no option around a union, but one into each of its contents."""
        choices = self.rng.choices([0, 1], k=len(values))
        tags = np.array(
            [
                choice if value is None else isinstance(value, list | str)
                for value, choice in zip(values, choices, strict=True)
            ],
            np.int8,
        )
        index, contents = np.zeros(len(values), np.int64), []
        for tag, own in enumerate([kind.number, kind.other]):
            item = Option(own) if may_miss else own
            runs = [[values[place]] for place in np.flatnonzero(tags == tag)]
            index[tags == tag], items = self.scattered(item, runs)
            items.append(draw_value(self.rng, own))  # An EmptyArray is no valid content.
            contents.append(self.build(item, items, may_index=False))
        return nodes.UnionArray(self.index(tags, np.int8), self.index(index), contents)

    def scattered(self, item, runs):
        """Where each run of items starts, and the items: shuffled, with others between."""
        order = list(range(len(runs)))
        if self.chance(0.5):
            self.rng.shuffle(order)
        starts, items = [0] * len(runs), []
        for run in order:
            items += self.junk(item) if self.chance(0.3) else []
            starts[run] = len(items)
            items += runs[run]
        return starts, items + self.junk(item)

    def junk(self, item):
        return [draw_value(self.rng, item) for _ in range(self.pick([0, 0, 1, 2]))]

    def index(self, values, dtype=None):
        return ak.index.Index(np.array(values, dtype or self.pick(INDEX_TYPES)))

    def chance(self, probability):
        return self.untidy and self.rng.random() < probability

    def pick(self, choices):
        return self.rng.choice(choices) if self.untidy else choices[0]


def tidy(rng, kind, values):
    return ak.Array(Builder(rng, untidy=False).build(kind, values))


def untidy(rng, kind, values):
    return ak.Array(Builder(rng, untidy=True).build(kind, values))


def _between_others(rng, kind, values):
    before, after = ([draw_value(rng, kind) for _ in range(rng.randint(n, 9))] for n in (1, 0))
    return before + values + after, slice(len(before), len(before) + len(values))


def sliced(rng, kind, values):
    rows, wanted = _between_others(rng, kind, values)
    return rng.choice([tidy, untidy, from_arrow])(rng, kind, rows)[wanted]


def cut(rng, kind, values):
    rows = [(value, True) for value in values]
    for _ in range(rng.randint(1, 3)):
        rows.insert(rng.randint(0, len(rows)), (draw_value(rng, kind), False))
    whole = rng.choice([tidy, untidy, from_arrow])(rng, kind, [value for value, _ in rows])
    return whole[np.array([is_kept for _, is_kept in rows])]


def _arrow_type(kind):
    match kind:
        case Option(item):
            return _arrow_type(item)
        case Lists(item, size):
            return pa.list_(_arrow_type(item), -1 if size is None else size)
        case Record(fields):
            return pa.struct({name: _arrow_type(field) for name, field in fields.items()})
    return pa.type_for_alias(kind)


def _has_union(kind):
    if isinstance(kind, Record):
        return any(map(_has_union, kind.fields.values()))
    return _has_union(kind.item) if isinstance(kind, Lists | Option) else isinstance(kind, Union)


def _has_regular(kind):
    return any(size is not None for size in sizes(kind))


def from_arrow(rng, kind, values):
    if _has_union(kind):
        return untidy(rng, kind, values)
    rows, wanted = (
        _between_others(rng, kind, values) if rng.random() < 0.5 else (values, slice(None))
    )
    column = pa.array(rows, _arrow_type(kind))[wanted]
    match rng.choice(["array", "chunks", "table"]):
        case "array":
            return ak.from_arrow(column)
        case "chunks":
            return ak.from_arrow(pa.chunked_array([column[:2], column[2:]]))
    return ak.from_arrow(pa.table({"column": column})).column


def from_parquet(rng, kind, values):
    if _has_union(kind) or _has_regular(kind):
        return from_arrow(rng, kind, values)  # Parquet has neither unions nor regular lists.
    with tempfile.NamedTemporaryFile(suffix=".parquet") as file:
        table = pa.table({"column": pa.array(values, _arrow_type(kind))})
        pq.write_table(table, file.name, row_group_size=rng.choice([2, 100]))
        return ak.from_parquet(file.name).column


def virtual(rng, kind, values):
    """Each buffer is made when it is first read, as coffea's are."""
    if _has_regular(kind):
        return untidy(rng, kind, values)  # Awkward makes few regular lists of such buffers.
    form, length, buffers = ak.to_buffers(untidy(rng, kind, values))
    makers = {key: functools.partial(np.asarray, buffer) for key, buffer in buffers.items()}
    return ak.from_buffers(form, length, makers)


SOURCES = {tidy: 2, untidy: 8, sliced: 3, cut: 3, from_arrow: 3, from_parquet: 1, virtual: 2}


def draw_array(rng, kind, values):
    [source] = rng.choices(list(SOURCES), list(SOURCES.values()))
    return source(rng, kind, values)
