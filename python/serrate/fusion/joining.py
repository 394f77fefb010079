"""Concatenates flat numbers by plain copies, on all threads. CuPy compiles nothing for those."""

import copy
import functools
from typing import Any

import awkward as ak
import numpy as np

from serrate import _operations
from serrate.fusion import functions, kinds, steps
from serrate.fusion.functions import BOOL
from serrate.fusion.kinds import Shape
from serrate.fusion.lowering.common import expect
from serrate.fusion.nodes import AcrossRows
from serrate.fusion.recording import Recording
from serrate.fusion.values import Numbers, Option, Value

_Part = tuple[Value, Shape]


def of_numbers(recording: Recording, parts: list[_Part], result: Shape) -> AcrossRows | None:
    """None unless all parts are numbers of the result's type, some of which may be missing."""
    numbers = _below_option(result)
    leaves = [numbers, *(_below_option(shape) for _, shape in parts)]
    if any(x.tag != "numbers" or x.dtype != numbers.dtype for x in leaves):
        return None
    if result is numbers:
        return AcrossRows(parts, functools.partial(_joined, numbers))
    if not result.has_index:
        return None
    flags = kinds.kind_of(ak.contents.NumpyArray(np.empty(0, BOOL))).shape
    items, masks = zip(*(_with_mask(recording, value) for value, _ in parts), strict=True)
    both = [(x, numbers) for x in items] + [(x, flags) for x in masks]
    return AcrossRows(both, functools.partial(_joined_with_masks, result, flags))


def _below_option(shape: Shape) -> Shape:
    return shape.content if shape.tag == "option" else shape


def _with_mask(recording: Recording, value: Value) -> tuple[Value, Value]:
    """A number for each row, and whether it is present."""
    if type(value) is not Option or value.mask is None:
        numbers = value.content if type(value) is Option else value
        return numbers, functions.filled(recording, np.True_, value.domain)
    present = expect(value.content, Numbers)
    spread = Numbers(steps.spread(present.column, value.mask), present.dtype, value.domain)
    return spread, Numbers(value.mask, BOOL, value.domain)


def _joined(shape: Shape, layouts: list[Any]) -> Any:
    backend, stop = layouts[0].backend, 0
    data = backend.nplike.empty(sum(x.length for x in layouts), dtype=shape.dtype)
    for layout in layouts:
        start, stop = stop, stop + layout.length
        _operations.host.copy(data[start:stop], backend.nplike.asarray(layout.materialize().data))
    return ak.contents.NumpyArray(data, parameters=copy.copy(shape.parameters), backend=backend)


def _joined_with_masks(shape: Shape, flags: Shape, layouts: list[Any]) -> Any:
    count = len(layouts) // 2
    items, mask = _joined(shape.content, layouts[:count]), _joined(flags, layouts[count:])
    index = ak.index.Index8(mask.data.view(np.int8), nplike=mask.backend.nplike)
    masked = ak.contents.ByteMaskedArray(index, items, True, parameters=copy.copy(shape.parameters))
    return masked.to_IndexedOptionArray64()
