"""The ADL queries Q3 to Q8: in awkward, in C++ and as fused Numba loops, on the same events."""

import argparse
import functools
import importlib
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import awkward as ak

from benchmarks.results import Facts, Row
from benchmarks.suites import adl_awkward, events
from benchmarks.timer import Call, Work

ENGINES: tuple[str, ...] = ("c++", "fused", "serrate", "unrepaired", "awkward", "numba")
QUERIES = [f"Q{number}" for number in range(3, 9)]


def add_options(parser: argparse.ArgumentParser) -> None:
    events.add_options(parser)
    parser.set_defaults(
        size=10_000_000, cap=60, usual_engines=["c++", "fused", "serrate", "awkward"]
    )


def plan(options: argparse.Namespace) -> list[Row]:
    if options.engines == ["c++"]:
        events.require_program(options)
    else:
        events.write(options)
    return [Row("adl", space, options.size, name) for space in options.spaces for name in QUERIES]


@functools.cache
def run_program(command: tuple[str, ...], backend: str, threads: int) -> dict[str, Any]:
    """One run times all queries."""
    environment = {"OMP_PROC_BIND": "spread", **os.environ}
    if backend == "cpu":
        command = (*command, "--host")
        environment["OMP_NUM_THREADS"] = str(threads)
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr or f"{command[0]} ended with {done.returncode}")
    found: dict[str, Any] = json.loads(done.stdout)
    if backend == "cuda" and found["run"]["space"] != "Cuda":
        raise RuntimeError(f"{command[0]} was not built for CUDA")
    return found


def time_in_cpp(row: Row, options: argparse.Namespace) -> Facts:
    command = (*events.command_of(options), "--repeat", str(options.repetitions))
    found = run_program(command, row.backend, row.threads)
    query, run = found[row.name], found["run"]
    peak = run["peak_bytes"] / run["input_bytes"]
    return {
        "seconds": query["best_ms"] / 1e3,
        "first_seconds": query["first_ms"] / 1e3,
        "answer": {"count": query["count"], "sum": query["sum"]},
        "note": f"on {run['space']}, with a peak memory of {peak:.2f} times the input",
    }


@functools.lru_cache(1)
def load(path: Path, backend: str) -> ak.Array:
    return ak.to_backend(events.load(path), backend)


def work(row: Row, engine: str, options: argparse.Namespace) -> Work | None:
    path = events.path_of(options)
    if engine == "c++":
        return functools.partial(time_in_cpp, row, options)
    if engine != "numba":
        return Call(functools.partial(adl_awkward.QUERIES[row.name], load(path, row.backend)))
    if row.backend == "cuda":
        return None
    loops = importlib.import_module("benchmarks.suites.adl_numba").queries(path)
    return Call(loops[row.name]) if row.name in loops else None
