"""Serrate's kernels under Awkward Array, on CPU threads and on CUDA.

Call `serrate.install()` once, and use awkward as before.
"""

import contextlib
from collections.abc import Iterator

from serrate import _extension, _hooks, _threads

__all__ = ["enabled", "install", "set_num_threads", "stats", "uninstall"]


def install() -> None:
    """Put Serrate's kernels under awkward's `cpu` backend, and `cuda` if built for it.

    It may be called at any time, and more than once. Raises RuntimeError, and changes nothing,
    if the versions of awkward and awkward-cpp are not the supported ones.
    """
    _hooks.install()


def uninstall() -> None:
    """Give awkward its own kernels back. Does nothing if Serrate is not installed."""
    _hooks.uninstall()


@contextlib.contextmanager
def enabled() -> Iterator[None]:
    """Install Serrate, for all threads, during a `with` block. If it was installed, it stays."""
    is_ours = _hooks.install()
    try:
        yield
    finally:
        if is_ours:
            _hooks.uninstall()


def stats() -> dict[str, int]:
    """The calls that this process has served, by kernel: `{"awkward_reduce_sum": 3, ...}`."""
    counts = [module.calls() for module in _extension.loaded()]
    return {name: sum(count[name] for count in counts) for name in counts[0]}


def set_num_threads(count: int) -> None:
    """Let a kernel on the `cpu` backend use up to `count` threads, its caller among them."""
    if not 1 <= count <= _threads.MOST:
        raise ValueError(f"count must be from 1 to {_threads.MOST}, not {count}")
    _extension.host.set_threads(count)
