"""What is particular to the cuda backend."""

import awkward as ak
import numpy as np
import pytest


def test_cupy_is_all_that_it_needs(cuda, run_python):
    output = run_python("""
        import sys
        import awkward as ak, serrate

        serrate.install()
        lists = ak.to_backend([[3.0, 1.0, 2.0], [], [5.0, 4.0]], "cuda")
        print(ak.sum(ak.sort(lists)[:, 1:], axis=1).tolist(), ak.argmax(lists, axis=0).tolist())
        ak._connect.cuda.synchronize_cuda()
        assert getattr(ak._connect.cuda, "kernel", None) is None, "awkward compiled its kernels"
        assert not {"cuda.compute", "numba", "numba_cuda_mlir"} & set(sys.modules)
    """)
    assert output == "[5.0, 0.0, 5.0] [2, 2, 0]\n"


def test_a_kernel_follows_the_work_on_the_current_stream(cuda):
    import cupy

    count = 1 << 24
    kernel = cuda.kernel("awkward_reduce_sum", np.int64, np.int64, np.int64)
    for _ in range(3):
        with cupy.cuda.Stream(non_blocking=True) as stream:
            items, total = cupy.zeros(count, np.int64), cupy.zeros(1, np.int64)
            offsets = cupy.array([0, count])
            for additions in 100, 200:
                for _ in range(100):
                    items += 1
                assert kernel(total, items, offsets, 1).str is None
                assert total.item() == additions * count
            ak._connect.cuda.synchronize_cuda(stream)


def test_a_second_gpu_is_refused(cuda):
    import cupy

    if cupy.cuda.runtime.getDeviceCount() < 2:
        pytest.skip("there is one GPU")
    assert ak.sum(cuda.array([[1, 2]]), axis=1).tolist() == [3]
    with cupy.cuda.Device(1), pytest.raises(RuntimeError, match="one GPU in a process"):
        ak.sum(cuda.array([[1, 2]]), axis=1)


def test_a_capture_in_a_cuda_graph_is_refused(cuda):
    import cupy

    kernel = cuda.kernel("awkward_reduce_sum", np.int64, np.int64, np.int64)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        arguments = cupy.zeros(1, np.int64), cupy.array([2, 3]), cupy.array([0, 2]), 1
        assert kernel(*arguments).str is None
        stream.begin_capture()
        with pytest.raises(RuntimeError, match="CUDA graph"):
            kernel(*arguments)
        stream.end_capture()
        arguments[1][0] = 4
        assert kernel(*arguments).str is None
        assert arguments[0].item() == 7
