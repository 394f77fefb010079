"""Finds the arrays behind a table of addresses.

Awkward passes a table as bare addresses, each of which it has just taken from `Index.ptr`. Serrate
notes their arrays, and so knows the true extent of every row.
"""

import threading
import weakref
from typing import Any

_MOST_NOTES = 1024
"""Beyond so many, those of arrays that are gone are dropped without waiting for a table."""


class _Noted(threading.local):
    def __init__(self) -> None:
        self.by_address_and_id: dict[tuple[int, int], weakref.ref[Any]] = {}


_noted = _Noted()


def note_address(index: Any) -> int:
    """Stands in for `Index.ptr`."""
    data, nplike = index.data, index.nplike
    address: int = nplike.memory_ptr(data)
    if nplike.known_data:
        notes = _noted.by_address_and_id
        notes[address, id(data)] = weakref.ref(data)
        if len(notes) > _MOST_NOTES:
            _noted.by_address_and_id = {k: note for k, note in notes.items() if note() is not None}
    return address


def rows(table: Any, forget: bool) -> list[Any]:
    """The arrays whose addresses `table` holds: an array, or a ctypes pointer to one.

    `forget` suits outputs, which serve one call but live as long as its result.
    """
    addresses = getattr(table, "_arr", table).tolist()
    notes = _noted.by_address_and_id
    found: dict[int, Any] = {}
    for key in list(notes):
        address, data = key[0], notes[key]()
        if data is not None:
            if address not in addresses:
                continue
            # Arrays that share an address are views of one buffer.
            if address not in found or len(data) > len(found[address]):
                found[address] = data
        if forget or data is None:
            del notes[key]
    try:
        return list(map(found.__getitem__, addresses))
    except KeyError:
        raise ValueError(
            "a table holds an address that did not come from Index.ptr in this thread"
        ) from None
