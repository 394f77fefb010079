"""Serrate on the workers of a Dask cluster: `client.register_plugin(serrate.dask.Plugin())`."""

from distributed import Worker, WorkerPlugin

from serrate import _extension, _installation, _threads

__all__ = ["Plugin"]


class Plugin(WorkerPlugin):
    """Installs Serrate on the present and the future workers, which must have the package.

    A call uses as many threads as its worker has for tasks, within the processors that the worker
    may use, unless `threads` gives a number. `any_version` is that of `serrate.install`.
    """

    name = "serrate"

    def __init__(self, *, threads: int | None = None, any_version: bool = False) -> None:
        self._threads = None if threads is None else _threads.checked(threads)
        self._any_version = any_version
        self._threads_before = 1

    def setup(self, worker: Worker) -> None:
        # Workers may share a process, so each holds the installation for itself.
        _installation.hold(worker.id, any_version=self._any_version)
        self._threads_before = _extension.host.threads()
        # OMP_NUM_THREADS says nothing here: Dask sets it to 1 for every worker.
        share = min(worker.state.nthreads, _threads.processors())
        _extension.host.set_threads(self._threads or share)

    def teardown(self, worker: Worker) -> None:
        _installation.release(worker.id)
        _extension.host.set_threads(self._threads_before)
