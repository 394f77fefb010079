"""Where a row runs, and on whose kernels."""

import contextlib
import importlib
import sys
from collections.abc import Iterator
from typing import Any
from unittest import mock

import numpy as np

WITH_SERRATE = ("serrate", "unrepaired", "fused")
"""The engines that are awkward on Serrate: as installed, without its repairs, and within scopes."""


def arrays_of(backend: str) -> Any:
    return importlib.import_module("cupy") if backend == "cuda" else np


def raise_late_error(backend: str) -> None:
    """Raise the error of a kernel of awkward's that returned before it had run."""
    if backend == "cuda":
        cuda = importlib.import_module("awkward._connect.cuda")
        stream = arrays_of(backend).cuda.get_current_stream()
        if stream.ptr in cuda.cuda_streamptr_to_contexts:  # Absent before its first kernel.
            cuda.synchronize_cuda(stream)


def free_gpu_memory() -> None:
    if cupy := sys.modules.get("cupy"):
        cupy.get_default_memory_pool().free_all_blocks()


@contextlib.contextmanager
def installed(engine: str) -> Iterator[Any]:
    """Whichever package `serrate` is on the path, installed for the block."""
    serrate = importlib.import_module("serrate")
    with contextlib.ExitStack() as stack:
        if engine == "unrepaired":
            stack.enter_context(mock.patch("serrate._repairs.needed", tuple))
        stack.enter_context(serrate.enabled())
        yield serrate


@contextlib.contextmanager
def using(engine: str, backend: str, threads: int) -> Iterator[None]:
    if engine not in WITH_SERRATE:
        yield
        return
    arrays_of(backend)  # Serrate tries the GPU only once CuPy is imported.
    with installed(engine) as serrate:
        info = serrate.info()
        if backend not in info.backends:  # Awkward would race itself.
            raise RuntimeError(f"Serrate does not serve {backend}: {info.why_not.get(backend)}")
        serrate.set_num_threads(threads)
        yield
