"""Compares the installed awkward with the one that the hooks were written for."""

import ctypes
import dataclasses
import functools
import importlib.metadata
from typing import Any

import awkward
import awkward_cpp.cpu_kernels
import numpy as np

from serrate import _extension, _hooks, _kernels

AWKWARD_SERIES = "2.15"
AWKWARD_CPP = "59"

KNOWN_AWKWARD = "2.15.1"
"""The release that the hooks' digests come from. It needs no comparing."""

_POINTER_DEPTHS = {"scalar": 0, "in": 1, "out": 1, "in_out": 1, "table_in": 2, "table_out": 2}


@dataclasses.dataclass(frozen=True)
class Match:
    hooks: tuple[_hooks.Hook, ...]
    foreign_hooks: tuple[_hooks.Hook, ...] = ()
    foreign_kernels: frozenset[_kernels.Key] = frozenset()
    """Awkward's kernels that Serrate lacks, or has with another signature."""
    refusal: str = ""
    """Why the versions are not supported, if they are not."""


@functools.cache
def found() -> tuple[str, str]:
    """The versions of awkward and awkward-cpp. To read the second takes a millisecond."""
    return awkward.__version__, importlib.metadata.version("awkward-cpp")


def compare() -> Match:
    version, cpp = found()
    wanted = [hook for hook in _hooks.HOOKS if _extension.has_cuda() or not hook.cuda_only]
    if (version, cpp) == (KNOWN_AWKWARD, AWKWARD_CPP):
        return Match(tuple(wanted))

    hooks = tuple(hook for hook in wanted if hook.found_digest() == hook.digest)
    theirs = awkward_cpp.cpu_kernels.kernel
    has_tables = _hooks.ADDRESSES in hooks
    foreign = frozenset(key for key in theirs if not serves(key, theirs[key], has_tables))
    if _hooks.HOST_KERNELS not in hooks:
        foreign = frozenset(theirs)
    refusal = ""
    if not version.startswith(f"{AWKWARD_SERIES}.") or cpp != AWKWARD_CPP:
        refusal = (
            f"Serrate supports awkward {AWKWARD_SERIES} with awkward-cpp {AWKWARD_CPP}, but this "
            f"is awkward {version} with awkward-cpp {cpp}. {len(theirs) - len(foreign)} of its "
            f"{len(theirs)} kernel signatures and {len(hooks)} of Serrate's {len(wanted)} hooks "
            "match: to use those, untested, pass any_version=True or --any-version."
        )
    return Match(hooks, tuple(hook for hook in wanted if hook not in hooks), foreign, refusal)


def serves(key: _kernels.Key, function: Any, has_tables: bool) -> bool:
    """Whether Serrate has a kernel with the signature of that ctypes function."""
    if key not in _kernels.signatures():
        return False
    ours = [(_POINTER_DEPTHS[role], dtype) for _, role, dtype in _kernels.signatures()[key][1]]
    if not has_tables and any(depth == 2 for depth, _ in ours):
        return False
    return ours == [_describe(ctype) for ctype in function.argtypes]


def _describe(ctype: Any) -> tuple[int, str]:
    """How many times it is a pointer, and to what."""
    depth = 0
    while issubclass(ctype, ctypes._Pointer):
        depth, ctype = depth + 1, ctype._type_
    return depth, np.dtype(ctype).name
