"""Other versions of awkward are refused, or served where they match."""

import awkward as ak
import awkward_cpp.cpu_kernels
import numpy as np
import pytest
from awkward._backends.backend import Backend

import serrate
from serrate import _extension, _hooks, _kernels, _versions

LISTS = ak.Array([[1, 2, 3], [], [4, 5]])
SUM = "awkward_reduce_sum", np.int64, np.int64, np.int64


@pytest.fixture
def pretend(monkeypatch):
    return lambda *versions: monkeypatch.setattr(_versions, "found", lambda: versions)


def served_by(operation):
    before = _extension.host.calls()
    operation()
    return {name for name, calls in _extension.host.calls().items() if calls > before[name]}


@pytest.mark.parametrize("versions", [("2.14.0", "59"), ("2.150.1", "59"), ("2.15.1", "60")])
def test_other_versions_are_refused_unless_asked_for(pretend, hooked_parts, versions):
    before = hooked_parts()
    pretend(*versions)
    names = "this is awkward {} with awkward-cpp {}. 493 of its 493".format(*versions)
    with pytest.raises(RuntimeError, match=f"{names}.*any_version=True"):
        serrate.install()
    assert hooked_parts() == before
    assert names in serrate.info().why_not["cpu"]
    with serrate.enabled(any_version=True):
        assert served_by(lambda: ak.sum(LISTS, axis=1)) == {SUM[0]}


def test_a_kernel_with_another_signature_is_left_to_awkward(pretend, monkeypatch):
    pretend("2.16.0", "60")
    place, parameters = _kernels.signatures()[SUM]
    narrower = [*parameters[:-1], ("lists", "scalar", "int32")]
    monkeypatch.setitem(_kernels.signatures(), SUM, (place, narrower))
    theirs = awkward_cpp.cpu_kernels.kernel
    monkeypatch.setitem(theirs, ("awkward_new", *SUM[1:]), theirs[SUM])
    serrate.install(any_version=True)
    assert not served_by(lambda: ak.sum(LISTS, axis=1))
    assert ak.sum(LISTS, axis=1).tolist() == [6, 0, 9]
    assert served_by(lambda: ak.prod(LISTS, axis=1)) == {"awkward_reduce_prod"}
    assert set(serrate.info().why_not) - {"cuda"} == {SUM[0], "awkward_new"}


def test_a_hook_whose_code_has_changed_is_left_out_in_a_later_patch_release(pretend, monkeypatch):
    pretend("2.15.2", "59")
    original = ak.contents.NumpyArray._carry
    monkeypatch.setattr(ak.contents.NumpyArray, "_carry", lambda *all: original(*all))
    monkeypatch.delattr(ak.contents.IndexedArray, "project")
    with serrate.enabled():
        assert not served_by(lambda: ak.Array(np.arange(5000))[np.arange(5000)])
        assert served_by(lambda: ak.sum(LISTS, axis=1))
        left_out = set(serrate.info().why_not) - {"cuda"}
    assert left_out == {"NumpyArray._carry", "IndexedArray.project"}


def test_tables_need_the_hook_that_notes_their_rows(pretend, monkeypatch):
    pretend("2.16.0", "59")
    monkeypatch.setattr(ak.index.Index, "ptr", property(lambda self: self.data.ctypes.data))
    with serrate.enabled(any_version=True):
        assert _hooks.ADDRESSES.name in serrate.info().why_not
        served = served_by(lambda: ak.combinations(LISTS, 2))
    assert served == {"awkward_ListArray_combinations_length"}


def test_no_kernel_is_served_if_errors_are_read_in_another_way(pretend, monkeypatch):
    pretend("3.0.0", "70")
    monkeypatch.setattr(Backend, "maybe_kernel_error", lambda self, error: None)
    with serrate.enabled(any_version=True):
        assert not served_by(lambda: ak.sum(LISTS, axis=1))
        assert serrate.info().backends == ()
