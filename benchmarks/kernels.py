"""Time each kernel as awkward calls it, with its own and with Serrate's, on the same buffers.

The inputs are those of `serrate bench`, and `serrate report` reads the results.
"""

import argparse
import datetime
import functools
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
import workers
from device import DEVICES, Host, using
from workers import Facts

SHAPES = ("flat", "short", "long", "skewed", "medium", "one")
"""In the order of timing, for a run that is cut short: awkward takes seconds on one list."""

IDENTITY = ("kernel", "types", "shape", "variant", "size", "judged_against")
LACKING = "awkward lacks this kernel"

Entry = dict[str, Any]
"""A line of `serrate inputs`, and its number as "row"."""


def key_of(entry: Entry) -> tuple[Any, ...]:
    buffers = [each for each in entry["parameters"] if each["role"] != "scalar"]
    return f"awkward_{entry['kernel']}", *(np.dtype(each["type"]).type for each in buffers)


class Call:
    """A row's arguments in a device's memory."""

    def __init__(self, device: Host, entry: Entry, command: list[str]) -> None:
        self._device = device
        self._key = key_of(entry)
        self._arguments: list[Any] = []
        self._outputs: list[Any] = []
        self._exact_outputs: list[Any] = []
        self._first_values: list[tuple[Any, Any]] = []
        self._rows: list[ak.index.Index] = []
        self._expected: list[Any] | None = None
        command = [*command, f"--row={entry['row']}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, pipesize=2**20) as source:
            assert source.stdout is not None
            if not (line := source.stdout.readline()):
                raise RuntimeError("`serrate inputs` failed")
            head = json.loads(line)
            for parameter, argument in zip(entry["parameters"], head["arguments"], strict=True):
                self._add(parameter["role"], parameter["type"], argument, source.stdout)
        self.sizes = {name: head[name] for name in ("bytes", "buffer_bytes")}

    def _add(self, role: str, dtype: str, argument: dict[str, Any], stream: Any) -> None:
        def read(length: int) -> np.ndarray:
            items = np.empty(length, dtype)
            if stream.readinto(items.view(np.uint8)) != items.nbytes:
                raise RuntimeError("`serrate inputs` failed")
            return items

        if role == "scalar":
            self._arguments.append(read(1).item())
            return
        arrays = self._device.arrays
        if role in ("out", "table out"):
            rows = [arrays.empty(length, dtype) for length in argument["lengths"]]
            self._outputs += rows
        else:
            rows = [arrays.asarray(read(length)) for length in argument["lengths"]]
        if role == "in/out":
            self._first_values.append((rows[0], rows[0].copy()))
        if "out" in role and "float" not in dtype and not argument["unchecked"]:
            self._exact_outputs += rows
        if "table" in role:
            indices = [ak.index.Index(row, nplike=self._device.backend.nplike) for row in rows]
            self._rows += indices
            rows = [arrays.asarray(np.array([index.ptr for index in indices], np.intp))]
        self._arguments.append(rows[0])

    def restore(self) -> None:
        for buffer, values in self._first_values:
            buffer[...] = values

    def run(self) -> None:
        backend = self._device.backend
        _rows = self._rows  # Serrate finds the rows of a table among its callers' variables.
        backend.maybe_kernel_error(backend[self._key](*self._arguments))

    def warm_up(self) -> Facts:
        """The second of two warm-ups says whether its integer outputs agree with the first's."""
        for output in self._outputs:
            output.fill(0)
        self.restore()
        self.run()
        self._device.raise_late_error()
        expected, self._expected = self._expected, None
        if expected is None:
            self._expected = [output.copy() for output in self._exact_outputs]
        if not expected:
            return {}
        return {"agrees": all(map(self._device.arrays.array_equal, expected, self._exact_outputs))}


class KernelBench:
    def __init__(self, backend: str, entries: list[Entry], command: list[str]) -> None:
        self.device = DEVICES[backend]()
        self._entries = entries
        self._command = command
        self._calls: dict[int, Call] = {}

    def describe(self) -> Facts:
        size = min(max(32 * self._entries[0]["size"], 2**26), 2**30)
        source, target = self.device.arrays.ones((2, size), np.uint8)
        seconds = self.device.median_seconds(lambda: self.device.arrays.copyto(target, source))
        return {**self.device.describe(), "copy_bytes_per_second": 2 * size / seconds}

    def prepare(self, row: int, library: str) -> Facts:
        try:
            self.device.backend[key_of(self._entries[row])]
        except (AssertionError, KeyError):
            return {"error": LACKING}
        if row not in self._calls:
            self._calls[row] = Call(self.device, self._entries[row], self._command)
        with using(library):
            return self._calls[row].sizes | self._calls[row].warm_up()

    def measure(self, row: int, library: str) -> Facts:
        with using(library):
            seconds = self.device.median_seconds(self._calls[row].run, self._calls[row].restore)
        self.device.raise_late_error()
        return {"seconds": seconds}

    def release(self) -> Facts:
        self._calls.clear()
        return {}


def measurement(entry: Entry, facts: dict[str, Facts], common: Facts) -> Facts:
    """A row as `serrate bench --json` has it."""
    ours, theirs = facts["serrate"], facts["awkward"]
    row = {name: entry[name] for name in IDENTITY} | common
    if row["judged_against"] == "copy":
        row["judged_against"] = "rivals"  # The time is also Python's.
    if "error" in ours or "capped" in ours:
        return row | {"error": ours.get("error", "stopped at the cap")}
    rival = {name: theirs[name] for name in theirs.keys() & {"seconds", "error", "agrees"}}
    rival = {"name": "awkward", **rival, "capped": "capped" in theirs}
    row |= {name: ours[name] for name in ("seconds", "bytes", "buffer_bytes")}
    return row | {"rivals": [rival]}


def time_all(entries: list[Entry], command: list[str], options: argparse.Namespace) -> list[Facts]:
    make = functools.partial(KernelBench, options.backend, entries, command)
    groups = [(entry["kernel"], entry["types"]) for entry in entries]
    rows: list[Facts] = []
    lacking: list[str] = []
    setting = {"date": f"{datetime.datetime.now(datetime.UTC):%FT%TZ}", "seed": "1"}

    def save() -> None:
        differing = {
            row["kernel"]
            for row in rows
            for rival in row.get("rivals", ())
            if not rival.get("agrees", True)
        }
        notes = {
            "rows not timed": str(len(entries) - len(rows) - len(lacking)),
            "kernels that awkward lacks": ", ".join(sorted(set(lacking))) or "none",
            "kernels whose integer outputs differ": ", ".join(sorted(differing)) or "none",
        }
        results = {"version": 1, "setting": setting | notes, "measurements": rows}
        workers.save(json.dumps(results) + "\n", options.json)

    save()
    with workers.Team(make, groups, options) as team:
        setting |= team.describe()
        common = {"space": options.backend, "form": "called from awkward"}
        common["copy_bytes_per_second"] = setting.pop("copy_bytes_per_second")
        saved = time.monotonic()
        try:
            for place, facts in team.results():
                if facts["awkward"].get("error") == LACKING:
                    lacking.append(entries[place]["kernel"])
                else:
                    rows.append(measurement(entries[place], facts, common))
                if time.monotonic() > saved + 1:
                    save()
                    saved = time.monotonic()
        finally:
            save()
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("serrate", type=Path, help="the command, such as build/openmp/bin/serrate")
    parser.add_argument("json", type=Path, help="where to write the results")
    parser.add_argument("--kernel", action="append", default=[], help="a name or a glob (all)")
    parser.add_argument("--without", action="append", default=[], help="leave out this kernel")
    parser.add_argument("--shape", action="append", default=[], choices=SHAPES, help="(all)")
    workers.add_options(parser)
    options = parser.parse_args()
    if not options.serrate.is_file():
        parser.error(f"{options.serrate} does not exist; build it first")
    program = str(options.serrate.resolve())
    command = [program, "inputs", f"--size={options.size}"]
    for name in ("kernel", "without", "shape"):
        command += [f"--{name}={value}" for value in getattr(options, name)]

    plan = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if plan.returncode:
        return plan.returncode
    entries = [json.loads(line) | {"row": k} for k, line in enumerate(plan.stdout.splitlines())]
    entries.sort(key=lambda entry: SHAPES.index(entry["shape"]))
    try:
        rows = time_all(entries, command, options)
    except (workers.StartError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    status = subprocess.run([program, "report", options.json], check=False).returncode
    return status or int(any("error" in row for row in rows))


if __name__ == "__main__":
    sys.exit(main())
