"""The rounds of benchmarks/workers.py, with a suite that misbehaves on request."""

import argparse
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2]))
from benchmarks import workers
from benchmarks.results import Facts, Row


def time_rows(rows: list[Row], log: Path, jobs: int = 1) -> list[Facts | None]:
    """The facts of "awkward". The other engine must be timed on every row, whatever that does."""
    options = argparse.Namespace(engines=["calm", "awkward"], jobs=jobs, cap=2, log=log)
    vars(options).update(repetitions=2, rounds=2, time="best", cpu_time=False)
    timings = dict(workers.time_rows("unruly_suite", rows, options))
    assert timings.keys() == set(rows)
    for row, engines in timings.items():
        assert engines["calm"].keys() == {"first_seconds", "seconds", "answer"}
        assert engines["calm"]["answer"] == {"name": row.name}
    return [timings[row].get("awkward") for row in rows]


def rows_of(*shapes: str) -> list[Row]:
    return [Row("unruly", "cpu-1", 1, str(k), shape) for k, shape in enumerate(shapes)]


def test_nothing_runs_beside_a_timing(tmp_path: Path) -> None:
    time_rows(rows_of(*["fine"] * 8), tmp_path / "log", jobs=3)
    running: list[str] = []
    for edge, step, _ in map(str.split, (tmp_path / "log").read_text().splitlines()):
        if edge == "end":
            running.remove(step)
        else:
            running.append(step)
            assert running == ["measure"] or "measure" not in running


@pytest.mark.parametrize("step", ["prepare", "measure"])
def test_a_bad_row_costs_no_other(tmp_path: Path, step: str) -> None:
    rows = rows_of(f"{step} raises", f"{step} dies", f"{step} hangs", "lacks", "fine")
    raised, died, hung, lacking, fine = time_rows(rows, tmp_path / "log")
    assert raised["error"] == f"ValueError: {step} raises"
    assert died["error"] == "the process died"
    assert (hung["seconds"], hung["capped"]) == (2, True)
    assert lacking is None
    assert fine.keys() == {"first_seconds", "seconds", "answer"}


def test_plain_awkward_is_timed_once_for_all_counts_of_threads(tmp_path: Path) -> None:
    rows = [Row("unruly", space, 1, "fine") for space in ("cpu-1", "cpu-2")]
    one, two = time_rows(rows, tmp_path / "log")
    assert one == two
    steps = (tmp_path / "log").read_text()
    assert (steps.count("start prepare calm"), steps.count("start prepare awkward")) == (2, 1)


if __name__ == "__main__":
    sys.exit(pytest.main([__file__, "-q", "-p", "no:cacheprovider"]))
