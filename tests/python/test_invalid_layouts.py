"""Invalid layouts and faulty callers give a result or an exception, never a crash or a hang.

invalid/run.py does the work, in a process of its own, and runs more seeds by hand.
"""

import ast
import subprocess
import sys
from pathlib import Path

RUN = Path(__file__).parent / "invalid" / "run.py"


def counts_of(backend, *options):
    command = [sys.executable, RUN, f"--backend={backend.name}", *options]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    last_line = done.stdout.rstrip().rpartition("\n")[2]
    assert done.returncode == 0, f"{last_line}\n{done.stderr}"
    return ast.literal_eval(last_line)


def test_invalid_layouts(backend):
    # On a GPU the time may run out first, since CuPy compiles each of its own operations.
    counts = counts_of(backend, "--seeds=440", "--operations=15", "--seconds=20")
    assert min(counts["results"], counts["exceptions"], counts["kernels and operations"]) > 10
    assert backend.name == "cuda" or counts["stopped at a buffer's end"] > 0


def test_invalid_layouts_within_scopes(backend):
    counts = counts_of(backend, "--fuse", "--seeds=440", "--operations=15", "--seconds=20")
    assert min(counts["results"], counts["exceptions"], counts["runs"]) > 10


def test_the_faults_of_awkwards_callers(backend):
    counts = counts_of(backend, "--caller-faults")
    assert counts["results"] > 0
    assert counts["stopped at a buffer's end"] > 0, counts
