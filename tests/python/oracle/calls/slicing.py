"""Calls with square brackets."""

import functools

from oracle.calls.drawing import ANYTHING, Call, draw, loosened
from oracle.kinds import Lists, Option, draw_shape, draw_sizes
from oracle.meanings import slicing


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
    return Call(
        f"a[ak.to_backend(np.array({keep}), ak.backend(a))]",
        [a],
        lambda: slicing.basic(a.values, [run]),
    )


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


OPERATIONS = {
    "slices_and_integers": slices_and_integers,
    "index_arrays": index_arrays,
    "regular_mask": regular_mask,
    "field": field,
    "nested_mask": functools.partial(nested_index, leaf="bool"),
    "nested_index": functools.partial(nested_index, leaf="int64"),
}
