"""Awkward passes a table as bare addresses, and Serrate recovers the extent of each row."""

import re
from pathlib import Path

import awkward as ak
import numpy as np
import pytest

import serrate
from serrate import _tables


def flatten_length(backend, address, place):
    """The outcome, and the length of list `place` in the offsets at `address`."""
    key = "awkward_UnionArray_flatten_length", np.int64, np.int8, np.int64, np.int64
    total, tags = backend.buffer([0]), backend.buffer(np.zeros(1, np.int8))
    table = backend.buffer([address])
    return backend.kernel(*key)(total, tags, backend.buffer([place]), 1, table), total.item()


def test_the_rows_of_a_table_have_their_true_extents(backend):
    offsets = ak.index.Index64(backend.buffer([0, 2, 5, 9])[:3])
    outcome, length = flatten_length(backend, offsets.ptr, 1)
    assert (outcome.str, length) == (None, 3)
    outcome, _ = flatten_length(backend, offsets.ptr, 2)
    assert b"outside its buffer" in outcome.str


def test_a_shorter_view_does_not_shorten_a_row(backend):
    offsets = ak.index.Index64(backend.buffer([0, 2, 5, 9]))
    shorter = offsets[:2]
    assert offsets.ptr == shorter.ptr
    outcome, length = flatten_length(backend, shorter.ptr, 2)
    assert (outcome.str, length) == (None, 4)


def test_an_unknown_address_in_a_table_is_refused(backend):
    with pytest.raises(ValueError, match=r"did not come from Index\.ptr"):
        flatten_length(backend, 4096, 0)


def mixed_lists():
    contents = [ak.to_layout([[1, 2], []]), ak.to_layout([[{"x": 3}]])]
    return ak.contents.UnionArray(ak.index.Index8([1, 0, 0]), ak.index.Index64([0, 1, 0]), contents)


def pairs(axis):
    return lambda array: ak.combinations(array, 2, axis=axis)


CALLERS = {
    "unionarray": (mixed_lists(), ak.flatten, [{"x": 3}, 1, 2], [3, 2]),
    "listoffsetarray": ([[1, 2], [], [3, 4]], pairs(1), [[(1, 2)], [], [(3, 4)]], [2, 2]),
    "regulararray": (ak.to_regular([[1, 2]]), pairs(1), [[(1, 2)]], [1, 1]),
    "content": ([1, 2, 3], pairs(0), [(1, 2), (1, 3), (2, 3)], [3, 3]),
}
"""By awkward's module: an input, an operation, its result, and the lengths of the table's rows."""


def test_those_are_all_the_callers():
    files = Path(ak.__file__).parent.rglob("*.py")
    fills_a_table = re.compile(r"\] = \w+\.ptr$", re.MULTILINE)
    assert {f.stem for f in files if fills_a_table.search(f.read_text("utf-8"))} == set(CALLERS)


@pytest.mark.parametrize(("data", "operation", "result", "lengths"), CALLERS.values(), ids=CALLERS)
def test_each_caller_has_its_rows_found(backend, monkeypatch, data, operation, result, lengths):
    tables, find = [], _tables.rows

    def rows(*arguments):
        tables.append(find(*arguments))
        return tables[-1]

    monkeypatch.setattr(_tables, "rows", rows)
    assert operation(backend.array(data)).tolist() == result
    assert {tuple(map(len, table)) for table in tables} == {tuple(lengths)}


def test_rows_may_be_empty(backend):
    assert ak.combinations(backend.array([[1], []]), 2).tolist() == [[], []]


def test_rows_may_be_virtual():
    serrate.install()
    form, length, buffers = ak.to_buffers(mixed_lists())
    lazy = ak.from_buffers(form, length, {k: lambda v=v: v for k, v in buffers.items()})
    assert ak.flatten(lazy).tolist() == [{"x": 3}, 1, 2]
