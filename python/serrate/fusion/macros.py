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


class _Step(NamedTuple):
    """Arrays go by number: the arguments come first, and then the result of each step."""

    head: Head
    operands: list[int]
    behavior_from: int | None
    errstate: dict[str, Any] | None


@dataclasses.dataclass
class _Macro:
    steps: dict[int, _Step]
    result: int

    def replay(self, scope: Scope, arguments: Sequence[Array]) -> Array:
        arrays = dict(enumerate(arguments))
        for number, (head, places, source, errstate) in self.steps.items():
            operands = [arrays[place] for place in places]
            context = None if source is None else Context(arrays[source]._behavior, None)
            if errstate is None:
                arrays[number] = recorder.record(scope, head, operands, context)
            else:
                with np.errstate(**errstate):
                    arrays[number] = recorder.record(scope, head, operands, context)
        return arrays[self.result]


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
    arrays = [*arguments, *(x.result for x in tape)]
    numbers = {id(array): number for number, array in enumerate(arrays)}
    steps, wanted = {}, [result]
    while wanted:
        number = numbers.get(id(wanted.pop()))
        if number is None:
            return None
        if number < len(arguments) or number in steps:
            continue
        head, operands, context, errstate, _ = tape[number - len(arguments)]
        source = context and _source_of(context, arrays[:number])
        if context is not None and source is None:
            return None
        places = [numbers.get(id(operand), -1) for operand in operands]
        steps[number] = _Step(head, places, source, None if head[0] is FieldAccess else errstate)
        wanted += [*operands, *([] if source is None else [arrays[source]])]
    return _Macro(dict(sorted(steps.items())), numbers[id(result)])


def _source_of(context: Context, earlier: list[Any]) -> int | None:
    """The latest array whose behaviour a call has been given, and which it has no attrs beside."""
    found = [k for k, x in enumerate(earlier) if getattr(x, "_behavior", None) is context.behavior]
    return found[-1] if found and context.attrs is None else None
