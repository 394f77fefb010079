"""Records a library's function of flat NumPy arrays, by calling it on stand-ins for those."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from serrate.fusion import float_errors, functions, steps
from serrate.fusion.lowering import arithmetic
from serrate.fusion.recording import Recording
from serrate.fusion.steps import Column
from serrate.fusion.values import DType, Numbers, UnfusableError


class _StandIn(np.lib.mixins.NDArrayOperatorsMixin):
    def __init__(self, recording: Recording, numbers: Numbers) -> None:
        self.recording, self.numbers = recording, numbers

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        if method != "__call__" or keywords or ufunc.nout > 1 or ufunc.signature:
            return NotImplemented
        [result] = functions.apply(self.recording, ufunc, list(map(_unwrapped, inputs)))
        return _StandIn(self.recording, result)

    def __array_function__(
        self, function: Any, _: object, arguments: Sequence[Any], keywords: dict[str, Any]
    ) -> Any:
        if function not in _FUNCTIONS:
            return NotImplemented
        named = {name: _unwrapped(x) for name, x in keywords.items()}
        result = _FUNCTIONS[function](self.recording, *map(_unwrapped, arguments), **named)
        return _StandIn(self.recording, result)

    def __pow__(self, exponent: Any) -> Any:
        """NumPy's arrays take other ufuncs for these, whose bits may differ from `power`'s."""
        may_differ = self.numbers.dtype.kind in "fc" and type(exponent) in (int, float)
        if may_differ and (type(exponent), exponent) in _POWERS:
            return _POWERS[type(exponent), exponent](self)
        return super().__pow__(exponent)

    def __bool__(self) -> bool:
        raise UnfusableError("its formula looks at values")


_POWERS: dict[tuple[type, float], Callable[[Any], Any]] = {
    (int, 2): np.square,
    (int, -1): np.reciprocal,
    (float, 0.5): np.sqrt,
}


def _unwrapped(operand: Any) -> Any:
    if isinstance(operand, _StandIn):
        return operand.numbers
    if np.ndim(operand) > 0:
        raise UnfusableError("its formula has an array of its own")
    return operand[()] if isinstance(operand, np.ndarray) else operand


def _nan_to_num(
    recording: Recording,
    x: Numbers,
    copy: bool = True,
    nan: Any = 0.0,
    posinf: Any = None,
    neginf: Any = None,
) -> Numbers:
    return arithmetic.replace_non_finite(recording, x, nan, posinf, neginf)


def _isclose(
    recording: Recording,
    a: Any,
    b: Any,
    rtol: Any = 1e-5,
    atol: Any = 1e-8,
    equal_nan: bool = False,
) -> Numbers:
    return arithmetic.are_close(recording, a, b, rtol, atol, equal_nan)


_FUNCTIONS: dict[object, Callable[..., Numbers]] = {
    np.nan_to_num: _nan_to_num,
    np.isclose: _isclose,
}


def _traced(
    recording: Recording, formula: Callable[..., Any], operands: list[Any]
) -> list[Numbers]:
    stand_ins = [_StandIn(recording, x) if type(x) is Numbers else x for x in operands]
    try:
        answer = formula(*stand_ins)
        return [x.numbers for x in (answer if type(answer) is tuple else [answer])]
    except UnfusableError:
        raise
    except Exception as error:
        raise UnfusableError(f"its formula is more than arithmetic: {error}") from error


class _Pattern(NamedTuple):
    """A formula's steps in a graph of their own."""

    operands: list[Column]
    results: list[Column]
    dtypes: list[DType]


class Formula:
    """A pure function. On columns alone it is called once, and its steps are copied after that."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._patterns: dict[tuple[object, ...], _Pattern | None] = {}

    def apply(self, recording: Recording, operands: list[Any]) -> list[Numbers]:
        """The operands are `Numbers` of one domain, and scalars."""
        pattern = None
        if all(type(x) is Numbers for x in operands):
            key = recording.is_device, float_errors.current_policy(), *[x.dtype for x in operands]
            if key not in self._patterns:
                self._patterns[key] = self._pattern_for(recording, operands)
            pattern = self._patterns[key]
        if pattern is None:
            results = _traced(recording, self._function, operands)
            return [Numbers(x.column, x.dtype, x.domain) for x in results]
        given = [x.column for x in operands]
        columns = steps.copy_arithmetic(pattern.results, pattern.operands, given)
        return [Numbers(*x, operands[0].domain) for x in zip(columns, pattern.dtypes, strict=True)]

    def _pattern_for(self, recording: Recording, operands: list[Numbers]) -> _Pattern | None:
        """None if a step can fail, since each copy of that would need a check."""
        own = Recording(recording.backend)
        rows = steps.root(own.graph, 0)
        inputs = [
            Numbers(steps.input(object(), functions.item_of(x.dtype), rows, False), x.dtype, rows)
            for x in operands
        ]
        results = _traced(own, self._function, inputs)
        columns, dtypes = [x.column for x in results], [x.dtype for x in results]
        return None if own.required else _Pattern([x.column for x in inputs], columns, dtypes)
