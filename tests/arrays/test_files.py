"""Parquet and Arrow files as their writers save them, and files that must be refused."""

import os
import re
import struct
import threading
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest
from arrow_samples import (
    ARRAYS,
    LISTS,
    assert_same,
    deeply_nested,
    numbers,
    particles,
    through_file,
)


def write_stream(path, table, rows=None, compression=None):
    options = pa.ipc.IpcWriteOptions(compression=compression)
    with pa.ipc.new_stream(path, table.schema, options=options) as writer:
        writer.write_table(table, max_chunksize=rows)


def write_feather(path, table, rows=None, compression=None):
    pa.feather.write_feather(table, path, compression or "uncompressed", chunksize=rows)


def write_parquet(path, table, rows=None, compression=None):
    pa.parquet.write_table(table, path, row_group_size=rows, compression=compression)


FORMATS = pytest.mark.parametrize("write", [write_stream, write_feather, write_parquet])


@FORMATS
@pytest.mark.parametrize("length", [0, 1, 2050])
@pytest.mark.parametrize("name", ARRAYS)
def test_files_of_several_batches(bridge, tmp_path, name, length, write):
    type_name, make = ARRAYS[name]
    array, path = make(length, 7), tmp_path / "in"
    if write is write_parquet:
        if name in ("runs", "null_in_dictionary"):
            pytest.skip("pyarrow cannot write it")
        if name.startswith("fixed") and int(pa.__version__.split(".")[0]) < 27:
            pytest.skip("Arrow cannot read a missing fixed-size list")
        array = pa.array(array.to_pylist(), array.type) if "list" in name else array
    others = {
        "dictionary": numbers(length).cast(pa.string()).dictionary_encode(),
        "decimal": numbers(length, 3, np.int8).cast(pa.decimal128(5)),
        "struct": particles(length, 2),
    }
    for compression in None, "lz4", "zstd":
        write(path, pa.table(others | {"x": array}), length // 3 + 1, compression)
        assert_same(through_file(bridge, type_name, path), array)
    assert_same(through_file(bridge, type_name, path, "copy_batches_backwards"), array)


@pytest.mark.parametrize("name", ARRAYS)
def test_parquet_is_written(bridge, tmp_path, name):
    type_name, make = ARRAYS[name]
    array, path = make(100, 7), tmp_path / "out.parquet"
    write_feather(tmp_path / "in", pa.table({"x": array}))
    bridge("copy_column", type_name, tmp_path / "in", 0, path)
    assert_same(pa.parquet.read_table(path)["x"], array)
    assert_same(through_file(bridge, type_name, path), array)


@pytest.mark.parametrize("compression", ["snappy", "gzip", "brotli"])
def test_parquets_other_compressions(bridge, tmp_path, compression):
    write_parquet(tmp_path / "in", pa.table({"x": [1.5, 2]}), None, compression)
    assert through_file(bridge, "float32", tmp_path / "in").to_pylist() == [1.5, 2]


def test_a_dictionary_may_change_within_a_stream(bridge, tmp_path):
    parts = [pa.array(part).dictionary_encode() for part in (["a", "b"], ["c", "d"], ["c"])]
    write_stream(tmp_path / "in", pa.table({"x": pa.chunked_array(parts)}))
    for function in "copy_column", "copy_batches_backwards":
        assert through_file(bridge, "?string", tmp_path / "in", function).to_pylist() == [*"abcdc"]


def test_a_large_row_group_is_cut_into_batches(bridge, library, tmp_path):
    array, path = numbers(2**21 + 5, None, np.float32), tmp_path / "in"
    write_parquet(path, pa.table({"x": array}), len(array))
    assert pa.parquet.read_metadata(path).num_row_groups == 1
    assert library.count_batches(os.fsencode(path)) == 3
    for function in "copy_column", "copy_batches_backwards":
        assert through_file(bridge, "float32", path, function).equals(array)


def bytes_read():
    return int(Path("/proc/self/io").read_text().split()[1])


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="the system does not count reads")
@FORMATS
def test_other_columns_are_not_read(bridge, tmp_path, write):
    noise, path = np.random.default_rng(0).random(200_000), tmp_path / "in"
    write(path, pa.table({"a": noise, "x": np.zeros(len(noise), np.int8), "b": noise}), 50_000)
    before = bytes_read()
    bridge("copy_column", "int8", path, 0, os.devnull)
    assert bytes_read() - before < path.stat().st_size / 5


def test_other_fields_of_parquet_are_not_read(bridge, tmp_path):
    array, path = ARRAYS["struct"][1](1000, 7), tmp_path / "in"
    write_parquet(path, pa.table({"x": array}))
    unused = pa.parquet.read_metadata(path).row_group(0).column(1)
    assert unused.path_in_schema.endswith("unused")
    with path.open("r+b") as file:
        file.seek(unused.data_page_offset)
        file.write(b"\xff" * 50)
    assert_same(through_file(bridge, "var * ?record", path), array)


@FORMATS
def test_a_pipe_is_read(bridge, tmp_path, write):
    write(tmp_path / "in", pa.table({"x": [1.5, 2]}))
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=pipe.write_bytes, args=[(tmp_path / "in").read_bytes()])
    writer.start()
    assert through_file(bridge, "float32", pipe).to_pylist() == [1.5, 2]
    writer.join()


@FORMATS
def test_an_error_names_its_place(bridge, tmp_path, write):
    write(tmp_path / "in", pa.table({"x": [[1.0], [2.0], [3.0, None]]}), 2)
    with pytest.raises(bridge.Error, match=r'/in, column "x", batch 1, items: .*index 1'):
        through_file(bridge, LISTS, tmp_path / "in")


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (b"", "the file is empty"),
        (b"a,b\n1,2\n", "this is neither Parquet nor an Arrow IPC stream or file"),
        (b"root\0\0", "this is a ROOT file"),
        (b"PAR1 and so on", "the file is cut short"),
    ],
)
def test_other_files_are_named(bridge, tmp_path, contents, words):
    (tmp_path / "in").write_bytes(contents)
    with pytest.raises(bridge.Error, match=f"/in: {words}"):
        through_file(bridge, LISTS, tmp_path / "in")


def test_a_deep_type_stops_no_other_column(bridge, tmp_path):
    write_stream(tmp_path / "in", pa.table({"deep": deeply_nested(40), "x": deeply_nested(1)}))
    assert len(through_file(bridge, LISTS, tmp_path / "in")) == 0


def test_a_file_may_not_claim_more_than_its_bytes_can_hold(bridge, tmp_path):
    path, length = tmp_path / "in", 1234
    write_feather(path, pa.table({"x": numbers(length)}), None, "zstd")
    zstd_mark = bytes.fromhex("28b52ffd")
    own, huge = (struct.pack("<q", size) + zstd_mark for size in (8 * length, 2**31))
    path.write_bytes(path.read_bytes().replace(own, huge))
    with pytest.raises(bridge.Error, match=re.escape('/in, column "x": Out of memory')):
        through_file(bridge, "float32", path)

    batches = [pa.Array.from_buffers(pa.null(), size, [None]) for size in (1, 2**27)]
    write_stream(path, pa.table({"x": pa.chunked_array(batches)}))
    with pytest.raises(bridge.Error, match=f"batch 1: it claims {2**27 + 1} items without any"):
        through_file(bridge, "?bool", path)


@pytest.mark.parametrize(
    ("write", "name", "compression"),
    [
        (write_stream, "struct", None),
        (write_stream, "string_view", None),
        (write_stream, "dictionary", "lz4"),
        (write_feather, "list_view", None),
        (write_feather, "runs", None),
        (write_feather, "map", "zstd"),
        (write_parquet, "struct", None),
        (write_parquet, "dictionary", "snappy"),
    ],
)
def test_a_damaged_file_gives_an_error_or_a_valid_array(bridge, tmp_path, write, name, compression):
    (type_name, make), path = ARRAYS[name], tmp_path / "damaged"
    write(path, pa.table({"x": make(9, 3)}, metadata={"a": "b"}), None, compression)
    whole = path.read_bytes()
    for size in range(1, len(whole), 7):
        path.write_bytes(whole[:size])
        with pytest.raises(bridge.Error, match=r"damaged: .*(cut short|neither Parquet)"):
            through_file(bridge, type_name, path)
    errors = []
    for place, old in enumerate(whole):
        new = (0x7F if place % 2 else 0xFF) if old == 0 or place % 3 else 0
        path.write_bytes(whole[:place] + bytes([new]) + whole[place + 1 :])
        try:
            through_file(bridge, type_name, path).validate(full=True)
        except bridge.Error as error:
            errors.append(str(error))
    assert len(errors) > len(whole) / 5
    assert [error for error in errors if "damaged" not in error] == []


def test_a_stream_must_begin_with_a_message_that_says_it_is_a_schema(bridge, tmp_path):
    table, path = pa.table({"x": numbers(3, None, np.float32)}), tmp_path / "in"
    with pa.ipc.new_stream(path, table.schema) as writer:
        writer.write(table)
    whole = path.read_bytes()
    schema_of_version_5 = b"\x01\x04\x00"
    path.write_bytes(whole.replace(schema_of_version_5, b"\x30\x04\x00", 1))
    with pytest.raises(bridge.Error, match="out of place"):
        through_file(bridge, "float32", path)
