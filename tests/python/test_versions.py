"""On a release that Serrate has not seen, it serves what matches and passes the quick test."""

import functools

import awkward as ak
import numpy as np
import pytest
from awkward._backends.backend import Backend
from awkward._backends.numpy import NumpyBackend

import serrate
from serrate import _extension, _hooks, _kernels, _match, _repairs, _shortcuts, _upstream, _versions
from serrate._quick_test import hooks, samples

LISTS = ak.Array([[1, 2, 3], [], [4, 5]])
SUM = "awkward_reduce_sum", np.int64, np.int64, np.int64

LATER = f"{ak.__version__}.post1"
INSTALLED_CPP = _versions.found()[1]


@pytest.fixture
def pretend(monkeypatch):
    """Sets the versions of awkward and awkward-cpp, and lets the test change their kernels."""

    def set_versions(version, cpp=INSTALLED_CPP):
        monkeypatch.setattr(_versions, "found", lambda: (version, cpp))

    _repairs.needed()
    monkeypatch.setattr(NumpyBackend.instance(), "_kernels", {})
    monkeypatch.setattr(_match, "examine", functools.cache(_match.examine.__wrapped__))
    return set_versions


def served_by(operation):
    before = _extension.host.calls()
    operation()
    return {name for name, calls in _extension.host.calls().items() if calls > before[name]}


def left_out():
    return {name: why for name, why in serrate.info().why_not.items() if name != "cuda"}


def test_the_installed_release_is_served_whole_without_the_quick_test(run_python):
    output = run_python("""
        import sys, serrate
        serrate.install()
        print(set(serrate.info().why_not) - {"cuda"}, "serrate._quick_test" in sys.modules)
    """)
    assert output == "set() False\n"


@pytest.mark.parametrize("any_version", [False, True])
def test_a_later_release_that_changes_nothing_is_served_whole(pretend, monkeypatch, any_version):
    monkeypatch.setattr(_extension, "has_cuda", lambda: True)
    pretend(LATER)
    before = serrate.stats()
    assert "awkward_reduce_argmax" in served_by(lambda: serrate.install(any_version=any_version))
    assert serrate.stats() == before
    assert left_out() == {}
    assert served_by(lambda: ak.sum(LISTS, axis=1)) == {SUM[0]}
    assert ak.sort([["b", "a"], [], ["d", "c"]]).tolist() == [["a", "b"], [], ["c", "d"]]


def test_a_later_release_is_fused_if_the_quick_test_passes(pretend):
    pretend(LATER)
    serrate.fusion_report(reset=True)
    assert serrate.fuse(lambda: LISTS + 1)().tolist() == [[2, 3, 4], [], [5, 6]]
    assert (serrate.fusion_report().operations, left_out().get("serrate.fuse")) == (1, None)


def test_a_later_release_that_means_something_else_is_not_fused(pretend, monkeypatch):
    pretend(f"{LATER}.dev0")
    original = ak.operations.ak_local_index._impl
    monkeypatch.setattr(ak.operations.ak_local_index, "_impl", lambda *x: original(*x) + 1)
    serrate.fusion_report(reset=True)
    with serrate.fuse():
        assert ak.local_index(LISTS).tolist() == [[1, 2, 3], [], [1, 2]]
        assert "it fails the quick test" in left_out()["serrate.fuse"]
    assert serrate.fusion_report().operations == 0


def test_every_hook_has_a_quick_test():
    assert set(hooks.TESTS) == {hook.target for hook in _hooks.HOOKS}


def test_every_sample_works_within_its_buffers():
    """Serrate's kernels check their bounds, which awkward-cpp's do not."""
    serrate.install()
    operations = [operation for family in samples.FAMILIES for operation in family()]
    assert len(operations) > 100
    for operation in operations:
        operation()


def test_a_kernel_with_another_signature_is_left_to_awkward(pretend, monkeypatch):
    pretend(LATER)
    place, parameters = _kernels.signatures()[SUM]
    narrower = [*parameters[:-1], ("lists", "scalar", "int32")]
    monkeypatch.setitem(_kernels.signatures(), SUM, (place, narrower))
    monkeypatch.setitem(_upstream.table(), ("awkward_new", *SUM[1:]), _upstream.table()[SUM])
    serrate.install()
    assert not served_by(lambda: ak.sum(LISTS, axis=1))
    assert ak.sum(LISTS, axis=1).tolist() == [6, 0, 9]
    assert served_by(lambda: ak.prod(LISTS, axis=1)) == {"awkward_reduce_prod"}
    assert set(left_out()) == {SUM[0], "awkward_new"}


@pytest.mark.parametrize("any_version", [False, True])
@pytest.mark.parametrize("types", ["i8 i8", "u8 u2", "f4 f4"])
def test_a_kernel_with_another_meaning_is_left_to_awkward(pretend, monkeypatch, types, any_version):
    pretend(LATER)
    result, item = (np.dtype(name).type for name in types.split())
    product = _upstream.table()["awkward_reduce_prod", result, item, np.int64]
    monkeypatch.setitem(_upstream.table(), (SUM[0], result, item, np.int64), product)
    serrate.install(any_version=any_version)
    assert ak.sum(ak.values_astype(LISTS, item), axis=1).tolist() == [6, 1, 20]
    assert list(left_out()) == [SUM[0]]
    assert "fails the quick test against awkward's own: sums[0] is" in left_out()[SUM[0]]


def test_any_version_serves_a_kernel_that_no_sample_reaches(pretend, monkeypatch):
    pretend(LATER)
    monkeypatch.setattr(samples, "FAMILIES", ())
    with serrate.enabled():
        assert not served_by(lambda: ak.sum(LISTS, axis=1))
        assert left_out()[SUM[0]] == "the quick test does not reach it"
    with serrate.enabled(any_version=True):
        assert served_by(lambda: ak.sum(LISTS, axis=1)) == {SUM[0]}
        assert left_out() == {}


def test_a_later_awkward_cpp_that_changes_nothing_is_served_whole(pretend):
    pretend(ak.__version__, f"{INSTALLED_CPP}.post1")
    assert "awkward_reduce_argmax" in served_by(serrate.install)
    assert left_out() == {}
    assert ak.argsort([["b", "a"], [], ["e", "c", "d"]]).tolist() == [[1, 0], [], [1, 2, 0]]


def test_a_hook_whose_code_has_changed_is_left_out(pretend, monkeypatch):
    pretend(LATER)
    original = ak.contents.NumpyArray._carry
    monkeypatch.setattr(ak.contents.NumpyArray, "_carry", lambda *all: original(*all))
    monkeypatch.delattr(ak.contents.IndexedArray, "project")
    serrate.install()
    assert not served_by(lambda: ak.Array(np.arange(5000))[np.arange(5000)])
    assert served_by(lambda: ak.sum(LISTS, axis=1))
    assert {"NumpyArray._carry", "IndexedArray.project"} <= set(left_out())


def test_a_hook_with_the_same_code_and_another_result_is_left_out(pretend, monkeypatch):
    pretend(LATER)
    nplike = NumpyBackend.instance().nplike
    swapped = functools.wraps(type(nplike).where)(lambda _, mask, x, y: np.where(mask, y, x))
    monkeypatch.setattr(type(nplike), "where", swapped)
    serrate.install()
    assert "fails the quick test" in left_out()["Numpy.where"]
    arguments = np.ones(5000, bool), np.zeros(5000), np.ones(5000)
    assert nplike.where(*arguments).all()
    assert not _shortcuts.where(nplike, *arguments).any()


def test_no_kernel_is_served_if_errors_are_read_in_another_way(pretend, monkeypatch):
    pretend("3.0.0", "70")
    monkeypatch.setattr(Backend, "maybe_kernel_error", lambda self, error: None)
    serrate.install()
    assert not served_by(lambda: ak.sum(LISTS, axis=1))
    assert serrate.info().backends == ()
