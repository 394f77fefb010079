"""Ufuncs and reducers that a behaviour defines on records, such as the `+` of two vectors.

Awkward calls an overload with flat arrays, from below all lists and options. So does a scope, with
pending ones. The overload's own operations are then recorded as any others.
"""

from collections.abc import Sequence
from typing import Any

import awkward as ak
import numpy as np

from serrate.fusion import functions, recorder
from serrate.fusion.kinds import Shape
from serrate.fusion.lowering.broadcasting import Results, broadcast
from serrate.fusion.lowering.common import on_numbers
from serrate.fusion.nodes import Array, kind_of_array
from serrate.fusion.operations import Operation
from serrate.fusion.recording import Recording
from serrate.fusion.scope import Scope
from serrate.fusion.templates import NUMBER_TYPES, is_buffer
from serrate.fusion.values import VALUE_TYPES, Lists, Numbers, Option, Value


def _packed(array: Array) -> Array:
    """Awkward may pass on items that no list has, and a scope does not."""
    return ak.to_packed(array) if array._layout.backend.nplike.known_data else array


class Leaves(Operation):
    """Gives an overload's flat arrays, and then a *frame*: the lists and options above them."""

    def __init__(self, signature: tuple[Any, ...]) -> None:
        self._signature, self.name = signature, f"numpy.{signature[0].__name__}"

    def unfused(self, operands: list[Any], context: dict[str, Any]) -> Any:
        leaves: list[Any] = []

        def note(*inner: Any) -> Any:
            leaves[:] = (x._layout for x in inner if isinstance(x, ak.Array))
            backend = leaves[0].backend
            flags = backend.nplike.zeros(leaves[0].length, dtype=np.bool_)
            return ak.contents.NumpyArray(flags, backend=backend)

        noting = {self._signature: note}
        stand_ins = [
            ak.Array(_packed(x), behavior=noting) if isinstance(x, ak.Array) else x
            for x in operands
        ]
        frame, behavior = self._signature[0](*stand_ins), ak._behavior.behavior_of(*operands)
        frame.behavior = behavior
        return (*(ak.Array(leaf, behavior=behavior) for leaf in leaves), frame)

    def lower(self, recording: Recording, operands: list[Any]) -> Sequence[Value]:
        leaves: list[Value] = []

        def note(inner: list[Any], _: int) -> Results | None:
            if any(type(x) is Lists or type(x) is Option for x in inner):
                return None
            leaves.extend(x for x in inner if type(x) in VALUE_TYPES)
            return [functions.filled(recording, False, leaves[0].domain)]

        frame = broadcast(recording, operands, note, like_numpy=True)
        return [*leaves, *frame]


class Framing(Operation):
    """Puts a flat array in place of the numbers of a frame, which is its first operand."""

    name = "a behaviour's result"
    aligns = False

    def unfused(self, operands: list[Any], context: dict[str, Any]) -> Any:
        frame, items = _packed(operands[0]), operands[1]._layout

        def replace(layouts: Any, **_: object) -> Any:
            return items if layouts[0].is_numpy else None

        # With two arrays, awkward leaves out the missing items on the way.
        framed = ak.transform(replace, frame, frame, numpy_to_regular=True, highlevel=False)
        return ak.Array(framed, behavior=frame._behavior, attrs=frame._attrs)

    def lower(self, recording: Recording, operands: list[Any]) -> Sequence[Value]:
        frame, items = operands

        def replace(numbers: Numbers) -> Value:
            recording.reason = "a behaviour's result has rows of its own"
            return recording.moved_to(numbers.domain, items, self.operand_shapes[1])

        return [on_numbers(frame, replace)]


def _name_of(leaf: Shape) -> object:
    """As a behaviour's keys have it."""
    return leaf.dtype.type if leaf.tag == "numbers" else leaf.record_name


def call_ufunc(scope: Scope, ufunc: np.ufunc, operands: Sequence[Any]) -> Any:
    """None unless a behaviour has this very ufunc for the records among the operands."""
    arrays, names = [], []
    for operand in operands:
        if isinstance(operand, ak.Array):
            arrays.append(operand)
            names.append(_name_of(kind_of_array(operand).shape.leaf))
        elif is_buffer(operand) or type(operand) in NUMBER_TYPES:
            names.append(operand.dtype.type if is_buffer(operand) else type(operand))
        else:
            return None
    signature, behavior = (ufunc, *names), ak._behavior.behavior_of(*arrays)
    overload = ak._behavior.find_ufunc(behavior, signature)
    if overload is None or _has_catch_all(behavior, ufunc, names):
        return None
    *leaves, frame = recorder.record(scope, (Leaves, signature), operands)
    answer = overload(*[x if type(x) in NUMBER_TYPES else leaves.pop(0) for x in operands])
    results = answer if type(answer) is tuple else (answer,)
    if not all(isinstance(x, ak.Array) for x in results):
        return None
    framed = tuple(recorder.record(scope, (Framing,), (frame, x)) for x in results)
    return framed if len(framed) > 1 else framed[0]


def _has_catch_all(behavior: Any, ufunc: np.ufunc, names: list[object]) -> bool:
    """Awkward may call such a function before it has come down to all the leaves."""
    keys = [(kind, name) for kind in (ufunc, np.ufunc) for name in names if len(names) > 1]
    return any(key in ak.behavior or (behavior and key in behavior) for key in keys)


def call_reducer(
    scope: Scope, function: Any, positional: tuple[Any, ...], keywords: dict[str, Any]
) -> Any:
    """None unless it is a plain call on plain lists of records, for which a behaviour has it."""
    array = positional[0] if len(positional) == 1 else None
    if not isinstance(array, ak.Array) or keywords not in ({"axis": 1}, {"axis": -1}):
        return None
    shape = kind_of_array(array).shape
    if shape.tag != "lists" or shape.size is not None or shape.parameters or array.named_axis:
        return None
    if function not in _UNMASKED or shape.content.record_name is None or shape.depths != {2}:
        return None
    key = function, shape.content.record_name
    overload = ak._behavior.overlay_behavior(array._behavior).get(key)
    answer = overload and overload(array, False)
    if not isinstance(answer, ak.Array) or kind_of_array(answer).shape.tag == "option":
        return None
    return recorder.record(scope, (Framing,), (ak.num(array), answer))


_UNMASKED = frozenset({ak.sum, ak.prod, ak.any, ak.all, ak.count, ak.count_nonzero})
"""The reducers whose `mask_identity` is off by default."""
