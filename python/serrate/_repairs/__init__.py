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
    concatenation,
    conversions,
    identities,
    jagged,
    merging,
    missing,
    moments,
    nans,
    offsets,
    rows,
    runs,
    slicing,
    sorting,
    surplus,
    tuples,
    unions,
    virtual,
    where,
)
from serrate._repairs.repair import Patch, Repair

__all__ = ["REPAIRS", "Patch", "Repair", "needed"]


def _in(*modules: ModuleType) -> tuple[Repair, ...]:
    values = (value for module in modules for value in vars(module).values())
    return tuple(value for value in values if isinstance(value, Repair))


REPAIRS = (
    *_in(bounds, slicing, rows, jagged),
    *_in(columns, sorting, identities, nans, moments),
    *_in(broadcasting, unions, where),
    *_in(missing, merging, concatenation, tuples, runs, conversions, categories, virtual),
    *(_in(arrow) if arrow.pyarrow else ()),
    *_in(offsets, surplus),
)
"""Where two patch one function the later runs first, so those that normalise a layout come last."""


@functools.cache
def needed() -> tuple[Repair, ...]:
    """Those whose probe the installed awkward fails. The first call must find none applied."""
    return tuple(repair for repair in REPAIRS if not repair.passes())
