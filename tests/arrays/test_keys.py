"""Groups, runs, running sums, the best items and histograms, against NumPy."""

import itertools
import math

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.feather
import pytest

SHAPES = {
    "no_lists": lambda rng: np.zeros(0, int),
    "no_items": lambda rng: np.zeros(3, int),
    "short": lambda rng: rng.poisson(3, 3000),
    "skewed": lambda rng: rng.permutation([*rng.poisson(0.7, 60), 256, 257, 2100, 70_000]),
}
ITEMS = {
    "float32": lambda rng, size: rng.choice(np.float32([-2, -0.5, 0, 0.5, 1, 3]), size),
    "float64": lambda rng, size: rng.choice([np.nan, -np.inf, -1.5, 0.25, 2], size),
    "int16": lambda rng, size: rng.integers(-4, 4, size, np.int16),
    "uint64": lambda rng, size: rng.choice(np.uint64([0, 1, 2**40, 2**63 + 5]), size),
    "bool": lambda rng, size: rng.random(size) < 0.7,
    "string": lambda rng, size: rng.choice(["", "a", "ab", "b", "é", "a longer word"], size),
}
GROUPS = 1000
EDGES = {"equal": np.linspace(-2, 3, 8), "unequal": np.array([-1, 0.5, 1, 1e20])}


def is_nan(x):
    return np.not_equal(x, x)


def order(x, descending=False):
    """Stable, with NaNs first."""
    ranks = np.unique(x, return_inverse=True)[1]
    return np.lexsort((-ranks if descending else ranks, ~is_nan(x)))


def best(x, k, descending=True):
    ranked = order(x, descending)
    return ranked[~is_nan(x[ranked])][:k]


def unique(x):
    distinct = np.unique(x)
    return distinct[order(distinct)]


def run_lengths(x):
    return [len(list(run)) for _, run in itertools.groupby(x.tolist())]


def positions_by_key(x):
    return [
        {"0": key.item(), "1": np.flatnonzero(is_nan(x) if is_nan(key) else x == key).tolist()}
        for key in unique(x)
    ]


def bins_of(x, name):
    return np.searchsorted(EDGES[name], x.astype(float), side="right")


def expectations(flat, counts, keys, keep, weights):
    def by_list(items):
        return np.split(items, np.cumsum(counts))[:-1]

    def each(function):
        return [np.asarray(function(items)).tolist() for items in by_list(flat)]

    def chosen(a, b):
        return [items.tolist() for items in by_list(np.where(keep, a, b))]

    def weighed():
        places = bins_of(flat, "equal")
        return [math.fsum(weights[places == k]) for k in range(1, len(EDGES["equal"]))]

    return {
        "sort(flat)": lambda: flat[order(flat)],
        "argsort(flat, Order::descending)": lambda: order(flat, True),
        "unique(flat)": lambda: unique(flat),
        "unique(x)": lambda: each(unique),
        "run_lengths(flat)": lambda: run_lengths(flat),
        "run_lengths(x)": lambda: each(run_lengths),
        "group_by(places, flat)": lambda: positions_by_key(flat),
        "group_by(flat, keys, groups)": lambda: [flat[keys == k].tolist() for k in range(GROUPS)],
        "bincount(keys)": lambda: np.bincount(keys),
        "where(keep, x, slice(x, none, none, -1))": lambda: chosen(
            flat, np.concatenate([flat[:0], *(items[::-1] for items in by_list(flat))])
        ),
        "where(keep, T{1}, x)": lambda: chosen(flat.dtype.type(1), flat),
        "cumsum(flat)": lambda: np.cumsum(flat),
        "cumsum(x)": lambda: each(np.cumsum),
        "top_k(flat, 5)": lambda: flat[best(flat, 5)],
        "top_k(x, 2, Order::ascending)": lambda: each(lambda x: x[best(x, 2, False)]),
        "top_k(local_index(x), x, 3)": lambda: each(lambda x: best(x, 3)),
        "histogram(flat, equal.with_flow())": lambda: np.bincount(bins_of(flat, "equal"), None, 9),
        "histogram(flat, unequal)": lambda: np.bincount(bins_of(flat, "unequal"), None, 5)[1:-1],
        "histogram(flat, equal, weights)": weighed,
    }


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("item", ITEMS)
def test_they_mean_what_numpys_mean(bridge, tmp_path, item, shape):
    rng = np.random.default_rng([list(ITEMS).index(item), list(SHAPES).index(shape)])
    counts = SHAPES[shape](rng)
    size = counts.sum()
    case = {
        "flat": ITEMS[item](rng, size),
        "counts": counts.astype(np.uint32),
        "keys": rng.integers(GROUPS, size=size).astype(np.uint16),
        "keep": rng.random(size) < 0.5,
        "weights": rng.normal(0, 1, size) * 10.0 ** rng.integers(-9, 9, size),
    }
    columns = {k: pa.ListArray.from_arrays([0, len(v)], pa.array(v)) for k, v in case.items()}
    pa.feather.write_feather(pa.table(columns), tmp_path / "case.arrow")

    bridge("operate_by_keys", item, tmp_path / "case.arrow", tmp_path / "results.arrow")

    results = pa.feather.read_table(tmp_path / "results.arrow")
    assert results.num_columns == (10 if item == "string" else 19)
    expected = expectations(**case)
    for name in results.column_names:
        ours, theirs = results[name][0].as_py(), ak.to_list(expected[name]())
        if "weights" in name:
            assert ours == pytest.approx(theirs, rel=2.3e-16, abs=0)
        else:
            is_same = repr(ours) == repr(theirs)  # So NaN equals NaN, and no integer a float.
            assert is_same, name
