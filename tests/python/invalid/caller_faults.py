"""Calls in which awkward's own Python gives a kernel, or takes from it, what does not fit.

Each takes a function that makes an array on the backend.
"""

from math import nan

import awkward as ak
import numpy as np
from awkward import contents


def with_surplus(items, size=2):
    """Rows of that size over a content that is longer than they need."""
    return contents.RegularArray(ak.to_layout(items), size)


def lists(starts, stops, items, dtype=np.int64):
    bounds = (ak.index.Index(np.array(values, dtype)) for values in (starts, stops))
    return contents.ListArray(*bounds, ak.to_layout(items))


def offset_lists(offsets, items, dtype=np.int64):
    return contents.ListOffsetArray(ak.index.Index(np.array(offsets, dtype)), ak.to_layout(items))


def text(*strings):
    return ak.enforce_type(ak.Array(list(strings)), "string")


def reduce(layout, axis):
    return lambda on: [function(on(layout), axis=axis) for function in (ak.sum, ak.argmax)]


def unique(items, axis):
    return lambda on: ak._do.unique(on(items).layout, axis)


def is_unique(items, axis):
    return lambda on: ak._do.is_unique(on(items).layout, axis)


MASKED = ak.mask([3, 0, 1, 2, 5], [True, False, True, True, True])
ROWS = np.arange(10).reshape(5, 2)
HYPERCUBE = np.arange(16).reshape(2, 2, 2, 2)

CALLER_FAULTS = {
    "an unwritten tail, under an index": reduce(with_surplus([3, None, 1, 2, 5]), -1),
    "an unwritten tail, under a mask": reduce(with_surplus(MASKED), -1),
    "an unwritten tail, of ragged rows": reduce(with_surplus([[1], [2, 3], [], [4], [5, 6]]), 1),
    "an unwritten tail, of regular rows": reduce(with_surplus(ak.to_regular(ROWS.tolist())), 1),
    "an unwritten tail, in a sort": lambda on: ak.sort(on(with_surplus(MASKED))),
    "an unwritten tail, of sorted strings": unique(ak.Array(["b", "a", "b", "cc"])[:3], -1),
    "surplus stores": is_unique([[1, 2], [3], [4]], -2),
    "offsets past the unique values": is_unique([[3, None, 1, 1], [None], [2, 2]], -1),
    "starts that do not match": unique([[3, None, 1, 1], [None], [2, 2]], -1),
    "flags at other positions": unique([[1, 1, None], [2]], -1),
    "a flag past its buffer": unique([[None, 1], [2]], -1),
    "a NaN that starts a list": unique([[nan, 1, 2]], -1),
    "ranges of which one is ignored": is_unique([[1], [1], [2], [3]], 0),
    "a mask of the other sense": lambda on: ak.pad_none(
        ak.mask(on([[1], [2, 3], [4]]), on([True, False, True])), 2
    ),
    "the least size of no lists": lambda on: ak.pad_none(on(lists([], [], [1])), 2),
    "padding beyond the offsets' type": lambda on: ak.pad_none(
        on(lists([0, 1], [1, 2], [1, 2], np.int32)), 2**31
    ),
    "padding with narrow offsets": lambda on: ak.pad_none(on(offset_lists([0, 1], [1], "i4")), 2),
    "dropping with narrow offsets": lambda on: ak.drop_none(
        on(offset_lists([0, 2], [1, None], "i4"))
    ),
    "a carry sized by decreasing offsets": lambda on: (
        on(offset_lists([0, 900, 1], np.arange(900))) + on(lists([0, 0], [900, 0], np.arange(900)))
    ),
    "a carry sized by a reversed slice": lambda on: on([[1], [2]])[
        on(lists([0, 900], [900, 1], np.zeros(900, np.int64)))
    ],
    "a reversed list of uint32": lambda on: on(lists([2], [1], [1, 2], np.uint32))[:, ::2],
    "a huge step": lambda on: on([[1, 2, 3]])[:, 1 :: 2**63 - 1],
    "a huge bound on a reversed list": lambda on: on(lists([2], [0], [1, 2]))[:, -(2**63) :: -1],
    "a third index array": lambda on: on(HYPERCUBE.tolist())[:, [0, 1], [0, 1], [1, 0]],
    "a third index array, regular": lambda on: on(ak.to_regular(HYPERCUBE.tolist(), None))[
        :, [0, 1], [0, 1], [1, 0]
    ],
    "a missing index into no rows": lambda on: on([[1]])[:0][:, on([0, None])],
    "dropped shifts": lambda on: ak.argsort(on([[[3]], [], [[1]]]), axis=0),
    "missing strings": lambda on: ak.argsort(on([["b", None, "a"]])),
    "more tuples than memory": lambda on: ak.combinations(on([list(range(62))]), 28),
    "more tuples than int64": lambda on: ak.combinations(on([list(range(200))]), 100),
    "one very wide tuple": lambda on: ak.combinations(on([list(range(60))]), 60),
    "an invalid lead byte": lambda on: ak.to_numpy(on(text(b"\xff"))),
    "a stray continuation byte": lambda on: ak.to_numpy(on(text(b"a\x80"))),
    "a cut character": lambda on: ak.to_numpy(on(text(b"\xc3", b"ab"))),
    "a cut last character": lambda on: ak.to_numpy(on(text(b"ab", b"\xf0"))),
}
