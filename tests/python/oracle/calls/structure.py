"""Calls on the lists and the missing values of one array."""

import functools
import itertools

from oracle.calls.drawing import ANYTHING, SORTABLE, Call, Operand, draw, draw_axis, loosened
from oracle.kinds import draw_shape, draw_sizes
from oracle.meanings import at_axis, broadcasting, present, structure


def on_lists(rng, template, function, *, least=0, leaves=ANYTHING, records=0.15):
    """An operation that replaces each list at an axis."""
    sizes = draw_sizes(rng, least)
    a = draw(rng, sizes, leaves, records=records)
    axis, written = draw_axis(rng, sizes, least)
    source = template.format(f"axis={written}")
    return Call(source, [a], lambda: at_axis(a.values, axis, function))


def pad_none(rng):
    target, clip = rng.randint(0, 4), rng.random() < 0.5
    function = functools.partial(structure.pad_none, target=target, clip=clip)
    return on_lists(rng, f"ak.pad_none(a, {target}, {{}}, clip={clip})", function)


def combinations(rng):
    n, replacement = rng.randint(1, 3), rng.random() < 0.3
    tuples = itertools.combinations_with_replacement if replacement else itertools.combinations
    template = f"ak.combinations(a, {n}, replacement={replacement}, {{}})"
    return on_lists(rng, template, lambda items: list(tuples(items, n)))


def drop_none(rng):
    if rng.random() < 0.75:
        return on_lists(rng, "ak.drop_none(a, {})", present)
    a = draw(rng, draw_sizes(rng), ANYTHING, records=0.15)
    return Call("ak.drop_none(a)", [a], lambda: structure.everywhere(a.values, present))


def fill_none(rng):
    def fill(items):
        return [7 if item is None else item for item in items]

    if rng.random() < 0.75:
        return on_lists(rng, "ak.fill_none(a, 7, {})", fill, records=0)
    a = draw(rng, draw_sizes(rng))
    return Call("ak.fill_none(a, 7, axis=None)", [a], lambda: structure.everywhere(a.values, fill))


def flatten(rng):
    sizes = draw_sizes(rng)
    a = draw(rng, sizes, ANYTHING)
    axis, written = draw_axis(rng, sizes)
    return Call(f"ak.flatten(a, axis={written})", [a], lambda: structure.flatten(a.values, axis))


def ravel(rng):
    a = draw(rng, draw_sizes(rng), records=0.3)
    if rng.random() < 0.5:
        return Call("ak.ravel(a)", [a], lambda: structure.leaves(a.values, a.kind))
    return Call(
        "ak.flatten(a, axis=None)", [a], lambda: present(structure.leaves(a.values, a.kind))
    )


def unflatten(rng):
    a = draw(rng, draw_sizes(rng), ANYTHING, records=0.15)
    offsets = [
        0,
        *sorted(rng.choices(range(len(a.values) + 1), k=rng.randint(0, 3))),
        len(a.values),
    ]
    bounds = list(itertools.pairwise(offsets))
    b = Operand("int64", [stop - start for start, stop in bounds])
    return Call(
        "ak.unflatten(a, b)", [a, b], lambda: [a.values[start:stop] for start, stop in bounds]
    )


def zeros_like(rng):
    a = draw(rng, draw_sizes(rng))
    return Call("ak.zeros_like(a)", [a], lambda: broadcasting.broadcast(lambda _: 0, [a.values]))


def to_regular(rng):
    sizes = [rng.randint(0, 3) for _ in range(rng.randint(1, 3))]
    a = draw(rng, loosened(rng, sizes), SORTABLE, draw_shape(rng, sizes), records=0.15)
    return Call(f"ak.to_regular(a, axis={draw_axis(rng, sizes, 1)[1]})", [a], lambda: a.values)


def run_lengths(rng):
    def lengths(items):
        return [len(list(run)) for _, run in itertools.groupby(items)]

    sizes = draw_sizes(rng)
    a = draw(rng, sizes, ["bool", "uint8", "string"])
    return Call("ak.run_lengths(a)", [a], lambda: at_axis(a.values, len(sizes), lengths))


def unchanged(rng, source):
    a = draw(rng, draw_sizes(rng), ANYTHING, records=0.2)
    return Call(source, [a], lambda: a.values)


def _each(template, function, **options):
    return functools.partial(on_lists, template=template, function=function, **options)


OPERATIONS = {
    "combinations": combinations,
    "pad_none": pad_none,
    "drop_none": drop_none,
    "fill_none": fill_none,
    "is_none": _each("ak.is_none(a, {})", lambda items: [x is None for x in items], records=0),
    "flatten": flatten,
    "ravel": ravel,
    "num": _each("ak.num(a, {})", len, least=1),
    "local_index": _each("ak.local_index(a, {})", lambda items: list(range(len(items)))),
    "firsts": _each("ak.firsts(a, {})", lambda items: items[0] if items else None, least=1),
    "singletons": _each(
        "ak.singletons(a, {})", lambda items: [present([x]) for x in items], records=0
    ),
    "unflatten": unflatten,
    "to_packed": functools.partial(unchanged, source="ak.to_packed(a)"),
    "from_regular": functools.partial(unchanged, source="ak.from_regular(a, axis=None)"),
    "to_arrow": functools.partial(
        unchanged, source="ak.from_arrow(ak.to_arrow(ak.to_backend(a, 'cpu')))"
    ),
    "to_buffers": functools.partial(
        unchanged, source="ak.from_buffers(*ak.to_buffers(a, backend='cpu'))"
    ),
    "to_regular": to_regular,
    "run_lengths": run_lengths,
    "zeros_like": zeros_like,
}
