"""Writes small Parquet and Arrow files into a folder, as the seeds of a fuzzer."""

import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.compute
import pyarrow.parquet

NUMBERS = [1, None, 300, -4]
LISTS = [[1.5, None], None, [], [2.0]]
WORDS = ["one", None, "", "four"]
KINDS = pa.array([0, 1, 0, 1], pa.int8())

COLUMNS = {
    "numbers": [pa.array(NUMBERS, pa.int32()), pa.array(NUMBERS, pa.float64())],
    "bits": [pa.array([True, None, False, True]), pa.nulls(4)],
    "text": [pa.array(WORDS), pa.array(WORDS, pa.large_binary())],
    "lists": [pa.array(LISTS), pa.array(LISTS, pa.large_list(pa.float32()))],
    "fixed": [pa.array([[1, 2]] * 3 + [None], pa.list_(pa.uint8(), 2)), pa.array([[None]] * 4)],
    "structs": [pa.array([[{"a": 1, "b": ["x"]}, None], [], None, [{"a": None, "b": None}]])],
    "dictionary": [pa.array(WORDS).dictionary_encode(), pa.array(NUMBERS)],
    "views": [
        pa.array([*WORDS[:3], "more than twelve bytes"], pa.string_view()),
        pa.array(LISTS, pa.list_view(pa.float64())),
    ],
    "runs": [pa.compute.run_end_encode(pa.array(WORDS))],
    "union": [
        pa.UnionArray.from_sparse(KINDS, [pa.array(NUMBERS), pa.array(WORDS)]),
        pa.array(LISTS),
    ],
    "others": [
        pa.array(NUMBERS, pa.timestamp("us", "UTC")),
        pa.array(NUMBERS, pa.decimal128(5)),
        pa.array([[(1, 2)]] * 4, pa.map_(pa.int8(), pa.int8())),
        pa.array(NUMBERS),
    ],
}

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for name, columns in COLUMNS.items():
    table = pa.table(columns, names=list("wxyz")[: len(columns)], metadata={"key": "value"})
    if name not in ("union", "runs", "fixed"):
        pa.parquet.write_table(table, folder / f"{name}-parquet", row_group_size=3)
    for compression, new in (
        (None, pa.ipc.new_stream),
        ("lz4", pa.ipc.new_file),
        ("zstd", pa.ipc.new_stream),
    ):
        options = pa.ipc.IpcWriteOptions(compression=compression)
        with new(folder / f"{name}-{compression}", table.schema, options=options) as writer:
            writer.write_table(table, max_chunksize=4 if compression else 3)
