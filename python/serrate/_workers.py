"""Divides a process's threads among the workers of a pool that it starts."""

import inspect
import multiprocessing.process
import multiprocessing.util
import os
import sys

from serrate import _children, _extension, _threads

Allowance = tuple[int, set[int] | None]
"""Threads, and the processors if OpenMP has bound the parent to one."""


class _Share:
    """A new `Process` copies it, and pickles it while the pool that starts it is on the stack."""

    def __init__(self) -> None:
        self.process = os.getpid()
        self.at_fork: Allowance = 1, None

    def __reduce__(self) -> tuple[object, ...]:
        # A child that needs no Serrate shall not import it.
        return (_take if _children.is_passed_on("serrate") else tuple), (_allowance(),)


def _allowance() -> Allowance:
    return max(_extension.host.threads() // _pool_size(), 1), _threads.unbound_processors()


def _pool_size() -> int:
    """For a bare `Process`, the count of those that run with it so far."""
    frame = inspect.currentframe()
    while frame is not None:
        module = frame.f_globals.get("__name__", "")
        if module == "multiprocessing.pool" and "processes" in frame.f_locals:
            return int(frame.f_locals["processes"])
        is_executor = module.endswith(("concurrent.futures.process", "loky.process_executor"))
        if is_executor and (size := getattr(frame.f_locals.get("self"), "_max_workers", 0)):
            return int(size)
        frame = frame.f_back
    return len(vars(multiprocessing.process)["_children"]) + 1


def _take(allowance: Allowance) -> _Share:
    threads, processors = allowance
    if processors and sys.platform == "linux":
        os.sched_setaffinity(0, processors)
        _extension.host.set_processors(sorted(processors))
    if not _threads.is_chosen:
        _extension.host.set_threads(threads)
    return _Share()


def adopt() -> None:
    """Takes the share that a parent has pickled, if it has not been taken."""
    settings = _children.inherited()
    if isinstance(found := settings.setdefault(__name__, _Share()), tuple):
        settings[__name__] = _take(found)


def _start_child(_: object) -> None:
    adopt()
    settings = _children.inherited()
    if isinstance(share := settings[__name__], _Share) and share.process != os.getpid():
        settings[__name__] = _take(share.at_fork)


def _before_fork() -> None:
    if isinstance(share := _children.inherited().get(__name__), _Share):
        share.at_fork = _allowance()


adopt()
os.register_at_fork(before=_before_fork)
multiprocessing.util.register_after_fork(_Share, _start_child)
