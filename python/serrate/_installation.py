"""Puts the hooks and the repairs into awkward, and takes them out again.

Other threads may be anywhere in awkward meanwhile. So each hook is right with or without the
others, and none relies on having been there earlier in an operation, or on being there later.
"""

import dataclasses
import functools
import os
import threading

from serrate import _changes, _check, _children, _hooks, _ledger, _match, _mending, _repairs, _usage

FOR_GOOD = "install"
"""The holder that `install` stands for."""


@dataclasses.dataclass
class Installation:
    match: _match.Match
    setup: _hooks.Setup
    mending: _mending.Mending = dataclasses.field(default_factory=_mending.Mending)
    changes: _changes.Changes = dataclasses.field(default_factory=_changes.Changes)
    holders: set[object] = dataclasses.field(default_factory=set)


_current: Installation | None = None
_checker: _check.Checker | None = None
_is_script = False
_lock = threading.Lock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)


def hold(holder: object, *, any_version: bool) -> None:
    """Keeps Serrate installed until `holder` is released. The first holder sets `any_version`."""
    global _current
    with _lock:
        if _current is None:
            _current = _install(any_version)
        _current.holders.add(holder)


def release(holder: object) -> None:
    with _lock:
        if _current is not None:
            _current.holders.discard(holder)
            if not _current.holders:
                _uninstall(_current)


def release_all() -> None:
    with _lock:
        if _current is not None:
            _uninstall(_current)


def current() -> Installation | None:
    with _lock:
        return _current


def serve_script(any_version: bool, ledger: _ledger.Ledger | None) -> None:
    """Installs Serrate for `python -m serrate`, here and in the processes that this one spawns.

    With a ledger, this installation and every later one is checked.
    """
    global _checker, _is_script
    if _is_script:
        return
    _is_script = True
    if ledger is not None:
        ledger.sign_in()
        _checker = _check.Checker(ledger)
        release_all()  # A child may have installed Serrate as it imported the main module.
    hold(FOR_GOOD, any_version=any_version)
    _children.pass_on_early("serrate script", functools.partial(serve_script, any_version, ledger))


def _install(any_version: bool) -> Installation:
    match = _match.compare(any_version)
    setup = _hooks.Setup(match.foreign_kernels, match.passes_offsets, _checker)
    installation = Installation(match, setup)
    try:
        for hook in match.hooks:
            installation.changes.wrap(*hook.place(), functools.partial(hook.replace, setup))
        with _usage.uncounted():  # The probes try awkward's Python, on Serrate's kernels.
            repairs = _repairs.needed()
        for repair in repairs:
            installation.mending.apply(repair)
        setup.drop_cached_kernels()  # The probes leave nothing behind.
    except BaseException:
        _uninstall(installation)
        raise
    _children.pass_on("serrate", functools.partial(hold, FOR_GOOD, any_version=any_version))
    return installation


def _uninstall(installation: Installation) -> None:
    global _current
    installation.mending.undo()
    installation.changes.undo()
    installation.setup.end()
    _children.withdraw("serrate")
    _current = None
