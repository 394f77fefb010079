"""Each kernel as awkward calls it, lookup included, on the inputs of `serrate bench`."""

import argparse
import functools
import json
import subprocess
import zlib
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
from awkward._backends.dispatch import regularize_backend

from benchmarks import device, peer
from benchmarks.results import Answer, Row
from benchmarks.timer import Call

ENGINES: tuple[str, ...] = ("serrate", "awkward")

SHAPES = ("flat", "short", "long", "skewed", "medium", "one")
"""In the order of timing, for a run that is cut short: awkward takes seconds on one list."""

CORRECTED = ("unique_ranges", "unique_ranges_bool")
"""Their answers are not compared: awkward's give an empty list an item."""

Entry = dict[str, Any]
"""A line of `serrate inputs`, and its number as "row"."""


def key_of(entry: Entry) -> tuple[Any, ...]:
    buffers = [each for each in entry["parameters"] if each["role"] != "scalar"]
    return f"awkward_{entry['kernel']}", *(np.dtype(each["type"]).type for each in buffers)


def command_of(options: argparse.Namespace) -> tuple[str, ...]:
    words = [str(options.program.absolute()), "inputs", f"--size={options.size}"]
    words += [f"--shape={shape}" for shape in options.shape]
    words += [f"--inputs={options.inputs}"] if options.inputs else []
    return (*words, *["--all-types"] * options.all_types)


@functools.cache
def entries_of(command: tuple[str, ...]) -> dict[tuple[str, str, str], Entry]:
    """By name, shape and variant. Kernels that awkward does not have are left out."""
    lines = subprocess.check_output(command).splitlines()
    entries = [json.loads(line) | {"row": k} for k, line in enumerate(lines)]
    theirs = peer.comparable_kernels()
    return {
        (each["kernel"], each["shape"], f"{each['types']} {each['variant']}".strip()): each
        for each in sorted(entries, key=lambda each: SHAPES.index(each["shape"]))
        if key_of(each) in theirs
    }


class Arguments:
    """A row's arguments in a backend's memory, which all engines share."""

    def __init__(self, command: tuple[str, ...], row: Row) -> None:
        entry = entries_of(command)[row.name, row.shape, row.variant]
        self.key = key_of(entry)
        self.backend = regularize_backend(row.backend)
        self.outputs: list[Any] = []
        self._arrays = device.arrays_of(row.backend)
        self._arguments: list[Any] = []
        self._exact_outputs: list[Any] = []
        self._first_values: list[tuple[Any, Any]] = []
        self._rows: list[ak.index.Index] = []
        command = (*command, f"--row={entry['row']}")
        with subprocess.Popen(command, stdout=subprocess.PIPE, pipesize=2**20) as source:
            if source.stdout is None or not (line := source.stdout.readline()):
                raise RuntimeError("`serrate inputs` failed")
            arguments = json.loads(line)["arguments"]
            for parameter, argument in zip(entry["parameters"], arguments, strict=True):
                self._add(parameter["role"], parameter["type"], argument, source.stdout)

    def _add(self, role: str, dtype: str, argument: dict[str, Any], stream: Any) -> None:
        def read(length: int) -> np.ndarray:
            items = np.empty(length, dtype)
            if stream.readinto(items.view(np.uint8)) != items.nbytes:
                raise RuntimeError("`serrate inputs` failed")
            return items

        if role == "scalar":
            self._arguments.append(read(1).item())
            return
        if role in ("out", "table out"):
            rows = [self._arrays.empty(length, dtype) for length in argument["lengths"]]
            self.outputs += rows
        else:
            rows = [self._arrays.asarray(read(length)) for length in argument["lengths"]]
        if role == "in/out":
            self._first_values.append((rows[0], rows[0].copy()))
        if "out" in role and "float" not in dtype and not argument["unchecked"]:
            self._exact_outputs += rows
        if "table" in role:
            indices = [ak.index.Index(row, nplike=self.backend.nplike) for row in rows]
            self._rows += indices
            rows = [self._arrays.asarray(np.array([index.ptr for index in indices], np.intp))]
        self._arguments.append(rows[0])

    def restore(self) -> None:
        for buffer, values in self._first_values:
            buffer[...] = values

    def run(self) -> None:
        _rows = self._rows  # Serrate finds the rows of a table among its callers' variables.
        self.backend.maybe_kernel_error(self.backend[self.key](*self._arguments))

    def checksum(self, _: None) -> Answer:
        outputs = (each if self._arrays is np else each.get() for each in self._exact_outputs)
        return {"integer outputs": " ".join(f"{zlib.crc32(each):08x}" for each in outputs)}


arguments_of = functools.lru_cache(1)(Arguments)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("program", type=Path, help="such as build/openmp/bin/serrate")
    add("--shape", action="append", default=[], choices=SHAPES, help="(all)")
    add("--inputs", choices=("usual", "best"), help="as for serrate bench (both)")
    add("--all-types", action="store_true", help="as for serrate bench")


def plan(options: argparse.Namespace) -> list[Row]:
    entries = entries_of(command_of(options))
    return [Row("kernels", on, options.size, *each) for each in entries for on in options.spaces]


def work(row: Row, engine: str, options: argparse.Namespace) -> Call | None:
    arguments = arguments_of(command_of(options), row)
    if engine == "awkward":
        try:
            arguments.backend[arguments.key]
        except (AssertionError, KeyError):  # It has fewer kernels on CUDA.
            return None
    for output in arguments.outputs:
        output.fill(0)
    answer = (lambda _: {}) if row.name in CORRECTED else arguments.checksum
    return Call(arguments.run, answer, arguments.restore)
