"""Operations on several arrays, in which a number stands for every item of a list beside it."""


def _item(value, place):
    return value[place] if isinstance(value, list) else value


def broadcast(function, values, depth=None):
    """Down to `depth`, or as long as there are lists. A missing value hides the others."""
    if depth == 0:
        return function(*values)
    if any(value is None for value in values):
        return None
    lists = [value for value in values if isinstance(value, list)]
    if not lists:
        return function(*values)
    below = None if depth is None else depth - 1
    return [
        broadcast(function, [_item(value, place) for value in values], below)
        for place in range(len(lists[0]))
    ]


def where(condition, x, y):
    """What is missing in x or y shows only where it is chosen."""
    if isinstance(condition, list):
        return [where(c, _item(x, i), _item(y, i)) for i, c in enumerate(condition)]
    if condition is None:
        return None
    return x if condition else y


def mask(values, keep):
    if values is None or keep is None or keep is False:
        return None
    return values if keep is True else [mask(*pair) for pair in zip(values, keep, strict=True)]


def concatenate(arrays, axis):
    """A missing list at the axis counts as an empty one."""
    return broadcast(lambda *lists: [item for row in lists for item in row or []], arrays, axis)


def cartesian(arrays, axis, *, nested):
    """A missing list on the left gives no product, and one on the right no groups."""

    def product(left, right):
        if left is None:
            return None
        groups = [None if right is None else [(a, b) for b in right] for a in left]
        return groups if nested else [pair for group in groups for pair in group or []]

    return broadcast(product, arrays, axis)
