"""`install` and `uninstall` may come at any point of an operation in another thread.

The first tests make one thread play both parts, so that they meet every such point in turn.
"""

import contextlib
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import awkward as ak
import numpy as np
import pytest

import serrate
from serrate import _changes

PACKAGES = (*ak.__path__, *serrate.__path__)

LISTS = ak.to_layout([[3, 1, 2], [], [5, 4]])
MASK = ak.to_layout([[True], [True, False, True], [], [False, True]])[1:]
MIXED = ak.contents.UnionArray(
    ak.index.Index8([1, 0, 0]), ak.index.Index64([0, 2, 0]), [LISTS, ak.to_layout([[{"x": 3}]])]
)

OPERATIONS = {
    "pairs": (LISTS, lambda x: ak._do.combinations(x, 2), [[(3, 1), (3, 2), (1, 2)], [], [(5, 4)]]),
    "outer pairs": (LISTS.content[:2], lambda x: ak._do.combinations(x, 2, axis=0), [(3, 1)]),
    "flattened union": (MIXED, lambda x: ak._do.flatten(x, 1), [{"x": 3}, 5, 4, 3, 1, 2]),
    "mask": (LISTS, lambda x: x[MASK.to_backend(x.backend)], [[3, 2], [], [4]]),
    "outer reduction": (LISTS, lambda x: ak.argmax(x, axis=0), [2, 2, 0]),
}


@contextlib.contextmanager
def interrupted(step, action):
    """Runs `action` as that call starts. Tells whether there was one.

    A function counts on its first three calls. More would only take time.
    """
    steps, calls, has_run = iter(range(sys.maxsize)), Counter(), []

    def count(frame, event, _argument):
        if event != "call" or not frame.f_code.co_filename.startswith(PACKAGES):
            return
        calls[frame.f_code] += 1
        if calls[frame.f_code] <= 3 and next(steps) == step:
            sys.setprofile(None)
            has_run.append(action())

    sys.setprofile(count)
    try:
        yield has_run
    finally:
        sys.setprofile(None)


def reinstall():
    serrate.uninstall()
    serrate.install()


SWITCHES = {
    "install": (serrate.uninstall, serrate.install),
    "uninstall": (serrate.install, serrate.uninstall),
    "both": (serrate.install, reinstall),
}


def at_every_step(prepare, switch, operation):
    """Gives each result."""
    for step in range(sys.maxsize):
        prepare()
        with interrupted(step, switch) as has_run:
            result = operation()
        if not has_run:
            assert step > 0
            return
        yield result


@pytest.mark.parametrize(("prepare", "switch"), SWITCHES.values(), ids=SWITCHES)
@pytest.mark.parametrize(("data", "operation", "expected"), OPERATIONS.values(), ids=OPERATIONS)
def test_a_switch_at_any_step_of_an_operation(prepare, switch, data, operation, expected):
    for result in at_every_step(prepare, switch, lambda: operation(data)):
        assert result.to_list() == expected


@pytest.mark.parametrize(("data", "operation", "expected"), OPERATIONS.values(), ids=OPERATIONS)
def test_a_new_installation_at_any_step_on_cuda(cuda, data, operation, expected):
    """Without Serrate, the backend may have no kernels at all."""
    data = cuda.array(data).layout
    for result in at_every_step(*SWITCHES["both"], lambda: operation(data)):
        assert result.to_list() == expected


@pytest.mark.parametrize("switch", ["install", "uninstall"])
def test_a_lookup_under_way_leaves_no_kernel_with_the_wrong_side(switch):
    key, backend = ("awkward_reduce_sum", np.int64, np.int64, np.int64), LISTS.backend

    def prepare():
        serrate.uninstall()
        backend._kernels.clear()
        SWITCHES[switch][0]()

    for _ in at_every_step(prepare, SWITCHES[switch][1], lambda: backend[key]):
        assert isinstance(backend[key], ak._kernels.NumpyKernel) == (switch == "uninstall")


def test_operations_between_any_two_changes_of_a_switch(monkeypatch):
    changes = []

    def followed_by_operations(change):
        def run(*arguments):
            changes.append(change(*arguments))
            for data, operation, expected in OPERATIONS.values():
                assert operation(data).to_list() == expected

        return run

    with serrate.enabled():  # The first installation runs probes.
        pass
    for change in setattr, delattr:
        monkeypatch.setattr(_changes, change.__name__, followed_by_operations(change), False)
    serrate.install()
    installing = len(changes)
    serrate.uninstall()
    assert len(changes) == 2 * installing > 10


def test_threads_work_while_another_switches():
    done = threading.Event()

    def work():
        try:
            for _ in range(100):
                for data, operation, expected in OPERATIONS.values():
                    assert operation(data).to_list() == expected
        finally:
            done.set()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(3) as threads:
            workers = [threads.submit(work) for _ in range(3)]
            while not done.is_set():
                reinstall()
            for worker in workers:
                worker.result()
    finally:
        sys.setswitchinterval(interval)
