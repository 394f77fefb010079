"""The ADL queries Q3 to Q8 in coffea, on a ROOT file: once it is read, and with the reading."""

import argparse
import functools
import importlib
from pathlib import Path
from typing import Any

from benchmarks.results import Row
from benchmarks.suites import adl, events
from benchmarks.timer import Call, histogram_sums

ENGINES: tuple[str, ...] = ("fused", "serrate", "awkward")
IN_MEMORY, WITH_READING = "coffea in memory", "coffea with reading"
ROOT_FILE = "events.root"


def _coffea() -> Any:
    return importlib.import_module("benchmarks.suites.adl_coffea")


def add_options(parser: argparse.ArgumentParser) -> None:
    events.add_options(parser)
    parser.set_defaults(size=100_000, cap=60, usual_engines=ENGINES)


def plan(options: argparse.Namespace) -> list[Row]:
    if "cuda" in options.spaces:
        raise ValueError("coffea's events are on the CPU")
    events.write(options)
    _coffea().write(events.load(events.path_of(options), rough=True), options.folder / ROOT_FILE)
    return [
        Row(suite, space, options.size, name)
        for suite in (IN_MEMORY, WITH_READING)
        for space in options.spaces
        for name in adl.QUERIES
    ]


@functools.cache
def _read_whole(path: Path) -> Any:
    return _coffea().read(path, "eager")


def work(row: Row, engine: str, options: argparse.Namespace) -> Call:
    coffea, path = _coffea(), options.folder / ROOT_FILE
    query = coffea.QUERIES[row.name]
    if row.suite == IN_MEMORY:
        return Call(functools.partial(query, _read_whole(path)), histogram_sums)
    return Call(lambda: query(coffea.read(path, "virtual")), histogram_sums)
