"""Every slice of every type of Arrow array converts to the values that pyarrow reads from it."""

import itertools

import awkward as ak
import pyarrow as pa
import pytest

import serrate

NUMBERS = [1, None, 3, 4, None, 6, 7, 8, None, 10, 11]
WORDS = [None if n is None else "x" * n for n in NUMBERS[::-1]]
LISTS = [None if n is None else NUMBERS[:n] for n in NUMBERS]
TAGS = [0, 1, 1, 0, 1, 0, 0, 0, 1, 1, 0]


def union(mode, codes=(0, 1)):
    tags = pa.array([codes[tag] for tag in TAGS], pa.int8())
    contents = [pa.array(NUMBERS), pa.array(WORDS)]
    if mode == "sparse":
        return pa.UnionArray.from_sparse(tags, contents, type_codes=list(codes))
    places = pa.array(range(len(TAGS)), pa.int32())
    return pa.UnionArray.from_dense(tags, places, contents, type_codes=list(codes))


ARRAYS = {
    "numbers": pa.array(NUMBERS),
    "bools": pa.array([n and n % 3 == 0 for n in NUMBERS], pa.bool_()),
    "strings": pa.array(WORDS),
    "large strings": pa.array(WORDS, pa.large_string()),
    "fixed-size bytes": pa.array([n and bytes([n, 1]) for n in NUMBERS], pa.binary(2)),
    "lists": pa.array(LISTS),
    "fixed-size lists": pa.array([n and [n, None] for n in NUMBERS], pa.list_(pa.int64(), 2)),
    "lists of a slice": pa.ListArray.from_arrays(range(12), pa.array([0, None, *NUMBERS])[2:]),
    "structs": pa.array(
        [n and {"x": x, "y": y} for n, x, y in zip(NUMBERS, WORDS, LISTS, strict=True)]
    ),
    "structs without nulls": pa.StructArray.from_arrays([pa.array(NUMBERS), pa.array(WORDS)], "xy"),
    "dictionary": pa.array(WORDS).dictionary_encode(),
    "nulls": pa.nulls(11),
    "sparse union": union("sparse"),
    "dense union": union("dense"),
    "sparse union with other codes": union("sparse", (1, 0)),
    "dense union with other codes": union("dense", (7, 3)),
    "union in a struct": pa.StructArray.from_arrays([union("sparse")], "x"),
    "union in lists": pa.ListArray.from_arrays(range(12), union("sparse")),
    "awkward's own": ak.to_arrow([n and {"x": [n, None]} for n in NUMBERS]),
}


@pytest.mark.parametrize("name", ARRAYS)
def test_each_slice(name):
    serrate.install()
    for start, stop in itertools.combinations_with_replacement([0, 1, 3, 8, 9, 11], 2):
        part = ARRAYS[name][start:stop]
        right = part.to_pylist()
        assert ak.from_arrow(part).tolist() == right
        assert ak.from_arrow(pa.record_batch({"x": part})).x.tolist() == right
        assert ak.from_arrow(pa.table({"x": ARRAYS[name]})[start:stop]).x.tolist() == right
