"""`--profile`: the time by kernel and the report of fusion, of a script and its children."""

import atexit
import contextlib
import dataclasses
import multiprocessing.connection
import multiprocessing.util
import os
import pickle
import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from serrate import _changes, _extension, _usage
from serrate.fusion import report


@dataclasses.dataclass
class Profile:
    """The counts are by backend and kernel."""

    calls: Counter[tuple[str, str]] = dataclasses.field(default_factory=Counter)
    nanoseconds: Counter[tuple[str, str]] = dataclasses.field(default_factory=Counter)
    fusion: report.Report = dataclasses.field(default_factory=report.Report)

    def add(self, other: "Profile") -> None:
        self.calls += other.calls
        self.nanoseconds += other.nanoseconds
        self.fusion.add(other.fusion)

    def table(self, total_seconds: float) -> str:
        """The kernels that have run, the slowest first, as shares of a whole run."""
        rows = [(self.nanoseconds[key] / 1e9, calls, *key) for key, calls in self.calls.items()]
        rows.sort(reverse=True)
        rows.append((self.nanoseconds.total() / 1e9, self.calls.total(), "", "all of Serrate"))
        lines = [f"{'ms':>10} {'of run':>7} {'calls':>9}  backend  kernel"]
        for spent, calls, backend, name in rows:
            share = spent / total_seconds
            lines.append(f"{1e3 * spent:10.2f} {share:7.1%} {calls:9}  {backend:7}  {name}")
        return "\n".join([*lines, "", str(self.fusion)] if self.fusion.scopes else lines)


_inherited = Profile()
"""The counts that a forked child has from its parent."""


def _own() -> Profile:
    profile = Profile(fusion=report.take(reset=False))
    for backend, module in zip(("cpu", "cuda"), _extension.loaded(), strict=False):
        seconds = _usage.seconds(module)
        for name, calls in _usage.calls(module).items():
            profile.calls[backend, name] = calls
            profile.nanoseconds[backend, name] = round(1e9 * seconds[name])
    profile.calls -= _inherited.calls
    profile.nanoseconds -= _inherited.nanoseconds
    return profile


def print_at_exit() -> Path:
    """By then the script's threads and handlers have ended. Gives the folder for `collect_in`."""
    start, process = time.perf_counter(), os.getpid()
    folder = Path(tempfile.mkdtemp(prefix="serrate-profile-"))

    def print_all() -> None:
        if os.getpid() == process:
            profile = _own()
            for file in folder.glob("*.pickle"):
                if file.stem != str(process):
                    profile.add(pickle.loads(file.read_bytes()))
            shutil.rmtree(folder, ignore_errors=True)
            print(profile.table(time.perf_counter() - start), file=sys.stderr)

    atexit.register(print_all)
    return folder


def collect_in(folder: Path) -> None:
    """A worker may be killed once it has sent a result, so it saves its profile before that."""

    def save() -> None:
        draft = folder / f"{os.getpid()}.{threading.get_ident()}"
        with contextlib.suppress(FileNotFoundError):  # The script has ended.
            draft.write_bytes(pickle.dumps(_own()))
            draft.replace(draft.with_suffix(".pickle"))

    def save_first(original: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        if multiprocessing.parent_process() is not None:
            save()
        return original(*arguments, **keywords)

    def save_last(_: object) -> None:
        multiprocessing.util.Finalize(None, save, exitpriority=0)

    def start_anew() -> None:
        _inherited.add(_own())
        report.take(reset=True)

    _changes.Changes().wrap(
        multiprocessing.connection.Connection,
        "_send_bytes",
        lambda send: _changes.routed(send, save_first),
    )
    save_last(None)
    multiprocessing.util.register_after_fork(_inherited, save_last)
    os.register_at_fork(after_in_child=start_anew)
