"""One of awkward's backends, and how a call on it is timed."""

import contextlib
import importlib
import importlib.metadata
import platform
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from awkward._backends.dispatch import regularize_backend

import serrate

SLOW_SECONDS = 0.1
"""A call that takes longer is timed once."""

SAMPLE_SECONDS = 0.005


def nothing() -> None:
    pass


def using(library: str) -> contextlib.AbstractContextManager[None]:
    return serrate.enabled() if library == "serrate" else contextlib.nullcontext()


class Host:
    name = "cpu"
    arrays: Any = np

    def __init__(self) -> None:
        self.backend = regularize_backend(self.name)
        self.wait: Callable[[], None] = nothing
        # A kernel that awkward has on every backend, so this fails if its packages are missing.
        self.backend["awkward_localindex", np.int64]

    def describe(self) -> dict[str, str]:
        versions = {name: importlib.metadata.version(name) for name in ("awkward", "awkward-cpp")}
        return {**versions, "system": platform.platform()}

    def raise_late_error(self) -> None:
        """Raise the error of a kernel that returned before it had run."""

    def is_usable(self) -> bool:
        """Whether work can go on after an error."""
        return True

    def trim(self) -> None:
        """Give unused memory back."""

    def has_room(self) -> bool:
        """Whether to prepare more rows before timing any. Here nothing compiles, so no."""
        return False

    def seconds_of(self, call: Callable[[], object]) -> float:
        wait = self.wait
        wait()
        start = time.perf_counter()
        call()
        wait()
        return time.perf_counter() - start

    def median_seconds(
        self, call: Callable[[], object], restore: Callable[[], None] = nothing
    ) -> float:
        """Of three or more calls after a first, which counts alone if it is slow."""
        restore()
        first = self.seconds_of(call)
        if first > SLOW_SECONDS:
            return first
        times: list[float] = []
        end = time.perf_counter() + SAMPLE_SECONDS
        while len(times) < 3 or time.perf_counter() < end:
            restore()
            times.append(self.seconds_of(call))
        return statistics.median(times)


class Gpu(Host):
    name = "cuda"

    def __init__(self) -> None:
        self._connection = importlib.import_module("awkward._connect.cuda")
        self.arrays = self._connection.import_cupy()
        self._runtime = self.arrays.cuda.runtime
        super().__init__()
        self.wait = self._runtime.deviceSynchronize
        # Without this module Serrate leaves the backend alone, and awkward would race itself.
        importlib.import_module("serrate._cuda")

    def describe(self) -> dict[str, str]:
        gpu = self._runtime.getDeviceProperties(self._runtime.getDevice())["name"].decode()
        versions = {"cuda-cccl": importlib.metadata.version("cuda-cccl")}
        return {**super().describe(), **versions, "cupy": self.arrays.__version__, "gpu": gpu}

    def raise_late_error(self) -> None:
        self.wait()
        if self.arrays.cuda.get_current_stream().ptr in self._connection.cuda_streamptr_to_contexts:
            self._connection.synchronize_cuda()

    def is_usable(self) -> bool:
        # While an error is pending, awkward's kernels do nothing.
        with contextlib.suppress(Exception):
            self.raise_late_error()
        try:
            self.wait()
        except self._runtime.CUDARuntimeError:
            return False
        return True

    def trim(self) -> None:
        self.arrays.get_default_memory_pool().free_all_blocks()

    def has_room(self) -> bool:
        free, total = self._runtime.memGetInfo()
        return bool(free > 0.4 * total)


DEVICES: dict[str, type[Host]] = {"cpu": Host, "cuda": Gpu}
