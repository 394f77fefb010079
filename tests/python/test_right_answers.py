"""Calls that plain awkward gets wrong, each with its right result."""

import os
import sys
import tracemalloc
from math import nan
from pathlib import Path

import awkward as ak
import numpy as np
import pyarrow as pa
import pytest
from awkward.contents import IndexedArray, IndexedOptionArray, NumpyArray, RegularArray
from numpy.testing import assert_allclose, assert_equal


def arrow(values):
    return ak.from_arrow(pa.array(values))


def column(values):
    return ak.from_arrow(pa.table({"x": values})).x


def regular(values, size):
    return RegularArray(ak.Array(values).layout, size)


def sparse_union():
    contents = [pa.array([1, 2, 3, 4]), pa.array(["a", "b", "c", "d"])]
    return pa.UnionArray.from_sparse(pa.array([0, 1, 0, 1], pa.int8()), contents)


CUBES = np.arange(16).reshape(2, 2, 2, 2)

# Each takes a function that puts an array on the backend.
CALLS = {
    "sort of 32-bit offsets": (lambda A: ak.sort(A(arrow([[2, 1], [3]]))), [[1, 2], [3]]),
    "argsort of 32-bit offsets": (lambda A: ak.argsort(A(arrow([[2, 1], [3]]))), [[1, 0], [0]]),
    "drop_none of 32-bit offsets": (lambda A: ak.drop_none(A(arrow([[1, None]]))), [[1]]),
    "pad_none of 32-bit offsets": (lambda A: ak.pad_none(A(arrow([[1]])), 2), [[1, None]]),
    "drop_none after a cut": (
        lambda A: ak.drop_none(A(arrow([[1, 2], [3], [4, 5]]))[[True, False, True]], axis=1),
        [[1, 2], [4, 5]],
    ),
    "a mask after a cut": (
        lambda A: A([[1, 5], [3, 4]])[1:][A([[True, None], [False, True]])[1:]],
        [[4]],
    ),
    "lists beyond the last regular row": (
        lambda A: ak.sum(A(regular([[1], [2, 3], [4, 5, 6]], 2)), axis=1),
        [[3, 3]],
    ),
    "options beyond the last regular row": (
        lambda A: ak.sum(A(regular([1, None, 3], 2)), axis=1),
        [1],
    ),
    "concatenate of masked options": (
        lambda A: ak.concatenate([A(column([[1, None]]))] * 2, axis=1),
        [[1, None, 1, None]],
    ),
    "pad_none of masked lists": (
        lambda A: ak.pad_none(ak.mask(A([[1], [2, 3], [4]]), A([True, False, True])), 2, axis=1),
        [[1, None], None, [4, None]],
    ),
    "sort below a missing list": (
        lambda A: ak.sort(A([[[1], None], [[3, 2]]])),
        [[[1], None], [[2, 3]]],
    ),
    "where with a missing list": (
        lambda A: ak.where(A([[1, 5], None]) > 2, A([[1, 5], None]), 0),
        [[0, 5], None],
    ),
    "where with a missing record": (
        lambda A: ak.where(A([True, None]), A([{"x": 1}, {"x": 2}]), A([{"x": 3}, {"x": 4}])),
        [{"x": 1}, None],
    ),
    "a missing value below the axis": (
        lambda A: ak.drop_none(A([[[None, 4]]]), axis=1),
        [[[None, 4]]],
    ),
    "fill_none in the fields of Arrow's records": (
        lambda A: ak.fill_none(A(column([{"x": None, "y": [None]}])), 7, axis=0),
        [{"x": 7, "y": [None]}],
    ),
    "strings_astype under a mask": (
        lambda A: A(ak.strings_astype(ak.mask(["1", "x"], [True, False]), int)),
        [1, None],
    ),
    "ravel of a missing record": (
        lambda A: ak.ravel(A([{"a": 1, "b": {"c": 2}}, {"a": 3, "b": None}])),
        [1, 3, 2],
    ),
    "sliced Arrow data with nulls": (
        lambda A: A(ak.from_arrow(pa.array([10, None, 30, 40]).slice(1))),
        [None, 30, 40],
    ),
    "a sliced sparse union": (lambda A: A(ak.from_arrow(sparse_union().slice(1))), ["b", 3, "d"]),
    "var along an outer axis": (lambda A: ak.var(A([[1e9 + 1, 5], [1e9 + 3]]), axis=0), [1, 0]),
    "std along an outer axis": (lambda A: ak.std(A([[[1e9, 5], [1e9 + 4]]]), axis=1), [[2, 0]]),
    "a weighted var": (
        lambda A: ak.var(A([[1e9, 5], [1e9 + 4]]), weight=A([[3, 1], [1]]), axis=0),
        [3, 0],
    ),
    "covar along an outer axis": (
        lambda A: ak.covar(A([[1e9 + 1, 5], [1e9 + 3]]), A([[1e9, 5], [1e9 + 4]]), axis=0),
        [2, 0],
    ),
    "corr along an outer axis": (
        lambda A: ak.corr(A([[1e9 + 1, 5], [1e9 + 3]]), A([[1e9 + 4, 5], [1e9]]), axis=0),
        [-1, nan],
    ),
    "a stop beyond int64": (lambda A: A([[1, 2]])[:, : 2**63], [[1, 2]]),
    "a start of sys.maxsize": (lambda A: A([[1, 2], [3]])[:, sys.maxsize :], [[], []]),
    "a complex NaN": (lambda A: ak.nansum(A([[1j, complex("nan")]]), axis=1), [1j]),
    "into a union": (
        lambda A: ak.broadcast_arrays(A([[[5, [6, 6]]], 3]), A([7, 8]))[1],
        [[[7, [7, 7]]], 8],
    ),
    "into regular lists of lists": (
        lambda A: ak.to_regular(A([[[1], []], [[4, 5], [6]]]), axis=1) + A([100, 200]),
        [[[101], []], [[204, 205], [206]]],
    ),
    "argmax past a NaN": (lambda A: ak.argmax(A([[nan, 1], [1, nan]]), axis=1), [1, 0]),
    "argmax of a whole array": (lambda A: ak.argmax(A([1, nan, 2]), keepdims=True), [1]),
    "complex items and initial": (lambda A: ak.max(A([[1 + 1j]]), axis=1, initial=5), [5 + 0j]),
    "a complex initial": (
        lambda A: ak.min(A([[1 + 3j], [1 + 1j]]), axis=1, initial=1 + 2j),
        [1 + 2j, 1 + 1j],
    ),
    "bools and initial": (lambda A: ak.min(A([[True]]), axis=1, initial=False), [False]),
    "argsort past an empty list": (
        lambda A: ak.argsort(A([[[3]], [], [[1]]]), axis=0),
        [[[2]], [], [[0]]],
    ),
    "argsort past a missing string": (lambda A: ak.argsort(A([["b", None, "a"]])), [[2, 0, 1]]),
    "three index arrays": (
        lambda A: A(CUBES.tolist())[:, [0, 1], [0, 1], [1, 0]],
        CUBES[:, [0, 1], [0, 1], [1, 0]].tolist(),
    ),
    "three index arrays on NumPy's": (
        lambda A: A(NumpyArray(CUBES))[:, [0, 1], [0, 1], [1, 0]],
        CUBES[:, [0, 1], [0, 1], [1, 0]].tolist(),
    ),
    "index arrays on a union": (lambda A: A([["ab"], [1, [2]], [3]])[[1, 2], [1, 0]], [[2], 3]),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_call(backend, name):
    call, right = CALLS[name]
    result = call(backend.array)
    assert ak.backend(result) == backend.name
    assert_equal(result.tolist(), right)


@pytest.mark.parametrize("axis", [1, None])
@pytest.mark.parametrize(("reducer", "initial"), [(ak.max, -1), (ak.min, 256), (ak.max, 2.5)])
def test_an_initial_that_does_not_fit(backend, reducer, initial, axis):
    with pytest.raises(OverflowError, match=f"initial={initial} does not fit .* uint8"):
        reducer(backend.array(np.array([[1, 2]], np.uint8)), axis=axis, initial=initial)


def test_a_position_that_does_not_fit(backend):
    with pytest.raises(IndexError, match="out of range"):
        backend.array([[1, 2]])[:, 2**64 - 1]


def test_a_nested_index_with_lists_of_other_lengths(backend):
    with pytest.raises(IndexError, match="inner length differs"):
        backend.array([[[1], [2]], [[3]]])[backend.array([[None], [[0], [0]]])]


@pytest.mark.parametrize("node", [IndexedArray, IndexedOptionArray])
@pytest.mark.parametrize(
    ("categories", "is_valid"),
    [
        ([[0, 1], [0, 2]], True),
        ([[0, 1], [0, 1]], False),
        ([{"x": 0, "y": 1}, {"x": 0, "y": 2}], True),
        ([{"x": 0, "y": 1}, {"x": 0, "y": 1}], False),
    ],
)
def test_categories_differ_as_wholes(backend, node, categories, is_valid):
    content, parameters = ak.Array(categories).layout, {"__array__": "categorical"}
    categorical = node(ak.index.Index64([1, 0, 1]), content, parameters=parameters)
    assert ak.is_valid(backend.array(categorical)) == is_valid


@pytest.mark.parametrize("keepdims", [False, True])
@pytest.mark.parametrize("axis", [None, 0, 1])
def test_a_fit_far_from_the_origin(backend, axis, keepdims):
    x, y, weight = 1e9 + np.array([0, 1, 2, 5]), np.array([1, 3, 4, 9.0]), np.array([1, 2, 1, 3.0])
    shape = (4, 1) if axis == 0 else (1, 4)
    operands = (backend.array(one.reshape(shape).tolist()) for one in (x, y, weight))
    fit = ak.linear_fit(*operands, axis=axis, keepdims=keepdims)

    centre, total = np.average(x, weights=weight), weight.sum()
    spread = (weight * (x - centre) ** 2).sum()
    slope = (weight * (x - centre) * y).sum() / spread
    right = {
        "intercept": np.average(y, weights=weight) - slope * centre,
        "slope": slope,
        "intercept_error": np.sqrt(1 / total + centre**2 / spread),
        "slope_error": np.sqrt(1 / spread),
    }
    found = [np.ravel(ak.to_list(fit[name])).item() for name in right]
    assert_allclose(found, list(right.values()), rtol=1e-6)


def test_real_events_from_parquet(backend):
    if "SERRATE_SHARED" not in os.environ:
        pytest.skip("SERRATE_SHARED is not set")
    events = backend.array(
        ak.from_parquet(Path(os.environ["SERRATE_SHARED"], "data/ttbar.parquet"))
    )
    jets, electrons, muons = (events[f"{name}_pt"] for name in ("Jet", "Electron", "Muon"))
    ranks = [sorted(range(len(row)), key=row.__getitem__) for row in jets.tolist()]
    assert ak.argsort(jets).tolist() == ranks
    sums = [sum(one + other) for one, other in zip(electrons.tolist(), muons.tolist(), strict=True)]
    assert_allclose(ak.sum(ak.concatenate([electrons, muons], axis=1), axis=1).tolist(), sums, 1e-6)


def peak_bytes(backend, function):
    """The result, and the most that NumPy or CuPy has held for it."""
    if backend.name == "cuda":
        import cupy

        pool = cupy.cuda.MemoryPool()
        with cupy.cuda.using_allocator(pool.malloc):
            return function(), pool.total_bytes()
    tracemalloc.start()
    try:
        return function(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("operation", [ak.sum, ak.argmax, ak.mean, ak.var, ak.sort, ak.argsort])
def test_memory_with_one_long_list(backend, operation):
    lists = backend.array([[[1.0]]] * 9_999 + [[[1.0] * 10_000]])
    result, peak = peak_bytes(backend, lambda: operation(lists, axis=1))
    assert len(ak.flatten(result, axis=None)) == 19_999
    assert peak < 8 * 2**20


@pytest.mark.parametrize("form", [ak.Array, ak.to_layout, lambda x: ak.zip({"x": x})])
def test_memory_of_a_regular_mask(backend, form):
    numbers = np.arange(128_000.0).reshape(1000, 128)
    rows, mask = backend.array(form(numbers)), backend.array(numbers >= 0)
    result, peak = peak_bytes(backend, lambda: rows[mask])
    assert ak.ravel(result).tolist() == numbers.ravel().tolist()
    assert peak < 16 * 2**20


def test_memory_of_a_slice_after_an_index(backend):
    rows, index = backend.array(np.zeros((10, 10_000))), backend.buffer(np.zeros(1000, np.int64))
    result, peak = peak_bytes(backend, lambda: rows[index, :2])
    assert str(result.type) == "1000 * 2 * float64"
    assert peak < 2**20


@pytest.mark.parametrize("kind", ["lists", "records", "options", "arrow", "slices"])
def test_memory_of_concatenated_cuts(backend, kind):
    whole = ak.unflatten(np.arange(2_000_000.0), np.full(500_000, 4))
    if kind == "records":
        whole = ak.zip({"x": whole}, depth_limit=1)
    elif kind == "options":
        whole = ak.pad_none(whole, 500_001, axis=0)[:-1]
    elif kind == "arrow":
        whole = column(ak.to_arrow(whole, list_to32=True, extensionarray=False))
    whole = backend.array(whole)
    if kind == "slices":
        cuts = [whole[500 * part : 500 * (part + 1)] for part in range(10)]
    else:
        cuts = [whole[backend.array(np.arange(500_000) % 1000 == part)] for part in range(10)]
    result, peak = peak_bytes(backend, lambda: ak.concatenate(cuts))
    assert result.tolist() == [row for cut in cuts for row in cut.tolist()]
    assert peak < 2 * 2**20
