"""Repairs of the faults in awkward's Python, which no kernel can mend.

Each is applied only if the installed awkward fails its probe, so it retires when upstream mends the
fault. `repair.py` says what one is made of; `tests/python/oracle` looks for the next.
"""

import functools
from types import ModuleType

from serrate._repairs import (
    arrow,
    bounds,
    broadcasting,
    categories,
    columns,
    identities,
    jagged,
    merging,
    missing,
    moments,
    nans,
    offsets,
    slicing,
    sorting,
    surplus,
    tuples,
    unions,
    virtual,
    where,
)
from serrate._repairs.repair import Patch, Repair

__all__ = ["ARROW_ENTRIES", "ARROW_REPAIRS", "REPAIRS", "Patch", "Repair", "needed"]


def _in(*modules: ModuleType) -> tuple[Repair, ...]:
    values = (value for module in modules for value in vars(module).values())
    return tuple(value for value in values if isinstance(value, Repair))


REPAIRS = (
    *_in(bounds, slicing, jagged),
    *_in(columns, sorting, identities, nans, moments),
    *_in(broadcasting, unions, where),
    *_in(missing, merging, tuples, categories, virtual),
    *_in(offsets, surplus),
)
"""Where two patch one function the later runs first, so those that normalise a layout come last."""

ARROW_REPAIRS = _in(arrow)
"""These need pyarrow, which is slow to import. They wait for a call of one of `ARROW_ENTRIES`."""

ARROW_ENTRIES = "operations.ak_from_arrow:_impl", "contents:Content.to_arrow"


@functools.cache
def needed(repairs: tuple[Repair, ...] = REPAIRS) -> tuple[Repair, ...]:
    """Those whose probe the installed awkward fails. The first call must find them not applied."""
    return tuple(repair for repair in repairs if not repair.passes())
