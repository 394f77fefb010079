"""The checker reports what differs beyond the contract, and nothing else."""

import dataclasses

import awkward as ak
import numpy as np
import pytest
from awkward._backends.numpy import NumpyBackend

import serrate
from serrate import _check, _extension, _installation, _kernels, _ledger, _upstream

REDUCERS = [ak.sum, ak.prod, ak.var, ak.std, ak.mean, lambda x, axis: ak.moment(x, 3, axis=axis)]


@pytest.fixture
def ledger(tmp_path):
    (tmp_path / "ledger").touch()
    return _ledger.Ledger(tmp_path / "ledger")


@pytest.fixture
def checked(backend, ledger, monkeypatch):
    """Installs Serrate with a checker. Gives the function that counts its verdicts."""
    serrate.uninstall()
    monkeypatch.setattr(_installation, "_checker", _check.Checker(ledger))
    serrate.install()
    return ledger.counts


@pytest.mark.parametrize("dtype", ["f4", "f8", "c8"])
def test_long_floating_lists_may_differ_in_their_last_bits(checked, backend, dtype):
    items = np.random.default_rng(0).normal(1, 0.1, (2, 30_000))
    items = (items[0] + 1j * items[1] if dtype == "c8" else items[0]).astype(dtype)
    lists = backend.array(ak.unflatten(items, [0, 5, 95, 900, 29_000]))
    for reducer in REDUCERS[: 2 if dtype == "c8" else None]:
        reducer(lists, axis=1)
    assert checked().compared > 0
    assert not checked().differences


def test_tables_errors_and_corrected_faults_are_no_differences(checked, backend):
    lists = backend.array([[3, 1, 1], [], [5, 4]])
    ak.flatten(ak.concatenate([lists, ak.combinations(lists, 2)]))
    ak.argsort(lists, axis=0)
    with pytest.raises(IndexError):
        lists[:, 1]
    compared, exempt = checked().compared, checked().exempt
    lists[:, 1 :: 2**63 - 1]
    beyond = ak.index.Index64(backend.buffer([0, 1 << 40]))
    with pytest.raises(ValueError, match="outside its buffer"):
        ak.sum(ak.contents.ListOffsetArray(beyond, lists.layout.content), axis=1)
    assert (compared > 0, checked().exempt - exempt) == (True, 3)
    assert not checked().differences


def test_sorted_strings_and_masks_are_compared(checked, backend):
    strings = backend.array([["b", "a"], [], ["e", "c", "d"]])
    ak.argsort(strings)
    assert (checked().compared > 0, checked().exempt) == (True, 0)
    strings[backend.array([[True], [False, True], [], [True, True, False]])[1:]]
    assert not checked().differences


@pytest.mark.parametrize("name", ["awkward_reduce_sum", "awkward_reduce_prod"])
@pytest.mark.parametrize(
    ("size", "error", "differs"), [(64, 0, 0), (64, 2**-52, 1), (1000, 2**-50, 0), (1000, 1e-12, 1)]
)
def test_a_floating_result_must_keep_its_bound(ledger, capsys, name, size, error, differs):
    key = name, np.float64, np.float64, np.int64

    def skewed(result, *arguments):
        outcome = _kernels.bare(_extension.host, key)(result, *arguments)
        result *= 1 + error
        return outcome

    kernel = _check.Checker(ledger).kernel(key, skewed, _upstream.kernel(key, False))
    for _ in range(2):
        kernel(np.zeros(1), np.full(size, 1.01), np.array([0, size]), 1)
    assert ledger.counts().differences.total() == 2 * differs
    assert capsys.readouterr().err.count(f"{name} differs at {__file__}") == differs


def test_another_error_is_a_difference(ledger, capsys):
    key = "awkward_ListArray_compact_offsets", np.int64, np.int64, np.int64

    def misplaced(*arguments):
        return dataclasses.replace(_kernels.bare(_extension.host, key)(*arguments), id=0)

    kernel = _check.Checker(ledger).kernel(key, misplaced, _upstream.kernel(key, False))
    kernel(np.zeros(3, np.int64), np.array([0, 5]), np.array([1, 2]), 2)
    assert "and awkward 'stops[i] < starts[i]' (identity 1" in capsys.readouterr().err


@pytest.mark.parametrize("wrong", [lambda x: x + 1, lambda x: x.astype("i4"), lambda x: x[1:]])
def test_a_hook_with_another_result_is_a_difference(ledger, wrong):
    def lists(items):
        return ak.contents.RegularArray(ak.contents.NumpyArray(items), 1)

    checker = _check.Checker(ledger)
    checker.shortcut(lambda x: lists(x.copy()), lists)(np.arange(3))
    assert not ledger.counts().differences
    checker.shortcut(lambda x: lists(wrong(x)), lists)(np.arange(3))
    assert ledger.counts().differences.total() == 1


def test_a_wrong_buffer_is_refused_as_without_the_check(checked):
    kernel = NumpyBackend.instance()["awkward_reduce_sum", np.int64, np.int64, np.int64]
    with pytest.raises(TypeError, match="items must hold int64"):
        kernel(np.zeros(1, np.int64), np.zeros(2), np.array([0, 2]), 1)
