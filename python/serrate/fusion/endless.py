"""The scope of `--fuse` and `install(fuse=True)`, which has the rest of a thread's work."""

import os
import threading
import time

from serrate import _children, _installation
from serrate.fusion import active, hooks, report, scopes, settling
from serrate.fusion.scope import Scope


def begin() -> None:
    """For the calling thread, and for the first thread of each child process."""
    if active.endless is None and scopes.why_not() is None:
        _installation.hold_for_scope(__name__, hooks.EXTENSIONS)
        active.endless = Scope(has_any_task=True)
        report.totals.scopes += 1
        report.totals.open_since = time.perf_counter()
        _children.pass_on(__name__, begin)


def end() -> None:
    """Raises an error of data that is still due. What is pending is computed when it is read."""
    ending, active.endless = active.endless, None
    if ending is not None:
        _children.withdraw(__name__)
        try:
            settling.end(ending, computes=False, checks=True)
        finally:
            _installation.release(__name__)
            report.totals.close()


def _adopt() -> None:
    """A forked child has only the thread that forked it."""
    if active.endless is not None and active.endless.thread != threading.get_ident():
        active.endless = Scope(has_any_task=True)


os.register_at_fork(after_in_child=_adopt)
