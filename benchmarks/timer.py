"""The one timer."""

import argparse
import dataclasses
import signal
import time
from collections.abc import Callable
from typing import Any
from unittest import mock

import awkward as ak
import numpy as np
from awkward._backends.dispatch import regularize_backend

from benchmarks import device
from benchmarks.results import Answer, Facts

LEAST_SECONDS = 0.02
"""Quick calls are repeated for so long."""

MOST_SECONDS = 3
"""Slow calls are repeated no longer."""


def nothing() -> None:
    pass


def count_and_sum(values: Any) -> Answer:
    numbers = ak.to_numpy(ak.flatten(ak.to_backend(values, "cpu"), axis=None))
    return {"count": len(numbers), "sum": float(numbers.sum(dtype=np.float64))}


def histogram_sums(histograms: list[Any]) -> Answer:
    """For each, a sum that weighs the bins by their places."""
    contents = (histogram.values(flow=True).ravel() for histogram in histograms)
    return {str(k): float(x @ np.arange(1, len(x) + 1)) for k, x in enumerate(contents)}


@dataclasses.dataclass(frozen=True)
class Call:
    run: Callable[[], Any]
    answer: Callable[[Any], Answer] = count_and_sum
    """Of what `run` returns, for the engines to agree on."""
    restore: Callable[[], None] = nothing
    """Runs before each call, untimed."""


Work = Call | Callable[[], Facts]
"""A function stands for another program, which it runs, and which times itself."""


class Timer:
    """Times calls and their waits. A call that outlasts the cap ends the process by SIGALRM."""

    def __init__(self, backend: str, options: argparse.Namespace) -> None:
        self._backend = backend
        self._options = options
        self._clock = time.process_time if options.cpu_time else time.perf_counter
        self._wait: Callable[[], None] = nothing
        if backend == "cuda":
            self._wait = device.arrays_of(backend).cuda.runtime.deviceSynchronize

    def _time(self, run: Callable[[], Any]) -> tuple[float, Any]:
        self._wait()
        start = self._clock()
        result = run()
        self._wait()
        return self._clock() - start, result

    def once(self, call: Call) -> tuple[float, Any]:
        call.restore()
        signal.alarm(self._options.cap)
        try:
            timed = self._time(call.run)
        finally:
            signal.alarm(0)
        device.raise_late_error(self._backend)
        return timed

    def inside_kernels(self, call: Call) -> float:
        """The time of the calls through awkward's table of kernels, or all if it makes none."""
        table = type(regularize_backend(self._backend))
        find, times = table.__getitem__, []

        def timed_kernel(backend: Any, key: Any) -> Callable[..., Any]:
            kernel = find(backend, key)

            def timed(*arguments: Any) -> Any:
                seconds, result = self._time(lambda: kernel(*arguments))
                times.append(seconds)
                return result

            return timed

        with mock.patch.object(table, "__getitem__", timed_kernel):
            whole = self.once(call)[0]
        return sum(times) or whole

    def best(self, measure: Callable[[], float]) -> float:
        """The least of `--repetitions` measurements: more of quick ones, and fewer of slow ones."""
        start, times = time.perf_counter(), [measure()]
        while (spent := time.perf_counter() - start) < MOST_SECONDS:
            if len(times) >= self._options.repetitions and spent > LEAST_SECONDS:
                break
            times.append(measure())
        return min(times)
