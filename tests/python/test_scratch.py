"""Scratch is bounded, and can be released."""

import threading

import awkward as ak
import numpy as np
import pytest

import serrate

ITEMS = 100_000


def use_scratch(backend):
    lists = backend.array(ak.unflatten(np.arange(ITEMS), [1, ITEMS - 1]))
    assert ak.num(lists[lists > 9]).tolist() == [0, ITEMS - 10]


def test_scratch_outlives_its_thread_until_it_is_released(backend):
    serrate.release_scratch()
    assert serrate.info().scratch_bytes == 0
    use_scratch(backend)
    kept = serrate.info().scratch_bytes
    assert kept >= ITEMS // 8
    for _ in range(3):
        thread = threading.Thread(target=use_scratch, args=[backend])
        thread.start()
        thread.join()
    assert serrate.info().scratch_bytes == kept
    serrate.release_scratch()
    assert serrate.info().scratch_bytes == 0
    use_scratch(backend)


def test_scratch_beyond_the_bound_is_not_kept():
    count, bound = 70 << 20, 512 << 20
    zeros = np.zeros(count, np.int64)  # Never written, so it takes no memory.
    serrate.release_scratch()
    parents = serrate._extension.host.attempt(
        "awkward_ListOffsetArray_reduce_local_nextparents_64", 0
    )
    assert parents(zeros[:0], zeros, 1000, 1)
    assert serrate.info().scratch_bytes > 8 * 1000
    assert 8 * count > bound
    assert parents(zeros[:0], zeros, count - 1, 1)
    assert serrate.info().scratch_bytes == 0


def test_freed_buffers_are_reused_within_their_bound():
    mebibyte = 1 << 20
    serrate.install()
    serrate.release_scratch()
    arrays = [np.ones(mebibyte, np.uint8) for _ in range(80)]
    addresses = {array.ctypes.data for array in arrays}
    del arrays
    kept = serrate.info().scratch_bytes
    assert 60 * mebibyte < kept <= 64 * mebibyte
    reused = np.empty(mebibyte, np.uint8)
    assert reused.ctypes.data in addresses
    assert serrate.info().scratch_bytes <= kept - mebibyte
    assert not np.zeros(mebibyte, np.uint8).any()
    serrate.release_scratch()
    assert serrate.info().scratch_bytes == 0
    serrate.uninstall()
    del reused
    assert serrate.info().scratch_bytes == 0


def test_many_streams_keep_a_bounded_amount(cuda):
    import cupy

    serrate.release_scratch()
    kept = []
    for _ in range(40):
        with cupy.cuda.Stream():
            use_scratch(cuda)
        kept.append(cuda.module.scratch_bytes())
    assert 0 < kept[-1] == kept[-5]
    serrate.release_scratch()
    use_scratch(cuda)


@pytest.mark.filterwarnings("ignore:.*ExternalStream")
def test_nothing_is_kept_on_a_stream_that_another_may_close(cuda):
    import cupy

    serrate.release_scratch()
    handle = cupy.cuda.runtime.streamCreate()
    with cupy.cuda.ExternalStream(handle):
        use_scratch(cuda)
    cupy.cuda.runtime.streamDestroy(handle)
    assert cuda.module.scratch_bytes() == 0
    use_scratch(cuda)


def test_running_out_of_gpu_memory_is_an_error_that_passes(cuda, run_python):
    # A mask that only claims to be so long: its scratch is refused before anything reads it.
    output = run_python("""
        import awkward as ak, cupy, serrate

        serrate.install()
        small, size = cupy.zeros(2, "i8"), 1 << 46  # The output, and then the mask's start.
        memory = cupy.cuda.UnownedMemory(small[1:].data.ptr, size, small, small.device.id)
        mask = cupy.ndarray(size, "?", cupy.cuda.MemoryPointer(memory, 0))
        find = serrate._extension.cuda().attempt("awkward_ByteMaskedArray_getitem_nextcarry", 0)
        try:
            find(small[:1], mask, size, True)
        except MemoryError as error:
            print(error)
        lists = ak.to_backend([[3, 1, 2], [], [5, 4]], "cuda")
        print(ak.sort(lists[lists > 1]).tolist())
    """)
    assert output.endswith("not enough memory for scratch space\n[[2, 3], [], [4, 5]]\n")
