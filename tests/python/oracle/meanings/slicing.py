"""What is between square brackets."""


def basic(value, items):
    """Integers, slices and None for a new axis. A tuple of lists is a run of index arrays."""
    if not items:
        return value
    head, *tail = items
    if head is None:
        return [basic(value, tail)]
    if value is None:
        return None
    if isinstance(value, dict):
        return {name: basic(field, items) for name, field in value.items()}
    if isinstance(head, int):
        return basic(value[head], tail)
    if isinstance(head, slice):
        return [basic(item, tail) for item in value[head]]
    entries = zip(*head, strict=True)
    return [None if None in path else basic(value, [*path, *tail]) for path in entries]


def paths(mask):
    """The positions, in every dimension, of each item that is set."""
    if not isinstance(mask, list):
        return [()] if mask else []
    return [(place, *path) for place, inner in enumerate(mask) for path in paths(inner)]


def field(value, name):
    if isinstance(value, list):
        return [field(item, name) for item in value]
    return None if value is None else value[name]


def nested(value, index, depth):
    """By a mask or by positions, whose innermost lists are `depth` levels down."""
    if value is None or index is None:
        return None
    if isinstance(value, dict):
        return {name: nested(field, index, depth) for name, field in value.items()}
    if depth > 0:
        return [nested(*pair, depth - 1) for pair in zip(value, index, strict=True)]
    picked = []
    for place, entry in enumerate(index):
        if entry is None:
            picked.append(None)
        elif entry is True:
            picked.append(value[place])
        elif entry is not False:
            picked.append(value[entry])
    return picked
