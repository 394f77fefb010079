"""A write to a NumPy array changes nothing that is pending, and needless copies are not made."""

import gc
import itertools
import tracemalloc
import weakref

import awkward as ak
import numpy as np
import pyarrow as pa
import pytest

import serrate
from serrate.fusion import referrers

LISTS = ak.Array([[1.0, 2.0, 3.0], [], [4.0, 5.0]])


def test_an_array_that_has_entered_may_be_changed():
    weights = np.array([1.0, 2.0, 3.0])
    with serrate.fuse():
        by_operand, view = LISTS * weights, ak.Array(weights)
        by_view = view + 0.5
        weights *= 10
        after = view + 0.5
    assert by_operand.tolist() == [[1, 2, 3], [], [12, 15]]
    assert (by_view.tolist(), after.tolist()) == ([1.5, 2.5, 3.5], [10.5, 20.5, 30.5])


@pytest.mark.parametrize("leave", [np.asarray, ak.to_numpy, lambda x: x.layout.data[:]])
def test_an_array_that_has_left_may_be_changed(leave):
    with serrate.fuse():
        sums, twin = ak.sum(LISTS, axis=1), ak.sum(LISTS, axis=1)
        later = sums + 1
        np.asarray(leave(sums))[...] = 0
    assert (later.tolist(), twin.tolist()) == ([7, 1, 10], [6, 0, 9])


def itself():
    items = np.arange(6.0)
    return items, items


def its_base():
    items = np.arange(-1.0, 6.0)
    return items, items[1:]


def another_view():
    items = np.arange(6.0)
    return items[::-1], items[:]


def a_memoryview():
    items = memoryview(np.arange(6.0))
    return items, np.frombuffer(items)


def a_bytearray():
    items = bytearray(np.arange(6.0).tobytes())
    return items, np.frombuffer(items)


@pytest.mark.parametrize("searches", [False, True])
@pytest.mark.parametrize("make", [itself, its_base, another_view, a_memoryview, a_bytearray])
def test_the_memory_of_an_array_from_before_the_scope_may_be_changed(make, searches, monkeypatch):
    if searches:
        monkeypatch.setattr(referrers, "SEARCH_BYTES", 0)
    kept, items = make()
    events = ak.zip({"x": ak.unflatten(items, [2, 0, 4]), "n": [1, 2, 3]}, depth_limit=1)
    del items
    with serrate.fuse():
        view, sums = events.x, ak.sum(events.x, axis=1)
        np.asarray(kept)[...] = 0
        after = ak.sum(events.x, axis=1)
    assert (sums.tolist(), after.tolist()) == ([1, 0, 14], [0, 0, 0])
    assert view.tolist() == [[0, 0], [], [0, 0, 0, 0]]


def test_a_buffer_may_be_filled_again_and_again(fusing):
    array, results = fusing.array(ak.Array([0.0, 0.0])), []
    buffer = array.layout.data
    with serrate.fuse():
        for value in 1, 2, 3:
            buffer[:] = value
            results.append(array * 10)
    assert [x.tolist() for x in results] == [[10, 10], [20, 20], [30, 30]]


@pytest.mark.parametrize(
    ("leave", "is_virtual"),
    [
        *itertools.product([np.asarray, ak.to_numpy], [False, True]),
        (lambda x: x.layout.data, False),
    ],
)
def test_a_field_of_an_array_from_before_the_scope_may_leave_and_be_changed(leave, is_virtual):
    def analyse(events):
        before = events.weight * events.x
        np.asarray(leave(events.weight))[...] *= 10
        return before, events.weight * events.x

    def make():
        events = ak.Array({"weight": [1.0, 2.0, 3.0], "x": LISTS})
        form, length, buffers = ak.to_buffers(events)
        readers = {key: buffer.copy for key, buffer in buffers.items()}
        return ak.from_buffers(form, length, readers) if is_virtual else events

    fused, unfused = serrate.fuse(analyse)(make()), analyse(make())
    assert fused[0].tolist() == [[1, 2, 3], [], [12, 15]]
    assert fused[1].tolist() == unfused[1].tolist()


def test_a_column_that_has_left_makes_no_other_be_read():
    reads = []
    form, length, buffers = ak.to_buffers(ak.Array({"weight": [1.0, 2.0, 3.0], "x": LISTS}))
    readers = {k: lambda k=k: reads.append(k) or buffers[k].copy() for k in buffers}
    events = ak.from_buffers(form, length, readers)
    with serrate.fuse():
        ak.to_numpy(events.weight)
        events["double"] = events.weight * 2
        assert events.layout.fields == ["weight", "x", "double"]
        chosen = events[events.weight > 1]
    assert reads == ["node1-data"]
    assert chosen.x.tolist() == [[], [4, 5]]


def read_only(items):
    items.flags.writeable = False
    return [ak.unflatten(items, 64), items]


def with_a_twin(items):
    lists = ak.unflatten(items, 64)
    return [ak.zip({"x": lists})[1:].x, lists]


SIZE = referrers.SEARCH_BYTES // 8 + 64


@pytest.mark.parametrize(
    ("make", "is_copied"),
    [
        (lambda items: [ak.unflatten(items, 64), items], True),
        (lambda items: [ak.unflatten(items, 64)], False),
        (lambda items: [ak.unflatten(ak.from_arrow(pa.array(items)), 64)], False),
        (read_only, False),
        (with_a_twin, False),
    ],
)
def test_an_input_is_copied_only_if_the_user_can_write_to_it(make, is_copied):
    alive = make(np.ones(SIZE))
    tracemalloc.start()
    try:
        sums = serrate.fuse(lambda: ak.sum(alive[0], axis=1))()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert ak.all(sums == 64)
    assert (peak >= SIZE * 8) == is_copied


@pytest.mark.parametrize(
    "analyse",
    [
        lambda x: ak.zip({"x": x * 2}),
        lambda x: ak.cartesian([x + 1, x]),
        lambda x: ak.fill_none(ak.firsts(x), 0),
        lambda x: ak.drop_none(x.mask[x > 1]),
        lambda x: ak.where(x > 1, x, 0),
        lambda x: ak.values_astype(x, np.float32),
    ],
)
def test_a_scope_and_its_results_let_go_of_the_inputs_without_a_garbage_collection(analyse):
    serrate.fuse(analyse)(LISTS)
    lists = ak.copy(LISTS)
    items = weakref.ref(lists.layout.content.data)
    gc.disable()
    try:
        result = serrate.fuse(lambda x: analyse(x * 1))(lists)
        del lists
        assert items() is None
    finally:
        gc.enable()
    assert result.tolist() == analyse(LISTS).tolist()
