"""Calls of reducers and sorts."""

import functools

from oracle import kinds
from oracle.calls.drawing import SORTABLE, Call, draw, draw_axis
from oracle.kinds import draw_sizes
from oracle.meanings import reducing

EXTREMA = "min", "max", "argmin", "argmax"
TOTALS = "sum", "prod", "any", "all", "count", "count_nonzero", "mean", "var"


def reducer(rng, name):
    sizes = draw_sizes(rng)
    a = draw(rng, sizes)
    axis, written = draw_axis(rng, sizes) if rng.random() < 0.85 else (None, None)
    options = {"keepdims": rng.random() < 0.3, "mask_identity": rng.random() < 0.5}
    return Call(
        f"ak.{name}(a, axis={written}, **{options})",
        [a],
        lambda: reducing.reduce(name, a.values, axis, sizes, kinds.leaf_of(a.kind), **options),
    )


def sort(rng, name):
    sizes = draw_sizes(rng)
    a = draw(rng, sizes, SORTABLE)
    axis, written = draw_axis(rng, sizes)
    up = rng.random() < 0.5
    return Call(
        f"ak.{name}(a, axis={written}, ascending={up})",
        [a],
        lambda: reducing.sort(a.values, axis, len(sizes), ascending=up, positions=name != "sort"),
    )


OPERATIONS = {
    **{name: functools.partial(reducer, name=name) for name in (*EXTREMA, *TOTALS)},
    **{name: functools.partial(sort, name=name) for name in ("sort", "argsort")},
}
