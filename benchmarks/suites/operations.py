"""Whole operations on lists, such as `ak.sort`."""

import argparse
import dataclasses
import functools
import importlib
import inspect
import os
from collections.abc import Callable
from typing import Any

import awkward as ak
import numpy as np

from benchmarks.results import SHAPES, Answer, Row
from benchmarks.timer import Call

ENGINES: tuple[str, ...] = ("serrate", "unrepaired", "awkward", "polars")
POISSON_MEANS = {"short": 3, "medium": 40, "long": 1000}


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


def _optional(lengths: np.ndarray, uniform: np.ndarray) -> Any:
    present = ak.index.Index8((uniform >= 0.1).astype(np.int8))
    items = ak.contents.NumpyArray(uniform.astype(np.float32))
    return ak.contents.ByteMaskedArray(present, items, valid_when=True)


ITEMS: dict[str, Callable[[np.ndarray, np.ndarray], Any]] = {
    "x": lambda lengths, uniform: uniform.astype(np.float32),
    "y": lambda lengths, uniform: uniform.astype(np.float32),
    "nonzero": lambda lengths, uniform: (uniform + 1).astype(np.float32),
    "few": lambda lengths, uniform: np.floor(64 * uniform).astype(np.float32),
    "bools": lambda lengths, uniform: uniform < 0.5,
    "index": lambda lengths, uniform: (uniform * np.repeat(lengths, lengths)).astype(np.int64),
    "optional": _optional,
}
"""The items of each input, from the lengths of the lists and a random number for each item."""


@functools.lru_cache(1)
def inputs_of(shape: str, size: int, backend: str) -> Callable[[str], ak.Array]:
    """Makes each of `ITEMS` when it is first needed. All have equal offsets, and share none."""
    lengths = list_lengths(shape, size, np.random.default_rng(0))

    @functools.cache
    def make(name: str) -> ak.Array:
        uniform = np.random.default_rng(list(name.encode())).random(size)
        offsets = ak.index.Index64(np.concatenate(([0], np.cumsum(lengths))))
        lists = ak.contents.ListOffsetArray(offsets, ak.to_layout(ITEMS[name](lengths, uniform)))
        return ak.to_backend(ak.Array(lists), backend)

    return make


def unique(few: ak.Array) -> ak.Array:
    """Awkward has no public `unique`: sort, and keep the first item of each run."""
    ordered = ak.sort(few, axis=1)
    runs = ak.run_lengths(ordered)
    lengths = ak.flatten(runs).layout.data
    return ak.unflatten(ak.flatten(ordered)[lengths.cumsum() - lengths], ak.num(runs))


def count_and_samples(values: ak.Array) -> Answer:
    """The sum weighs some thousand values by their places, and so depends on the order."""
    numbers = ak.to_numpy(ak.flatten(ak.to_backend(values, "cpu"), axis=None))
    samples = numbers[:: len(numbers) // 4096 + 1].astype(np.float64)
    weighed = float(np.sum(samples * (np.arange(len(samples)) % 7 + 1)))
    return {"count": str(len(numbers)), "sum": weighed}


def count_alone(values: ak.Array) -> Answer:
    """For sums in float32, which awkward takes from left to right, and far less exactly."""
    return {"count": str(len(values))}


@dataclasses.dataclass(frozen=True)
class Operation:
    function: Callable[..., ak.Array]
    """Its parameters are named after its inputs."""
    answer: Callable[[ak.Array], Answer] = count_and_samples
    shapes: tuple[str, ...] = SHAPES


OPERATIONS = {
    "sum": Operation(lambda x: ak.sum(x, axis=1), count_alone),
    "argmin": Operation(lambda x: ak.argmin(x, axis=1)),
    "sort": Operation(lambda x: ak.sort(x, axis=1)),
    "filter": Operation(lambda x: x[x > 0.5]),
    "gather": Operation(lambda x, index: x[index]),
    "first": Operation(lambda x: ak.firsts(x)),
    "concat": Operation(lambda x, y: ak.concatenate([x, y], axis=1)),
    "unique": Operation(unique),
    "x*2+y": Operation(lambda x, y: x * 2 + y),
    "any": Operation(lambda bools: ak.any(bools, axis=1)),
    "all": Operation(lambda bools: ak.all(bools, axis=1)),
    "any_nonzero": Operation(lambda nonzero: ak.any(nonzero, axis=1)),
    "all_nonzero": Operation(lambda nonzero: ak.all(nonzero, axis=1)),
    "argsort": Operation(lambda x: ak.argsort(x, axis=1)),
    "local_index": Operation(lambda x: ak.local_index(x)),
    "mask": Operation(lambda x, bools: x[bools]),
    "pad_none": Operation(lambda x: ak.pad_none(x, 4)),
    "drop_none": Operation(lambda optional: ak.drop_none(optional)),
    "sum_axis0": Operation(lambda x: ak.sum(x, axis=0), count_alone),
    "combinations": Operation(lambda x: ak.combinations(x, 2), shapes=("short",)),
}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--shape", action="append", choices=SHAPES, help="(all)")


def plan(options: argparse.Namespace) -> list[Row]:
    if "polars" in options.engines and len(set(options.spaces) - {"cuda"}) > 1:
        raise ValueError("Polars fixes its threads at import: give each count a run of its own")
    return [
        Row("operations", space, options.size, name, shape)
        for shape in dict.fromkeys(options.shape or SHAPES)
        for space in options.spaces
        for name, operation in OPERATIONS.items()
        if shape in operation.shapes
    ]


def in_polars(row: Row, inputs: dict[str, ak.Array]) -> Call | None:
    os.environ["POLARS_MAX_THREADS"] = str(row.threads)
    peer = importlib.import_module("benchmarks.suites.operations_polars")
    if row.name not in peer.EXPRESSIONS:
        return None
    select = functools.partial(peer.frame_of(inputs).select, peer.EXPRESSIONS[row.name])
    return Call(select, lambda frame: OPERATIONS[row.name].answer(peer.array_of(frame, row.name)))


def work(row: Row, engine: str, options: argparse.Namespace) -> Call | None:
    operation = OPERATIONS[row.name]
    names = inspect.signature(operation.function).parameters
    inputs = {name: inputs_of(row.shape, row.size, row.backend)(name) for name in names}
    if engine == "polars":
        return in_polars(row, inputs) if row.backend == "cpu" else None
    return Call(functools.partial(operation.function, **inputs), operation.answer)
