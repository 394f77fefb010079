"""Finds the arrays behind a table of addresses.

Awkward passes a table as bare addresses, each of which it has just taken from `Index.ptr`. Serrate
notes those indices, and so knows the true extent of every row.
"""

import threading
from typing import Any
from weakref import WeakValueDictionary

from awkward.index import Index


class _Noted(threading.local):
    def __init__(self) -> None:
        self.by_address_and_id: WeakValueDictionary[tuple[int, int], Index] = WeakValueDictionary()


_noted = _Noted()


def note_address(index: Index) -> int:
    """Stands in for `Index.ptr`."""
    address: int = index.nplike.memory_ptr(index.data)
    if index.nplike.known_data:
        _noted.by_address_and_id[address, id(index)] = index
    return address


def rows(table: Any, *, forget: bool) -> list[Any]:
    """The arrays whose addresses `table` holds: an array, or a ctypes pointer to one.

    `forget` suits outputs, which serve one call but live as long as its result.
    """
    addresses = getattr(table, "_arr", table).tolist()
    found: dict[int, list[Index]] = {address: [] for address in addresses}
    for key, index in list(_noted.by_address_and_id.items()):
        if key[0] in found:
            found[key[0]].append(index)
            if forget:
                del _noted.by_address_and_id[key]
    if not all(found.values()):
        raise ValueError("a table holds an address that did not come from Index.ptr in this thread")
    # Indices that share an address are views of one buffer.
    return [max(found[address], key=len).data for address in addresses]
