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


def no_code():
    raise RuntimeError("CUDA says: PTX JIT compilation was disabled")


def cuda_module(**obstacle):
    fitting = {
        "version": _extension.host.version,
        "knows_columns": lambda: True,
        "built_capability": lambda: 90,
        "gpu_capability": lambda: 90,
    }
    return types.SimpleNamespace(**fitting | obstacle)


@pytest.mark.parametrize(
    ("module", "advice"),
    [
        (None, "cannot load CUDA .* Install NVIDIA's driver"),
        (cuda_module(version="0.0.1"), "serrate-cuda 0.0.1 were not built together"),
        (cuda_module(knows_columns=lambda: False), "were not built together"),
        (cuda_module(gpu_capability=no_device), "no CUDA-capable device .* CUDA_VISIBLE_DEVICES"),
        (cuda_module(gpu_capability=lambda: 86), "9.0 or later, but this GPU has 8.6"),
        (cuda_module(load_code=no_code), "JIT compilation was disabled.* Update NVIDIA's driver"),
    ],
)
def test_each_obstacle_has_its_advice(monkeypatch, module, advice):
    monkeypatch.setitem(sys.modules, "serrate._cuda", module)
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
@pytest.mark.parametrize(
    "obstacle",
    [{"CUDA_VISIBLE_DEVICES": ""}, {"CUDA_FORCE_PTX_JIT": "1", "CUDA_DISABLE_PTX_JIT": "1"}],
    ids=["no GPU", "no code that loads"],
)
def test_a_cuda_build_without_a_gpu_that_suits_serves_the_cpu(run_python, obstacle):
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
        **obstacle,
    )
    assert output.endswith("gives CUDA back to awkward.\n[3, 3] 1\n('cpu',)\n")
