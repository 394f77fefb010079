"""Serrate as a guest in a Python process: threads, forks and exits."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import awkward as ak
import numpy as np
import pytest

import serrate
from serrate import _extension, _threads

PRELUDE = """
        import os, sys, threading
        import awkward as ak, numpy as np, serrate

        def threads():
            return len(os.listdir("/proc/self/task"))

        def work():
            assert ak.sum(ak.sum(LISTS, axis=1)) == 400_000

        LISTS = ak.unflatten(np.ones(400_000, np.int64), np.full(100_000, 4))
        serrate.install()
"""


def test_each_thread_gets_its_own_errors(tuned):
    def fail_at(place):
        stops = np.ones(20_000, np.int64)
        stops[place] = -1
        key = "awkward_ListArray_compact_offsets", np.int64, np.int64, np.int64
        offsets, starts = (tuned.buffer(np.zeros(20_001, np.int64)) for _ in range(2))
        outcome = tuned.kernel(*key)(offsets, starts, tuned.buffer(stops), 10_000)
        return None if outcome.str is None else outcome.id

    places = range(0, 20_000, 101)
    with ThreadPoolExecutor(8) as threads:
        found = list(threads.map(fail_at, places))
    assert found == [place if place < 10_000 else None for place in places]


def test_threads_may_pass_tables_at_once(backend):
    def count_pairs(length):
        return len(ak.combinations(backend.array([list(range(length))]), 2)[0])

    with ThreadPoolExecutor(8) as threads:
        counts = list(threads.map(count_pairs, range(1, 100)))
    assert counts == [length * (length - 1) // 2 for length in range(1, 100)]


def test_a_large_call_releases_the_gil(run_python):
    run_python(
        PRELUDE
        + """
        # Now the other thread runs only when this one gives the GIL away.
        sys.setswitchinterval(1000)
        kernel = LISTS.layout.backend["awkward_reduce_sum", np.int64, np.int64, np.int64]
        offsets = LISTS.layout.offsets.data
        arguments = offsets.copy(), LISTS.layout.content.data, offsets
        gate, ran = threading.Lock(), []
        gate.acquire()
        threading.Thread(target=lambda: ran.append(gate.acquire())).start()
        gate.release()
        for _ in range(10_000):
            kernel(*arguments, 100_000)
            if ran:
                break
        assert ran
    """
    )


def test_the_number_of_threads_follows_the_environment_and_the_setting(run_python):
    program = (
        PRELUDE
        + """
        before = threads()
        work()
        print(threads() - before)
        serrate.set_num_threads(5)
        work()
        print(threads() - before)
    """
    )
    assert run_python(program, OMP_NUM_THREADS="3,2").split() == ["2", "4"]
    one_core = f"\n        import os; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])"
    assert run_python(one_core + program, OMP_NUM_THREADS="").split() == ["0", "4"]


def version_1(group, quota):
    folder = f"cpu,cpuacct/{group}"
    return {f"{folder}/cpu.cfs_quota_us": quota, f"{folder}/cpu.cfs_period_us": 100_000}


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({}, 64),
        ({"cpu.max": "max 100000"}, 64),
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "1000 100000"}, 1),
        ({"cpu.max": "9000000 100000"}, 64),
        ({"cpu.max": "400000 100000", "job/step/cpu.max": "max 100000"}, 4),
        ({"job/cpu.max": "200000 100000", "job/step/cpu.max": "800000 100000"}, 2),
        ({"other/cpu.max": "100000 100000"}, 64),
        (version_1("batch/7", 300_000), 3),
        (version_1("batch/7", -1), 64),
        (version_1("batch/7", -1) | version_1("batch", 150_000), 2),
        (version_1("", 500_000), 5),
    ],
)
def test_the_number_of_threads_keeps_to_a_cpu_quota(monkeypatch, tmp_path, files, count):
    membership = "2:cpu,cpuacct:/batch/7\n1:name=systemd:/other\n0::/job/step"
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(_threads, "CGROUPS", tmp_path)
    monkeypatch.setattr(_threads, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert _threads.default_count() == count


@pytest.mark.parametrize("count", [0, -1, 10**30])
def test_a_wrong_number_of_threads_is_refused(count):
    with pytest.raises(ValueError, match="must be from 1"):
        serrate.set_num_threads(count)


def test_no_thread_is_bound_to_a_core(run_python):
    run_python(
        PRELUDE
        + f"""
        serrate.set_num_threads(3)
        work()
        masks = [os.sched_getaffinity(int(task)) for task in os.listdir("/proc/self/task")]
        assert len(masks) >= 3 and all(mask == {os.sched_getaffinity(0)} for mask in masks)
    """
    )


@pytest.mark.parametrize(
    "imports",
    ["ctypes.CDLL('libgomp.so.1'); import serrate", "import serrate; ctypes.CDLL('libgomp.so.1')"],
)
def test_another_library_may_bind_the_main_thread(run_python, monkeypatch, imports):
    """Before or after Serrate is imported. A spawned child is unbound too."""
    processors = os.sched_getaffinity(0)
    program = f"""
        import ctypes, multiprocessing, os
        {imports}
        import awkward as ak, numpy as np
        assert len(os.sched_getaffinity(0)) == 1
        serrate.install()
        assert serrate.info().threads == {_threads.processors()}
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            assert pool.apply(os.sched_getaffinity, [0]) == {processors}
        serrate.set_num_threads(2)
        before = set(os.listdir("/proc/self/task"))
        ak.sort(ak.unflatten(np.arange(900_000), np.full(300_000, 3)))
        [worker] = set(os.listdir("/proc/self/task")) - before
        assert os.sched_getaffinity(int(worker)) == {processors}
    """
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    run_python(program, OMP_PROC_BIND="true")


def threads_in_a_scope():
    with serrate.fuse():
        return serrate.info().threads


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
@pytest.mark.parametrize("is_installed", [True, False])
def test_the_workers_of_a_pool_share_the_threads(monkeypatch, method, is_installed):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(_threads, "is_chosen", False)
    _extension.host.set_threads(13)
    if is_installed:
        serrate.install()
    context = multiprocessing.get_context(method)
    with ProcessPoolExecutor(4, context) as executor, context.Pool(2) as pool:
        assert executor.submit(threads_in_a_scope).result() == 3
        assert pool.apply(threads_in_a_scope) == 6


def test_a_worker_keeps_a_number_of_threads_that_was_chosen():
    serrate.set_num_threads(5)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.apply(threads_in_a_scope) == 5


def spawn_again():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(serrate.info).installed


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_child_is_served_if_its_parent_is(method):
    context = multiprocessing.get_context(method)
    with serrate.enabled(), ProcessPoolExecutor(1, context) as pool:
        assert pool.submit(serrate.info).result().installed
        assert pool.submit(spawn_again).result()
    with ProcessPoolExecutor(1, context) as pool:
        assert not pool.submit(serrate.info).result().installed


def test_a_spawned_pool_is_served_by_its_initialiser():
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, initializer=serrate.install) as pool:
        assert pool.submit(ak.sum, [[1, 2], [3]], axis=1).result().tolist() == [3, 3]
        assert pool.submit(serrate.stats).result()["awkward_reduce_sum"] == 1


def test_children_forked_beside_busy_threads_work(run_python):
    run_python(
        PRELUDE
        + """
        import signal

        def keep_busy():
            while True:
                work()

        serrate.set_num_threads(3)
        for _ in range(2):
            threading.Thread(target=keep_busy, daemon=True).start()
        for _ in range(20):
            if (child := os.fork()) == 0:
                signal.alarm(60)
                work()
                os._exit(0 if threads() >= 3 else 1)
            assert os.waitpid(child, 0)[1] == 0
    """
    )


def test_exit_is_silent_while_daemon_threads_are_in_kernels(run_python, backend):
    assert not run_python(
        PRELUDE
        + f"""
        lists = ak.to_backend(LISTS, "{backend.name}").layout
        kernel = lists.backend["awkward_reduce_sum", np.int64, np.int64, np.int64]
        started = threading.Barrier(4)

        def keep_busy(sums):
            kernel(sums, lists.content.data, lists.offsets.data, 100_000)
            started.wait()
            while True:
                kernel(sums, lists.content.data, lists.offsets.data, 100_000)

        for _ in range(3):
            sums = lists.offsets.data.copy()
            threading.Thread(target=keep_busy, args=[sums], daemon=True).start()
        started.wait()
    """
    )


def test_the_cpu_backend_loads_neither_cuda_nor_openmp(run_python):
    run_python(
        PRELUDE
        + """
        work()
        serrate.stats(), serrate.info(), serrate.release_scratch()
        serrate.uninstall()
        assert not {"cupy", "serrate._cuda"} & set(sys.modules)
        with open("/proc/self/maps") as maps:
            assert not [line for line in maps if "libcuda" in line or "libgomp" in line]
    """
    )
