"""A suite for workers_test.py. A row's shape says what its engine "awkward" does, and when."""

import argparse
import itertools
import os
import time

from benchmarks.results import Row
from benchmarks.timer import Call


def work(row: Row, engine: str, options: argparse.Namespace) -> Call | None:
    what = row.shape if engine == "awkward" else ""
    steps = itertools.chain(["prepare"], itertools.repeat("measure"))

    def run() -> None:
        step = next(steps)
        with options.log.open("a", buffering=1) as log:
            log.write(f"start {step} {engine}\n")
            time.sleep(0.002)
            log.write(f"end {step} {engine}\n")
        if what == f"{step} dies":
            os._exit(1)
        if what == f"{step} hangs":
            time.sleep(600)
        if what == f"{step} raises":
            raise ValueError(f"{what}\nand more")

    return None if what == "lacks" else Call(run, lambda _: {"name": row.name})
