"""Every whole operation against awkward, on random arrays that travel in Arrow files."""

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.feather
import pytest

REDUCERS = ("sum", "prod", "min", "max", "argmin", "argmax", "count", "count_nonzero", "any", "all")

# The lengths of the lists. `short` has enough for several threads and device tiles.
SHAPES = {
    "no_lists": lambda rng: np.zeros(0, int),
    "no_items": lambda rng: np.zeros(3, int),
    "short": lambda rng: rng.poisson(3, 9000),
    "skewed": lambda rng: rng.permutation([*rng.poisson(0.7, 60), 33, 65, 300, 2100]),
}


def reals(rng, size, dtype):
    """Few values, which tie often and whose sums and products are exact."""
    return rng.choice([-2, -1, -0.5, 0.5, 1, 1, 1, 1, 2], size).astype(dtype)


def with_nulls(rng, values):
    return ak.mask(ak.Array(values), rng.random(len(values)) < 0.8)


def strings(rng, size):
    words = rng.choice(["", "a", "ab", "b", "é", "a longer word"], size).tolist()
    return ak.from_arrow(pa.array(words, pa.string()))


def nested(rng, size):
    counts = rng.poisson(1.5, size)
    return ak.unflatten(rng.integers(-3, 4, counts.sum()), counts)


def records(rng, size):
    charge = with_nulls(rng, rng.integers(-1, 2, size, np.int32))
    return ak.zip({"pt": reals(rng, size, np.float32), "charge": charge}, depth_limit=1)


ITEMS = {
    "float32": lambda rng, size: reals(rng, size, np.float32),
    "float64": lambda rng, size: np.where(rng.random(size) < 0.1, np.nan, reals(rng, size, float)),
    "uint16": lambda rng, size: rng.integers(0, 2**16, size, np.uint16) // 3000 * 3001,
    "bool": lambda rng, size: rng.random(size) < 0.7,
    "?int16": lambda rng, size: with_nulls(rng, rng.integers(-9, 9, size, np.int16)),
    "?string": lambda rng, size: with_nulls(rng, strings(rng, size)),
    "record": records,
    "nested": nested,
    "?nested": lambda rng, size: with_nulls(rng, nested(rng, size)),
}


def draw(rng, item, counts):
    def lists(counts):
        offsets = ak.index.Index64(np.concatenate([[0], np.cumsum(counts)]))
        content = ak.to_layout(ITEMS[item](rng, counts.sum()))
        return ak.Array(ak.contents.ListOffsetArray(offsets, content))

    def indices(sizes):
        return rng.integers(-sizes, np.maximum(sizes, 1))

    size = len(counts)
    picked = np.where(counts > 0, rng.poisson(2, size), 0)
    return {
        "x": lists(counts),
        "y": lists(rng.permutation(counts)),
        "filled": lists(counts + 1),
        "flags": ak.Array(rng.random(size) < 0.6),
        "rows": ak.Array(indices(np.full(size // 2, size))),
        "keep": ak.unflatten(rng.random(counts.sum()) < 0.5, counts),
        "picks": ak.unflatten(indices(np.repeat(counts, picked)), picked),
        "pick": ak.mask(indices(counts), (counts > 0) & (rng.random(size) < 0.9)),
    }


def one_of_each(x, pick):
    chosen = zip(x.to_list(), pick.to_list(), strict=True)
    return [None if index is None else items[index] for items, index in chosen]


def without_missing_items(x):
    # Awkward fails on records that have missing fields, and on lists that are not packed.
    return x if x.fields else ak.drop_none(ak.to_packed(x), axis=1)


def sort(x):
    if "option[var" not in str(x.type):
        return ak.sort(x)
    # Awkward moves the missing lists of an outer level.
    return [[items and sorted(items) for items in lists] for lists in x.to_list()]


def argsort(x, ascending):
    if "?string" not in str(x.type):
        return ak.argsort(x, ascending=ascending)
    # Awkward's indices are wrong for strings with missing ones among them.
    orders = []
    for words in x.to_list():
        present = [k for k, word in enumerate(words) if word is not None]
        present.sort(key=lambda k, words=words: words[k].encode(), reverse=not ascending)
        orders.append(present + [k for k, word in enumerate(words) if word is None])
    return orders


def reduce(name, x, axis):
    if name in ("argmin", "argmax") and "float64" in str(x.type):
        # Awkward's own stop at a NaN that comes first.
        x = ak.where(np.isnan(x), np.inf if name == "argmin" else -np.inf, x)
    return getattr(ak, name)(x, axis=axis)


def expectations(x, y, filled, flags, rows, keep, picks, pick):
    """What awkward gives, for each expression of bridge.cpp."""
    few, masked = x[:, :5], ak.mask(x, flags)
    expected = {
        "num(x)": lambda: ak.num(x),
        "flatten(x)": lambda: ak.flatten(x),
        "local_index(x)": lambda: ak.local_index(x, axis=1),
        "from_offsets(offsets(x), flatten(x))": lambda: x,
        "x.part(x.size() / 3, x.size() / 2)": lambda: x[len(x) // 3 : len(x) // 2],
        "at(filled, 0)": lambda: filled[:, 0],
        "at(filled, -1)": lambda: filled[:, -1],
        "at(x, pick)": lambda: one_of_each(x, pick),
        "slice(x, 1)": lambda: x[:, 1:],
        "slice(x, -3, -1)": lambda: x[:, -3:-1],
        "slice(x, none, none, -2)": lambda: x[:, ::-2],
        "select(x, flags)": lambda: x[flags],
        "select(x, keep)": lambda: x[keep],
        "take(x, rows)": lambda: x[rows],
        "take(x, picks)": lambda: x[picks],
        "mask(x, flags)": lambda: masked,
        "is_none(mask(x, flags))": lambda: ak.is_none(masked),
        "pad_none(x, 2)": lambda: ak.pad_none(x, 2),
        "pad_none(x, 2, Clip::yes)": lambda: ak.pad_none(x, 2, clip=True),
        "drop_none(mask(x, flags))": lambda: without_missing_items(x[flags]),
        "inside(mask(x, flags), [](const auto& z) { return num(z); })": lambda: ak.num(masked),
        "concatenate(x, y)": lambda: ak.concatenate([x, y]),
        "concatenate(x, y, Axis::inner)": lambda: ak.concatenate([x, y], axis=1),
        "combinations<2>(few)": lambda: ak.combinations(few, 2, fields=["0", "1"]),
        "combinations<3>(few, Replacement::yes)": lambda: ak.combinations(
            few, 3, replacement=True, fields=["0", "1", "2"]
        ),
        "cartesian(few, slice(picks, 0, 4))": lambda: ak.cartesian({"0": few, "1": picks[:, :4]}),
        "broadcast(flags, x)": lambda: ak.broadcast_arrays(flags, keep)[0],
        "sort(x)": lambda: sort(x),
        "sort(x, Order::descending)": lambda: ak.sort(x, ascending=False),
        "argsort(x)": lambda: argsort(x, ascending=True),
        "argsort(x, Order::descending)": lambda: argsort(x, ascending=False),
        "fill_none(x, 7)": lambda: ak.fill_none(x, 7),
        'fill_none(x, "none")': lambda: ak.fill_none(x, "none"),
        "drop_none(x)": lambda: ak.drop_none(x),
        "x[&Particle::charge]": lambda: x.charge,
        "zip<Particle>(x[&Particle::pt], x[&Particle::charge])": lambda: x,
        "flatten_inside(x)": lambda: ak.flatten(x, axis=2),
        "inside(x, [](const auto& z) { return slice(z, 1); })": lambda: x[:, :, 1:],
    }
    for name in REDUCERS:
        expected[f"{name}(x)"] = lambda name=name: reduce(name, x, axis=-1)
        expected[f"{name}(x, outer)"] = lambda name=name: reduce(name, x, axis=0)
    return expected


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("item", ITEMS)
def test_operations_mean_what_awkwards_mean(bridge, tmp_path, item, shape):
    rng = np.random.default_rng([list(ITEMS).index(item), list(SHAPES).index(shape)])
    counts = SHAPES[shape](rng)
    if item in ("?string", "record", "nested"):  # Python is slow to compare these.
        counts = counts[:1200]
    case = draw(rng, item, counts)
    narrow = shape == "skewed"
    columns = {
        name: ak.to_arrow(ak.unflatten(array, [len(array)]), list_to32=narrow, string_to32=narrow)
        for name, array in case.items()
    }
    pa.feather.write_feather(pa.table(columns), tmp_path / "case.arrow")

    bridge("operate", item, tmp_path / "case.arrow", tmp_path / "results.arrow")

    results = pa.feather.read_table(tmp_path / "results.arrow")
    results.validate(full=True)
    assert results.num_columns >= 12
    expected = expectations(**case)
    differing = []
    for name in results.column_names:
        # As text, NaN equals NaN, and no integer equals a float or a bool.
        ours, theirs = (
            repr(ak.to_list(array)) for array in (ak.from_arrow(results[name])[0], expected[name]())
        )
        if ours != theirs:
            pairs = enumerate(zip(ours, theirs, strict=False))
            same = max(next((k for k, (a, b) in pairs if a != b), 0) - 40, 0)
            differing.append(f"{name}: {ours[same : same + 90]} is not {theirs[same : same + 90]}")
    assert not differing, "\n".join(differing)
