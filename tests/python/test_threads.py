"""Threads that contend for Serrate's state. They press hardest on a Python without a GIL."""

import queue
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import awkward as ak
import numpy as np
import pytest

import serrate

THREADS = 6
LISTS = ak.unflatten(np.arange(30.0), np.full(10, 3))


@pytest.fixture(autouse=True)
def frequent_switches():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(before)


def at_once(work):
    start = threading.Barrier(THREADS)

    def run(number):
        start.wait()
        return work(number)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(THREADS)))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="Python has a GIL")
def test_the_gil_stays_off(run_python):
    program = "import sys, serrate; serrate.install(); print(sys._is_gil_enabled())"
    assert run_python(program) == "False\n"


def test_every_call_is_right_and_is_counted(backend):
    kernel = backend.kernel("awkward_ListArray_compact_offsets", np.int64, np.int64, np.int64)

    def work(number):
        starts, stops = backend.buffer(np.zeros(5, np.int64)), backend.buffer(np.full(5, number))
        offsets = backend.buffer(np.zeros(6, np.int64))
        for _ in range(3000):
            kernel(offsets, starts, stops, 5)
        serrate.release_scratch()
        return int(offsets[5])

    before = serrate.stats()["awkward_ListArray_compact_offsets"]
    assert at_once(work) == [5 * number for number in range(THREADS)]
    assert serrate.stats()["awkward_ListArray_compact_offsets"] == before + 3000 * THREADS


def test_scopes_on_the_same_array_give_their_own_results(backend):
    lists = backend.array(LISTS)

    @serrate.fuse
    def total(factor):
        return ak.sum((lists * factor)[lists > 26], axis=1)

    def work(number):
        return {total(number)[-1].item() for _ in range(100)}

    assert at_once(work) == [{84 * number} for number in range(THREADS)]


def test_others_may_read_and_drop_arrays_while_the_same_steps_are_recorded():
    handed = queue.SimpleQueue()

    def work(number):
        if number > 0:
            for factor, array in iter(handed.get, None):
                if number == 1:
                    assert array[-1] == 84 * factor
                del array
            return
        try:
            with serrate.fuse():
                for step in range(3000):
                    handed.put((step % 3, ak.sum(LISTS * (step % 3), axis=1)))
                assert ak.sum(LISTS * 2, axis=1)[-1] == 168
        finally:
            for _ in range(THREADS - 1):
                handed.put(None)

    at_once(work)
