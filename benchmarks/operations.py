"""Time whole Awkward Array operations with awkward's own kernels and with Serrate's."""

import argparse
import dataclasses
import functools
import json
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import awkward as ak
import numpy as np
import workers
from device import DEVICES, SLOW_SECONDS, using
from workers import Facts

SHAPES = ("short", "medium", "long", "skewed", "one")
POISSON_MEANS = {"short": 3, "medium": 40, "long": 1000}

HOST_WARM_UP_SIZE = 5000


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


class OperationBench:
    def __init__(self, rows: list[tuple[str, str]], options: argparse.Namespace) -> None:
        self.device = DEVICES[options.backend]()
        self._rows = rows
        self._options = options
        self._inputs_of = functools.lru_cache(2)(functools.partial(Inputs, backend=options.backend))
        self._calls: dict[int, Callable[[], object]] = {}

    def describe(self) -> Facts:
        return self.device.describe()

    def _bind(self, row: int, size: int) -> Callable[[], object]:
        name, shape = self._rows[row]
        inputs = self._inputs_of(shape, size)
        arrays = [getattr(inputs, each) for each in OPERATIONS[name].inputs]
        return functools.partial(OPERATIONS[name].function, *arrays)

    def prepare(self, row: int, library: str) -> Facts:
        size = self._options.size
        if row not in self._calls:
            self._calls[row] = self._bind(row, size)
        # The host has nothing to compile, and a whole call there might never end.
        on_host = self.device.name == "cpu"
        call = self._bind(row, min(size, HOST_WARM_UP_SIZE)) if on_host else self._calls[row]
        with using(library):
            call()
        self.device.raise_late_error()
        return {}

    def _time_with_kernels(self, call: Callable[[], object]) -> Facts:
        """Make the call with a wait around each kernel, and add up the kernels' times."""
        find_kernel = type(self.device.backend).__getitem__
        times: list[float] = []

        def timed_kernel(backend: Any, key: Any) -> Callable[..., Any]:
            kernel = find_kernel(backend, key)

            def timed(*arguments: Any) -> Any:
                results = []
                times.append(self.device.seconds_of(lambda: results.append(kernel(*arguments))))
                return results[0]

            return timed

        with mock.patch.object(type(self.device.backend), "__getitem__", timed_kernel):
            seconds = self.device.seconds_of(call)
        # Where Serrate bypasses awkward's table of kernels, the whole call counts.
        return {"seconds": seconds, "kernel_seconds": sum(times) if times else seconds}

    def measure(self, row: int, library: str) -> Facts:
        call = self._calls[row]
        with using(library):
            best = self._time_with_kernels(call)
            for _ in range(self._options.repetitions if best["seconds"] < SLOW_SECONDS else 0):
                again = self._time_with_kernels(call) | {"seconds": self.device.seconds_of(call)}
                best = {name: min(best[name], again[name]) for name in best}
        self.device.raise_late_error()
        return best

    def release(self) -> Facts:
        self._calls.clear()
        return {}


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

    shapes = [shape for shape in SHAPES if any(row["shape"] == shape for row in rows)]
    columns = {"all": shapes} | {shape: [shape] for shape in shapes}
    print("\n| geometric mean (rows) |", " | ".join(columns), "|\n|---|" + "---:|" * len(columns))
    for measure, title in measures.items():
        means = []
        for chosen in columns.values():
            found = [speedup(row, measure) for row in rows if row["shape"] in chosen]
            ratios = [ratio for ratio in found if ratio is not None]
            means.append(
                f"{statistics.geometric_mean(ratios):.2f}x ({len(ratios)})" if ratios else ""
            )
        print("|", " | ".join([title, *means]), "|")

    for row in rows:
        for library in ("awkward", "serrate"):
            if "error" in row[library]:
                print(f"\n{library}, {row['operation']}, {row['shape']}: {row[library]['error']}")


def time_all(planned: list[tuple[str, str]], options: argparse.Namespace) -> list[Facts]:
    rows: list[Facts] = []
    make = functools.partial(OperationBench, planned, options)
    with workers.Team(make, planned, options) as team:
        setting = team.describe() | {"backend": options.backend, "size": options.size}
        for place, facts in team.results():
            name, shape = planned[place]
            rows.append({"operation": name, "shape": shape, **facts})
            if options.json:
                results = {"version": 1, "setting": setting, "operations": rows}
                workers.save(json.dumps(results, indent=1) + "\n", options.json)
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--operation", choices=OPERATIONS, action="append", help="default: all")
    parser.add_argument("--shape", choices=SHAPES, action="append", help="default: all")
    parser.add_argument(
        "--repetitions", type=workers.positive, default=2, help="of quick calls (2)"
    )
    parser.add_argument("--json", type=Path, help="write the results to this file")
    workers.add_options(parser)
    options = parser.parse_args()
    planned = [
        (name, shape)
        for shape in options.shape or SHAPES
        for name in options.operation or OPERATIONS
        if shape in OPERATIONS[name].shapes
    ]
    if not planned:
        parser.error("no chosen operation applies to a chosen shape")
    try:
        rows = time_all(planned, options)
    except (workers.StartError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    print_report(rows)
    if len(rows) < len(planned):
        print(f"\n{len(planned) - len(rows)} of {len(planned)} rows were not timed.")
    return int(any("error" in row["serrate"] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
