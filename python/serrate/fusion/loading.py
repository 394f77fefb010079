"""Loads the virtual buffers that a plan needs."""

import inspect
from typing import Any

from serrate import _reading
from serrate.fusion.memory import Buffer, is_unloaded


def load_side_by_side(buffers: list[Buffer]) -> None:
    """Only coffea's columns of ROOT files. Any other reader may not expect threads."""
    columns = {id(x): x for x in buffers if is_unloaded(x) and _is_branch(x)}.values()
    if len(columns) > 1 and (pool := _reading.pool_for("columns")):
        for column in columns:
            _ = column.shape  # That loads the offsets, which several of them share.
        list(pool.map(lambda column: column.materialize(), columns))


def _is_branch(buffer: Buffer) -> bool:
    reader: Any = getattr(getattr(buffer, "_generator", None), "__awkward_raw_generator__", None)
    function = getattr(reader, "func", None)
    if not inspect.isfunction(function) or function.__module__ != "coffea.nanoevents.mapping.base":
        return False
    mapping = inspect.getclosurevars(function).nonlocals.get("self")
    has_cache = getattr(mapping, "_buffer_cache", True) is not None
    return type(mapping).__name__ == "UprootSourceMapping" and not has_cache
