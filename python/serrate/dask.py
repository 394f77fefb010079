"""Serrate on the workers of a Dask cluster: `client.register_plugin(serrate.dask.Plugin())`."""

from collections.abc import Callable
from typing import Any

import distributed.worker
from distributed import Worker, WorkerPlugin

from serrate import _extension, _installation, _threads
from serrate._changes import Changes, routed
from serrate.fusion import scopes

__all__ = ["Plugin"]

_fusing: set[str] = set()
"""The workers of this process that fuse."""


def _run_task(original: Callable[..., Any], task: Callable[..., Any], *arguments: Any) -> Any:
    def fused(*inputs: Any, **keywords: Any) -> Any:
        with scopes.Block():
            return task(*inputs, **keywords)

    return original(fused if _fusing else task, *arguments)


def _put_in(changes: Changes) -> None:
    """The worker calls a task from one of these, by its release, and reports what that raises."""
    for name in {"_run_task_simple", "apply_function_simple"} & vars(distributed.worker).keys():
        changes.wrap(distributed.worker, name, lambda run: routed(run, _run_task))


class Plugin(WorkerPlugin):
    """Installs Serrate on the present and the future workers, which must have the package.

    A call uses as many threads as its worker has for tasks, within the processors that the worker
    may use, unless `threads` gives a number. `any_version` is that of `serrate.install`.
    Each task runs within `serrate.fuse`, unless `fuse` is false.
    """

    name = "serrate"

    def __init__(
        self, *, threads: int | None = None, any_version: bool = False, fuse: bool = True
    ) -> None:
        self._fuse = fuse
        self._threads = None if threads is None else _threads.checked(threads)
        self._any_version = any_version
        self._threads_before = 1

    def setup(self, worker: Worker) -> None:
        # Workers may share a process, so each holds the installation for itself.
        _installation.hold(worker.id, any_version=self._any_version)
        if self._fuse:
            _fusing.add(worker.id)
            _installation.extend({distributed.worker.__name__: _put_in})
        self._threads_before = _extension.host.threads()
        # OMP_NUM_THREADS says nothing here: Dask sets it to 1 for every worker.
        share = min(worker.state.nthreads, _threads.processors())
        _extension.host.set_threads(self._threads or share)

    def teardown(self, worker: Worker) -> None:
        _fusing.discard(worker.id)
        _installation.release(worker.id)
        _extension.host.set_threads(self._threads_before)
