"""Operations on the lists and the missing values of one array."""

from oracle.kinds import Lists, Option, Record
from oracle.meanings import at_axis, present


def pad_none(items, target, *, clip):
    return (items[:target] if clip else items) + [None] * (target - len(items))


def everywhere(value, function):
    """Replaces every list, and every record's values, from the inside out."""
    if isinstance(value, list):
        return function([everywhere(item, function) for item in value])
    if isinstance(value, dict):
        return {name: everywhere(field, function) for name, field in value.items()}
    return value


def flatten(values, axis):
    if axis == 0:
        return present(values)
    return at_axis(values, axis - 1, lambda rows: [item for row in present(rows) for item in row])


def leaves(values, kind):
    """Field by field. Missing lists and records have none; a missing number is one."""
    match kind:
        case Option(item):
            return leaves(values, item)
        case Lists(item):
            return leaves([inner for row in present(values) for inner in row], item)
        case Record(fields):
            columns = (
                (field, [row[name] for row in present(values)]) for name, field in fields.items()
            )
            return [leaf for field, column in columns for leaf in leaves(column, field)]
    return values
