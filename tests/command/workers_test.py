"""The rounds of benchmarks/workers.py, with a bench that misbehaves on request."""

import argparse
import functools
import os
import sys
import time
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "benchmarks"))
import workers


class Bench:
    """Each row is a word that says what awkward does on it. Steps are noted in `log`."""

    def __init__(self, rows, log):
        if "unstartable" in rows:
            raise ImportError("no CuPy")
        self.device = self
        self.rows = rows
        self.log = log
        self.held = set()
        self.broken = False

    def is_usable(self):
        return not self.broken

    def has_room(self):
        return len(self.held) < 6

    def trim(self):
        pass

    def step(self, step, row, library):
        assert not self.broken
        with self.log.open("a", buffering=1) as log:
            log.write(f"start {step}\n")
            time.sleep(0.002)
            log.write(f"end {step}\n")
        what = self.rows[row] if library == "awkward" else ""
        if what == f"{step} dies":
            os._exit(1)
        if what == f"{step} hangs":
            time.sleep(600)
        self.broken = what == f"{step} breaks"
        if self.broken or what == f"{step} raises":
            raise ValueError(f"{what}\nand more")

    def prepare(self, row, library):
        self.step("prepare", row, library)
        self.held.add((row, library))
        return {}

    def measure(self, row, library):
        assert (row, library) in self.held
        self.step("measure", row, library)
        return {"seconds": row + 0.5}

    def release(self):
        self.held.clear()
        return {}


def measure(rows, log, groups=None, jobs=2):
    options = argparse.Namespace(backend="cpu", jobs=jobs, cap=2, patience=2, seconds=None)
    make = functools.partial(Bench, rows, log)
    with workers.Team(make, groups or range(len(rows)), options) as team:
        results = list(team.results())
    assert sorted(row for row, _ in results) == list(range(len(rows)))
    assert all(facts["serrate"] == {"seconds": row + 0.5} for row, facts in results)
    return [facts["awkward"] for _, facts in sorted(results)]


def test_nothing_runs_beside_a_timing(tmp_path):
    measure(["fine"] * 20, tmp_path / "log", jobs=3)
    steps = (tmp_path / "log").read_text()
    assert steps.count("start measure\nend measure\n") == 40
    running = 0
    for line in steps.splitlines():
        assert running == 0 or line != "start measure"
        running += 1 if line.startswith("start") else -1


@pytest.mark.parametrize(
    ("what", "outcome"),
    [
        ("prepare raises", {"error": "ValueError: prepare raises"}),
        ("prepare breaks", {"error": "ValueError: prepare breaks"}),
        ("prepare dies", {"error": "the process died"}),
        ("measure breaks", {"error": "ValueError: measure breaks"}),
        ("measure dies", {"error": "the process died"}),
        ("measure hangs", {"seconds": 2, "capped": True}),
    ],
)
def test_a_bad_row_costs_no_other(tmp_path, what, outcome):
    results = measure(["fine", what, "fine"], tmp_path / "log", jobs=1)
    assert results == [{"seconds": 0.5}, outcome, {"seconds": 2.5}]


def test_an_endless_first_call_ends_its_group(tmp_path):
    results = measure(["prepare hangs", "fine", "fine"], tmp_path / "log", "aab", jobs=1)
    assert results == [
        {"error": "the first call took over 2 s"},
        {"error": "not tried: an earlier row took too long"},
        {"seconds": 2.5},
    ]


def test_a_worker_that_cannot_start_says_why(tmp_path):
    with pytest.raises(workers.StartError, match="ImportError: no CuPy"):
        measure(["unstartable"], tmp_path / "log")


if __name__ == "__main__":
    sys.exit(pytest.main([__file__, "-q", "-p", "no:cacheprovider"]))
