"""Small operations on valid arrays, which between them make awkward call each of its kernels."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import awkward as ak
import numpy as np

from serrate import _kernels

Layout = Any
Operations = Iterator[Callable[[], object]]


def run_all() -> None:
    """A sample that fails in this awkward leaves its kernels unreached, and stops no other."""
    for family in FAMILIES:
        with contextlib.suppress(Exception):
            for operation in family():
                with contextlib.suppress(Exception):
                    operation()


def direct_calls() -> dict[_kernels.Key, list[list[Any]]]:
    """For the kernels that awkward has and does not call, or calls on 32-bit machines alone."""
    wide, offsets, flags = np.int64, np.array([0, 2, 2, 5]), np.arange(5) != 1
    return {
        ("awkward_ListOffsetArray_reduce_local_nextparents_64", wide, wide): [
            [np.zeros(5, wide), offsets, 3, 5]
        ],
        ("awkward_RegularArray_reduce_local_nextparents_64", wide): [[np.zeros(6, wide), 2, 3]],
        ("awkward_reduce_sum_int32_bool_64", np.int32, np.bool_, wide): [
            [np.zeros(3, np.int32), flags, offsets, 3]
        ],
    }


def _index(*items: int, dtype: type = np.int64) -> Any:
    return ak.index.Index(np.array(items, dtype))


def _numbers(dtype: type = np.int64) -> Layout:
    return ak.contents.NumpyArray(np.array([3, 1, 4, 0, 5, 9, 2, 6, 5, 3, 8, 7]).astype(dtype))


def _lists(content: Layout) -> Layout:
    """Of 12 items."""
    return ak.contents.ListOffsetArray(_index(0, 3, 5, 9, 12), content)


def _scattered() -> Layout:
    return ak.contents.ListArray(_index(5, 0, 9, 3), _index(9, 3, 12, 5), _numbers())


def _regular() -> Layout:
    return ak.contents.RegularArray(_numbers(), 3)


def _nested(content: Layout) -> Layout:
    return ak.contents.ListOffsetArray(_index(0, 3, 3, 4), _lists(content))


def _indexed() -> Layout:
    return ak.contents.IndexedArray(_index(2, 0, 3, 1), _lists(_numbers()))


def _missing(content: Layout) -> Layout:
    index = np.arange(content.length)
    index[1::4] = -1
    return ak.contents.IndexedOptionArray(ak.index.Index64(index), content)


def _masked(content: Layout) -> Layout:
    mask = ak.index.Index8((np.arange(content.length) % 4 != 1).astype(np.int8))
    return ak.contents.ByteMaskedArray(mask, content, valid_when=True)


def _union(first: Layout, second: Layout) -> Layout:
    tags = _index(0, 1, 1, 0, dtype=np.int8)
    return ak.contents.UnionArray(tags, _index(1, 2, 0, 3), [first, second])


def _slices() -> Operations:
    rows, columns = np.array([2, 0, 1, 3]), np.array([1, 0, -1, 0])
    jagged = ak.to_layout([[1, 0], [], [-1], [0]])
    for lists in _scattered(), _regular():
        deep = ak.contents.RegularArray(lists, 4)
        yield partial(lists.__getitem__, (slice(None), 1))
        yield partial(lists.__getitem__, (slice(None), slice(1, None, 2)))
        yield partial(lists.__getitem__, (slice(None), columns))
        yield partial(lists.__getitem__, (rows, columns))
        yield partial(lists.__getitem__, (rows, slice(1, 3)))
        yield partial(deep.__getitem__, (slice(None), jagged))
    whole = ak.contents.ListArray(_index(0), _index(4), _scattered())
    yield partial(whole.__getitem__, (slice(None), jagged))
    yield partial(whole.__getitem__, ak.contents.ListOffsetArray(_index(0, 4), jagged))
    yield partial(_indexed().__getitem__, (slice(None), 0))
    yield partial(_masked(_scattered()).__getitem__, jagged)
    yield partial(_scattered().__getitem__, ak.to_layout([[1, None], [], [None, 2], [0]]))
    yield partial(_scattered().__getitem__, ak.to_layout([[1, 0], None, [2], [0]]))
    yield partial(_scattered().__getitem__, (slice(None), ak.to_layout([1, None, 0])))
    yield partial(_lists(_numbers()).__getitem__, _lists(_numbers(np.bool_)))


def _reducers() -> Operations:
    def reduce(layout: Layout, reducer: Any, axis: int = -1) -> Callable[[], object]:
        return partial(ak._do.reduce, layout, reducer, axis=axis, mask=True)

    kinds = ak._reducers
    integers, complexes = _lists(_numbers()), _lists(_numbers(np.complex128))
    for reducer in kinds.ArgMin, kinds.ArgMax, kinds.CountNonzero, kinds.Sum, kinds.Prod:
        yield reduce(integers, reducer())
        yield reduce(complexes, reducer())
    for reducer in kinds.Any, kinds.All, kinds.Count:
        yield reduce(integers, reducer())
        yield reduce(complexes, reducer())
    for reducer in kinds.Min, kinds.Max:
        yield reduce(integers, reducer(4))
        yield reduce(complexes, reducer(None))
    for reducer in kinds.Sum, kinds.ArgMin, kinds.ArgMax, kinds.CountNonzero, kinds.Any, kinds.All:
        yield reduce(_lists(_numbers(np.bool_)), reducer())
    yield reduce(ak.contents.RegularArray(_regular(), 2), kinds.Sum(), axis=1)
    for option in _missing, _masked:
        yield reduce(_lists(option(_numbers())), kinds.ArgMax())
        yield reduce(_nested(option(_numbers())), kinds.ArgMin(), axis=1)
        yield reduce(option(_nested(_numbers())), kinds.Sum())
    yield partial(ak.var, integers, axis=-1)
    yield partial(ak.moment, integers, 2, axis=-1)
    yield partial(ak.moment, integers, 3, axis=-1)


def _sorts() -> Operations:
    for ascending in True, False:
        yield partial(ak._do.sort, _lists(_numbers()), ascending=ascending, stable=True)
        yield partial(ak._do.argsort, _lists(_numbers()), ascending=ascending, stable=True)
    yield partial(ak._do.argsort, _lists(_missing(_numbers())), stable=True)
    yield partial(ak._do.argsort, _lists(_numbers()), axis=0, stable=True)
    for content in _numbers(), _numbers(np.bool_), _missing(_numbers()):
        yield partial(ak._do.unique, _lists(content), axis=-1)
    yield partial(ak._do.unique, _missing(_numbers()))
    bounds = _index(0, 3, 6), _index(3, 6, 9), 3
    yield lambda: _numbers()._subranges_equal(*bounds)
    yield lambda: _numbers(np.bool_)._subranges_equal(*bounds)
    yield lambda: _missing(_numbers())._is_subrange_equal(_index(1), _index(7), 1)


def _shapes() -> Operations:
    for lists in _lists(_numbers()), _scattered(), _regular():
        yield partial(ak._do.local_index, lists, 1)
        yield partial(ak._do.combinations, lists, 2)
        yield partial(ak._do.combinations, lists, 3, replacement=True)
        yield partial(ak._do.pad_none, lists, 4, 1)
        yield partial(ak._do.pad_none, lists, 3, 1, clip=True)
    yield partial(ak._do.local_index, _numbers(), 0)
    yield partial(ak._do.pad_none, _numbers(), 14, 0)
    yield partial(ak._do.flatten, _nested(_numbers()), 2)
    yield partial(ak._do.mergemany, [_scattered(), _scattered()])
    yield partial(ak._do.mergemany, [_indexed(), _scattered()])
    yield partial(ak.validity_error, _indexed())
    yield ak.contents.ListOffsetArray(_index(3, 6, 9), _numbers()).to_RegularArray


def _options() -> Operations:
    hidden = _index(0, 0, 1, 0, dtype=np.int8)
    for lsb_order in True, False:
        bits = _index(0b01101101, 0b10110011, dtype=np.uint8)
        packed = ak.contents.BitMaskedArray(bits, _numbers(), lsb_order, 12, lsb_order)
        yield packed.to_ByteMaskedArray
        yield packed.to_IndexedOptionArray64
    for option in _missing(_scattered()), _masked(_scattered()):
        yield partial(option.project, hidden)
        yield partial(option.__getitem__, (slice(None), 0))
        yield partial(ak._do.flatten, option, 1)
        yield partial(ak._do.pad_none, option, 4, 1)
        yield partial(ak.contents.IndexedArray.simplified, _index(3, 1, 0), option)
    yield partial(ak.fill_none, _missing(_scattered()), 0, axis=0)
    yield partial(ak.drop_none, _lists(_missing(_numbers())), axis=1)


def _unions() -> Operations:
    records = ak.contents.RecordArray([_numbers()], ["x"])
    mixed = _union(_lists(_numbers()), _lists(records))
    tags, index = mixed.tags, mixed.index
    yield partial(mixed.project, 1)
    yield partial(ak._do.flatten, mixed, 1)
    yield partial(ak._do.mergemany, [mixed, _numbers(), mixed])
    yield partial(ak.validity_error, mixed)
    yield partial(ak.contents.UnionArray.regular_index, tags, backend=mixed.backend)
    yield partial(ak.contents.UnionArray.simplified, tags, index, [mixed, records])
    yield partial(ak.concatenate, [_lists(_numbers()), _lists(records)], axis=1)


def _strings() -> Operations:
    words = ["b", "ab", "é", "a", "b"]
    grouped = ak.to_layout([words[:3], [], words[3:]])
    for ascending in True, False:
        yield partial(ak._do.argsort, grouped, ascending=ascending, stable=True)
    yield partial(ak._do.unique, ak.to_layout(words), axis=-1)
    yield partial(ak.to_numpy, words)
    yield partial(ak.to_numpy, [word.encode() for word in words])


FAMILIES = _slices, _reducers, _sorts, _shapes, _options, _unions, _strings
