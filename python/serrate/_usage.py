"""The calls that the compiled modules have served, without those of Serrate's own tests."""

import contextlib
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator

from serrate import _extension

_own_calls: Counter[str] = Counter()
_own_seconds: defaultdict[str, float] = defaultdict(float)
_thread = threading.local()


@contextlib.contextmanager
def uncounted() -> Iterator[None]:
    """For tests on the host. The counts lose the calls that other threads make meanwhile."""
    if is_testing():
        yield
        return
    calls_before, seconds_before = _extension.host.calls(), _extension.host.seconds()
    _thread.is_testing = True
    try:
        yield
    finally:
        _thread.is_testing = False
        _own_calls.update(_extension.host.calls())
        _own_calls.subtract(calls_before)
        for name, spent in _extension.host.seconds().items():
            _own_seconds[name] += spent - seconds_before[name]


def is_testing() -> bool:
    """Whether this thread is within `uncounted`."""
    return getattr(_thread, "is_testing", False)


def calls(module: _extension.Extension) -> dict[str, int]:
    if module is not _extension.host:
        return module.calls()
    return {name: count - _own_calls[name] for name, count in module.calls().items()}


def seconds(module: _extension.Extension) -> dict[str, float]:
    if module is not _extension.host:
        return module.seconds()
    return {name: spent - _own_seconds[name] for name, spent in module.seconds().items()}


def has_served() -> bool:
    return any(any(calls(module).values()) for module in _extension.loaded())
