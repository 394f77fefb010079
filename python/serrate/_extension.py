"""Loads the compiled modules, and says what they offer."""

import functools
import importlib
import importlib.util
from collections.abc import Callable, Sequence
from typing import Any, Protocol, cast

from serrate import _gpu, _threads

Parameter = tuple[str, str, str]
"""A name; a role (scalar, in, out, in_out, table_in or table_out); and NumPy's name of a type."""


class Extension(Protocol):
    version: str

    def catalog(self) -> dict[str, list[list[Parameter]]]:
        """The signatures of each kernel, by upstream's name if it has one."""

    def kernel(
        self,
        name: str,
        signature: int,
        success: object,
        on_failure: Callable[[str, str, int, int], object],
        /,
    ) -> Callable[..., Any]:
        """A function of scalars, arrays and, for a table, a list of arrays.

        It returns `success`, or `on_failure(message, C++ name, identity, attempt)`.
        """

    def attempt(self, name: str, signature: int, /) -> Callable[..., bool]:
        """A kernel as a function that says only whether it succeeded."""

    def counter(self, name: str, signature: int, /) -> Callable[..., int | None]:
        """A kernel whose first parameter receives one int64, as a function of the others.

        It returns that number, or None if the kernel fails. Outputs must not overlap.
        """

    def calls(self) -> dict[str, int]:
        """How often each kernel has run."""

    def seconds(self) -> dict[str, float]:
        """For how long."""

    def scratch_bytes(self) -> int: ...

    def release_scratch(self) -> None: ...

    def run_plans(
        self,
        wanted: Sequence[Any],
        placed: Sequence[Any],
        checks: Sequence[Any],
        keeps: bool,
        switches: tuple[float, bool, bool, bool, bool, int],
        new_bytes: Callable[[int], Any],
        input_bytes: int,
        /,
    ) -> tuple[str | None, list[tuple[str, int]], int]:
        """Runs a `Request` of plans/planning.hpp, with memory from `new_bytes`.

        `switches` are the fields of `Passes`, and the most rows of a morsel. It returns what has
        failed, the floating-point exceptions of each function that raised some, and the number of
        steps.
        """

    def set_tuning(self, forced: bool = False, portable: bool = False) -> None:
        """For tests: take the parallel paths on small inputs, or the portable form."""


class HostExtension(Extension, Protocol):
    def threads(self) -> int: ...

    def set_threads(self, count: int, /) -> None: ...

    def set_processors(self, numbers: Sequence[int], /) -> None:
        """Where its threads may run. Call it before they start."""

    def set_recycling(self, is_on: bool, /) -> None:
        """Whether NumPy's large buffers are reused once they are freed."""

    def use_reference(self, use: bool, /) -> None:
        """For tests: run the sequential reference in place of the parallel kernels."""


host = cast(HostExtension, importlib.import_module("serrate._host"))
host.set_threads(_threads.default_count())
if _processors := _threads.unbound_processors():
    host.set_processors(sorted(_processors))


def is_upstream(name: str) -> bool:
    """Whether a kernel is one of awkward's, and not Serrate's own."""
    return name.startswith("awkward_")


@functools.cache
def has_cuda() -> bool:
    return importlib.util.find_spec("serrate._cuda") is not None


@functools.cache
def cuda() -> Extension:
    """The CUDA module, which imports CuPy and loads the driver. See `_gpu.load`."""
    return cast(Extension, _gpu.load(host.version))


def loaded() -> list[Extension]:
    return [host, cuda()] if cuda.cache_info().currsize else [host]
