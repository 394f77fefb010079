"""Time whole Awkward Array operations with awkward's own kernels and with Serrate's."""

import argparse
import dataclasses
import functools
import importlib.metadata
import json
import multiprocessing
import platform
import statistics
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
from awkward._backends.backend import Backend

SHAPES = ("short", "medium", "long", "skewed", "one")
POISSON_MEANS = {"short": 3, "medium": 40, "long": 1000}

# Starting a worker, making its inputs and compiling awkward's CUDA kernels are not capped.
PREPARATION_SECONDS = 300


def list_lengths(shape: str, size: int, random: np.random.Generator) -> np.ndarray:
    """Lengths of that shape which add up to `size`."""
    if shape == "one":
        return np.array([size])
    if shape == "skewed":
        lengths = np.minimum(random.pareto(1.1, size), size).astype(np.int64)
    else:
        mean = POISSON_MEANS[shape]
        lengths = random.poisson(mean, size // mean * 11 // 10 + 10)
    stops = np.cumsum(lengths)
    return np.diff(stops[stops < size], prepend=0, append=size)


class Inputs:
    """Arrays with the same lists, each made when an operation first needs it."""

    def __init__(self, shape: str, size: int, backend: str) -> None:
        self._size = size
        self._backend = backend
        self._lengths = list_lengths(shape, size, np.random.default_rng(0))

    def _uniform(self, seed: int) -> np.ndarray:
        return np.random.default_rng(seed).random(self._size)

    def _in_lists(self, items: Any) -> ak.Array:
        offsets = ak.index.Index64(np.concatenate(([0], np.cumsum(self._lengths))))
        lists = ak.contents.ListOffsetArray(offsets, ak.to_layout(items))
        return ak.to_backend(ak.Array(lists), self._backend)

    @functools.cached_property
    def x(self) -> ak.Array:
        return self._in_lists(self._uniform(1).astype(np.float32))

    @functools.cached_property
    def mask(self) -> ak.Array:
        return self._in_lists(self._uniform(2) < 0.5)

    @functools.cached_property
    def index(self) -> ak.Array:
        lengths = np.repeat(self._lengths, self._lengths)
        return self._in_lists((self._uniform(3) * lengths).astype(np.int64))

    @functools.cached_property
    def optional(self) -> ak.Array:
        present = ak.index.Index8((self._uniform(4) >= 0.1).astype(np.int8))
        items = ak.contents.NumpyArray(self._uniform(1).astype(np.float32))
        return self._in_lists(ak.contents.ByteMaskedArray(present, items, valid_when=True))


@dataclasses.dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    inputs: tuple[str, ...] = ("x",)
    shapes: tuple[str, ...] = SHAPES


OPERATIONS = {
    "sum": Operation(lambda x: ak.sum(x, axis=1)),
    "argmin": Operation(lambda x: ak.argmin(x, axis=1)),
    "sort": Operation(ak.sort),
    "argsort": Operation(ak.argsort),
    "local_index": Operation(ak.local_index),
    "mask": Operation(lambda x, mask: x[mask], ("x", "mask")),
    "index": Operation(lambda x, index: x[index], ("x", "index")),
    "pad_none": Operation(lambda x: ak.pad_none(x, 4)),
    "drop_none": Operation(ak.drop_none, ("optional",)),
    "concatenate": Operation(lambda x: ak.concatenate([x, x], axis=1)),
    "sum_axis0": Operation(lambda x: ak.sum(x, axis=0)),
    "combinations": Operation(lambda x: ak.combinations(x, 2), shapes=("short",)),
}


def seconds_of(call: Callable[[], Any], wait: Callable[[], None]) -> tuple[float, Any]:
    wait()
    start = time.perf_counter()
    result = call()
    wait()
    return time.perf_counter() - start, result


def seconds_in_kernels(call: Callable[[], Any], wait: Callable[[], None]) -> float:
    """Make the call with a wait around each kernel, and add up the kernels' times."""
    find_kernel = Backend.__getitem__
    total = 0.0

    def timed(backend: Backend, key: Any, *arguments: Any) -> Any:
        nonlocal total
        seconds, result = seconds_of(functools.partial(find_kernel(backend, key), *arguments), wait)
        total += seconds
        return result

    Backend.__getitem__ = lambda backend, key: functools.partial(timed, backend, key)
    try:
        call()
    finally:
        Backend.__getitem__ = find_kernel
    return total


def serve(connection: Connection, library: str, options: argparse.Namespace) -> None:
    """For each (operation, shape) received, send a message after each step of timing it."""
    if library == "serrate":
        importlib.import_module("serrate").install()
    if options.backend == "cuda":
        wait = importlib.import_module("cupy").cuda.runtime.deviceSynchronize
    else:
        wait = _nothing
    inputs_of = functools.lru_cache(2)(functools.partial(Inputs, backend=options.backend))

    def bind(name: str, inputs: Inputs) -> Callable[[], Any]:
        operation = OPERATIONS[name]
        return functools.partial(
            operation.function, *(getattr(inputs, n) for n in operation.inputs)
        )

    while True:
        name, shape = connection.recv()
        try:
            bind(name, inputs_of(shape, min(options.size, 5000)))()
            call = bind(name, inputs_of(shape, options.size))
            connection.send(("prepared", 0))
            for _ in range(options.repetitions):
                connection.send(("seconds", seconds_of(call, wait)[0]))
                connection.send(("kernel_seconds", seconds_in_kernels(call, wait)))
            connection.send(("done", 0))
        except Exception as error:  # An operation that a library lacks is a result too.
            connection.send(("error", f"{type(error).__name__}: {error}".splitlines()[0]))


def _nothing() -> None:
    pass


class Worker:
    """Times one library in a process of its own, since only so can a kernel be stopped."""

    def __init__(self, library: str, options: argparse.Namespace) -> None:
        self._library = library
        self._options = options
        self._process: multiprocessing.process.BaseProcess | None = None

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._process = None

    def measure(self, name: str, shape: str) -> dict[str, Any]:
        """The best times, or the cap if the first call outlasts it, or an error."""
        if self._process is None:
            self._connection, theirs = multiprocessing.Pipe()
            self._process = multiprocessing.get_context("spawn").Process(
                target=serve, args=(theirs, self._library, self._options), daemon=True
            )
            self._process.start()
            theirs.close()
        self._connection.send((name, shape))
        best: dict[str, float] = {}
        prepared = False
        while self._connection.poll(self._options.cap if prepared else PREPARATION_SECONDS):
            try:
                step, value = self._connection.recv()
            except (EOFError, ConnectionError):
                self.stop()
                return {"error": "the process died"}
            if step == "error":
                return {"error": value}
            if step == "done":
                return best
            if prepared:
                best[step] = min(value, best.get(step, value))
            prepared = True
        self.stop()
        if not prepared:
            return {"error": f"not ready after {PREPARATION_SECONDS} s"}
        return best or {"seconds": self._options.cap, "capped": True}


def speedup(row: dict[str, Any], measure: str) -> float | None:
    theirs, ours = row["awkward"].get(measure), row["serrate"].get(measure)
    return theirs / ours if theirs and ours and "capped" not in row["serrate"] else None


def cells_of(row: dict[str, Any], measure: str) -> list[str]:
    def milliseconds(result: dict[str, Any]) -> str:
        if measure not in result:
            return "failed" if "error" in result else ""
        return f"{'> ' * ('capped' in result)}{1e3 * result[measure]:.2f}"

    ratio = speedup(row, measure)
    times = "" if ratio is None else f"{'> ' * ('capped' in row['awkward'])}{ratio:.2f}x"
    return [milliseconds(row["awkward"]), milliseconds(row["serrate"]), times]


def print_report(rows: list[dict[str, Any]]) -> None:
    measures = {"seconds": "total", "kernel_seconds": "in kernels"}
    print("| operation | shape | awkward (ms) | Serrate | total", end=" ")
    print("| awkward's kernels (ms) | Serrate's | in kernels |\n|---|---|" + "---:|" * 6)
    for row in sorted(rows, key=lambda row: speedup(row, "seconds") or 0):
        cells = [cell for measure in measures for cell in cells_of(row, measure)]
        print("|", " | ".join([row["operation"], row["shape"], *cells]), "|")

    shapes = list(dict.fromkeys(row["shape"] for row in rows))
    print("\n| geometric mean |", " | ".join(shapes), "|\n|---|" + "---:|" * len(shapes))
    for measure, title in measures.items():
        means = []
        for shape in shapes:
            found = [speedup(row, measure) for row in rows if row["shape"] == shape]
            ratios = [ratio for ratio in found if ratio is not None]
            means.append(f"{statistics.geometric_mean(ratios):.2f}x" if ratios else "")
        print("|", " | ".join([title, *means]), "|")

    for row in rows:
        for library in ("awkward", "serrate"):
            if "error" in row[library]:
                print(f"\n{library}, {row['operation']}, {row['shape']}: {row[library]['error']}")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--operation", choices=OPERATIONS, action="append", help="default: all")
    parser.add_argument("--shape", choices=SHAPES, action="append", help="default: all")
    parser.add_argument("--size", type=positive, default=2**24, help="float32 items (2^24)")
    parser.add_argument("--repetitions", type=positive, default=2, help="the best counts (2)")
    parser.add_argument("--cap", type=positive, default=10, help="seconds for one call (10)")
    parser.add_argument("--json", type=Path, help="write the results to this file")
    options = parser.parse_args()
    try:
        setting = {name: importlib.metadata.version(name) for name in ("awkward", "serrate")}
    except importlib.metadata.PackageNotFoundError as error:
        parser.error(f"{error.name} is not installed; run `pip install .` in Serrate's checkout")
    setting |= {"backend": options.backend, "size": options.size, "system": platform.platform()}

    workers = {library: Worker(library, options) for library in ("awkward", "serrate")}
    rows: list[dict[str, Any]] = []
    for shape in options.shape or SHAPES:
        for name in options.operation or OPERATIONS:
            if shape not in OPERATIONS[name].shapes:
                continue
            print(f"{name}, {shape}", file=sys.stderr)
            times = {library: worker.measure(name, shape) for library, worker in workers.items()}
            rows.append({"operation": name, "shape": shape, **times})
            if options.json:
                results = {"version": 1, "setting": setting, "operations": rows}
                options.json.write_text(json.dumps(results, indent=1) + "\n")
    for worker in workers.values():
        worker.stop()
    if not rows:
        parser.error("no chosen operation applies to a chosen shape")
    print_report(rows)
    return int(any("error" in row["serrate"] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
