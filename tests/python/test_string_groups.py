"""Strings are sorted right whether awkward gives their groups as parents or as offsets."""

import awkward as ak
import numpy as np
import pytest

from serrate import _kernels, _string_groups

KEY = _string_groups.KERNEL, np.int64, np.int64, np.uint8, np.int64, np.int64


def random_groups(count):
    random = np.random.default_rng(count)
    words = ["", "a", "ab", "b", "é", "a\0b", "a\0a"]
    picks = (random.integers(len(words), size=size) for size in random.poisson(2, count))
    return [[words[pick] for pick in group] for group in picks]


@pytest.mark.parametrize("ascending", [True, False])
@pytest.mark.parametrize("count", [3, 3000])
def test_each_list_of_strings_is_sorted(tuned, count, ascending):
    groups = [["z", "y"], [], *random_groups(count), []]
    lists, groups = tuned.array(groups)[1:], groups[1:]
    orders = [sorted(range(len(x)), key=x.__getitem__, reverse=not ascending) for x in groups]
    assert ak.argsort(lists, ascending=ascending).tolist() == orders
    expected = [sorted(group, reverse=not ascending) for group in groups]
    assert ak.sort(lists, ascending=ascending).tolist() == expected


def test_flat_strings_and_none_at_all_are_sorted(backend):
    assert ak.sort(backend.array(["c", "a", "b"])).tolist() == ["a", "b", "c"]
    assert ak.sort(backend.array([[], [], ["a"]])[:2]).tolist() == [[], []]
    assert ak.sort(backend.array([["a"]])[:0]).tolist() == []


@pytest.mark.parametrize("dtype", ["i4", "u4"])
def test_the_lists_may_have_narrow_offsets(backend, dtype):
    offsets = ak.index.Index(np.array([0, 2, 2, 5], dtype))
    lists = ak.contents.ListOffsetArray(offsets, ak.to_layout(["b", "a", "e", "c", "d"]))
    assert ak.argsort(backend.array(lists)).tolist() == [[1, 0], [], [1, 2, 0]]


def sort_by_offsets(backend, offsets, groups):
    """The outcome and the carry for "d", "c", "b", "a"."""
    kernel = _string_groups.taking_offsets(_kernels.bare(backend.module, KEY))
    carry, bounds = backend.buffer([-7] * 4), backend.buffer(np.arange(5))
    text = backend.buffer(np.frombuffer(b"dcba", np.uint8))
    strings = text, bounds[:-1], bounds[1:]
    return kernel(carry, backend.buffer(offsets), groups, *strings, True, True, False), carry


def test_groups_may_start_late_and_end_early(backend):
    outcome, carry = sort_by_offsets(backend, [1, 1, 3, 99], 2)
    assert (outcome.str, carry.tolist()[1:]) == (None, [2, 1, -7])


@pytest.mark.parametrize("offsets", [[0, 2], [0, 3, 2], [-1, 2, 4], [0, 2, 5], [0, 1 << 60, 4]])
def test_wrong_offsets_of_groups_are_an_error(backend, offsets):
    outcome, carry = sort_by_offsets(backend, offsets, 2)
    assert (outcome.str.decode(), carry.tolist()) == (_kernels.OUTSIDE, [-7] * 4)
