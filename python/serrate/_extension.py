"""Loads the compiled modules, and says what they offer."""

import functools
import importlib
import importlib.util
import sys
from collections.abc import Callable
from typing import Any, Protocol, cast

from serrate import _threads

Parameter = tuple[str, str, str]
"""A name; a role (scalar, in, out, in_out, table_in or table_out); and NumPy's name of a type."""


class Extension(Protocol):
    def catalog(self) -> dict[str, list[list[Parameter]]]:
        """The signatures of each kernel, by upstream's name."""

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

    def calls(self) -> dict[str, int]:
        """How often each kernel has run."""

    def set_tuning(self, forced: bool = False, portable: bool = False) -> None:
        """For tests: take the parallel paths on small inputs, or the portable form."""


class HostExtension(Extension, Protocol):
    def set_threads(self, count: int, /) -> None: ...

    def use_reference(self, use: bool, /) -> None:
        """For tests: run the sequential reference in place of the parallel kernels."""


host = cast(HostExtension, importlib.import_module("serrate._host"))
host.set_threads(_threads.default_count())


def has_cuda() -> bool:
    return importlib.util.find_spec("serrate._cuda") is not None


@functools.cache
def cuda() -> Extension:
    """The CUDA module, which imports CuPy and loads the driver."""
    from awkward._connect import cuda as connection

    cupy = connection.import_cupy()
    streams = connection.cuda_streamptr_to_contexts

    def current_stream() -> int:
        stream: int = cupy.cuda.get_current_stream().ptr
        if stream not in streams:
            # Awkward's synchronize_cuda() looks here for late errors. Serrate never has any.
            streams[stream] = (cupy.array(connection.NO_ERROR), [])
        return stream

    module = importlib.import_module("serrate._cuda")
    module.follow_streams(current_stream)
    return cast(Extension, module)


def loaded() -> list[Extension]:
    return [host, cuda()] if "serrate._cuda" in sys.modules else [host]
