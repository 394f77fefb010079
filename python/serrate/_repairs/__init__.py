"""Repairs of the faults in awkward's Python, which no kernel can mend."""

import functools

from serrate._repairs.repair import Patch, Repair

__all__ = ["REPAIRS", "Patch", "Repair", "needed"]

REPAIRS: tuple[Repair, ...] = ()


@functools.cache
def needed() -> tuple[Repair, ...]:
    """Those whose probe the installed awkward fails. The first call must find it untouched."""
    return tuple(repair for repair in REPAIRS if not repair.probe())
