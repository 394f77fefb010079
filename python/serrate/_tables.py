"""Finds the arrays behind a table of addresses.

Awkward passes a table as bare addresses. It has taken each from `Index.ptr`, and must hold that
index in a variable during the call, or the memory would be freed. Serrate looks for the indices
among its callers' variables, and so knows the true extent of every row. That needs nothing from
before the call, so it works if Serrate is installed in the middle of an operation.
"""

import inspect
from collections.abc import Iterable, Iterator
from typing import Any

import awkward as ak
import numpy as np


def rows(table: Any) -> list[Any]:
    """The arrays whose addresses `table` holds: an array, or a ctypes pointer to one."""
    addresses = getattr(table, "_arr", table).tolist()
    found: dict[int, Any] = {}
    frame = inspect.currentframe()
    while not found.keys() >= set(addresses):
        if frame is None or (frame := frame.f_back) is None:
            raise ValueError(
                "a table holds an address that did not come from Index.ptr, "
                "or whose index no caller holds"
            )
        for index in filter(_may_be_a_row, _indices(list(frame.f_locals.values()))):
            address = index.ptr
            # Arrays that share an address are views of one buffer.
            if address not in found or len(index.data) > len(found[address]):
                found[address] = index.data
    return [found[address] for address in addresses]


def _indices(variables: Iterable[object]) -> Iterator[Any]:
    """Those that are indices, or are in a list of indices."""
    for value in variables:
        for item in value if type(value) is list else [value]:
            if not isinstance(item, ak.index.Index):
                break
            yield item


def _may_be_a_row(index: Any) -> bool:
    """Rows are int64, and an empty array of any type may share their address. To ask for that of
    a virtual array would read it."""
    if index.dtype != np.int64 or not index.nplike.known_data:
        return False
    is_concrete = isinstance(index.data, index.nplike.ndarray)
    return is_concrete or getattr(index.data, "is_materialized", False)
