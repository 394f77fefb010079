"""What awkward's operations mean, on lists, dicts and None. Nothing here imports awkward."""


def at_axis(values, axis, function):
    """Replaces each list whose items are at `axis`. What is missing above stays missing."""
    if values is None:
        return None
    if isinstance(values, dict):
        return {name: at_axis(field, axis, function) for name, field in values.items()}
    if axis == 0:
        return function(values)
    return [at_axis(item, axis - 1, function) for item in values]


def present(items):
    return [item for item in items if item is not None]
