"""Calls a library's pure function once for each types of arrays, and then repeats what it recorded.

Vector's `jets.pt` takes five operations and much Python to find that it is one field.
"""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import awkward as ak
import numpy as np

from serrate.fusion import float_errors, recorder
from serrate.fusion.nodes import Array, kind_of_array
from serrate.fusion.operations import FieldAccess, Head
from serrate.fusion.outcomes import Context
from serrate.fusion.scope import Scope, Taped

MOST_MACROS = 2048


Place = tuple[int, int]
"""Of an array: the number of a step, and of one of its results. The arguments are step 0."""


class _Step(NamedTuple):
    head: Head
    operands: list[Place]
    behavior_from: Place | None
    errstate: dict[str, Any] | None


def _as_sequence(result: Any) -> Sequence[Array]:
    return result if type(result) in (list, tuple) else [result]


@dataclasses.dataclass
class _Macro:
    steps: dict[int, _Step]
    result: Place

    def replay(self, scope: Scope, arguments: Sequence[Array]) -> Array:
        arrays = {0: arguments}
        for number, (head, places, source, errstate) in self.steps.items():
            operands = [arrays[step][k] for step, k in places]
            context = source and Context(arrays[source[0]][source[1]]._behavior, None)
            if errstate is None:
                result = recorder.record(scope, head, operands, context)
            else:
                with np.errstate(**errstate):
                    result = recorder.record(scope, head, operands, context)
            arrays[number] = _as_sequence(result)
        return arrays[self.result[0]][self.result[1]]


_macros: dict[tuple[object, ...], _Macro | None] = {}


def call(
    scope: Scope, function: Callable[..., Any], arguments: Sequence[Any], state: object
) -> Any:
    """What the function does must follow from `state`, and its arrays' types and classes."""
    key: list[object] = [function, state, float_errors.current_policy()]
    for place, array in enumerate(arguments):
        if not isinstance(array, ak.Array):
            return function(*arguments)
        is_repeat = place > 0 and array is arguments[0]
        key += type(array), kind_of_array(array), array._behavior is None, is_repeat
    macro = _macros.get(known := tuple(key))
    if macro is not None:
        return macro.replay(scope, arguments)
    if known in _macros or scope.tape is not None or len(arguments) > 2:
        return function(*arguments)
    tape = scope.tape = []
    try:
        result = function(*arguments)
    finally:
        scope.tape = None
    if len(_macros) >= MOST_MACROS:
        _macros.clear()
    _macros[known] = _from_tape(tape, arguments, result)
    return result


def _from_tape(tape: list[Taped], arguments: Sequence[Array], result: object) -> _Macro | None:
    """None if the result has come about in any other way than by operations on arrays."""
    made = [arguments, *(_as_sequence(x.result) for x in tape)]
    arrays = {(step, k): array for step, own in enumerate(made) for k, array in enumerate(own)}
    places = {id(array): place for place, array in arrays.items()}
    steps, wanted = {}, [result]
    while wanted:
        if (place := places.get(id(wanted.pop()))) is None:
            return None
        number = place[0]
        if number == 0 or number in steps:
            continue
        head, operands, context, errstate, _ = tape[number - 1]
        source = None
        if context is not None:  # The latest array with that behaviour is the likeliest source.
            sources = [
                at for at, x in arrays.items() if at[0] < number and x._behavior is context.behavior
            ]
            if not sources or context.attrs is not None:
                return None
            source = sources[-1]
            wanted.append(arrays[source])
        own = [places.get(id(operand), (0, 0)) for operand in operands]
        steps[number] = _Step(head, own, source, None if head[0] is FieldAccess else errstate)
        wanted += operands
    return _Macro(dict(sorted(steps.items())), places[id(result)])
