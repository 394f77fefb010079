"""Gives the verdict of `--check`, from a process that outlives the script and its children."""

import os
import signal
import sys
import tempfile
import warnings
from pathlib import Path

from serrate import _ledger

NOTHING_COMPARED = (
    "serrate: the check fails, since it compared nothing: the script's work did not reach Serrate. "
    "Ufuncs, most work on flat arrays, and programs that the script starts without multiprocessing "
    "do not."
)


def supervise() -> _ledger.Ledger:
    """Forks, and returns in the child. The parent waits, reports, and exits with the verdict."""
    descriptor, name = tempfile.mkstemp(prefix="serrate-check-")
    os.close(descriptor)
    ledger = _ledger.Ledger(Path(name))
    with warnings.catch_warnings():
        # Python warns of other threads, and the only ones yet are NumPy's, which survive a fork.
        warnings.simplefilter("ignore", DeprecationWarning)
        script = os.fork()
    if script == 0:
        return ledger
    try:
        status = _wait(script)
        if status == 0:
            ledger.wait_for_writers()
        counts = ledger.counts()
    finally:
        ledger.path.unlink()
    print(counts, file=sys.stderr)
    if status == 0 and not counts.compared:
        print(NOTHING_COMPARED, file=sys.stderr)
    sys.exit(status or int(bool(counts.differences) or not counts.compared))


def _wait(script: int) -> int:
    """Gives its exit status as a shell would. Meanwhile, signals are the script's to handle."""
    # A terminal sends these two to both processes.
    before = {kind: signal.signal(kind, signal.SIG_IGN) for kind in (signal.SIGINT, signal.SIGQUIT)}
    for kind in signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2:
        before[kind] = signal.signal(kind, lambda number, _: os.kill(script, number))
    status = os.waitstatus_to_exitcode(os.waitpid(script, 0)[1])
    for kind, handler in before.items():
        signal.signal(kind, handler)
    if status >= 0:
        return status
    print(
        f"serrate: the script was ended by a signal: {signal.strsignal(-status)}", file=sys.stderr
    )
    return 128 - status
