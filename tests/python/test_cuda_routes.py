"""Where awkward treats CUDA apart, it still needs CuPy alone and gives what the CPU gives."""

import ast
import re
import sys
from pathlib import Path

import awkward as ak
import numpy as np
import pytest
from awkward._backends.numpy import NumpyBackend
from awkward.contents import IndexedArray, IndexedOptionArray, ListOffsetArray

import serrate
from serrate import _extension, _versions

MATRIX = ak.Array(np.arange(12).reshape(4, 3))
CUBE = ak.Array(np.arange(24).reshape(2, 3, 4))


def index(make, *items):
    return ak.index.Index64(make(np.array(items)).layout.data)


def regular(make):
    return ak.to_regular(make(MATRIX.tolist()))


def virtual(array):
    form, length, buffers = ak.to_buffers(array)
    lazy = {key: lambda buffer=buffer: buffer for key, buffer in buffers.items()}
    return ak.from_buffers(form, length, lazy, backend=ak.backend(array))


RESULTS = {
    "regular lists": lambda make: ak.to_regular(make([[1, 2], [3, 4], [5, 6]])[1:]),
    "regular empty lists": lambda make: ak.to_regular(make([[], [], [1]])[:2]),
    "no regular lists": lambda make: ak.to_regular(make([[1, 2]])[:0]),
    "regular strings": lambda make: make(["ab", "cd"]).layout.to_RegularArray(),
    "regular virtual lists": lambda make: ak.to_regular(virtual(make([[1, 2], [3, 4]]))),
    "rows": lambda make: regular(make)[make([3, -4, 1])],
    "sums of rows": lambda make: ak.sum(regular(make), axis=1),
    "an index of an option": lambda make: IndexedArray.simplified(
        index(make, 2, 1, 0), make([1, None, 3]).layout
    ),
    "an option of an option": lambda make: IndexedOptionArray.simplified(
        index(make, 2, -1, 1), make([1, None, 3]).layout
    ),
    "dropped items": lambda make: ak.drop_none(make([[1, None], [], [None, 4]]), axis=1),
    "a mask": lambda make: make([[1, 2], [], [3]])[make([[True], [False, True], [], [True]])[1:]],
    "columns": lambda make: make(MATRIX)[:, make([2, -3])],
    "virtual items": lambda make: virtual(make([1, 2, 3]))[make([2, -3])],
}

ERRORS = {
    "ragged lists": lambda make: ak.to_regular(make([[1, 2], [3]])),
    "reversed lists": lambda make: ListOffsetArray(
        index(make, 2, 1), make([1, 2]).layout
    ).to_RegularArray(),
    "a row past the end": lambda make: regular(make)[make([0, -1, 4])],
    "an index past an option": lambda make: IndexedArray.simplified(
        index(make, 0, 3), make([1, None, 3]).layout
    ),
    "an option past an option": lambda make: IndexedOptionArray.simplified(
        index(make, -1, 3), make([1, None, 3]).layout
    ),
    "an item past a list": lambda make: make([[1, 2], [3]])[:, make([0, 1])],
    "a column past the end": lambda make: make(MATRIX)[:, make([0, 3])],
    "a column before the start": lambda make: make(MATRIX)[make([0, 1]), make([0, -4])],
    "the last axis": lambda make: make(CUBE)[..., make([4, 0])],
    "a virtual item past the end": lambda make: virtual(make([1, 2, 3]))[make([0, 3])],
    "a virtual list past the end": lambda make: virtual(make([[1], [2, 3]]))[make([0, 2])],
}


def result_of(operation, make):
    result = ak.Array(operation(make))
    return str(result.type), result.tolist()


def error_of(operation, make):
    with pytest.raises((IndexError, ValueError)) as caught:
        operation(make)
    return caught.type, re.sub(r"\(in compiled code: .*\)", "", str(caught.value))


@pytest.fixture(params=["cuda", "the cpu under that name"])
def on_cuda(request, monkeypatch):
    """Gives a function that moves data to the backend. Awkward picks its ways by the name."""
    monkeypatch.setitem(sys.modules, "cuda.compute", None)

    def enter():
        if request.param == "cuda":
            return request.getfixturevalue("cuda").array
        serrate.uninstall()
        monkeypatch.setattr(_extension, "has_cuda", lambda: True)
        monkeypatch.setattr(NumpyBackend, "name", "cuda")
        monkeypatch.setattr(ak, "backend", lambda _: "cpu")
        serrate.install()
        return ak.Array

    serrate.install()
    return enter


@pytest.mark.parametrize("operation", RESULTS.values(), ids=RESULTS)
def test_a_result_is_that_of_the_cpu(on_cuda, operation):
    expected = result_of(operation, ak.Array)
    assert result_of(operation, on_cuda()) == expected


@pytest.mark.parametrize("operation", ERRORS.values(), ids=ERRORS)
def test_an_error_is_that_of_the_cpu(on_cuda, operation):
    expected = error_of(operation, ak.Array)
    assert error_of(operation, on_cuda()) == expected


def test_those_are_all_the_ways_round_the_table_of_kernels():
    imported = set()
    for path in Path(ak.__file__).parent.rglob("*.py"):
        if "_connect" in path.parts or "_connect.cuda." not in (text := path.read_text("utf-8")):
            continue
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.ImportFrom) and "_connect.cuda." in (node.module or ""):
                imported |= {alias.name for alias in node.names}
    ways = {"regular_shape", "validate_carry", "simplify_index", "drop_none_offsets"}
    harmless = {"regular_segment_size", "kernel_signatures"}
    assert imported == (ways | harmless if _versions.series() >= (2, 16) else set())
