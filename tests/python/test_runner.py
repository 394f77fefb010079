"""`python -m serrate`."""

import os
import re
import signal
import subprocess
import sys
import textwrap

import pytest

SUMS = """
    import awkward as ak, numpy as np
    lists = ak.to_backend(ak.unflatten(np.arange(9000.0), np.full(3000, 3)), "{backend}")
    print(ak.sum(ak.sum(lists[lists < 4], axis=1)))
"""


@pytest.fixture
def run(tmp_path):
    """Runs a script from another folder than its own."""

    def run(script, *options, arguments=()):
        path = tmp_path / "analysis" / "script.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(script))
        command = [sys.executable, "-m", "serrate", *options, str(path), *arguments]
        paths = os.environ.get("PYTHONPATH", "").split(os.pathsep)
        absolute = os.pathsep.join(map(os.path.abspath, filter(None, paths)))
        environment = os.environ | {"PYTHONPATH": absolute}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120
        )
        return done.returncode, done.stdout, done.stderr

    return run


def test_a_script_runs_as_it_would_alone_and_its_pool_is_served(run, tmp_path):
    (tmp_path / "analysis").mkdir()
    (tmp_path / "analysis" / "beside.py").write_text("LISTS = [[1, 2], [3]]")
    script = """
        import multiprocessing, sys
        import awkward as ak, serrate
        from beside import LISTS

        def work(_):
            return ak.sum(LISTS, axis=1).tolist(), serrate.stats()["awkward_reduce_sum"]

        if __name__ == "__main__":
            print(sys.argv[0] == __file__, sys.argv[1:])
            with multiprocessing.get_context("fork").Pool(1) as pool:
                print(pool.map(work, [0]))
            sys.exit(7)
    """
    expected = "True ['--check', '-h', 'x']\n[([3, 3], 1)]\n"
    assert run(script, arguments=["--check", "-h", "x"])[:2] == (7, expected)


def test_a_script_is_still_main_at_exit(run):
    script = """
        import atexit, pickle

        def work():
            print("done")

        atexit.register(lambda: pickle.loads(pickle.dumps(work))())
    """
    assert run(script) == (0, "done\n", "")


def test_a_script_that_fails_gives_its_traceback_and_the_report(run):
    status, _, errors = run("raise KeyError('lost')", "--profile")
    assert status == 1
    assert re.search(r"script.py\", line 1.*KeyError: 'lost'.*all of Serrate", errors, re.DOTALL)


def test_check_and_profile_report_on_stderr(run, backend):
    status, output, errors = run(SUMS.format(backend=backend.name), "--check", "--profile")
    assert (status, output) == (0, "6.0\n")
    assert re.search(rf"\d+\.\d\d +\d+\.\d% +1  {backend.name} +mask_lists\n", errors)
    assert re.search(rf"  {backend.name} +awkward_reduce_sum\n", errors)
    assert re.search(r"^serrate: 0 of [1-9]\d* calls differ", errors, re.MULTILINE)


def test_a_difference_fails_a_script_that_succeeds(run):
    script = """
        import awkward as ak, awkward_cpp.cpu_kernels, numpy as np, sys
        kernels, types = awkward_cpp.cpu_kernels.kernel, (np.int64,) * 3
        kernels["awkward_reduce_sum", *types] = kernels["awkward_reduce_prod", *types]
        print(ak.sum([[2, 2], [3, 4]], axis=1))
        sys.exit(0)
    """
    status, output, errors = run(script, "--check")
    assert (status, output) == (1, "[4, 7]\n")
    assert "script.py:5: sums[1] is 7 in Serrate, and 12 in awkward" in errors
    assert re.search(r"serrate: 1 of \d+ calls differ", errors)


PRELUDE = """
import atexit, multiprocessing, os, subprocess, sys, threading
from concurrent.futures import ProcessPoolExecutor
import awkward as ak, awkward_cpp.cpu_kernels, numpy as np, serrate

def agree():
    ak.prod([[2, 2], [3, 4]], axis=1)

def differ():
    kernels, types = awkward_cpp.cpu_kernels.kernel, (np.int64,) * 3
    kernels["awkward_reduce_sum", *types] = kernels["awkward_reduce_prod", *types]
    serrate.uninstall()  # Now the checker looks for awkward's kernel again.
    serrate.install()
    ak.sum([[2, 2], [3, 4]], axis=1)

def in_pool(method, work):
    with multiprocessing.get_context(method).Pool(1) as pool:
        pool.apply(work)

def in_executor(work):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(in_pool, "spawn", work).result()

def in_orphan(work):
    reading, writing = os.pipe()
    if os.fork() == 0:
        os.close(writing)
        os.read(reading, 1)  # Until the parent has gone.
        work()
        os._exit(0)

def in_last_thread(work):
    threading.Thread(target=lambda: (threading.main_thread().join(), work())).start()
"""

PLACES = {
    "a forked pool": "in_pool('fork', {})",
    "a spawned pool": "in_pool('spawn', {})",
    "a pool from a fork server": "in_pool('forkserver', {})",
    "a grandchild": "in_executor({})",
    "a child that outlives the script": "in_orphan({})",
    "a thread after the last line": "in_last_thread({})",
    "an exit handler": "atexit.register({})",
    "a script that leaves at once": "{}(); os._exit(0)",
}


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_a_difference_anywhere_fails_the_check(run, place):
    main = f"if __name__ == '__main__': agree(); {place.format('differ')}"
    status, _, errors = run(PRELUDE + main, "--check")
    assert status == 1, errors
    assert re.search(r"awkward_reduce_sum differs at .*script.py:14", errors)
    assert re.search(r"serrate: 1 of \d+ calls differ.*\n +1  awkward_reduce_sum\n$", errors)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_work_in_a_child_alone_passes_the_check(run, method):
    status, _, errors = run(
        PRELUDE + f"if __name__ == '__main__': in_pool('{method}', agree)", "--check"
    )
    assert (status, bool(re.match(r"serrate: 0 of [1-9]", errors))) == (0, True), errors


def test_a_spawned_child_is_served_from_the_first_line_of_the_script(run):
    script = """
print(__name__, serrate.info().installed, flush=True)
if __name__ == '__main__': in_pool('spawn', agree)
"""
    assert run(PRELUDE + script) == (0, "__main__ True\n__mp_main__ True\n", "")


IDLE = {
    "nothing": "pass",
    "single offsets and ufuncs": "print(ak.Array([[1, 2], [3]])[1] + 1)",
    "plain awkward": "serrate.uninstall(); agree()",
    "another program": "subprocess.run([sys.executable, '-c', 'import awkward'], check=True)",
    "the quick test": """
unseen = ak.__version__ + ".post1", serrate._versions.found()[1]
serrate._versions.found = lambda: unseen
serrate.uninstall()
serrate.install()
ak.Array([[1, 2], [3]])[1]""",
}


@pytest.mark.parametrize("work", IDLE.values(), ids=IDLE)
def test_a_check_that_compares_nothing_fails(run, work):
    status, _, errors = run(PRELUDE + work, "--check", "--profile", "--any-version")
    assert status == 1
    assert re.search(r" 0 +all of Serrate\n.* 0 of 0 .*\n.*it compared nothing", errors), errors


@pytest.mark.parametrize(
    ("ending", "status", "words"),
    [
        ("sys.exit(7)", 7, "0 of"),
        ("raise KeyError('lost')", 1, "KeyError: 'lost'"),
        ("os.kill(os.getpid(), 9)", 128 + signal.SIGKILL, "ended by a signal"),
    ],
)
def test_the_check_keeps_the_status_of_a_script_that_fails(run, ending, status, words):
    found, _, errors = run(f"{PRELUDE}agree(); {ending}", "--check")
    assert (found, words in errors) == (status, True)


def test_info_is_printed_and_a_missing_script_is_named():
    def run(*arguments):
        command = [sys.executable, "-m", "serrate", *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

    assert re.search(r"^cpu +served$", run("--info").stdout, re.MULTILINE)
    missing = run("nowhere.py")
    assert (missing.returncode, "there is no file nowhere.py" in missing.stderr) == (2, True)


FUSED = """
    import sys
    import awkward as ak, serrate
    lists = ak.Array([[1, 2], [3]])
    print(ak.sum(lists * 2, axis=1).tolist(), serrate.fusion_report().operations)
    ak.run_lengths(lists)
"""


def test_a_script_can_be_fused_and_profiled(run):
    status, output, errors = run(FUSED, "--fuse", "--profile")
    assert (status, output) == (0, "[6, 6] 2\n")
    assert re.search(r"% of the time in 1 scope", errors)
    assert re.search(r"script.py:6 +fell back: ak.run_lengths", errors)


@pytest.mark.parametrize("ending", ["", "sys.exit()"])
def test_a_fused_script_fails_for_an_error_that_it_never_reads(run, ending):
    status, _, errors = run(f"{FUSED}    lists[:, 1]\n    {ending}", "--fuse")
    assert status == 1
    assert re.search(r"IndexError.*script.py:7", errors, re.DOTALL)


def test_the_check_compares_forced_values(run):
    assert run(FUSED, "--fuse", "--check")[0] == 0
    fault = """
    from serrate.fusion.lowering import reducers
    reducers.REDUCERS["sum"] = reducers.REDUCERS["prod"]
    """
    status, _, errors = run(fault + FUSED, "--fuse", "--check")
    assert status == 1
    assert re.search(r"serrate.fuse differs at .*script.py:8: an item is .*8.* fused", errors)


def test_a_module_or_a_string_runs_as_under_python(tmp_path):
    (tmp_path / "package").mkdir()
    (tmp_path / "package" / "__init__.py").write_text("NAME = 'beside'")
    program = "import sys, serrate; print(__name__, sys.argv[1:], serrate.info().installed)"
    (tmp_path / "package" / "__main__.py").write_text(f"from . import NAME; {program}")
    for words in ["-m", "package"], ["-c", f"import package; {program}"]:
        command = [sys.executable, "-m", "serrate", "--fuse", *words, "--check", "-m", "x"]
        output = subprocess.check_output(command, cwd=tmp_path, text=True)
        assert output == "__main__ ['--check', '-m', 'x'] True\n"


POOLS = {
    method: f"ProcessPoolExecutor(1, multiprocessing.get_context('{method}'))"
    for method in ("fork", "spawn", "forkserver")
} | {"loky": "importlib.import_module('loky').get_reusable_executor(1)"}


@pytest.mark.parametrize("method", POOLS)
def test_the_options_reach_a_pool(run, method):
    if method == "loky":
        pytest.importorskip("loky")
    script = f"""
        import importlib, multiprocessing
        from concurrent.futures import ProcessPoolExecutor
        import awkward as ak, numpy as np

        def work():
            lists = ak.Array([[1, 2], [3]])
            return ak.run_lengths(lists * 2).tolist()

        if __name__ == "__main__":
            print({POOLS[method]}.submit(work).result())
    """
    status, output, errors = run(script, "--fuse", "--check", "--profile")
    assert (status, output) == (0, "[[1, 1], [1]]\n")
    assert re.search(r":8 +fell back: ak.run_lengths", errors)
    assert re.search(r"0 of [1-9]\d* calls differ", errors)
