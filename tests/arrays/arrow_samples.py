"""Arrays of every Arrow layout that Serrate reads, and their way through the bridge."""

import ctypes

import numpy as np
import pyarrow as pa
import pyarrow.compute
import pyarrow.feather

LENGTHS = (0, 1, 33, 1025, 20_001)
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


def list_views(length, every, kind):
    """They overlap, and are out of order."""
    starts, sizes = np.arange(length) * 7 % 50, np.arange(length) % 4
    return kind.from_arrays(starts, sizes, numbers(60, 6), mask=nulls(length, every))


def particles(length, every):
    fields = [numbers(length, 5, np.int32), numbers(length), numbers(length, None, np.float32)]
    return pa.StructArray.from_arrays(fields, ["charge", "unused", "pt"], mask=nulls(length, every))


def words(length, every, kind):
    """Of up to 24 bytes, so that a view holds only some of them itself."""
    short = numbers(length, every, np.int64).cast(pa.string())
    return pa.compute.binary_repeat(short, np.arange(length) % 9).cast(kind)


def maps(length, every):
    offsets = np.concatenate([[0], np.cumsum(np.arange(length) % 3)])
    keys, items = words(offsets[-1], None, pa.string()), numbers(offsets[-1], every, np.int32)
    return pa.MapArray.from_arrays(offsets, keys, items)


def triples(length, every):
    items = numbers(3 * length, None, np.float32)
    return pa.FixedSizeListArray.from_arrays(items, 3, mask=nulls(length, every))


def runs(values):
    return pa.compute.run_end_encode(values.take(np.arange(len(values)) // 3))


# The C++ type, and an array of n items with a null every k.
ARRAYS = {
    "bool": ("?bool", lambda n, k: numbers(n, k).cast(pa.bool_())),
    "string": ("?string", lambda n, k: words(n, k, pa.string())),
    "large_string": ("?string", lambda n, k: words(n, k, pa.large_string())),
    "string_view": ("?string", lambda n, k: words(n, k, pa.string_view())),
    "dictionary": ("?string", lambda n, k: words(n, k, pa.string()).dictionary_encode()),
    "null_in_dictionary": (
        "?int64",
        lambda n, k: numbers(n, k, np.int8).dictionary_encode("encode"),
    ),
    "runs": ("?string", lambda n, k: runs(words(n, k, pa.string()))),
    "timestamp": ("?int64", lambda n, k: numbers(n, k, np.int64).cast(pa.timestamp("us", "UTC"))),
    "date": ("?int64", lambda n, k: numbers(n, k, np.int32).cast(pa.date32())),
    "list": (OPTIONS, lambda n, k: lists(n, lambda m: numbers(m, k + 1), k)),
    "large_list": (OPTIONS, lambda n, k: lists(n, numbers, k, pa.LargeListArray)),
    "list_view": (OPTIONS, lambda n, k: list_views(n, k, pa.ListViewArray)),
    "large_list_view": (OPTIONS, lambda n, k: list_views(n, k, pa.LargeListViewArray)),
    "list_of_codes": (
        OPTIONS,
        lambda n, k: lists(n, lambda m: numbers(m, k).dictionary_encode(), k),
    ),
    "fixed_size_list": (
        OPTIONS,
        lambda n, k: pa.FixedSizeListArray.from_arrays(numbers(3 * n, k), 3, mask=nulls(n, k)),
    ),
    "fixed_array": ("option[3 * float32]", triples),
    "map": ("var * (string, ?int32)", maps),
    "nested": (
        "var * var * int64",
        lambda n, k: lists(n, lambda m: lists(m, lambda j: numbers(j, None, np.int64))),
    ),
    "struct": ("var * ?record", lambda n, k: lists(n, lambda m: particles(m, k))),
}


def plain(item):
    if isinstance(item, dict):
        return (item["pt"], item["charge"]) if "pt" in item else tuple(item.values())
    return [plain(inner) for inner in item] if isinstance(item, list) else item


def assert_same(result, array):
    if pa.types.is_temporal(array.type):
        array = array.cast(f"int{array.type.bit_width}")
    assert plain(result.to_pylist()) == plain(array.to_pylist())


def struct_memory():
    """Room for any struct of the C interfaces, and its address."""
    memory = ctypes.create_string_buffer(256)
    return memory, ctypes.addressof(memory)


def through_file(bridge, type_name, path, function="copy_column"):
    bridge(function, type_name, path, 0, path.with_name("out.arrow"))
    return pa.feather.read_table(path.with_name("out.arrow"))["x"].combine_chunks()


def deeply_nested(depth):
    kind = pa.float32()
    for _ in range(depth):
        kind = pa.list_(kind)
    return pa.array([], kind)
