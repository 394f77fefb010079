"""Finds the arrays behind a table of addresses.

Awkward passes a table as bare addresses, each of which it has just taken from `Index.ptr`. Serrate
notes those indices, and so knows the true extent of every row.
"""

import threading
import weakref
from typing import Any

_MOST_NOTES = 1024
"""Beyond so many, those of indices that are gone are dropped without waiting for a table."""


class _Noted(threading.local):
    def __init__(self) -> None:
        self.by_address_and_id: dict[tuple[int, int], weakref.ref[Any]] = {}


_noted = _Noted()


def note_address(index: Any) -> int:
    """Stands in for `Index.ptr`."""
    address: int = index.nplike.memory_ptr(index.data)
    if index.nplike.known_data:
        notes = _noted.by_address_and_id
        notes[address, id(index)] = weakref.ref(index)
        if len(notes) > _MOST_NOTES:
            _noted.by_address_and_id = {k: note for k, note in notes.items() if note() is not None}
    return address


def rows(table: Any, *, forget: bool) -> list[Any]:
    """The arrays whose addresses `table` holds: an array, or a ctypes pointer to one.

    `forget` suits outputs, which serve one call but live as long as its result.
    """
    addresses = getattr(table, "_arr", table).tolist()
    found: dict[int, Any] = {}
    kept = {}
    for key, note in _noted.by_address_and_id.items():
        if (index := note()) is None:
            continue
        address, data = key[0], index.data
        is_wanted = address in addresses
        # Indices that share an address are views of one buffer.
        if is_wanted and (address not in found or len(data) > len(found[address])):
            found[address] = data
        if not (is_wanted and forget):
            kept[key] = note
    _noted.by_address_and_id = kept
    try:
        return [found[address] for address in addresses]
    except KeyError:
        raise ValueError(
            "a table holds an address that did not come from Index.ptr in this thread"
        ) from None
