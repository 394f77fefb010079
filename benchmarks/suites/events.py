"""The events of the analyses, which the program `adl` draws: seeded ones, or from a sample."""

import argparse
import importlib
import subprocess
from pathlib import Path

import awkward as ak
import numpy as np


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("program", type=Path, help="such as build/cuda/bin/adl")
    parser.add_argument("--sample", type=Path, help="events to draw from (seeded ones)")
    parser.add_argument("--muons", type=Path, help="muons to draw from (the sample's)")


def require_program(options: argparse.Namespace) -> None:
    if not options.program.is_file():
        raise ValueError(f"{options.program} does not exist; build it first")


def command_of(options: argparse.Namespace) -> tuple[str, ...]:
    """It draws the same events each time."""
    words = [options.program.absolute(), "--json", "--events", options.size]
    words += [options.sample] if options.sample else []
    words += ["--muons", options.muons] if options.muons else []
    return tuple(map(str, words))


def path_of(options: argparse.Namespace) -> Path:
    return Path(options.folder, "events.arrow")


def write(options: argparse.Namespace) -> None:
    require_program(options)
    importlib.import_module("pyarrow")  # Better to fail here than in each worker.
    writing = [*command_of(options), "--host", "--write", str(path_of(options))]
    subprocess.run(writing, stdout=subprocess.DEVNULL, check=True)


def columns(path: Path) -> dict[str, tuple[np.ndarray, dict[str, np.ndarray]]]:
    """The offsets and the flat fields of each kind of particle; MET has no offsets."""
    table = importlib.import_module("pyarrow.feather").read_table(path, memory_map=False)
    groups: dict[str, tuple[np.ndarray, dict[str, np.ndarray]]] = {}
    for name in table.column_names:
        group, field = name.split("_")
        column = table[name].combine_chunks()
        offsets = np.zeros(0) if group == "MET" else np.asarray(column.offsets, np.int64)
        values = column if group == "MET" else column.values
        groups.setdefault(group, (offsets, {}))[1][field] = np.array(values)
    return groups


def _roughened(values: np.ndarray, random: np.random.Generator) -> np.ndarray:
    if values.dtype != np.float32:
        return values
    smeared = values * random.normal(1, 0.02, len(values)).astype(np.float32)
    bits: np.ndarray = smeared.view(np.uint32) & np.uint32(0xFFFFF800)
    return bits.view(np.float32)


def load(path: Path, *, rough: bool = False) -> ak.Array:
    """The events of a file that `write` made, as packed lists of records.

    `rough` smears reals by 2% and keeps 12 bits of them. Events that were drawn twice then differ,
    and compress as NanoAOD does.
    """
    random, groups = np.random.default_rng(0), {}
    for name, (offsets, fields) in columns(path).items():
        flat = ak.zip({key: _roughened(x, random) if rough else x for key, x in fields.items()})
        groups[name] = flat if name == "MET" else ak.unflatten(flat, np.diff(offsets))
    return ak.to_packed(ak.zip(groups, depth_limit=1))
