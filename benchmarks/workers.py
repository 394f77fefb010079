"""Times rows in worker processes, so that a call that crashes or never ends costs no other row.

Awkward compiles a CUDA kernel for seconds, and only the real call warms it up. So the work goes in
rounds: all workers at once make the inputs and first calls of a row each, and then they take turns
to time their rows while the others sleep.
"""

import argparse
import contextlib
import dataclasses
import importlib
import itertools
import multiprocessing
import signal
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from typing import Any

from benchmarks import device
from benchmarks.results import TIMES, Facts, Row
from benchmarks.timer import Call, Timer, Work

SEQUENTIAL = ("awkward", "numba")
"""Engines whose time on the host serves every count of threads."""

SLOW_SECONDS = 1
"""A longer first call of plain awkward on the host is not repeated, if it ran alone."""


class Bench:
    """A worker's side: it holds the work of one row."""

    def __init__(self, suite: str, options: argparse.Namespace) -> None:
        self._suite = importlib.import_module(suite)
        self._options = options
        self._held: dict[tuple[Row, str], Work | None] = {}

    def prepare(self, row: Row, engine: str) -> Facts:
        if any(held != row for held, _ in self._held):
            self._held.clear()
            device.free_gpu_memory()
        work = self._suite.work(row, engine, self._options)
        if engine == "fused":
            work = dataclasses.replace(work, run=importlib.import_module("serrate").fuse(work.run))
        self._held[row, engine] = work
        if not isinstance(work, Call):
            return {} if work else {"lacking": True}
        with device.using(engine, row.backend, row.threads):
            seconds, result = Timer(row.backend, self._options).once(work)
            return {"first_seconds": seconds, "answer": work.answer(result)}

    def measure(self, row: Row, engine: str) -> Facts:
        if (row, engine) not in self._held:  # The worker that prepared it has died.
            self.prepare(row, engine)
        work = self._held[row, engine]
        if not isinstance(work, Call):
            return work() if work else {}
        timer = Timer(row.backend, self._options)
        with device.using(engine, row.backend, row.threads):
            facts = {"seconds": timer.best(lambda: timer.once(work)[0])}
            if self._options.time == "kernels":
                facts["kernel_seconds"] = timer.best(lambda: timer.inside_kernels(work))
        return facts


def _serve(connection: Connection, suite: str, options: argparse.Namespace) -> None:
    bench = Bench(suite, options)
    with contextlib.suppress(EOFError, ConnectionError, KeyboardInterrupt):
        while True:
            step, row, engine = connection.recv()
            try:
                facts = getattr(bench, step)(row, engine)
            except Exception as error:
                facts = {"error": f"{type(error).__name__}: {error}".splitlines()[0][:200]}
            connection.send(facts)


class Worker:
    """A process, which is started when needed and replaced after a failure."""

    def __init__(self, suite: str, options: argparse.Namespace) -> None:
        self._suite = suite
        self._options = options
        self._process: Any = None

    def ask(self, step: str, row: Row, engine: str) -> Facts:
        if self._process is None:
            context = multiprocessing.get_context("spawn")
            self._connection, theirs = context.Pipe()
            arguments = theirs, self._suite, self._options
            self._process = context.Process(target=_serve, args=arguments, daemon=True)
            self._process.start()
            theirs.close()
        try:
            self._connection.send((step, row, engine))
            facts: Facts = self._connection.recv()
        except (EOFError, ConnectionError):
            if self.stop() != -signal.SIGALRM:
                return {"error": "the process died"}
            if step == "prepare" and row.backend == "cuda":  # It may have been compiling.
                return {"error": f"the first call took over {self._options.cap} s"}
            return {"seconds": self._options.cap, "capped": True}
        if "error" in facts:
            self.stop()  # After an error a GPU may refuse all work of the process.
        return facts

    def stop(self) -> int | None:
        """Returns the exit code."""
        process, self._process = self._process, None
        if process is None:
            return None
        process.kill()
        process.join()
        code: int = process.exitcode
        return code


def _deal(rows: list[Row], jobs: int) -> list[list[Row]]:
    """Rows of one name share compiled code, and so go to one worker."""
    turns = {name: k % jobs for k, name in enumerate(dict.fromkeys(row.name for row in rows))}
    return [[row for row in rows if turns[row.name] == job] for job in range(jobs)]


def time_rows(
    suite: str, rows: list[Row], options: argparse.Namespace
) -> Generator[tuple[Row, dict[str, Facts]], None, None]:
    """Each row of the module `suite` with its facts by engine, as soon as it is done."""
    workers = [Worker(suite, options) for _ in range(options.jobs)]
    shared: dict[tuple[str, ...], Facts] = {}

    def key_of(row: Row, engine: str) -> tuple[str, ...]:
        space = row.backend if engine in SEQUENTIAL else row.space
        return row.suite, row.name, row.shape, row.variant, space, engine

    def prepare(worker: Worker, row: Row) -> dict[str, Facts]:
        for engine in options.engines:
            if key_of(row, engine) not in shared:
                shared[key_of(row, engine)] = worker.ask("prepare", row, engine)
        return {engine: shared[key_of(row, engine)] for engine in options.engines}

    def measure(worker: Worker, row: Row, engines: dict[str, Facts]) -> None:
        plain = engines.get("awkward", {})
        counts_alone = row.backend == "cpu" and options.jobs == 1 and options.time == "best"
        if counts_alone and plain.get("first_seconds", 0) > SLOW_SECONDS:
            plain["seconds"] = plain["first_seconds"]
        due = [name for name, facts in engines.items() if "seconds" not in facts]
        for engine in due * options.rounds:
            facts = engines[engine]
            if not facts.keys() & {"error", "capped", "lacking"}:
                new = worker.ask("measure", row, engine)
                both = facts.keys() & new.keys() & set(TIMES.values())
                facts |= new | {key: min(facts[key], new[key]) for key in both}

    with ThreadPoolExecutor(options.jobs) as threads:
        try:
            for turn in itertools.zip_longest(*_deal(rows, options.jobs)):
                busy = [(worker, row) for worker, row in zip(workers, turn, strict=True) if row]
                prepared = list(threads.map(lambda pair: prepare(*pair), busy))
                for (worker, row), engines in zip(busy, prepared, strict=True):
                    measure(worker, row, engines)
                    yield row, {name: of for name, of in engines.items() if "lacking" not in of}
        finally:
            for worker in workers:
                worker.stop()
