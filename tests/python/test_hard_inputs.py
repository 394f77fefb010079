"""Kinds of input that have broken other libraries for jagged arrays."""

from concurrent.futures import ThreadPoolExecutor
from math import inf, nan

import awkward as ak
import numpy as np
import pytest
from numpy.testing import assert_equal


def test_an_index_equal_to_the_length(tuned):
    with pytest.raises(IndexError, match="index out of range"):
        tuned.array([[10, 20], [30]])[tuned.array([[2], [0]])]


def test_an_error_does_not_arrive_late(tuned):
    with pytest.raises(IndexError, match="index out of range"):
        tuned.array([[1, 2], [3], [4, 5, 6]])[:, 1]


def test_a_list_that_spans_blocks(tuned):
    items = [0] * 3000
    items[10], items[2050] = 5, 7
    assert ak.max(tuned.array([items]), axis=1).tolist() == [7]


def test_more_lists_than_items(tuned):
    lists = tuned.array([[True] if i % 4 == 3 else [] for i in range(5000)])
    assert ak.any(lists, axis=1).tolist() == [i % 4 == 3 for i in range(5000)]


def test_an_empty_last_list(tuned):
    assert ak.argmin(tuned.array([[5.0, 2.0], [9.0], []]), axis=1).tolist() == [1, 0, None]


@pytest.mark.parametrize(("reducer", "right"), [(ak.sum, [1, 0, 1, 0]), (ak.prod, [0, 1, 0, 0])])
def test_bools_reduce_to_integers(tuned, reducer, right):
    result = reducer(tuned.array([[True, False, False], [], [True, False], [False]]), axis=1)
    assert (result.tolist(), str(result.type)) == (right, "4 * int64")


def test_nan_in_a_sort(tuned):
    lists = tuned.array([[2.0, -inf, nan, -1.0]])
    assert_equal(ak.sort(lists).tolist(), [[nan, -inf, -1, 2]])
    assert_equal(ak.sort(lists, ascending=False).tolist(), [[nan, 2, -1, -inf]])


def test_nan_in_a_reduction(tuned):
    lists = tuned.array([[nan, 1], [2, nan, 1], [nan]])
    assert ak.argmin(lists, axis=1).tolist() == [1, 2, 0]
    assert ak.min(lists, axis=1).tolist() == [1, 1, inf]


def test_tuples_wider_than_pairs(tuned):
    triples = ak.combinations(tuned.array([[1, 2], [3, 4, 5, 6], []]), 3)
    assert triples.tolist() == [[], [(3, 4, 5), (3, 4, 6), (3, 5, 6), (4, 5, 6)], []]


def test_results_that_need_the_last_slot_of_scratch(tuned):
    padded = ak.pad_none(tuned.array([[1], [], [2, 3, 4]]), 2)
    assert padded.tolist() == [[1, None], [None, None], [2, 3, 4]]
    picked = tuned.array([[1, 2], [3]])[tuned.array([[None, 1], [0]])]
    assert picked.tolist() == [[None, 2], [3]]


def test_empty_outer_lists(tuned):
    lists = tuned.array([[], [[1, 2], [3]], [], [[4]]])
    assert ak.sum(lists, axis=1).tolist() == [[], [4, 2], [], [4]]


def test_a_first_offset_above_zero(tuned):
    lists = tuned.array([[9, 8], [3, 1, 2], [], [5, 4]])[1:]
    assert ak.sort(lists).tolist() == [[1, 2, 3], [], [4, 5]]


def test_threads_do_not_share_scratch(tuned):
    scan = tuned.kernel("awkward_ListArray_compact_offsets", np.int64, np.int64, np.int64)
    starts, stops = tuned.buffer(np.zeros(5000, np.int64)), tuned.buffer(np.ones(5000, np.int64))

    def scan_ones(_):
        offsets = tuned.buffer(np.full(5001, -1))
        assert scan(offsets, starts, stops, 5000).str is None
        return offsets.tolist() == list(range(5001))

    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(scan_ones, range(160)))


def test_a_scan_over_narrow_flags(tuned):
    """The last set flag is number 49, and the last clear one 4949, which int8 cannot hold."""
    place = np.arange(5000)
    is_set = place % 100 == 0
    flags = tuned.buffer(is_set.astype(np.int8))
    key = "awkward_ByteMaskedArray_getitem_nextcarry_outindex", np.int64, np.int64, np.int8
    for valid_when, counts in (True, place // 100 + 1), (False, place - place // 100):
        carry, ranks = (
            tuned.buffer(np.zeros(5000, np.int64)),
            tuned.buffer(np.zeros(5000, np.int64)),
        )
        assert tuned.kernel(*key)(carry, ranks, flags, 5000, valid_when).str is None
        assert ranks.tolist() == np.where(is_set == valid_when, counts - 1, -1).tolist()
