"""Writes a program by running it unfused, a statement at a time."""

import copy
import random
import warnings
from dataclasses import dataclass, field

import awkward as ak
import numpy as np

from oracle import kinds, layouts
from programs import expressions

MOST_LETTERS = 20_000

FORCES = (
    "see({a})",
    "see(len({a}))",
    "see(str({a}.type))",
    "see(ak.Array({a}.layout.to_packed()).to_list())",
    "see(ak.to_list({a}[:2]))",
    "del {a}",
)

WRITES = (
    "w = buffer({values}); {new} = {a} * w; w *= 2",
    "w = buffer({values}); {new} = ak.Array(w) + {a}; w += 1",
    "w = buffer({values}) > 0; {new} = {a}[w]; w[...] = False",
    "w = buffer({values}); t = ak.Array(w); u = t + 1; w *= 3; {new} = t + u",
    "t = num({a}) * 2; {new} = t + 1; w = unwrap(t); w *= 5; see(t + 1); del t",
)


def describe(value):
    """All of a result that fusion promises, in plain values."""
    if isinstance(value, list | tuple):
        return [describe(item) for item in value]
    if not isinstance(value, ak.Array):
        is_scalar = hasattr(value, "dtype")
        return (str(value.dtype), value.tolist()) if is_scalar else value
    value_type = repr(value.layout.form.type)
    context = type(value).__name__, sorted(value.attrs.items()), value.behavior
    return value_type, context, ak.to_backend(value, "cpu").to_list()


def assigned(array, where, what):
    array = copy.copy(array)
    array[where] = what
    return array


def num(array, axis=1):
    """Of 32-bit offsets, awkward's own counts have a type that depends on the first offset."""
    counts = ak.num(array, axis)
    return ak.values_astype(counts, np.int64) if isinstance(counts, ak.Array) else counts


def inputs(seed, backend):
    """Arrays that mostly have the same lists, in any layouts."""
    rng = random.Random(f"inputs {seed}")
    sizes = kinds.draw_sizes(rng, least=1, most=2)
    shape = kinds.draw_shape(rng, sizes, rng.choice([0, 1, 2, 3, 5, 5, 8, 8]))
    arrays = {}
    for number in range(3):
        own = sizes[: rng.choice([0, len(sizes), len(sizes), len(sizes)])]
        leaves = kinds.NUMBERS + (("string",) if number == 2 and backend == "cpu" else ())
        kind = kinds.draw_kind(rng, own, leaves, missing=rng.choice([0, 0, 0.3]), records=0.15)
        values = [
            kinds.draw_value(rng, kind, row if number < 2 or seed % 4 else None) for row in shape
        ]
        array = layouts.draw_array(rng, kind, values)
        array = array if backend == "cpu" else ak.to_backend(ak.materialize(array), backend)
        arrays[f"v{number}"] = ak.Array(array, attrs={"from": 1} if seed % 5 == number else None)
    return arrays


class Machine:
    """Runs statements, and keeps what they show."""

    def __init__(self, seed, backend):
        self.seen = []
        library = (
            np if backend == "cpu" else ak.to_backend([0], backend).layout.backend.nplike._module
        )
        self.names = inputs(seed, backend) | {
            "ak": ak,
            "np": np,
            "assigned": assigned,
            "num": num,
            "buffer": lambda values: library.array(values, np.int64),
            "unwrap": ak.to_numpy if backend == "cpu" else ak.to_cupy,
            "see": lambda value: self.seen.append(describe(value)),
        }

    def arrays(self):
        return {name: value for name, value in self.names.items() if name[1:].isdecimal()}

    def run(self, statement):
        with np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            exec(statement, self.names)


@dataclass
class Program:
    statements: list = field(default_factory=list)
    seen: list = field(default_factory=list)
    """After each statement, how much had been seen."""
    results: list = field(default_factory=list)
    operations: set = field(default_factory=set)


def draft(seed, backend, length=14, avoided=None):
    """A statement is left out if the program would then match the pattern `avoided`."""
    rng, machine, program = random.Random(f"program {seed}"), Machine(seed, backend), Program()
    relatives = {name: list(machine.arrays()) for name in machine.arrays()}
    for _ in range(6 * length):
        arrays, new = machine.arrays(), f"v{len(program.statements) + 3}"
        if len(program.statements) == length or not arrays:
            break
        relatives = {name: [x for x in relatives[name] if x in arrays] for name in arrays}
        operation, expression, first = expressions.draw(rng, arrays, relatives)
        if rng.random() < 0.1:
            drawer = expressions.Drawer(rng, arrays, relatives)
            template = rng.choice(FORCES + WRITES).replace("{new}", new)
            operation, first, statement = "force", drawer.first, template.format_map(drawer)
        else:
            statement = f"{new} = {expression}"
        if avoided and avoided.search(" ".join([*program.statements, statement])):
            continue
        if statement := _tried(rng, machine, statement, new):
            program.statements.append(statement)
            program.operations.add(operation)
            if new in machine.names:
                relatives[new] = [*relatives[first][-4:], new]
                relatives[first] = [*relatives[first], new]
    program.results = machine.seen + [describe(array) for array in machine.arrays().values()]
    return program


def _run_packed(statement, names):
    """The names that it makes of packed arrays. A cast of NaN raises, since that is undefined."""
    invalid = "raise" if "values_astype" in statement else "ignore"
    packed = {
        name: ak.to_packed(x) if isinstance(x, ak.Array) and name in statement else x
        for name, x in names.items()
    }
    with np.errstate(all="ignore", invalid=invalid), warnings.catch_warnings(action="ignore"):
        exec(statement, packed | {"see": lambda _: None}, made := {})
    return made


def _has_one_type(statement, names, new, result):
    """A few of awkward's types depend on layouts, which may differ when fused."""
    return _run_packed(statement, names)[new].type.is_equal_to(result.type, all_parameters=True)


def _tried(rng, machine, statement, new):
    """Runs it, and returns it as it goes into the program, or None."""
    before, seen = dict(machine.names), len(machine.seen)
    try:
        machine.run(statement)
        result = machine.names.get(new)
        if isinstance(result, list | tuple):
            machine.run(more := f"{new} = {new}[{rng.randrange(len(result))}]")
            statement, result = f"{statement}; {more}", machine.names[new]
        if isinstance(result, ak.Array):
            is_small = len(repr(describe(result))) < MOST_LETTERS
            if is_small and ak.is_valid(result) and _has_one_type(statement, before, new, result):
                return statement
        elif new not in machine.names:
            return statement
        elif not isinstance(result, ak.Record):
            machine.run(more := f"see({new}); del {new}")
            return f"{statement}; {more}"
        error = None
    except Exception as raised:
        error = raised
    machine.names.clear()
    machine.names.update(before)
    del machine.seen[seen:]
    is_of_data = isinstance(error, IndexError) or "cannot broadcast nested list" in str(error)
    if not is_of_data or ";" in statement or rng.random() < 0.5:
        return None
    expression = statement.removeprefix(f"{new} = ")
    handler = "except (IndexError, ValueError) as error: see(type(error).__name__)"
    statement = f"try: see({expression})\n{handler}"
    machine.run(statement)
    return statement
