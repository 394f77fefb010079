"""What reaches a kernel, and what does not."""

import ctypes

import awkward as ak
import numpy as np
import pytest
from awkward._backends.numpy import NumpyBackend

import serrate

COMPACT = ("awkward_ListArray_compact_offsets", np.int64, np.int64, np.int64)


def compact_arguments(backend):
    return [backend.buffer(values) for values in ([-1] * 4, [4, 9, 0], [7, 9, 2])] + [3]


def host_kernel():
    serrate.install()
    return NumpyBackend.instance()[COMPACT]


def test_a_kernel_writes_into_the_callers_view(backend):
    _, *inputs = compact_arguments(backend)
    whole = backend.buffer([-1] * 6)
    assert backend.kernel(*COMPACT)(whole[1:5], *inputs).str is None
    assert whole.tolist() == [-1, 0, 3, 3, 5, -1]


def test_a_kernel_stops_at_the_true_extent(backend):
    _, *inputs = compact_arguments(backend)
    whole = backend.buffer([-1] * 6)
    assert b"outside its buffer" in backend.kernel(*COMPACT)(whole[:3], *inputs).str
    assert whole[3:].tolist() == [-1] * 3


@pytest.mark.parametrize(
    ("spoil", "error", "message"),
    [
        (lambda x: x.astype(np.int32), TypeError, "starts must hold int64, not int32"),
        (lambda x: x.astype(np.uint64), TypeError, "starts must hold int64, not uint64"),
        (lambda x: x.astype(np.float64), TypeError, "starts must hold int64, not float64"),
        (lambda x: x[::-1], ValueError, "starts must be contiguous"),
        (lambda x: x.tolist(), TypeError, "starts must be a (NumPy|CuPy) array, not .*list"),
    ],
)
def test_a_wrong_array_never_reaches_a_kernel(backend, spoil, error, message):
    offsets, starts, stops, lists = compact_arguments(backend)
    kernel, before = backend.kernel(*COMPACT), backend.calls()
    with pytest.raises(error, match=message):
        kernel(offsets, spoil(starts), stops, lists)
    assert backend.calls() == before


def test_an_array_of_the_other_backend_is_refused(cuda):
    offsets, starts, stops, lists = compact_arguments(cuda)
    with pytest.raises(TypeError, match="starts must be a CuPy array"):
        cuda.kernel(*COMPACT)(offsets, starts.get(), stops, lists)
    with pytest.raises(TypeError, match="offsets must be a NumPy array"):
        host_kernel()(offsets, starts, stops, lists)


def test_an_array_whose_bytes_wrap_around_is_refused(cuda):
    cupy = pytest.importorskip("cupy")
    _, *inputs = compact_arguments(cuda)
    with pytest.raises((ValueError, MemoryError), match=r"(?i)too (big|large)|out of memory"):
        cuda.kernel(*COMPACT)(cupy.empty(2**62 + 1, np.int64), *inputs)


def test_swapped_bytes_and_read_only_outputs_are_refused():
    offsets, ends = np.zeros(2, np.int64), np.zeros(1, np.int64)
    with pytest.raises(TypeError, match=r"stops must hold int64, not [<>]i8"):
        host_kernel()(offsets, ends, ends.astype(ends.dtype.newbyteorder()), 1)
    offsets.flags.writeable = False
    with pytest.raises(ValueError, match="offsets must be writable"):
        host_kernel()(offsets, ends, ends, 1)


def test_the_number_of_arguments_is_checked(backend):
    with pytest.raises(TypeError, match="takes 4 arguments, not 3"):
        backend.kernel(*COMPACT)(*compact_arguments(backend)[:3])


def test_an_input_may_be_misaligned():
    serrate.install()
    items = np.frombuffer(b"." + np.arange(100.0).tobytes(), offset=1)
    assert ak.sum(ak.unflatten(items, [3, 97]), axis=1).tolist() == [3, 4947]


def test_scalars_may_be_numpy_scalars_or_arrays_without_dimensions(backend):
    for lists in np.int8(2), np.uint64(2), np.array(2), backend.buffer([2]).reshape(()):
        offsets, starts, stops, _ = compact_arguments(backend)
        backend.kernel(*COMPACT)(offsets, starts, stops, lists)
        assert offsets.tolist() == [0, 3, 3, -1]


def test_scalars_convert_as_in_ctypes(backend):
    kernel = backend.kernel("awkward_reduce_max", np.int8, np.int8, np.int64)
    greatest, items = (backend.buffer(np.array([1, 100], np.int8)) for _ in range(2))
    arguments = greatest, items, backend.buffer([0, 1, 2]), 2
    assert (kernel(*arguments, 300).str, greatest.tolist()) == (None, [44, 100])
    with pytest.raises(ctypes.ArgumentError, match="must be a scalar of type int8"):
        kernel(*arguments, 1.5)


def test_times_pass_as_integers():
    serrate.install()
    days = ak.unflatten(np.array([3, 1, 2], "datetime64[D]"), [3])
    assert ak.to_numpy(ak.sort(days)).view(np.int64).tolist() == [[1, 2, 3]]


def test_complex_numbers_pass_as_pairs(backend):
    lists = backend.array([[1 + 2j, 3j], [], [2 + 0j]])
    assert ak.sum(lists, axis=1).tolist() == [1 + 5j, 0, 2]


def test_virtual_arrays_are_materialised():
    serrate.install()
    form, length, buffers = ak.to_buffers([[1, 2, 3], [], [4, 5]])
    lazy = ak.from_buffers(form, length, {k: lambda v=v: v for k, v in buffers.items()})
    assert not lazy.layout.is_any_materialized
    assert ak.sum(lazy, axis=1).tolist() == [6, 0, 9]
