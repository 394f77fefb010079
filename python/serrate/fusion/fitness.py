"""Whether scopes can work on the installed awkward."""

import functools
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager

from serrate import _usage, _versions
from serrate.fusion import report

_one_test = threading.Lock()


def why_not(scope: Callable[[], AbstractContextManager[None]]) -> str | None:
    """A release that Serrate has not seen must pass a quick test within such a scope."""
    version, _ = _versions.found()
    if version in _versions.SEEN_AWKWARD:
        return None
    with _one_test:
        return _tested(version, scope)


@functools.cache
@_usage.uncounted()
def _tested(_: str, scope: Callable[[], AbstractContextManager[None]]) -> str | None:
    from serrate._quick_test.fusion import fusion_fault

    totals, report.totals = report.totals, report.Report()
    try:
        fault = fusion_fault(scope)
    finally:
        report.totals = totals
    return fault and f"it fails the quick test against awkward's own: {fault}"
