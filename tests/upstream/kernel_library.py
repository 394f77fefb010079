"""Stands in for awkward-cpp's ctypes library, as its generated kernel tests use it."""

import ctypes
from collections.abc import Callable
from typing import Any

import awkward_cpp.cpu_kernels
import numpy as np

from serrate import _extension, _kernels, _string_groups, _versions


class KernelLibrary:
    def __init__(self, module: _extension.Extension) -> None:
        self._module = module
        self._keys = {f.__name__: key for key, f in awkward_cpp.cpu_kernels.kernel.items()}
        self._matrix = np.empty((0, 0), np.int64)

    def install(self) -> None:
        as_ctypes = np.ctypeslib.as_ctypes

        # A test makes a table from the rows of a matrix, which alone knows their extents.
        def note_matrix(matrix: np.ndarray) -> Any:
            self._matrix = matrix
            return as_ctypes(matrix)

        np.ctypeslib.as_ctypes = note_matrix
        awkward_cpp.cpu_kernels.lib = self

    def __getattr__(self, symbol: str) -> Callable[..., _kernels.Outcome]:
        if symbol not in self._keys:
            raise AttributeError(symbol)
        key = self._keys[symbol]
        if key[0] == _string_groups.KERNEL and _versions.series() >= (2, 16):
            with_parents = _kernels.bare(self._module, _string_groups.key_with_parents(key))
            kernel = _string_groups.taking_offsets(with_parents)
        else:
            kernel = _kernels.bare(self._module, key)
        return lambda *arguments: kernel(*map(self._view, arguments))

    def _view(self, argument: Any) -> object:
        if isinstance(argument, ctypes.Array):
            return np.ctypeslib.as_array(argument)
        if not isinstance(argument, ctypes._Pointer):
            return argument
        rows = list(self._matrix)
        for place, row in enumerate(rows):
            assert row.size == 0 or ctypes.addressof(argument[place].contents) == row.ctypes.data
        return rows
