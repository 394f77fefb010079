"""The benchmarks of analyses, at a small size. CTest runs the other suites."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import serrate

ADL = Path(serrate.__file__).parents[2] / "bin/adl"


def timings_of(request, *arguments):
    """The run fails if its engines disagree."""
    pytest.importorskip("coffea")
    if not ADL.exists():
        pytest.skip("the program adl is not built")
    command = [sys.executable, "-m", "benchmarks", *arguments, ADL, "--size", "3000"]
    command += ["--repetitions", "1", "--json", "-"]
    return json.loads(subprocess.check_output(command, cwd=request.config.rootpath))["timings"]


def test_top_pairs_fills_every_histogram(request):
    [row] = timings_of(request, "top_pairs")
    assert row["engines"].keys() == {"fused", "serrate", "awkward"}
    assert all(row["engines"]["fused"]["answer"].values())


def test_coffea_is_timed_with_and_without_reading(request):
    in_memory, reading = (row["engines"] for row in timings_of(request, "coffea", "--only", "Q3"))
    assert in_memory["fused"]["answer"] == reading["fused"]["answer"]
    assert in_memory["fused"]["seconds"] != reading["fused"]["seconds"]
