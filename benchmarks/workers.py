"""Times rows with both libraries in worker processes, which may be stopped or may die.

Awkward compiles a CUDA kernel for seconds, and often again for each length of its arguments, so
only the real call warms it up. The work therefore goes in rounds. First all workers at once make
inputs and first calls. Then they take turns to time what they hold, while the others sleep.
"""

import argparse
import contextlib
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, Protocol

LIBRARIES = ("serrate", "awkward")
ROUND_SECONDS = 20
START_SECONDS = 120

Facts = dict[str, Any]
"""What is known of one library on one row. With "error" or "seconds" in it, that is final."""


class Machine(Protocol):
    def is_usable(self) -> bool: ...
    def has_room(self) -> bool: ...
    def trim(self) -> None: ...


class Bench(Protocol):
    """A worker's side of a benchmark."""

    @property
    def device(self) -> Machine: ...

    def describe(self) -> Facts:
        """The setting. It runs once, with the machine to itself."""

    def prepare(self, row: int, library: str) -> Facts:
        """Make the row's inputs, unless they are held, and warm the call up."""

    def measure(self, row: int, library: str) -> Facts:
        """Time a prepared row."""

    def release(self) -> Facts:
        """Drop all inputs."""


class StartError(Exception):
    """A worker cannot run at all."""


def positive(text: str) -> int:
    value = 2 ** int(text[2:]) if text.startswith("2^") else int(text)
    if value < 1:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return value


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--backend", choices=("cpu", "cuda"), default="cpu")
    add("--size", type=positive, default=2**24, help="items (2^24)")
    add("--cap", type=positive, default=10, help="seconds for a timed call (10)")
    add("--patience", type=positive, default=60, help="seconds for a first call (60)")
    add("--jobs", type=positive, help="processes (cpu: 1; cuda: one for each core, up to 16)")
    add("--seconds", type=positive, help="start no more rows after so long")


def _one_line(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0][:200]


def _serve(connection: Connection, make: Callable[[], Bench]) -> None:
    try:
        bench = make()
    except Exception as error:
        connection.send(f"{type(error).__name__}: {error}")
        return
    connection.send(None)
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            method, *arguments = connection.recv()
            try:
                facts = getattr(bench, method)(*arguments)
            except Exception as error:
                facts = {"error": _one_line(error)}
            usable = "error" not in facts or bench.device.is_usable()
            if usable and method != "measure":
                bench.device.trim()
            connection.send((facts, usable, usable and bench.device.has_room()))


class _Worker:
    def __init__(self, make: Callable[[], Bench]) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        context = multiprocessing.get_context("spawn")
        self._process = context.Process(target=_serve, args=(theirs, make), daemon=True)
        self._process.start()
        theirs.close()
        self.alive = True
        self.has_room = True
        self.due = time.monotonic() + START_SECONDS
        self.rows: list[int] = []
        self.groups: set[Hashable] = set()
        self.steps: list[tuple[int, str]] = []
        """What it has yet to prepare. The first is under way."""

    def await_start(self) -> None:
        try:
            ready = self.connection.poll(max(self.due - time.monotonic(), 0))
            problem = self.connection.recv() if ready else f"no answer in {START_SECONDS} s"
        except EOFError:
            problem = "it died"
        if problem:
            raise StartError(f"a worker cannot start: {problem}")

    def send(self, seconds: float, *request: object) -> None:
        self.due = time.monotonic() + seconds
        with contextlib.suppress(ConnectionError):  # `receive` finds it dead.
            self.connection.send(request)

    def receive(self, if_late: Facts) -> Facts:
        facts: Facts = if_late
        usable = False
        try:
            if self.connection.poll(max(self.due - time.monotonic(), 0)):
                facts, usable, self.has_room = self.connection.recv()
        except (EOFError, ConnectionError):
            facts = {"error": "the process died"}
        if not usable:
            self.stop()
        return facts

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.alive = False


class Team(contextlib.AbstractContextManager["Team"]):
    """Measures the rows, roughly in order. `groups` has an entry for each: rows with equal entries
    share compiled code, and so stay with one worker while the others have work of their own.
    """

    def __init__(
        self, make: Callable[[], Bench], groups: Sequence[Hashable], options: argparse.Namespace
    ) -> None:
        self._make = make
        self._groups = groups
        self._options = options
        self._start = time.monotonic()
        self._end = self._start + (options.seconds or float("inf"))
        self._waiting = list(range(len(groups)))
        self._facts: list[dict[str, Facts]] = [{name: {} for name in LIBRARIES} for _ in groups]
        self._workers: list[_Worker] = []
        by_default = min(os.cpu_count() or 1, 16) if options.backend == "cuda" else 1
        self._jobs: int = options.jobs or by_default

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.stop()

    def describe(self) -> Facts:
        self._recruit()
        self._workers[0].send(self._options.patience, "describe")
        facts = self._workers[0].receive({"error": "no answer"})
        if "error" in facts:
            raise StartError(f"a worker cannot start: {facts['error']}")
        return facts

    def results(self) -> Iterator[tuple[int, dict[str, Facts]]]:
        """Each row and its facts by library, as soon as it is done."""
        done = 0
        shown = self._start
        while self._waiting and time.monotonic() < self._end:
            self._recruit()
            began = time.monotonic()
            self._prepare_round()
            prepared = time.monotonic()
            for worker in self._workers:
                for row in self._take_turn(worker):
                    done += 1
                    yield row, self._facts[row]
            if (now := time.monotonic()) > shown + 10:
                shown = now
                print(
                    f"[{done}/{len(self._groups)}, {now - self._start:.0f} s] the last round took "
                    f"{prepared - began:.1f} s to prepare and {now - prepared:.1f} s to time",
                    file=sys.stderr,
                )

    def _recruit(self) -> None:
        old = [worker for worker in self._workers if worker.alive]
        new = [_Worker(self._make) for _ in range(min(self._jobs, len(self._waiting)) - len(old))]
        self._workers = old + new
        for worker in new:
            worker.await_start()

    def _unfinished(self, row: int) -> list[str]:
        facts = self._facts[row]
        return [name for name in LIBRARIES if not facts[name].keys() & {"error", "seconds"}]

    def _assign(self, worker: _Worker) -> None:
        taken = set().union(*(other.groups for other in self._workers)) - worker.groups
        free = (row for row in self._waiting if self._groups[row] not in taken)
        row = next(free, self._waiting[0])
        self._waiting.remove(row)
        worker.rows.append(row)
        worker.groups.add(self._groups[row])
        worker.steps = [(row, library) for library in self._unfinished(row)]

    def _take_back(self, worker: _Worker) -> None:
        self._waiting = sorted(self._waiting + worker.rows)
        worker.rows, worker.steps, worker.groups = [], [], set()

    def _prepare_round(self) -> None:
        closing = min(time.monotonic() + ROUND_SECONDS, self._end)
        patience = self._options.patience

        def advance(worker: _Worker) -> None:
            while not worker.steps and self._waiting and time.monotonic() < closing:
                if worker.rows and not worker.has_room:
                    break
                self._assign(worker)
            if worker.steps:
                worker.send(patience, "prepare", *worker.steps[0])

        for worker in self._workers:
            advance(worker)
        while busy := [worker for worker in self._workers if worker.steps]:
            first_due = min(worker.due for worker in busy)
            ready = wait([w.connection for w in busy], max(first_due - time.monotonic(), 0))
            for worker in busy:
                if worker.connection not in ready and time.monotonic() < worker.due:
                    continue
                row, library = worker.steps.pop(0)
                late = {"error": f"the first call took over {patience} s"}
                self._facts[row][library] |= worker.receive(late)
                if worker.alive:
                    advance(worker)
                    continue
                if self._facts[row][library].get("error") == late["error"]:
                    self._give_up(self._groups[row], library)
                self._take_back(worker)

    def _give_up(self, group: Hashable, library: str) -> None:
        """Each further row might hold up a round for as long."""
        for row in self._waiting:
            if self._groups[row] == group and library in self._unfinished(row):
                self._facts[row][library]["error"] = "not tried: an earlier row took too long"

    def _take_turn(self, worker: _Worker) -> Iterator[int]:
        cap = self._options.cap
        while worker.rows:
            row = worker.rows[0]
            for library in self._unfinished(row):
                if worker.alive:
                    worker.send(cap, "measure", row, library)
                    self._facts[row][library] |= worker.receive({"seconds": cap, "capped": True})
            if not self._unfinished(row):
                yield worker.rows.pop(0)
            if not worker.alive:
                self._take_back(worker)
        if worker.alive:
            worker.send(self._options.patience, "release")
            worker.receive({})


def save(text: str, path: Path) -> None:
    """Replace the file in one step, so that a run that is killed leaves its last whole state."""
    draft = Path(f"{path}.part")
    draft.write_text(text)
    draft.replace(path)
