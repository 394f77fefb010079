"""Whole operations give the results of plain awkward on the CPU, but for the faults corrected."""

import awkward as ak
import numpy as np
import pytest

import serrate


def lists_with_ties():
    random = np.random.default_rng(0)
    lengths = random.poisson(3, 3000)
    lengths[7] = 500
    return ak.unflatten(random.integers(50, size=lengths.sum()).astype(np.float64), lengths)


def lists_of_strings():
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abé"), length)) for length in random.poisson(6, 600)]
    return ak.unflatten(ak.Array(words), [0, 1, 3, 96, 500])


OPERATIONS = {
    "argmax, axis 0": (lists_with_ties, lambda x: ak.argmax(x, axis=0)),
    "argmin, axis 0": (lists_with_ties, lambda x: ak.argmin(x, axis=0)),
    "argsort, axis 0": (lists_with_ties, lambda x: ak.argsort(x, axis=0)),
    "sort, axis 0": (lists_with_ties, lambda x: ak.sort(x, axis=0)),
    "a jagged mask": (lists_with_ties, lambda x: x[x > 20]),
    "concatenate": (lists_with_ties, lambda x: ak.concatenate([x, x[:, ::-1]], axis=1)),
    "sort strings": (lists_of_strings, ak.sort),
    "argsort strings": (lists_of_strings, lambda x: ak.argsort(x, ascending=False)),
}


@pytest.mark.parametrize(("make", "operation"), OPERATIONS.values(), ids=OPERATIONS)
def test_a_result_is_that_of_plain_awkward(tuned, make, operation):
    ours = operation(tuned.array(make()))
    assert ak.backend(ours) == tuned.name
    serrate.uninstall()
    theirs = operation(make())
    assert ours.type == theirs.type
    assert ak.to_backend(ours, "cpu").tolist() == theirs.tolist()


def test_bytes_after_a_nul_are_sorted(backend):
    assert ak.sort(backend.array([b"a\0z", b"a\0b"])).tolist() == [b"a\0b", b"a\0z"]


@pytest.mark.parametrize("dtype", [np.int32, np.uint32])
def test_strings_with_narrow_offsets_are_sorted(backend, dtype):
    words = backend.array(["b", "ab", "a"]).layout
    offsets = ak.index.Index(words.offsets.data.astype(dtype))
    narrow = ak.contents.ListOffsetArray(offsets, words.content, parameters=words.parameters)
    assert ak.sort(narrow).tolist() == ["a", "ab", "b"]


def test_a_huge_step_does_not_overflow(backend):
    assert backend.array([[1, 2, 3], []])[:, 1 :: 2**63 - 1].tolist() == [[2], []]
