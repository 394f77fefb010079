"""Loads the virtual buffers that a plan needs."""

import inspect
from typing import Any

from serrate import _reading
from serrate.fusion.buffers import Buffer, is_unloaded


def load_branches(buffers: list[Buffer]) -> None:
    """Loads those that are coffea's columns of ROOT files, side by side if there are threads.

    Any other reader may not expect threads, or may use the arrays of the scope.
    """
    columns = {id(x): x for x in buffers if is_unloaded(x) and _is_branch(x)}.values()
    for column in columns:
        _ = column.shape  # That loads the offsets, which several of them share.
    pool = _reading.pool_for("columns") if len(columns) > 1 else None
    list((pool.map if pool else map)(lambda column: column.materialize(), columns))


def _is_branch(buffer: Buffer) -> bool:
    generator = _captured(getattr(buffer, "_generator", None), "generator")
    function = getattr(getattr(generator, "__awkward_raw_generator__", None), "func", None)
    mapping = _captured(function, "self")
    has_cache = getattr(mapping, "_buffer_cache", True) is not None
    return type(mapping).__name__ == "UprootSourceMapping" and not has_cache


def _captured(function: object, name: str) -> Any:
    """A variable of a closure, or None."""
    if not inspect.isfunction(function):
        return None
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    return cells[name].cell_contents if name in cells else None
