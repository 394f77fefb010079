"""Turns awkward's key of a kernel into a function with the manners of its CPU kernels."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import awkward as ak
import numpy as np

from serrate import _extension, _tables

Key = tuple[Any, ...]
"""A kernel's name, and then the NumPy type of each of its buffers."""

NONE = 2**63 - 1

OUTSIDE = "a length, offset or index reaches outside its buffer"

UNCHECKED = frozenset(
    {
        "awkward_NumpyArray_pad_zero_to_length",
        "awkward_NumpyArray_prepare_utf8_to_utf32_padded",
        "awkward_NumpyArray_utf8_to_utf32_padded",
    }
)
"""Awkward discards what these return, so they raise their errors."""


@dataclasses.dataclass(frozen=True)
class Outcome:
    """What awkward reads from a kernel's result."""

    str: bytes | None = None
    filename: bytes | None = None
    id: int = NONE
    attempt: int = NONE


SUCCESS = Outcome()


def failure(name: str, message: str, cpp_name: str, identity: int, attempt: int) -> Outcome:
    source = f"(serrate::{cpp_name}, in place of {name}.cpp)"
    return Outcome(message.encode(), source.encode(), identity, attempt)


@functools.cache
def signatures() -> dict[Key, tuple[int, list[_extension.Parameter]]]:
    """For each key, the place of its signature among the kernel's, and that signature."""
    table = {}
    for name, choices in _extension.host.catalog().items():
        for place, parameters in enumerate(choices if _extension.is_upstream(name) else []):
            types = [np.dtype(dtype).type for _, role, dtype in parameters if role != "scalar"]
            table[(name, *types)] = place, parameters
    return table


@functools.cache
def names() -> frozenset[str]:
    return frozenset(key[0] for key in signatures())


def bare(module: _extension.Extension, key: Key) -> Callable[..., Outcome]:
    """The kernel, which takes a table as a list of arrays. Raises KeyError if there is none."""
    place, _ = signatures()[key]
    return module.kernel(key[0], place, SUCCESS, functools.partial(failure, key[0]))


def for_awkward(key: Key, kernel: Callable[..., Outcome]) -> Callable[..., Outcome]:
    """The bare kernel as awkward calls it."""
    tables = [place for place, (_, role, _) in enumerate(signatures()[key][1]) if "table" in role]

    def raising(*arguments: object) -> Outcome:
        outcome = kernel(*arguments)
        ak._backends.numpy.NumpyBackend.instance().maybe_kernel_error(outcome)
        return outcome

    def with_tables(*arguments: object) -> Outcome:
        values = list(arguments)
        for place in tables:
            values[place] = _tables.rows(values[place])
        return kernel(*values)

    if key[0] in UNCHECKED:
        return raising
    return with_tables if tables else kernel
