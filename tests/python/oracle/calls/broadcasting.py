"""Calls with several arrays."""

import functools

from oracle.calls.drawing import ANYTHING, SORTABLE, Call, Operand, draw, draw_axis, loosened
from oracle.kinds import Lists, Union, draw_shape, draw_sizes, draw_value
from oracle.meanings import broadcasting


def draw_outer(rng, sizes, leaves, shape):
    """An operand with the first few of those sizes.

    Where only regular dimensions are left, awkward aligns them on the right, as NumPy does. That
    agrees with aligning them on the left for whole numbers within lists that vary.
    """
    outer = loosened(rng, sizes[: rng.randint(0, len(sizes))])
    if None in sizes[len(outer) :] or len(outer) == len(sizes):
        return draw(rng, outer, leaves, shape)
    if not outer:
        return draw(rng, sizes, leaves, shape)
    return draw(rng, [*outer[:-1], None], leaves, shape, missing=0)


def draw_aligned(rng, leaves):
    """An operand, and another that is as deep or less, in either order."""
    if rng.random() < 0.25:
        kind = rng.choice(["int64", Union("int64", Lists("int64"))])
        for _ in range(rng.randint(1, 2)):
            kind = rng.choice([Lists(kind), Union("int64", Lists(kind))])
        uneven = Operand(kind, draw_value(rng, Lists(kind)))
        return rng.sample([uneven, draw(rng, [], ["int64"], uneven.values)], 2)
    sizes = draw_sizes(rng)
    shape = draw_shape(rng, sizes)
    return rng.sample([draw(rng, sizes, leaves, shape), draw_outer(rng, sizes, leaves, shape)], 2)


def mask(rng):
    sizes = draw_sizes(rng)
    shape = draw_shape(rng, sizes)
    a = draw(rng, sizes, ANYTHING, shape)
    b = draw(rng, loosened(rng, sizes[: rng.randint(0, len(sizes))]), ["bool"], shape)
    return Call("ak.mask(a, b)", [a, b], lambda: broadcasting.mask(a.values, b.values))


def add(rng):
    a, b = draw_aligned(rng, ["int64", "float64", "int32"])
    return Call(
        "a + b", [a, b], lambda: broadcasting.broadcast(lambda x, y: x + y, [a.values, b.values])
    )


def broadcast_arrays(rng):
    a, b = draw_aligned(rng, SORTABLE)
    return Call(
        "ak.broadcast_arrays(a, b)[1]",
        [a, b],
        lambda: broadcasting.broadcast(lambda _, y: y, [a.values, b.values]),
    )


def _pair(p, q):
    return {"p": p, "q": q}


def records(rng, source):
    sizes = draw_sizes(rng)
    shape = draw_shape(rng, sizes)
    a, b = (draw(rng, loosened(rng, sizes), ANYTHING, shape) for _ in range(2))
    depth = len(sizes) + 1
    return Call(source, [a, b], lambda: broadcasting.broadcast(_pair, [a.values, b.values], depth))


def where(rng):
    sizes = draw_sizes(rng)
    shape = draw_shape(rng, sizes)
    leaves = [rng.choice(["int64", "float64", "string"])]
    if rng.random() < 0.25:
        # Over regular dimensions alone, a condition is spread to their items, missing or not.
        sizes = [*sizes[:-1], None][: len(sizes)]
        a = draw_outer(rng, sizes, ["bool"], shape)
        b, c = (draw(rng, sizes, leaves, shape) for _ in range(2))
    else:
        a = draw(rng, sizes, ["bool"], shape)
        b, c = (draw_outer(rng, sizes, leaves, shape) for _ in range(2))
    return Call(
        "ak.where(a, b, c)", [a, b, c], lambda: broadcasting.where(a.values, b.values, c.values)
    )


def draw_beside(rng, sizes, axis, count, leaves):
    """Operands whose lists are alike above the axis."""
    shape = draw_shape(rng, sizes[: axis - 1]) if axis else None
    below = len(sizes) - max(axis - 1, 0)
    return [
        draw(rng, sizes[: len(sizes) - below] + draw_sizes(rng, below, below), leaves, shape)
        for _ in range(count)
    ]


def concatenate(rng):
    sizes = draw_sizes(rng)
    axis, written = draw_axis(rng, sizes)
    if axis == len(sizes) > 0 and rng.random() < 0.2:
        a = draw(rng, sizes, ["int64"])
        return Call(
            f"ak.concatenate([a, 7], axis={written})",
            [a],
            lambda: broadcasting.broadcast(lambda items: [*(items or []), 7], [a.values], axis),
        )
    leaves = rng.choice([["int64", "float64"], ["string"], ["bool"]])
    operands = draw_beside(rng, sizes, axis, rng.randint(2, 3), leaves)
    return Call(
        f"ak.concatenate([{', '.join('abc'[: len(operands)])}], axis={written})",
        operands,
        lambda: broadcasting.concatenate([operand.values for operand in operands], axis),
    )


def cartesian(rng):
    sizes = draw_sizes(rng, 0, 2)
    axis, written = draw_axis(rng, sizes)
    a, b = draw_beside(rng, sizes, axis, 2, ANYTHING)
    nested = rng.random() < 0.4
    return Call(
        f"ak.cartesian([a, b], axis={written}, nested={nested})",
        [a, b],
        lambda: broadcasting.cartesian([a.values, b.values], axis, nested=nested),
    )


OPERATIONS = {
    "mask": mask,
    "add": add,
    "broadcast_arrays": broadcast_arrays,
    "zip": functools.partial(records, source="ak.zip({'p': a, 'q': b})"),
    "with_field": functools.partial(records, source="ak.with_field(ak.zip({'p': a}), b, 'q')"),
    "where": where,
    "concatenate": concatenate,
    "cartesian": cartesian,
}
