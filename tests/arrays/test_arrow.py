"""Arrow's C interfaces: round trips with pyarrow and awkward, and input that must be refused."""

import itertools
import re

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.feather
import pytest
from arrow_samples import (
    ARRAYS,
    LENGTHS,
    LISTS,
    assert_same,
    deeply_nested,
    numbers,
    struct_memory,
    through_file,
)


def through_c(bridge, type_name, array, device=False):
    memories = [struct_memory() for _ in range(4)]
    schema, given, out_schema, out = (address for _, address in memories)
    (array._export_to_c_device if device else array._export_to_c)(given, schema)
    function = "copy_device_array" if device else "copy_array"
    bridge(function, type_name, schema, given, out_schema, out)
    pa.DataType._import_from_c(schema)  # Releases it.
    result = (pa.Array._import_from_c_device if device else pa.Array._import_from_c)(
        out, out_schema
    )
    result.validate(full=True)
    return result


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("name", ARRAYS)
def test_the_c_interfaces(bridge, name, length):
    type_name, make = ARRAYS[name]
    for every in (1, 3, 64) if length < 2000 else (64,):
        whole = make(length + 13, every)
        for array, device in (make(length, every), False), (whole.slice(11, length), True):
            assert_same(through_c(bridge, type_name, array, device), array)


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("name", ARRAYS)
def test_a_stream_of_several_batches(bridge, tmp_path, name, length):
    type_name, make = ARRAYS[name]
    array, path, rows = make(length, 7), tmp_path / "out.arrow", length // 3 + 1
    table = pa.table({"other": numbers(length, 3, np.int8).cast(pa.decimal128(5)), "x": array})
    _memory, stream = struct_memory()
    table.to_reader(max_chunksize=rows)._export_to_c(stream)
    bridge("copy_column", type_name, 0, stream, path)
    assert_same(pa.feather.read_table(path)["x"].combine_chunks(), array)


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("name", ["bool", "string", "list", "fixed_size_list", "nested"])
def test_awkwards_arrays(bridge, name, length):
    type_name, make = ARRAYS[name]
    array = ak.from_arrow(make(length, 5))[::-1]
    result = ak.from_arrow(through_c(bridge, type_name, ak.to_arrow(array)))
    assert result.to_list() == array.to_list()


def test_buffers_are_shared_and_outlive_their_source(bridge, library):
    if not bridge.on_host and not library.default_is_host():
        pytest.skip("a device has its own copy")
    held = pa.total_allocated_bytes()
    array = pa.array([[1, 2], [], [3]], pa.list_(pa.float32()))
    result = through_c(bridge, LISTS, array)
    assert [result.buffers()[k].address for k in (1, 3)] == [
        array.buffers()[k].address for k in (1, 3)
    ]
    del array
    assert result.to_pylist() == [[1, 2], [], [3]]
    del result
    assert pa.total_allocated_bytes() == held


@pytest.mark.parametrize(
    ("type_name", "array", "expected"),
    [
        ("float32", pa.array([1, 2**40]), [1, 2**40]),
        ("float32", pa.array([0.5]), [0.5]),
        ("int8", pa.array([-128, 127]), [-128, 127]),
        (LISTS, pa.array([[], []]), [[], []]),
        ("?string", pa.nulls(2), [None, None]),
        ("?string", pa.array([b"bytes"]), ["bytes"]),
        (
            "var * ?record",
            pa.array([[None, {"pt": 1.0, "charge": None}]]),
            [[None, {"pt": 1.0, "charge": None}]],
        ),
    ],
)
def test_conversions(bridge, type_name, array, expected):
    assert through_c(bridge, type_name, array).to_pylist() == expected


def is_utf8(string):
    return string.decode(errors="ignore").encode() == string


def test_only_utf8_is_declared_as_such(bridge):
    """Each kind of first byte, with the second bytes at the edges of what it allows."""
    firsts = b"\x00\x7f\x80\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4\xf5\xff"
    seconds = b"\x7f\x80\x8f\x90\x9f\xa0\xbf\xc2"
    tails = (b"", b"a", b"\x80", b"\x80a", b"\x80\xbf", b"\x80\xbf\x80")
    for first, second, tail in itertools.product(firsts, seconds, tails):
        string = bytes([first, second]) + tail
        result = through_c(bridge, "?string", pa.array([string]))
        assert result.type == (pa.string() if is_utf8(string) else pa.binary()), string
        assert result.cast(pa.binary()).to_pylist() == [string]


@pytest.mark.parametrize("kind", [pa.binary(), pa.large_binary(), pa.string()])
@pytest.mark.parametrize("strings", [[b"ok", None, b"\xff\xfe"], [b"\xe2\x82", b"", b"\xac"]])
def test_bytes_come_back_as_binary(bridge, tmp_path, kind, strings):
    """Also from a column that claims to be UTF-8."""
    binary = pa.binary() if kind == pa.string() else kind
    array, path = pa.array(strings, binary).view(kind), tmp_path / "in.arrow"
    pa.feather.write_feather(pa.table({"x": array}), path)
    assert through_file(bridge, "?string", path).equals(array.view(binary))
    assert through_c(bridge, "?string", array, device=True).equals(array.view(binary))


def coded(indices, values):
    return pa.DictionaryArray.from_arrays(pa.array(indices), pa.array(values), safe=False)


def unchecked_lists(offsets):
    buffer = pa.py_buffer(offsets := np.array(offsets, np.int32))
    items = [numbers(4, None, np.float32)]
    return pa.Array.from_buffers(
        pa.list_(pa.float32()), len(offsets) - 1, [None, buffer], children=items
    )


@pytest.mark.parametrize(
    ("type_name", "array", "words"),
    [
        ("int8", pa.array([1, 128]), "a number does not fit int8 (index 1)"),
        ("int8", pa.array([2**64 - 1], pa.uint64()), "a number does not fit int8 (index 0)"),
        ("float32", pa.array([np.inf, np.nan, -1e300]), "a number does not fit float32 (index 2)"),
        ("int8", pa.array([1.0]), "Arrow's type double cannot become int8"),
        ("float32", pa.array([[1.0]]), "Arrow's type list cannot become float32"),
        (LISTS, pa.array([[1.0], [2.0, None]]), "items: there is a null, which float32 cannot"),
        (LISTS, pa.array([[1.0], None]), "read it as a Maybe (index 1)"),
        (LISTS, unchecked_lists([0, 3, 2, 4]), "decrease or leave the content (list 1)"),
        (LISTS, deeply_nested(70), "nested more than 64 deep"),
        ("var * ?record", pa.array([[{"pt": 1.0}]]), 'there is no field "charge" among [pt]'),
        ("int8", coded([0, 2], [5, 6]), "an index lies outside its dictionary (index 1)"),
        ("int8", coded([0, 1], [5, None]), "there is a null, which int8 cannot"),
        ("int8", coded([0], ["a"]), "Arrow's type string cannot become int8"),
        ("option[3 * float32]", pa.array([None, [1.0]]), "a list does not have 3 items (list 1)"),
        ("float32", pa.array([1], pa.decimal128(5)), "type decimal128 is not supported"),
        ("float32", pa.array(np.ones(1, np.float16)), "type half_float is not supported"),
    ],
)
def test_refusals(bridge, type_name, array, words):
    with pytest.raises(bridge.Error, match=re.escape(words)):
        through_c(bridge, type_name, array)
