"""Times what the repairs add to `serrate.install()` and to the ADL queries Q3 to Q8."""

import argparse
import contextlib
import functools
import itertools
import math
import runpy
import statistics
import time
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

from drop_in import QUERIES, new_processes
from workers import positive

import serrate
from serrate import _repairs

PROCESSES = 9


@contextlib.contextmanager
def repairs(in_force: bool) -> Iterator[None]:
    with contextlib.nullcontext() if in_force else mock.patch.object(_repairs, "needed", tuple):
        yield


def first_install(in_force: bool) -> float:
    with repairs(in_force):
        start = time.perf_counter()
        serrate.install()
        return time.perf_counter() - start


def best_times(query: Callable[[], object], rounds: int) -> list[float]:
    """Without the repairs and with them, in turns of three calls: Python runs slowly at first
    after a patch."""
    best = [math.inf, math.inf]
    for _, side in itertools.product(range(rounds), (False, True)):
        with repairs(side), serrate.enabled():
            best[side] = min(best[side], *timeit.repeat(query, number=1, repeat=3))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queries", type=Path, help="the script that drop_in.py takes")
    parser.add_argument("--events", type=int, default=1_000_000, help="0 for the stored ones")
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--threads", type=positive, default=1)
    parser.add_argument("--rounds", type=positive, default=7, help="of which the best counts")
    options = parser.parse_args()

    with new_processes(1) as pool:
        without, with_them = (
            statistics.median(pool.map(first_install, [side] * PROCESSES)) for side in (False, True)
        )
    print(f"install(): {1e3 * without:.1f} ms without the repairs, {1e3 * with_them:.1f} with them")

    adl, ratios = runpy.run_path(str(options.queries)), []
    with serrate.enabled():
        events = adl["load"](options.events, options.backend, muons="dimuon")
    serrate.set_num_threads(options.threads)

    def run(number: int) -> None:
        adl["QUERIES"][number](events)
        adl["synchronize"](options.backend)

    for number in QUERIES:
        without, with_them = best_times(functools.partial(run, number), options.rounds)
        ratios.append(with_them / without)
        print(f"Q{number}: {1e3 * without:.2f} ms without, {ratios[-1] - 1:+.1%} with them")
    print(f"Geometric mean: {statistics.geometric_mean(ratios) - 1:+.1%}")


if __name__ == "__main__":
    main()
