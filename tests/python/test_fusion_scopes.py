"""Scopes among threads, tasks and processes, and what they cost in memory."""

import asyncio
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import awkward as ak
import numpy as np
import pytest

import serrate
from serrate.fusion.nodes import pending_node

LISTS = ak.Array([[1.0, 2.0, 3.0], [], [4.0, 5.0]])

PRELUDE = """
import os, resource, signal, threading, time
import awkward as ak, numpy as np, serrate

def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

def lists(counts):
    return ak.unflatten(np.random.default_rng(0).random(np.sum(counts), np.float32), counts)

def closest(x):
    a, b = ak.unzip(ak.combinations(x, 2))
    return ak.min(abs(np.sin(a - b)), axis=1, mask_identity=False)
"""


def is_fused():
    return pending_node(LISTS + 1) is not None


@serrate.fuse
def sums(lists):
    assert is_fused()
    return ak.sum(lists[lists > 1], axis=1)


def test_a_scope_installs_serrate_while_it_lasts(hooked_parts):
    before = hooked_parts(), dict(vars(ak.Array))
    with serrate.fuse():
        with serrate.fuse():
            assert is_fused()
        serrate.uninstall()
        assert is_fused()
        assert serrate.info().installed
    assert not is_fused()
    assert (hooked_parts(), dict(vars(ak.Array))) == before


def test_the_environment_turns_fusion_off(monkeypatch):
    monkeypatch.setenv("SERRATE_FUSE", "0")
    with serrate.fuse():
        assert not is_fused()
        assert serrate.info().installed
        assert serrate.info().why_not["serrate.fuse"] == "SERRATE_FUSE is 0"


def test_what_is_no_function_is_refused():
    with pytest.raises(TypeError, match="takes a function"):
        serrate.fuse(LISTS)


def test_each_step_of_a_generator_is_a_scope():
    @serrate.fuse
    def steps():
        yield is_fused()
        yield LISTS * 2

    generator = steps()
    assert next(generator)
    assert not is_fused()
    assert not pending_node(next(generator))


def test_a_scope_belongs_to_its_task():
    async def plain():
        return is_fused()

    @serrate.fuse
    async def fused():
        other = await asyncio.create_task(plain())
        return is_fused(), other

    assert asyncio.run(fused()) == (True, False)


def test_a_scope_belongs_to_its_thread_and_others_can_read_its_arrays():
    big = ak.unflatten(np.arange(300_000.0), 3)
    with ThreadPoolExecutor(4) as pool, serrate.fuse():
        assert not pool.submit(is_fused).result()
        roots = np.sqrt(big)
        totals = [pool.submit(ak.sum, ak.sum(roots * 0 + k, axis=1)) for k in range(30)]
        assert [x.result() for x in totals] == [300_000 * k for k in range(30)]


def test_threads_have_scopes_of_their_own_at_once(backend):
    def work(k):
        return sums(backend.array(ak.unflatten(np.full(60_000, k), np.full(20_000, 3))))

    serrate.set_num_threads(3)
    with ThreadPoolExecutor(4) as pool:
        for k, result in enumerate(pool.map(work, range(2, 26)), start=2):
            assert set(result.tolist()) == {3 * k}


def test_a_fused_function_can_be_pickled():
    assert pickle.loads(pickle.dumps(sums)) is sums
    assert pickle.loads(pickle.dumps(serrate.fuse(is_fused)))()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(sums, LISTS).result().tolist() == [5, 0, 9]


def test_a_pending_array_can_be_pickled():
    with serrate.fuse():
        assert pickle.loads(pickle.dumps(LISTS * 2)).tolist() == [[2, 4, 6], [], [8, 10]]


def test_a_child_forked_within_a_scope_beside_busy_threads_works(run_python):
    run_python(f"""{PRELUDE}
x = lists(np.full(20_000, 6))
def keep_busy():
    while True:
        serrate.fuse(closest)(x)

serrate.set_num_threads(3)
right = closest(x)
threading.Thread(target=keep_busy, daemon=True).start()
for _ in range(10):
    with serrate.fuse():
        result = closest(x)
        if (child := os.fork()) == 0:
            signal.alarm(60)
            os._exit(0 if ak.all(result == right) else 1)
    assert os.waitpid(child, 0)[1] == 0
""")


def test_an_interrupt_stops_a_long_run(run_python):
    """Left alone, it would take hours, and `run_python` would time out."""
    output = run_python(f"""{PRELUDE}
x = lists(np.full(20_000, 500))
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
try:
    with serrate.fuse():
        result = ak.sum(ak.combinations(x, 3)["0"], axis=1)
except KeyboardInterrupt:
    print(serrate.fuse(ak.num)(x)[0])
""")
    assert output == "500\n"


def test_memory_does_not_grow_with_scopes(run_python):
    output = run_python(f"""{PRELUDE}
x = lists([2, 0, 3])
for k in range(100_000):
    with serrate.fuse():
        result = x * k
    if k == 1000:
        before = peak()
print(peak() - before)
""")
    assert float(output) < 2


def test_memory_does_not_grow_in_a_loop_that_never_forces(run_python):
    output = run_python(f"""{PRELUDE}
with serrate.fuse():
    small, large = lists([2, 0, 3]), ak.Array(np.zeros(1 << 17))
    before = peak()
    for k in range(50_000):
        small = small + k
        small[:, :1]
    for k in range(600):
        large = large + ak.Array(np.ones(1 << 17))
print(peak() - before, large[0])
""")
    growth, total = map(float, output.split())
    assert total == 600
    assert growth < 200  # The inputs of the second loop have 600 MiB.


def test_the_memory_of_a_live_array_forces_nothing():
    serrate.fusion_report(reset=True)
    with serrate.fuse():
        events = ak.copy(ak.zip({name: np.zeros(1 << 20) for name in "abcdefghijklmnop"}))
        ak.to_numpy(events.a)  # The scope must now watch the buffers of `events`.
        sums = [events[name] + 1 for name in events.fields]
        assert "add" in serrate.explain(sums[0])
    assert "holds much memory" not in str(serrate.fusion_report())


@pytest.mark.parametrize("counts", ["np.full(50_000, 40)", "np.tile([1] * 999 + [1500], 30)"])
def test_a_run_needs_little_memory_for_each_thread(run_python, counts):
    output = run_python(f"""{PRELUDE}
serrate.set_num_threads(2)
x = lists({counts})
before = peak()
result = serrate.fuse(closest)(x)
print(peak() - before, ak.array_equal(result[-1000:], closest(x[-1000:])))
""")
    growth, is_right = output.split()
    assert float(growth) < 100  # Unfused, the pairs have more than 1000 MiB.
    assert is_right == "True"


def test_one_line_fuses_the_rest_of_a_script_and_its_workers():
    serrate.install(fuse=True)
    result = LISTS * 2
    assert pending_node(result)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(is_fused).result()
    serrate.uninstall()
    assert not is_fused()
    assert result.tolist() == [[2, 4, 6], [], [8, 10]]
