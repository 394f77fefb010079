"""Puts the hooks and the repairs into awkward, and takes them out again.

Other threads may be anywhere in awkward meanwhile. So each hook is right with or without the
others, and none relies on having been there earlier in an operation, or on being there later.
"""

import functools
import os
import sys
import threading
from collections.abc import Callable, Mapping

from serrate import (
    _changes,
    _check,
    _children,
    _extension,
    _hooks,
    _imports,
    _match,
    _mending,
    _reading,
    _repairs,
    _usage,
    _workers,
)

FOR_GOOD = "install"
"""The holder that `install` stands for."""

PutIn = Callable[[_changes.Changes], None]
"""Puts in further hooks."""


class Installation:
    def __init__(self, any_version: bool) -> None:
        self.any_version = any_version
        self.match = match = _match.compare(any_version)
        self.setup = _hooks.Setup(match.foreign_kernels, match.passes_offsets, _checker)
        self.changes = _changes.Changes()
        self.mending = _mending.Mending(self.changes, any_version)
        self.holders: set[object] = set()
        self.scopes: set[object] = set()
        """The holders that `release_all` leaves, since pending arrays need the hooks."""
        self.extensions: dict[str, PutIn | None] = {}
        """By the module that each needs. None once it is in."""

    def extend(self, extensions: Mapping[str, PutIn]) -> None:
        """Puts each in once its module has been imported."""
        for module, put_in in extensions.items():
            if self.extensions.setdefault(module, put_in) is not None:
                _watcher.watch(module)
                if module in sys.modules:
                    self.meet(module)

    def meet(self, module: str) -> None:
        if (put_in := self.extensions.get(module)) is not None:
            self.extensions[module] = None
            put_in(self.changes)


_current: Installation | None = None
_set_aside: Installation | None = None
"""The one that the last scope took out. The next can put it back in a twentieth of the time."""
_checker: _check.Checker | None = None
_lock = threading.RLock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)


def hold(holder: object, *, any_version: bool) -> None:
    """Keeps Serrate installed until `holder` is released. The first holder sets `any_version`."""
    with _lock:
        (_current or _install(any_version)).holders.add(holder)


def hold_for_scope(holder: object, extensions: Mapping[str, PutIn]) -> None:
    """As `hold`, with the hooks of fusion."""
    with _lock:
        installation = _current or _put_back() or _install(any_version=False)
        installation.extend(extensions)
        installation.scopes.add(holder)


def extend(extensions: Mapping[str, PutIn]) -> None:
    """Adds hooks to the current installation."""
    with _lock:
        if _current is not None:
            _current.extend(extensions)


def _meet(module: str) -> None:
    with _lock:
        if _current is not None:
            _current.meet(module)


_watcher = _imports.Watcher(_meet)


def release(holder: object) -> None:
    global _set_aside
    with _lock:
        if _current is not None:
            is_scope = holder in _current.scopes
            (_current.scopes if is_scope else _current.holders).discard(holder)
            if not _current.holders and not _current.scopes:
                _set_aside = _current if is_scope else None
                _uninstall(_current)


def release_all() -> None:
    global _set_aside
    with _lock:
        _set_aside = None
        if _current is not None:
            _current.holders.clear()
            if not _current.scopes:
                _uninstall(_current)


def checker() -> _check.Checker | None:
    return _checker


def current() -> Installation | None:
    with _lock:
        return _current


def check_with(checker: _check.Checker) -> None:
    """Uninstalls Serrate. Every later installation is checked."""
    global _checker
    _checker = checker
    release_all()


def _install(any_version: bool) -> Installation:
    installation = Installation(any_version)
    setup = installation.setup
    try:
        for hook in installation.match.hooks:
            installation.changes.wrap(*hook.place(), functools.partial(hook.replace, setup))
        with _usage.uncounted():  # The probes try awkward's Python, on Serrate's kernels.
            repairs = _repairs.needed()
        for repair in repairs:
            installation.mending.apply(repair)
        setup.drop_cached_kernels()  # The probes leave nothing behind.
    except BaseException:
        _uninstall(installation)
        raise
    return _make_current(installation)


def _put_back() -> Installation | None:
    if _set_aside is None or not _set_aside.changes.redo():
        return None
    _set_aside.setup.is_over = False
    return _make_current(_set_aside)


def _make_current(installation: Installation) -> Installation:
    global _current
    _current = installation
    installation.extend({_reading.MODULE: _reading.put_in})
    _extension.host.set_recycling(True)
    _workers.adopt()
    _children.pass_on(
        "serrate", functools.partial(hold, FOR_GOOD, any_version=installation.any_version)
    )
    return installation


def _uninstall(installation: Installation) -> None:
    global _current
    installation.changes.undo()
    installation.setup.end()
    _extension.host.set_recycling(False)
    _children.withdraw("serrate")
    _current = None
