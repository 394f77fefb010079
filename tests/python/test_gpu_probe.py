"""Without a GPU that suits, CUDA gives an exception that says what to do, and the CPU works."""

import functools
import re
import sys
import types

import awkward as ak
import numpy as np
import pytest
from awkward._backends.cupy import CupyBackend

import serrate
from serrate import _extension


def no_device():
    raise RuntimeError("CUDA says: no CUDA-capable device is detected")


@pytest.mark.parametrize(
    ("gpu_capability", "advice"),
    [
        (None, "cannot load CUDA .* Install NVIDIA's driver"),
        (no_device, "no CUDA-capable device .* CUDA_VISIBLE_DEVICES"),
        (lambda: 86, "capability 9.0 or later, but this GPU has 8.6.* SERRATE_CUDA_ARCH"),
    ],
)
def test_each_obstacle_has_its_advice(monkeypatch, gpu_capability, advice):
    module = types.SimpleNamespace(built_capability=lambda: 90, gpu_capability=gpu_capability)
    monkeypatch.setitem(sys.modules, "serrate._cuda", module if gpu_capability else None)
    monkeypatch.setitem(sys.modules, "cupy", sys.modules.get("cupy", types.ModuleType("cupy")))
    monkeypatch.setattr(_extension, "has_cuda", lambda: True)
    monkeypatch.setattr(_extension, "cuda", functools.cache(_extension.cuda.__wrapped__))
    serrate.install()

    backend = object.__new__(CupyBackend)
    for _ in range(2):
        with pytest.raises(RuntimeError, match=advice):
            backend["awkward_reduce_sum", np.int64, np.int64, np.int64]
    info = serrate.info()
    assert re.search(advice, info.why_not["cuda"])
    assert info.backends == ("cpu",)
    assert ak.sum([[1, 2], [3]], axis=1).tolist() == [3, 3]


@pytest.mark.skipif(not _extension.has_cuda(), reason="Serrate was built without CUDA")
def test_a_cuda_build_without_a_gpu_serves_the_cpu(run_python):
    output = run_python(
        """
        import awkward as ak, serrate

        serrate.install()
        try:
            serrate._extension.cuda()
        except RuntimeError as error:
            print(error)
        print(ak.sum([[1, 2], [3]], axis=1), serrate.stats()["awkward_reduce_sum"])
        print(serrate.info().backends)
        """,
        CUDA_VISIBLE_DEVICES="",
    )
    assert output.endswith("gives CUDA back to awkward.\n[3, 3] 1\n('cpu',)\n")
