import ctypes

import awkward as ak
import awkward_cpp.cpu_kernels
import numpy as np
import pytest
from awkward._backends.cupy import CupyBackend
from awkward._backends.numpy import NumpyBackend

import serrate
from serrate import _kernels

LISTS = ak.Array([[1, 2, 3], [], [4, 5]])


def calls_for_a_sum():
    before = serrate.stats()["awkward_reduce_sum"]
    assert ak.sum(LISTS, axis=1).tolist() == [6, 0, 9]
    return serrate.stats()["awkward_reduce_sum"] - before


def hooked_parts():
    return NumpyBackend._new_kernel, CupyBackend._new_kernel, ak.index.Index.ptr


def test_install_takes_over_kernels_that_awkward_has_cached():
    assert calls_for_a_sum() == 0
    serrate.install()
    assert calls_for_a_sum() == 1


def test_one_uninstall_undoes_two_installs():
    before = hooked_parts()
    serrate.install()
    serrate.install()
    assert calls_for_a_sum() == 1
    serrate.uninstall()
    assert calls_for_a_sum() == 0
    serrate.uninstall()
    assert hooked_parts() == before


def test_enabled_uninstalls_only_what_it_installed():
    with serrate.enabled():
        with serrate.enabled():
            assert calls_for_a_sum() == 1
        assert calls_for_a_sum() == 1
    assert calls_for_a_sum() == 0


def test_enabled_uninstalls_after_an_exception():
    with pytest.raises(IndexError), serrate.enabled():
        LISTS[:, 1]
    assert calls_for_a_sum() == 0


def test_stats_count_calls_of_both_backends(backend):
    before = serrate.stats()
    ak.argmax(backend.array(LISTS), axis=1)
    ak.argmax(LISTS, axis=1)
    after = serrate.stats()
    assert after["awkward_reduce_argmax"] == before["awkward_reduce_argmax"] + 2
    assert after["awkward_reduce_argmin"] == before["awkward_reduce_argmin"]


def test_stats_name_the_kernels_of_upstream():
    assert set(serrate.stats()) == {key[0] for key in awkward_cpp.cpu_kernels.kernel}


def describe_ctype(ctype):
    """How many times it is a pointer, and to what."""
    if not issubclass(ctype, ctypes._Pointer):
        return 0, np.dtype(ctype).name
    depth, name = describe_ctype(ctype._type_)
    return depth + 1, name


def test_the_catalog_has_every_signature_of_upstream():
    depths = {"scalar": 0, "in": 1, "out": 1, "in_out": 1, "table_in": 2, "table_out": 2}
    ours = {
        key: [(depths[role], dtype) for _, role, dtype in parameters]
        for key, (_, parameters) in _kernels.signatures().items()
    }
    theirs = {
        key: [describe_ctype(ctype) for ctype in function.argtypes]
        for key, function in awkward_cpp.cpu_kernels.kernel.items()
    }
    assert len(theirs) == 493
    assert {key: ours.get(key) for key in theirs} == theirs


def test_an_unknown_kernel_is_a_key_error(backend):
    with pytest.raises(KeyError, match="awkward_reduce_sum"):
        backend.kernel("awkward_reduce_sum", np.int8, np.int8, np.int8)


@pytest.mark.parametrize(
    ("version", "cpp"), [("2.14.0", "59"), ("2.150.1", "59"), ("2.15.1", "60")]
)
def test_other_versions_are_refused(monkeypatch, version, cpp):
    before = hooked_parts()
    monkeypatch.setattr(ak, "__version__", version)
    monkeypatch.setattr("importlib.metadata.version", lambda _: cpp)
    with pytest.raises(RuntimeError, match=f"this is awkward {version} with awkward-cpp {cpp}"):
        serrate.install()
    assert hooked_parts() == before


def test_typetracers_do_not_reach_serrate():
    serrate.install()
    before = serrate.stats()
    pairs = ak.combinations(ak.to_backend(LISTS, "typetracer"), 2)
    assert str(pairs.type.content) == "var * (int64, int64)"
    assert serrate.stats() == before
