"""Puts the hooks into awkward, and takes them out again."""

import dataclasses
import os
import threading

from serrate import _hooks, _versions

FOR_GOOD = object()
"""The holder that `install` stands for."""

_INHERITED = object()


@dataclasses.dataclass
class _Installation:
    match: _versions.Match
    holders: set[object] = dataclasses.field(default_factory=set)
    originals: list[tuple[object, str, object]] = dataclasses.field(default_factory=list)


_current: _Installation | None = None
_lock = threading.Lock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)


def hold(holder: object, *, any_version: bool, checker: _hooks.Checker | None = None) -> None:
    """Keeps Serrate installed until `holder` is released. The first holder sets the checker."""
    global _current
    with _lock:
        if _current is None:
            match = _versions.compare()
            if match.refusal and not any_version:
                raise RuntimeError(match.refusal)
            _current = _install(match, checker)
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


def state() -> tuple[bool, _versions.Match]:
    """Whether Serrate is installed, and what it serves or would serve."""
    with _lock:
        return (True, _current.match) if _current else (False, _versions.compare())


def _install(match: _versions.Match, checker: _hooks.Checker | None) -> _Installation:
    setup = _hooks.Setup(match.foreign_kernels, checker)
    changes = []
    for hook in match.hooks:  # Whatever can fail does so before anything changes.
        owner, name = hook.place()
        changes.append((owner, name, hook.replace(getattr(owner, name), setup)))
    installation = _Installation(match)
    for owner, name, replacement in changes:
        installation.originals.append((owner, name, vars(owner).get(name, _INHERITED)))
        setattr(owner, name, replacement)
        _hooks.drop_cached_kernels(owner)
    return installation


def _uninstall(installation: _Installation) -> None:
    global _current
    for owner, name, original in reversed(installation.originals):
        if original is _INHERITED:
            delattr(owner, name)
        else:
            setattr(owner, name, original)
        _hooks.drop_cached_kernels(owner)
    _current = None
