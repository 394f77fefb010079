"""Draws calls of awkward's operations, each with the result that it should have."""

import functools
import itertools
from dataclasses import dataclass

from oracle import kinds
from oracle.kinds import Lists, Option, Union, draw_kind, draw_shape, draw_sizes, draw_value
from oracle.meanings import at_axis, broadcasting, present, reducing, slicing, structure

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


def draw_slice(rng):
    bounds = [None, None, None, -2, -1, 0, 1, 2, 5, 2**63 - 1, 2**63, -(2**63), 2**70]
    return slice(rng.choice(bounds), rng.choice(bounds), rng.choice([None] * 4 + [2, -1, 2**63]))


def draw_position(rng, size):
    """In range for a regular dimension. In another it is often so."""
    return rng.choice([0, 0, -1, -1, 1]) if size is None else rng.randrange(-size, size)


def slices_and_integers(rng):
    sizes = draw_sizes(rng)
    records = rng.choice([0, 0.3])
    a = draw(rng, sizes, ANYTHING, records=records)
    items = [draw_slice(rng)]
    for size in sizes[: rng.randint(0, len(sizes))]:
        is_integer = size != 0 and rng.random() < 0.4
        items.append(draw_position(rng, size) if is_integer else draw_slice(rng))
    written = list(items)
    if len(items) > len(sizes) and rng.random() < 0.3:
        whole = rng.randint(0, len(items))
        items[:whole], written[:whole] = [slice(None)] * whole, [...]
    elif not records and rng.random() < 0.3:
        place = rng.randint(0, len(items))
        items.insert(place, None)
        written.insert(place, None)
    return Call(f"a[{tuple(written)}]", [a], lambda: slicing.basic(a.values, items))


def index_arrays(rng):
    sizes = [None if size == 0 else size for size in draw_sizes(rng)]
    a = draw(rng, sizes, ANYTHING, draw_shape(rng, [], rng.randint(1, 4)), records=0.1)
    dimensions = [len(a.values), *sizes]
    first, last = sorted(rng.choices(range(len(dimensions)), k=2))
    count = rng.choice([0, 1, 2, 2, 3, 7])
    run = tuple([draw_position(rng, n) for _ in range(count)] for n in dimensions[first : last + 1])
    if len(run) == 1 and rng.random() < 0.3:
        run[0].insert(rng.randint(0, count), None)
    before = [draw_slice(rng) for _ in range(first)]
    after = [draw_slice(rng) for _ in dimensions[last + 1 : last + 2]]
    items = [*before, run, *after]
    return Call(f"a[{(*before, *run, *after)}]", [a], lambda: slicing.basic(a.values, items))


def regular_mask(rng):
    sizes = [rng.randint(1, 3) for _ in range(rng.randint(1, 2))]
    shape = draw_shape(rng, sizes, rng.randint(1, 4))
    a = draw(rng, loosened(rng, sizes) + draw_sizes(rng, 0, 1), ANYTHING, shape)
    keep = draw(rng, sizes, ["bool"], shape, missing=0).values
    run = tuple(zip(*slicing.paths(keep), strict=True)) or ([],)
    return Call(f"a[np.array({keep})]", [a], lambda: slicing.basic(a.values, [run]))


def field(rng):
    sizes = draw_sizes(rng)
    a = draw(rng, sizes, ANYTHING, records=1)
    return Call("a['y']", [a], lambda: slicing.field(a.values, "y"))


def nested_index(rng, leaf):
    sizes = draw_sizes(rng)
    shape = draw_shape(rng, sizes)
    a = draw(rng, sizes, ANYTHING, shape, records=0.1)
    depth = rng.randint(0, len(sizes))
    outer = [*loosened(rng, sizes[: depth - 1]), None] if depth else []
    b = draw(rng, outer, [leaf], shape, missing=0.25)
    if leaf != "bool":
        b.values = draw_positions(rng, b.kind, shape)
    return Call("a[b]", [a, b], lambda: slicing.nested(a.values, b.values, depth))


def draw_positions(rng, kind, shape):
    """Items of that kind: lists like those of `shape` and, innermost, positions within them."""
    may_miss = isinstance(kind, Option)
    kind = kind.item if may_miss else kind
    if isinstance(kind, Lists):
        items = [draw_positions(rng, kind.item, inner) for inner in shape]
    else:
        items = [draw_position(rng, len(shape)) for _ in range(rng.randint(0, 3) if shape else 0)]
    return [None if may_miss and rng.random() < 0.25 else item for item in items]


def mask(rng):
    sizes = draw_sizes(rng)
    shape = draw_shape(rng, sizes)
    a = draw(rng, sizes, ANYTHING, shape)
    b = draw(rng, loosened(rng, sizes[: rng.randint(0, len(sizes))]), ["bool"], shape)
    return Call("ak.mask(a, b)", [a, b], lambda: broadcasting.mask(a.values, b.values))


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


def zip_(rng):
    sizes = draw_sizes(rng)
    shape = draw_shape(rng, sizes)
    a, b = (draw(rng, loosened(rng, sizes), ANYTHING, shape) for _ in range(2))
    return Call(
        "ak.zip({'p': a, 'q': b})",
        [a, b],
        lambda: broadcasting.broadcast(_pair, [a.values, b.values], len(sizes) + 1),
    )


def where(rng):
    sizes = draw_sizes(rng)
    shape = draw_shape(rng, sizes)
    leaves = [rng.choice(["int64", "float64", "string"])]
    if rng.random() < 0.25:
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


def with_field(rng):
    sizes = draw_sizes(rng)
    shape = draw_shape(rng, sizes)
    a, b = (draw(rng, loosened(rng, sizes), ANYTHING, shape) for _ in range(2))
    return Call(
        "ak.with_field(ak.zip({'p': a}), b, 'q')",
        [a, b],
        lambda: broadcasting.broadcast(_pair, [a.values, b.values], len(sizes) + 1),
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


REDUCERS = [
    "sum",
    "prod",
    "min",
    "max",
    "argmin",
    "argmax",
    "any",
    "all",
    "count",
    "count_nonzero",
    "mean",
    "var",
]

OPERATIONS = {
    "slices_and_integers": slices_and_integers,
    "index_arrays": index_arrays,
    "regular_mask": regular_mask,
    "field": field,
    "nested_mask": functools.partial(nested_index, leaf="bool"),
    "nested_index": functools.partial(nested_index, leaf="int64"),
    "mask": mask,
    **{name: functools.partial(reducer, name=name) for name in REDUCERS},
    **{name: functools.partial(sort, name=name) for name in ("sort", "argsort")},
    "add": add,
    "broadcast_arrays": broadcast_arrays,
    "zip": zip_,
    "where": where,
    "concatenate": concatenate,
    "cartesian": cartesian,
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
    "with_field": with_field,
    "unflatten": unflatten,
    "to_packed": functools.partial(unchanged, source="ak.to_packed(a)"),
    "from_regular": functools.partial(unchanged, source="ak.from_regular(a, axis=None)"),
    "to_arrow": functools.partial(unchanged, source="ak.from_arrow(ak.to_arrow(a))"),
    "to_buffers": functools.partial(unchanged, source="ak.from_buffers(*ak.to_buffers(a))"),
    "to_regular": to_regular,
    "run_lengths": run_lengths,
    "zeros_like": zeros_like,
}
