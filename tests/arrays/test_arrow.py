"""Round trips with pyarrow and awkward, and input that must be refused."""

import ctypes
import itertools
import re
import struct

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.feather
import pytest

LENGTHS = (0, 1, 33, 1024, 1025, 100_001)
LISTS = "var * float32"
OPTIONS = "option[var * ?float64]"


def nulls(length, every):
    return pa.array(np.arange(length) % every == every - 1)


def numbers(length, every=None, dtype=np.float64):
    mask = nulls(length, every).to_numpy(zero_copy_only=False) if every else None
    return pa.array((np.arange(length) % 101).astype(dtype), mask=mask)


def lists(length, items, every=None, kind=pa.ListArray):
    offsets = np.concatenate([[0], np.cumsum(np.arange(length) % 4)])
    mask = nulls(length, every) if every else None
    return kind.from_arrays(offsets, items(offsets[-1]), mask=mask)


def particles(length, every):
    fields = [numbers(length, 5, np.int32), numbers(length), numbers(length, None, np.float32)]
    return pa.StructArray.from_arrays(fields, ["charge", "unused", "pt"], mask=nulls(length, every))


def words(length, every, kind):
    return numbers(length, every, np.int64).cast(kind)


# The C++ type, and an array of n items with a null every k.
ARRAYS = {
    "bool": ("?bool", lambda n, k: numbers(n, k).cast(pa.bool_())),
    "string": ("?string", lambda n, k: words(n, k, pa.string())),
    "large_string": ("?string", lambda n, k: words(n, k, pa.large_string())),
    "list": (OPTIONS, lambda n, k: lists(n, lambda m: numbers(m, k + 1), k)),
    "large_list": (OPTIONS, lambda n, k: lists(n, numbers, k, pa.LargeListArray)),
    "fixed_size_list": (
        OPTIONS,
        lambda n, k: pa.FixedSizeListArray.from_arrays(numbers(3 * n, k), 3, mask=nulls(n, k)),
    ),
    "nested": (
        "var * var * int64",
        lambda n, k: lists(n, lambda m: lists(m, lambda j: numbers(j, None, np.int64))),
    ),
    "struct": ("var * ?record", lambda n, k: lists(n, lambda m: particles(m, k))),
}


def struct_memory():
    """Room for any struct of the C interfaces, and its address."""
    memory = ctypes.create_string_buffer(256)
    return memory, ctypes.addressof(memory)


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


def through_file(bridge, type_name, path):
    bridge("copy_column", type_name, path, 0, path.with_name("out.arrow"))
    return pa.feather.read_table(path.with_name("out.arrow"))["x"].combine_chunks()


def write_stream(path, table, rows=None):
    with pa.ipc.new_stream(path, table.schema) as writer:
        writer.write_table(table, max_chunksize=rows)


def relaxed(kind):
    """One type for all that hold the same values."""
    if pa.types.is_struct(kind):
        return pa.struct({"pt": pa.float32(), "charge": pa.int32()})
    if pa.types.is_nested(kind):
        return pa.large_list(relaxed(kind.value_type))
    return pa.large_string() if pa.types.is_string(kind) else kind


def assert_same(result, array):
    assert result.cast(relaxed(result.type)).equals(array.cast(relaxed(array.type)))


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("name", ARRAYS)
def test_the_c_interfaces(bridge, name, length):
    type_name, make = ARRAYS[name]
    for every in 1, 3, 64:
        whole = make(length + 13, every)
        for array in make(length, every), whole.slice(11, length):
            assert_same(through_c(bridge, type_name, array), array)
            assert_same(through_c(bridge, type_name, array, device=True), array)


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("name", ARRAYS)
def test_files_and_streams_of_several_batches(bridge, tmp_path, name, length):
    type_name, make = ARRAYS[name]
    array, path, rows = make(length, 7), tmp_path / "in.arrow", length // 3 + 1
    before = numbers(length).cast(pa.string()).dictionary_encode()
    table = pa.table({"dictionary": before, "struct": particles(length, 2), "x": array})
    for compression in "uncompressed", "lz4", "zstd":
        pa.feather.write_feather(table, path, compression=compression, chunksize=rows)
        assert_same(through_file(bridge, type_name, path), array)
    write_stream(path, table, rows)
    assert_same(through_file(bridge, type_name, path), array)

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


def unchecked_lists(offsets):
    buffer = pa.py_buffer(offsets := np.array(offsets, np.int32))
    items = [numbers(4, None, np.float32)]
    return pa.Array.from_buffers(
        pa.list_(pa.float32()), len(offsets) - 1, [None, buffer], children=items
    )


def deeply_nested(depth):
    kind = pa.float32()
    for _ in range(depth):
        kind = pa.list_(kind)
    return pa.array([], kind)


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
        ("?string", pa.array(["a"]).dictionary_encode(), "type dictionary is not supported"),
        ("?string", pa.array(["a"], pa.string_view()), "type string_view is not supported"),
        ("float32", pa.array([1], pa.timestamp("s")), "type timestamp is not supported"),
        ("float32", pa.array([1], pa.decimal128(5)), "type decimal128 is not supported"),
        ("float32", pa.array(np.ones(1, np.float16)), "type half_float is not supported"),
        (LISTS, pa.array([[(1, 2)]], pa.map_(pa.int8(), pa.int8())), "type map is not supported"),
    ],
)
def test_refusals(bridge, type_name, array, words):
    with pytest.raises(bridge.Error, match=re.escape(words)):
        through_c(bridge, type_name, array)


def test_an_error_in_a_file_names_its_place(bridge, tmp_path):
    path = tmp_path / "in.arrows"
    write_stream(path, pa.table({"x": [[1.0], [2.0], [3.0, None]]}), rows=2)
    with pytest.raises(bridge.Error, match=r'in.arrows, column "x", batch 1, items: .*index 1'):
        through_file(bridge, LISTS, path)
    write_stream(path, pa.table({"deep": deeply_nested(16), "x": deeply_nested(1)}))
    assert len(through_file(bridge, LISTS, path)) == 0
    write_stream(path, pa.table({"x": deeply_nested(62)}))
    with pytest.raises(bridge.Error, match=r"in.arrows, message at byte 0: .*nested too deeply"):
        through_file(bridge, LISTS, path)
    path.write_bytes(b"")
    with pytest.raises(bridge.Error, match="the file is empty"):
        through_file(bridge, LISTS, path)


def follow(data, place):
    """Where the reference at a place of a flatbuffer leads."""
    return place + struct.unpack_from("<I", data, place)[0]


def member(data, table, number):
    """Where a member of a flatbuffer's table leads."""
    places = table - struct.unpack_from("<i", data, table)[0]
    return follow(data, table + struct.unpack_from("<H", data, places + 4 + 2 * number)[0])


def test_a_schema_may_not_unfold_without_end(bridge, tmp_path):
    path, kind, depth, width = tmp_path / "in.arrows", pa.int8(), 15, 8
    for _ in range(depth):
        kind = pa.struct([("deep", kind)] + [(str(k), pa.int8()) for k in range(1, width)])
    write_stream(path, pa.table({"x": pa.array([], kind)}))
    data = bytearray(path.read_bytes())
    schema = member(data, follow(data, 8), 2)
    field = follow(data, member(data, schema, 1) + 4)
    for _ in range(depth):  # Each child becomes the deep one: 8^15 fields in all.
        first = member(data, field, 5) + 4
        field = follow(data, first)
        for place in range(first, first + 4 * width, 4):
            struct.pack_into("<I", data, place, field - place)
    path.write_bytes(data)
    with pytest.raises(bridge.Error, match="at byte 0: its schema unfolds to more than 16 times"):
        through_file(bridge, LISTS, path)


def test_a_file_may_not_claim_more_than_its_bytes_can_hold(bridge, tmp_path):
    path, length = tmp_path / "in.arrow", 1234
    pa.feather.write_feather(pa.table({"x": numbers(length)}), path, compression="zstd")
    zstd_mark = bytes.fromhex("28b52ffd")
    own, huge = (struct.pack("<q", size) + zstd_mark for size in (8 * length, 2**40))
    path.write_bytes(path.read_bytes().replace(own, huge))
    with pytest.raises(bridge.Error, match=rf"buffer 1 of \d+ bytes claims to hold {2**40}"):
        through_file(bridge, "float32", path)

    batches = [pa.Array.from_buffers(pa.null(), size, [None]) for size in (1, 2**27)]
    write_stream(path, pa.table({"x": pa.chunked_array(batches)}))
    with pytest.raises(bridge.Error, match=f"batch 1: it claims {2**27 + 1} items without any"):
        through_file(bridge, "?bool", path)


@pytest.mark.parametrize("compression", [None, "lz4", "zstd"])
def test_a_damaged_file_gives_an_error_or_a_valid_array(bridge, tmp_path, compression):
    path = tmp_path / "in.arrows"
    labels = pa.array(list("abcdefghi")).dictionary_encode()
    table = pa.table({"labels": labels, "x": ARRAYS["struct"][1](9, 3)}, metadata={"a": "b"})
    options = pa.ipc.IpcWriteOptions(compression=compression)
    with pa.ipc.new_stream(path, table.schema, options=options) as writer:
        writer.write_table(table)
    whole = path.read_bytes()
    for size in range(1, len(whole), 7):
        path.write_bytes(whole[:size])
        with pytest.raises(bridge.Error, match=r"cut short|no Arrow IPC"):
            through_file(bridge, "var * ?record", path)
    errors = []
    for place, old in enumerate(whole):
        for new in {0, 0x7F if place % 2 else 0xFF} - {old}:
            path.write_bytes(whole[:place] + bytes([new]) + whole[place + 1 :])
            try:
                through_file(bridge, "var * ?record", path).validate(full=True)
            except bridge.Error as error:
                errors.append(str(error))
    assert len(errors) > len(whole) / 4
    assert [error for error in errors if "in.arrows" not in error] == []
