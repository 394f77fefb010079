"""Times the ADL queries Q3 to Q8 with and without Serrate, against the drop-in's targets.

Rows that are named together share plain awkward's passes, which take most of the time.
"""

import argparse
import dataclasses
import functools
import multiprocessing
import os
import runpy
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import awkward as ak
import drop_in_calls
import numpy as np
from workers import positive

import serrate

QUERIES = range(3, 9)
STORED = 0  # The size for which adl.py gives its 200 stored events.
WARMING_EVENTS = 100_000
SMALL_ROUNDS = 30
PLAIN = 0  # In place of a count of threads.

# In the order in which they run: the first needs a process that has not used CUDA.
ROWS = {
    "cuda-first": ("CUDA, first calls in a new process, CuPy's disk cache warm", 20.0),
    "cuda": ("CUDA, later calls", 2.0),
    "cuda-200": ("CUDA, 200 events", 1.0),
    "cpu-1": ("CPU, one thread", 1.4),
    "cpu-16": ("CPU, 16 threads", 2.5),
    "cpu-200": ("CPU, 200 events", 1.0),
    "call": ("CPU, a kernel call on 10 items", 1.0),
}
CPU_THREADS = {"cpu-1": 1, "cpu-16": 16}

Times = dict[str, float]
"""Seconds, by query or kernel."""


@dataclasses.dataclass
class Analysis:
    """The queries of an adl.py on one set of events."""

    path: Path
    backend: str
    size: int
    clock: Callable[[], float] = time.perf_counter
    changed: set[str] = dataclasses.field(default_factory=set)

    def __post_init__(self) -> None:
        self.adl = runpy.run_path(str(self.path))
        with serrate.enabled():
            events = self.adl["load"](self.size, muons="dimuon")
        self.events = ak.to_backend(events, self.backend)
        self.answers: dict[int, tuple[int, float]] = {}

    def time(self, number: int, threads: int) -> float:
        """One call. An answer that is not that of the calls before is noted in `changed`."""
        if threads != PLAIN:
            serrate.install()
            serrate.set_num_threads(threads)
        self.adl["synchronize"](self.backend)
        start = self.clock()
        result = self.adl["QUERIES"][number](self.events)
        self.adl["synchronize"](self.backend)
        seconds = self.clock() - start
        serrate.uninstall()

        values = ak.to_numpy(ak.to_backend(result, "cpu"), allow_missing=False)
        answer = len(values), float(values.sum(dtype=np.float64))
        expected = self.answers.setdefault(number, answer)
        if answer[0] != expected[0] or not np.isclose(answer[1], expected[1], rtol=1e-6):
            self.changed.add(f"Q{number} gave the count and sum {expected}, and then {answer}")
        return seconds

    def best(self, sides: Sequence[int], rounds: int) -> dict[int, Times]:
        """For each count of threads. They take turns, so that all meet the same noise."""
        times: dict[int, Times] = {side: {} for side in sides}
        for number in QUERIES:
            turns = [[self.time(number, side) for side in sides] for _ in range(rounds)]
            for side, seconds in zip(sides, np.min(turns, axis=0), strict=True):
                times[side][f"Q{number}"] = seconds
        return times


def first_calls(path: Path, size: int, threads: int, numbers: Sequence[int] = QUERIES) -> Times:
    analysis = Analysis(path, "cuda", size)
    return {f"Q{number}": analysis.time(number, threads) for number in numbers}


def new_processes(count: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), max_tasks_per_child=1)


class Table:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.clock = time.process_time if options.cpu_time else time.perf_counter
        self.changed: set[str] = set()

    def measure(self, row: str) -> tuple[Times, Times]:
        """Plain awkward's times, and Serrate's."""
        if row == "call":
            return drop_in_calls.measure()
        if row == "cuda-first":
            return self._first_calls()
        if row in CPU_THREADS:
            return self._on_cpu[PLAIN], self._on_cpu[CPU_THREADS[row]]
        threads = serrate.info().threads
        if row == "cuda":
            times = self._on_cuda.best([PLAIN, threads], 3 + self.options.repeat)
        else:
            analysis = self._analysis(row.removesuffix("-200"), STORED)
            times = analysis.best([PLAIN, threads], SMALL_ROUNDS)
        return times[PLAIN], times[threads]

    def _analysis(self, backend: str, size: int) -> Analysis:
        return Analysis(self.options.adl, backend, size, self.clock, self.changed)

    @functools.cached_property
    def _on_cpu(self) -> dict[int, Times]:
        sides = [PLAIN, *(CPU_THREADS[row] for row in CPU_THREADS if row in self.options.rows)]
        analysis = self._analysis("cpu", self.options.events)
        return analysis.best(sides, self.options.repeat)

    @functools.cached_property
    def _on_cuda(self) -> Analysis:
        return self._analysis("cuda", self.options.events)

    def _first_calls(self) -> tuple[Times, Times]:
        path, size = self.options.adl, self.options.events
        if not self.options.cache_is_warm:
            with new_processes(2 * len(QUERIES)) as processes:
                jobs = [
                    processes.submit(first_calls, path, min(size, WARMING_EVENTS), side, [number])
                    for side in (PLAIN, 1)
                    for number in QUERIES
                ]
                for job in jobs:
                    job.result()
        with new_processes(1) as processes:
            ours = processes.submit(first_calls, path, size, 1).result()
        # This process is as new to CUDA, and the other rows can then use what awkward compiles.
        return {f"Q{number}": self._on_cuda.time(number, PLAIN) for number in QUERIES}, ours


def report(row: str, plain: Times, ours: Times) -> bool:
    """Prints a row, and returns whether it meets its target."""
    title, target = ROWS[row]
    unit, scale = ("µs", 1e6) if row == "call" else ("ms", 1e3)
    ratios = {name: plain[name] / ours[name] for name in plain}
    width = max(map(len, plain))
    print(f"\n{title}\n{'':{width}} {f'plain {unit}':>12} {f'Serrate {unit}':>12} {'times':>8}")
    for name, ratio in ratios.items():
        print(f"{name:{width}} {scale * plain[name]:12.2f} {scale * ours[name]:12.2f} {ratio:8.2f}")
    mean, least = statistics.geometric_mean(ratios.values()), min(ratios.values())
    is_met = (least if row == "call" else mean) >= target
    verdict = f"target {target:g}: {'met' if is_met else 'MISSED'}"
    print(f"{row}: geometric mean {mean:.2f} times, least {least:.2f}; {verdict}", flush=True)
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add: Callable[..., Any] = parser.add_argument
    add("adl", type=Path, help="a script with `load`, `QUERIES` and `synchronize`")
    add("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="by default, all")
    add("--events", type=positive, default=10_000_000)
    add(
        "--repeat",
        type=positive,
        default=2,
        help="passes over those events, of which the best counts",
    )
    add("--cache-is-warm", action="store_true", help="cuda-first has run on this machine before")
    add("--cpu-time", action="store_true", help="on a busy machine; not for cpu-16 or CUDA")
    options = parser.parse_args()
    if not options.adl.is_file():
        parser.error(f"there is no file {options.adl}")
    if options.cpu_time and not set(options.rows) <= {"cpu-1", "cpu-200", "call"}:
        parser.error("--cpu-time suits only the rows cpu-1, cpu-200 and call")

    print(f"awkward {ak.__version__}, {options.events} events, {os.cpu_count()} processors")
    table = Table(options)
    verdicts = [report(row, *table.measure(row)) for row in ROWS if row in options.rows]
    for change in sorted(table.changed):
        print(f"WRONG: {change}")
    return 0 if all(verdicts) and not table.changed else 1


if __name__ == "__main__":
    sys.exit(main())
