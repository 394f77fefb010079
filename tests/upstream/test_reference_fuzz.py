"""Fuzzes the reference against the installed awkward-cpp, in every specialisation."""

import faulthandler
import os
import sys

import awkward_cpp.cpu_kernels
import numpy as np
import pytest

from changed_in_60 import CHANGED_IN_60
from overruns import OVERRUNS
from serrate import _extension, _kernels, _upstream, _versions
from serrate._corrections import CORRECTED

harness = pytest.importorskip("_serrate_harness", reason="it comes from a CMake build with tests")

CASES = int(os.environ.get("SERRATE_FUZZ_CASES", "40"))
SIZES = (0, 1, 2, 3, 5, 9, 17, 33, 70, 300)
POISON = 0xA5
EXCLUDED = CORRECTED, OVERRUNS, CHANGED_IN_60 if _versions.found()[1] != "59" else {}

# Before it reports some errors, upstream writes past outputs that the bad input made too short.
MARGIN_BYTES = 1 << 16


class Call:
    """Generated arguments by name, in buffers of their own that have poison behind them."""

    def __init__(self, parameters, values):
        self.arguments, self.outputs, self.margins = {}, {}, []
        for (name, role, dtype), (rows, unchecked) in zip(parameters, values, strict=True):
            if role == "scalar":
                self.arguments[name] = np.frombuffer(rows[0], dtype).item()
                continue
            if name == "unused":  # Upstream's scratch for a tuple, which Serrate does without.
                rows = [bytes(MARGIN_BYTES)]
            keep = role.endswith(("in", "in_out"))
            arrays = [self._buffer(row, dtype, keep) for row in rows]
            self.arguments[name] = arrays if "table" in role else arrays[0]
            if role.endswith("out") and not unchecked:
                self.outputs[name] = arrays

    def _buffer(self, row, dtype, keep):
        memory = np.full(len(row) + MARGIN_BYTES, POISON, np.uint8)
        if keep:
            data = np.frombuffer(row, np.uint8)
            # Upstream is undefined on a bool that is neither 0 nor 1.
            memory[: len(row)] = data != 0 if dtype == "bool" else data
        self.margins.append(memory[len(row) :])
        return memory[: len(row)].view(dtype)

    def output_bits(self):
        """Untouched slots count too. All NaNs are alike."""

        def bits(row):
            row = np.where(np.isnan(row), np.nan, row) if row.dtype.kind == "f" else row
            return row.view(f"u{row.itemsize}").tolist()

        return {name: [bits(row) for row in rows] for name, rows in self.outputs.items()}


def status(outcome):
    return outcome.str and (outcome.str, outcome.id, outcome.attempt)


def name_of(key):
    return awkward_cpp.cpu_kernels.kernel[key].__name__


@pytest.fixture(autouse=True)
def use_reference():
    _extension.host.use_reference(True)
    yield
    _extension.host.use_reference(False)


@pytest.fixture(autouse=True)
def time_limit():
    """Ends the process if upstream never returns."""
    faulthandler.dump_traceback_later(60 + CASES, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.mark.parametrize("key", awkward_cpp.cpu_kernels.kernel, ids=name_of)
def test_the_reference_agrees_with_upstream(key):
    place, parameters = _kernels.signatures()[key]
    reference = _kernels.bare(_extension.host, key)
    upstream = _upstream.kernel(key, passes_offsets=_versions.series() >= (2, 16))
    exclusions = [table[key[0]] for table in EXCLUDED if key[0] in table]
    compared = 0
    for seed in range(50 * CASES):
        recipe = {"seed": seed, "size": SIZES[seed % len(SIZES)], "faults": seed % 3}
        values = harness.generate(key[0], place, **recipe)
        ours, theirs = Call(parameters, values), Call(parameters, values)
        if any(is_excluded(*theirs.arguments.values()) for is_excluded in exclusions):
            continue
        expected = status(upstream(*theirs.arguments.values()))
        assert status(reference(*ours.arguments.values())) == expected, recipe
        if expected is None:
            assert all((margin == POISON).all() for margin in theirs.margins), recipe
            assert ours.output_bits() == theirs.output_bits(), recipe
        compared += 1
        if compared == CASES:
            return
    pytest.fail(f"only {compared} cases could be compared")
