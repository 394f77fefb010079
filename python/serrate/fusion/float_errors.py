"""NumPy's floating-point warnings and errors, under the settings that held at the recording."""

import contextlib
import functools
import re
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from serrate.fusion import report, steps
from serrate.fusion.values import UnfusableError

_WORDS = {
    "divide": "divide by zero",
    "over": "overflow",
    "under": "underflow",
    "invalid": "invalid value",
}
"""By NumPy's name for each exception, in the order of the bits of a `Watch`."""

_WARNING_MODULE = "awkward._nplikes.array_module"
"""Where NumPy would have warned."""

UNWATCHED = steps.Watch(0, 0)


class Policy:
    """One `errstate` with one list of warning filters."""

    def __init__(self, modes: dict[str, Any], filters: list[Any]) -> None:
        self.modes, self.filters = modes, filters
        self.watch = functools.lru_cache(maxsize=256)(self._watch)

    def _watch(self, function: str) -> tuple[steps.Watch, bool]:
        """What to watch in a function of that name, and whether that can fail a run."""
        noted = fatal = 0
        for number, (name, words) in enumerate(_WORDS.items()):
            mode = self.modes[name]
            if mode == "warn":
                mode = self._action_on(f"{words} encountered in {function}")
            elif mode not in ("ignore", "raise"):
                raise UnfusableError(f"NumPy's errstate is {mode!r}")
            if mode in ("raise", "error"):
                fatal |= 1 << number
            elif mode != "ignore":
                noted |= 1 << number
        return steps.Watch(noted, fatal), fatal != 0

    def _action_on(self, message: str) -> str:
        for action, text, category, module, line in self.filters:
            fits = _matches(text, message) and _matches(module, _WARNING_MODULE) and line == 0
            if fits and issubclass(RuntimeWarning, category):
                return str(action)
        return "default"

    @contextlib.contextmanager
    def restored(self) -> Iterator[None]:
        with np.errstate(**self.modes), warnings.catch_warnings():
            vars(warnings)["filters"] = list(self.filters)
            yield


def _matches(pattern: re.Pattern[str] | str | None, text: str) -> bool:
    return pattern in (None, text) or (
        isinstance(pattern, re.Pattern) and bool(pattern.match(text))
    )


@functools.lru_cache(maxsize=64)
def _policy(modes: tuple[tuple[str, Any], ...], filters: tuple[Any, ...]) -> Policy:
    return Policy(dict(modes), list(filters))


_latest = Policy({}, [])


def current_policy() -> Policy:
    global _latest
    policy, modes = _latest, np.geterr()
    filters: Any = warnings.filters
    if policy.modes != modes or policy.filters != filters:
        policy = _latest = _policy(tuple(modes.items()), tuple(filters))
    return policy


def warn(function: str, exceptions: int) -> None:
    for number, words in enumerate(_WORDS.values()):
        if exceptions >> number & 1:
            level = report.users_level()
            warnings.warn(f"{words} encountered in {function}", RuntimeWarning, stacklevel=level)
