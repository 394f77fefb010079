"""Compares each kernel with awkward-cpp's, on calls that the installed awkward makes itself.

A kernel may have changed its meaning and kept its signature. Arguments that were written for the
old meaning could then crash it. So awkward works through some samples, and its calls are recorded.
Each is replayed on both kernels, and on their other types where those can hold the values.
"""

import dataclasses
import functools
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from serrate import (
    _changes,
    _check,
    _extension,
    _hooks,
    _kernels,
    _ledger,
    _string_groups,
    _upstream,
    _versions,
)
from serrate._quick_test import samples

Array = Any
Function = Callable[..., Any]
Calls = dict[_kernels.Key, list[list[Any]]]
"""The arguments of the calls of each kernel."""

MOST_CALLS = 4
"""That are recorded for one set of types."""


@dataclasses.dataclass(frozen=True)
class Findings:
    failed: dict[str, str]
    """How each kernel differed, by name."""
    unreached: list[str]
    passes_offsets: bool
    """How awkward groups the strings to sort: see `_string_groups`."""


def test_kernels(foreign: frozenset[_kernels.Key]) -> Findings:
    """Tests those of awkward-cpp, but for the `foreign` ones. Serrate must not be installed."""
    keys: defaultdict[str, list[_kernels.Key]] = defaultdict(list)
    for key in _upstream.table():
        if key not in foreign:
            keys[key[0]].append(key)
    calls = _record(foreign)
    passes_offsets = _passes_offsets(calls)
    failed, unreached = {}, []
    for name in sorted(keys):
        try:
            verdicts = set(_verdicts(keys[name], calls, passes_offsets)) - {_ledger.EXEMPT}
        except Exception as error:
            verdicts = {repr(error)}
        if not verdicts:
            unreached.append(name)
        elif differences := verdicts - {_ledger.AGREES}:
            failed[name] = min(differences)
    return Findings(failed, unreached, passes_offsets)


def _record(foreign: frozenset[_kernels.Key]) -> Calls:
    calls: Calls = defaultdict(list, samples.direct_calls())
    thread = threading.get_ident()

    def keep(key: _kernels.Key, *arguments: object) -> _kernels.Outcome:
        calls[key].append(_check.copy_arguments(_kernels.signatures()[key][1], arguments, margin=0))
        return _kernels.SUCCESS

    def recording(original: Function) -> Function:
        def __getitem__(backend: object, key: _kernels.Key) -> Any:
            theirs = original(backend, key)
            is_ours = key in _kernels.signatures() and key not in foreign
            if threading.get_ident() != thread or not is_ours or len(calls[key]) >= MOST_CALLS:
                return theirs

            def kernel(*arguments: object) -> Any:
                _kernels.for_awkward(key, functools.partial(keep, key))(*arguments)
                return theirs(*arguments)

            return kernel

        return __getitem__

    changes = _changes.Changes()
    changes.wrap(*_hooks.HOST_KERNELS.place(), recording)
    try:
        samples.run_all()
    finally:
        changes.undo()
    return calls


def _passes_offsets(calls: Calls) -> bool:
    """There is one offset more than the number that follows them, and one parent for each."""
    for key, recorded in calls.items():
        if key[0] == _string_groups.KERNEL and recorded:
            _, groups, count, *_ = recorded[0]
            return bool(len(groups) == count + 1)
    return _versions.series() >= (2, 16)


def _verdicts(keys: list[_kernels.Key], calls: Calls, passes_offsets: bool) -> Iterator[str]:
    """For the keys of one kernel."""
    every_call = [arguments for key in keys for arguments in calls[key]]
    for key in keys:
        parameters = _kernels.signatures()[key][1]
        ours = _kernels.bare(_extension.host, key)
        upstream = _upstream.kernel(key, passes_offsets)

        def replay(*arguments: object) -> object:
            return _check.compare(key, ours, upstream, arguments)[1]  # noqa: B023

        run: Function = replay
        if passes_offsets and key[0] == _string_groups.KERNEL:
            run = _string_groups.taking_offsets(replay)
        for arguments in calls[key] or every_call:
            if (converted := _convert(arguments, parameters)) is None:
                continue
            yield (verdict := str(run(*converted)))
            if not calls[key] and verdict != _ledger.EXEMPT:
                break


def _convert(arguments: list[Any], parameters: list[_extension.Parameter]) -> list[Any] | None:
    """Copies in the types of the parameters, or None if that would change an input."""
    converted: list[Any] = []
    for value, (_, role, dtype) in zip(arguments, parameters, strict=True):
        if role.startswith("table"):
            converted.append([row.copy() for row in value])
            continue
        original = np.asarray(value)
        with np.errstate(all="ignore"):
            items = original.astype(dtype)
        if role != "out" and items.dtype != original.dtype and not (items == original).all():
            return None
        converted.append(items.item() if role == "scalar" else items)
    return converted
