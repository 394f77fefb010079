"""The operands and the calls that the other files draw."""

from dataclasses import dataclass

from oracle import kinds
from oracle.kinds import Lists, Union, draw_kind, draw_shape, draw_value

SORTABLE = *kinds.NUMBERS, "string", "string"
ANYTHING = *SORTABLE, Union("int64", "string"), Union("float64", "string")


@dataclass
class Operand:
    kind: object
    values: list


@dataclass
class Call:
    """`source` is an expression in `ak` and in the operands, which are a, b and c."""

    source: str
    operands: list
    meaning: object
    """Gives the right result, or raises the right exception."""


def draw(rng, sizes, leaves=kinds.NUMBERS, shape=None, **chances):
    kind = draw_kind(rng, sizes, leaves, **chances)
    return Operand(
        kind, draw_value(rng, Lists(kind), draw_shape(rng, []) if shape is None else shape)
    )


def draw_axis(rng, sizes, least=0):
    """An axis, and one of the two ways to write it."""
    axis = rng.randint(least, len(sizes))
    return axis, axis - rng.choice([0, len(sizes) + 1])


def loosened(rng, sizes):
    return [rng.choice([size, None]) for size in sizes]
