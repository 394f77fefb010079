"""Reducers and sorts. Along an outer axis they align lists on the left."""

import math

from oracle.meanings import at_axis, present

LIMITS = {
    "bool": (False, True),
    "uint8": (0, 255),
    "int32": (-(2**31), 2**31 - 1),
    "int64": (-(2**63), 2**63 - 1),
    "float32": (-math.inf, math.inf),
    "float64": (-math.inf, math.inf),
}


def is_nan(value):
    return value != value


def fold(name, column, dtype, *, whole):
    """Of a list of (position, number). Extrema skip NaN, but those of a whole array are NumPy's."""
    numbers = [number for _, number in column]
    if name.endswith(("min", "max")):
        best, identity = (min, LIMITS[dtype][1]) if "min" in name else (max, LIMITS[dtype][0])
        nans = [pair for pair in column if is_nan(pair[1])]
        others = [pair for pair in column if not is_nan(pair[1])]
        if whole and nans:
            position, number = nans[0]
        elif others:
            position, number = best(others, key=lambda pair: pair[1])
        else:
            position, number = nans[0][0] if nans else -1, identity
        return position if name.startswith("arg") else number
    if name in ("mean", "var"):
        if not numbers:
            return math.nan
        mean = sum(numbers) / len(numbers)
        return mean if name == "mean" else sum((x - mean) ** 2 for x in numbers) / len(numbers)
    if name == "count_nonzero":
        return sum(map(bool, numbers))
    if name == "prod" and dtype.startswith(("int", "uint")):
        low = 0 if dtype == "uint8" else -(2**63)
        return (math.prod(numbers) - low) % 2**64 + low
    return {"sum": sum, "prod": math.prod, "any": any, "all": all, "count": len}[name](numbers)


def _columns(rows, size=None):
    """For each j, the (position, item j) of the rows that reach so far."""
    width = max((len(row) for _, row in rows), default=0) if size is None else size
    return [[(position, row[j]) for position, row in rows if j < len(row)] for j in range(width)]


def reduce(name, values, axis, sizes, dtype, *, keepdims, mask_identity):
    def combine(column, sizes):
        column = [pair for pair in column if pair[1] is not None]
        if sizes:
            return [combine(inner, sizes[1:]) for inner in _columns(column, sizes[0])]
        if mask_identity and not column:
            return None
        return fold(name, column, dtype, whole=is_whole)

    is_whole = axis is None or not sizes
    if axis is None:
        for _ in sizes:
            values = [item for row in present(values) for item in row]
        result = combine(list(enumerate(values)), [])
        for _ in range(len(sizes) + 1 if keepdims else 0):
            result = [result]
        return result

    def of_list(items):
        result = combine(list(enumerate(items)), sizes[axis:])
        return [result] if keepdims else result

    return at_axis(values, axis, of_list)


def sort(values, axis, depth, *, ascending, positions):
    """NaN comes first and None last, in both directions. Lists keep their lengths."""

    def order(column, depth):
        rows = [pair for pair in column if pair[1] is not None]
        missing = [pair for pair in column if pair[1] is None]
        if depth > 0:
            ordered = [iter(order(inner, depth - 1)) for inner in _columns(rows)]
            lists = [[next(ordered[j]) for j in range(len(row))] for _, row in rows]
            return lists + [None] * len(missing)
        nans = [pair for pair in rows if is_nan(pair[1])]
        others = [pair for pair in rows if not is_nan(pair[1])]
        others.sort(key=lambda pair: pair[1], reverse=not ascending)
        return [pair[0 if positions else 1] for pair in nans + others + missing]

    return at_axis(values, axis, lambda items: order(list(enumerate(items)), depth - axis))
