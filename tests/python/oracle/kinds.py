"""Types of nested values, and random values of a type. A leaf is a dtype's name or "string"."""

from dataclasses import dataclass
from math import inf, nan


@dataclass(frozen=True)
class Lists:
    item: object
    size: int | None = None
    """That of every list, if they are regular."""


@dataclass(frozen=True)
class Option:
    item: object


@dataclass(frozen=True)
class Record:
    fields: dict


@dataclass(frozen=True)
class Union:
    """Of a number, and of strings or lists."""

    number: str
    other: object


NUMBERS = "int64", "int64", "float64", "float64", "float32", "int32", "uint8", "bool"
WORDS = "", "a", "ab", "b", "ba", "é"


def sizes(kind):
    """The size of each dimension below the first, or None where it varies."""
    match kind:
        case Lists(item, size):
            return [size, *sizes(item)]
        case Option(item):
            return sizes(item)
        case Record(fields):
            return sizes(fields["x"])
    return []


def leaf_of(kind):
    return leaf_of(kind.item) if isinstance(kind, Lists | Option) else kind


def draw_sizes(rng, least=0, most=3):
    count = rng.choice([n for n in (0, 1, 1, 1, 2, 2, 2, 3) if least <= n <= most])
    return [rng.choice([0, 1, 2, 2, 3]) if rng.random() < 0.25 else None for _ in range(count)]


def draw_kind(rng, sizes, leaves=NUMBERS, *, missing=0.3, records=0.0):
    """`missing` and `records` are the chances of an option and of a record at each level."""
    if rng.random() < records:
        fields = {
            name: draw_kind(rng, sizes, leaves, missing=missing, records=records / 4)
            for name in ("x", "y")
        }
        kind = Record(fields)
    elif sizes:
        kind = Lists(draw_kind(rng, sizes[1:], leaves, missing=missing, records=records), sizes[0])
    else:
        kind = rng.choice(leaves)
    return Option(kind) if rng.random() < missing else kind


def draw_shape(rng, sizes, length=None):
    """Nested lists of those sizes, with nothing missing, around zeros."""
    if length is None:
        length = rng.choice([0, 1, 2, 3, 3, 4, 5, 9])
    if not sizes:
        return [0] * length
    lengths = (_draw_length(rng, sizes[0]) for _ in range(length))
    return [draw_shape(rng, sizes[1:], inner) for inner in lengths]


def _draw_length(rng, size):
    return rng.choice([0, 1, 2, 2, 3, 4]) if size is None else size


def draw_value(rng, kind, shape=None):
    """One value. Its lists are as long as those of `shape`, as far down as that reaches."""
    match kind:
        case Option(item):
            return None if rng.random() < 0.25 else draw_value(rng, item, shape)
        case Lists(item, size):
            if not isinstance(shape, list):
                shape = [None] * _draw_length(rng, size)
            return [draw_value(rng, item, inner) for inner in shape]
        case Record(fields):
            return {name: draw_value(rng, field, shape) for name, field in fields.items()}
        case Union(number, other):
            return draw_value(rng, rng.choice([number, other]), shape)
        case "string":
            return rng.choice(WORDS)
        case "bool":
            return rng.random() < 0.5
        case "uint8":
            return rng.randint(0, 4)
        case "int32" | "int64":
            return rng.randint(-3, 4)
    return rng.choice([nan, nan, inf, -inf]) if rng.random() < 0.08 else rng.randint(-4, 6) / 2
