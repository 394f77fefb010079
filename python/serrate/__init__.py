"""Serrate under Awkward Array, on CPU threads and on CUDA.

Put `@serrate.fuse` on an analysis, or call `serrate.install()` once, and use awkward as before.
"""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, overload

from serrate import _extension, _installation, _ipython, _threads, _usage
from serrate._info import Info, info
from serrate.fusion import endless, explaining, report, scopes
from serrate.fusion.report import Report as FusionReport

__all__ = [
    "FusionReport",
    "Info",
    "enabled",
    "explain",
    "fuse",
    "fusion_report",
    "info",
    "install",
    "release_scratch",
    "set_num_threads",
    "stats",
    "uninstall",
]


_Function = TypeVar("_Function", bound=Callable[..., Any])


@overload
def fuse() -> scopes.Block: ...
@overload
def fuse(function: _Function, /) -> _Function: ...
def fuse(function: Callable[..., Any] | None = None, /) -> Any:
    """Record awkward's operations, and run them as plans that keep their temporaries in the cache.

    It is a decorator, or without an argument a context manager. Serrate is installed meanwhile.
    """
    return scopes.Block() if function is None else scopes.fused(function)


def fusion_report(*, reset: bool = False) -> FusionReport:
    """The share of time that was fused, and each place that fell back or forced a value.

    It covers all scopes since the last call with `reset`.
    """
    return report.take(reset=reset)


def explain(*arrays: Any) -> str:
    """The plan that would compute those arrays, a step to a line. It runs nothing."""
    return explaining.explain(arrays)


def install(*, any_version: bool = False, fuse: bool = False) -> None:
    """Put Serrate under awkward's `cpu` backend, and `cuda` if built for it.

    It may be called at any time, and more than once. On a release of awkward or awkward-cpp that
    Serrate has not seen, it serves the kernels and hooks that match and pass a quick test; `info`
    names the rest. `any_version` adds the kernels that match but that the test cannot reach.

    With `fuse`, all that this thread does from now on is fused, and so are its worker processes.
    """
    _installation.hold(_installation.FOR_GOOD, any_version=any_version)
    if fuse:
        endless.begin()


def uninstall() -> None:
    """Leave awkward as it was. With a scope open, that waits for its end."""
    try:
        endless.end()
    finally:
        _installation.release_all()


@contextlib.contextmanager
def enabled(*, any_version: bool = False) -> Iterator[None]:
    """Install Serrate, for all threads, during a `with` block.

    It stays for as long as another such block lasts, or if `install` has been called.
    """
    block = object()
    _installation.hold(block, any_version=any_version)
    try:
        yield
    finally:
        _installation.release(block)


def stats() -> dict[str, int]:
    """The calls that this process has served, by kernel: `{"awkward_reduce_sum": 3, ...}`."""
    counts = [_usage.calls(module) for module in _extension.loaded()]
    kernels = filter(_extension.is_upstream, counts[0])
    return {name: sum(count[name] for count in counts) for name in kernels}


def set_num_threads(count: int) -> None:
    """Let a call on the `cpu` backend use up to `count` threads, its caller among them."""
    _extension.host.set_threads(_threads.checked(count))
    _threads.is_chosen = True


def release_scratch() -> None:
    """Free the scratch memory that Serrate keeps between calls, on both backends."""
    for module in _extension.loaded():
        module.release_scratch()


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext serrate` installs Serrate, and adds the cell magic `%%fuse`."""
    _ipython.load(shell)
