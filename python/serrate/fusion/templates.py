"""Takes the *operands* out of a call's arguments: its arrays and its numbers.

What is left is a *template*, which is hashable and the same for each call of that sort.
"""

from collections.abc import Iterator
from typing import Any

import awkward as ak
import numpy as np

from serrate.fusion.values import UnfusableError

NUMBER_TYPES = frozenset(
    {bool, int, float, complex, *(np.dtype(code).type for code in "?bBhHiIlLqQefdFD")}
)

OPERAND = type("Operand", (), {"__repr__": lambda _: "OPERAND"})()
"""Stands for an operand in a template."""


def as_number(argument: Any) -> Any:
    """The number in a NumPy or CuPy array without dimensions. Anything else stays."""
    if not is_buffer(argument) or argument.ndim > 0:
        return argument
    return (argument if type(argument) is np.ndarray else argument.get())[()]


def template_of(argument: Any, operands: list[Any], *, with_numbers: bool) -> Any:
    """A hashable form of an argument, whose operands are added to the list."""
    cls = type(argument)
    if cls is ak.Array:
        operands.append(argument)
        return OPERAND
    if cls is str or argument is None:
        return argument
    if cls in NUMBER_TYPES and not with_numbers:
        return cls, argument
    if cls is list or cls is tuple:
        return cls, *[template_of(x, operands, with_numbers=with_numbers) for x in argument]
    if cls is dict:
        return (
            cls,
            tuple(argument),
            *[template_of(x, operands, with_numbers=with_numbers) for x in argument.values()],
        )
    if cls is slice:
        parts = argument.start, argument.stop, argument.step
        return cls, *[template_of(x, operands, with_numbers=with_numbers) for x in parts]
    if is_buffer(argument) and argument.ndim == 0:
        return template_of(as_number(argument), operands, with_numbers=with_numbers)
    if cls in NUMBER_TYPES or is_buffer(argument) or isinstance(argument, ak.Array):
        operands.append(argument)
        return OPERAND
    if argument is Ellipsis or isinstance(argument, type | np.dtype | str):
        return object, argument
    raise UnfusableError(f"an argument is of the type {cls.__name__}")


def filled_in(template: Any, operands: Iterator[Any]) -> Any:
    if template is OPERAND:
        return next(operands)
    if type(template) is not tuple:
        return template
    cls = template[0]
    if cls is list or cls is tuple:
        return cls([filled_in(x, operands) for x in template[1:]])
    if cls is dict:
        return {k: filled_in(x, operands) for k, x in zip(template[1], template[2:], strict=True)}
    if cls is slice:
        return slice(*[filled_in(x, operands) for x in template[1:]])
    return template[1]


def is_buffer(argument: object) -> bool:
    """Whether it is a NumPy or a CuPy array, and of no subclass."""
    cls = type(argument)
    return cls is np.ndarray or (cls.__name__ == "ndarray" and cls.__module__ == "cupy")
