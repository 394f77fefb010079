"""A whole top-pair analysis with vector and hist, on events in memory."""

import argparse
import functools
import importlib

from benchmarks.results import Row
from benchmarks.suites import events
from benchmarks.timer import Call, histogram_sums

ENGINES: tuple[str, ...] = ("fused", "serrate", "awkward")
ANALYSIS = "benchmarks.suites.top_pairs_analysis"


def add_options(parser: argparse.ArgumentParser) -> None:
    events.add_options(parser)
    parser.set_defaults(size=1_000_000, cap=60, usual_engines=ENGINES)


def plan(options: argparse.Namespace) -> list[Row]:
    importlib.import_module(ANALYSIS)
    events.write(options)
    return [Row("top_pairs", space, options.size, "top pairs") for space in options.spaces]


def work(row: Row, engine: str, options: argparse.Namespace) -> Call:
    analysis = importlib.import_module(ANALYSIS)
    loaded = analysis.load(events.path_of(options), row.backend)
    return Call(functools.partial(analysis.analyse, loaded), histogram_sums)
