"""The tables and the files of `python -m benchmarks`. None of this needs Serrate's package."""

import json
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from benchmarks import results

ROOT = Path(__file__).resolve().parents[2]
QUICK = ["operations", "--engine=awkward", "--only=sum", "--shape=short", "--size=100"]


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    shutil.copy(ROOT / "tests/command/files/results.json", tmp_path / "bench.json")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)


def driver(*arguments: str, **options: Any) -> subprocess.CompletedProcess[str]:
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.run([sys.executable, "-m", "benchmarks", *arguments], check=False, **options)


def contents() -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refusal(*arguments: str, **options: Any) -> str:
    """The message of a command that changes no file."""
    before = contents()
    done = driver(*arguments, **options)
    assert done.returncode == 2
    assert not done.stdout
    assert contents() == before
    return done.stderr


def save(file: str, rows: dict[tuple[str, str], dict[str, results.Facts]]) -> None:
    timings = {results.Row("made", "cpu-1", 9, *row): engines for row, engines in rows.items()}
    Path(file).write_text(results.encode({}, timings))


def cells(text: str) -> list[list[str]]:
    lines = (line for line in text.splitlines() if line.startswith("|") and "--" not in line)
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def test_a_comparison_weighs_names_equally_and_skips_what_one_file_lacks() -> None:
    new = {("a", "short"): 2, ("a", "long"): 8, ("b", "short"): 1, ("c", "short"): 1}
    old = {("a", "short"): 1, ("a", "long"): 16, ("b", "short"): 4, ("d", "short"): 1}
    for file, times in ("new.json", new), ("old.json", old):
        save(file, {row: {"serrate": {"seconds": time}} for row, time in times.items()})
    done = driver("report", "new.json", "--baseline", "old.json")
    assert done.returncode == 0
    assert done.stdout.startswith("3 of 4 rows are compared")
    assert cells(done.stdout) == [
        ["name", "shape", "serrate (ms)", "old serrate (ms)", "serrate vs old serrate"],
        ["a", "short", "2000.000", "1000.000", "0.50x"],
        ["a", "long", "8000.000", "16000.000", "2.00x"],
        ["b", "short", "1000.000", "4000.000", "4.00x"],
        ["geometric mean", "worst", "its mean", "all", "short", "long"],
        ["serrate vs old serrate", "a", "1.000x", "2.000x", "1.414x", "2.000x"],
    ]
    save("other.json", {("a", "short"): {"c++": {"seconds": 1}}})
    assert "no timing in common" in refusal("report", "new.json", "--baseline", "other.json")


@pytest.mark.parametrize(
    ("ours", "theirs", "status", "text"),
    [
        ({}, {"seconds": 10, "capped": True}, 0, "> 10.00x"),
        ({}, {"error": "no memory"}, 0, "awkward: no memory"),
        ({"error": "no memory"}, {}, 1, "serrate: no memory"),
        ({"capped": True}, {}, 1, "serrate: stopped at the cap"),
        ({"answer": {"sum": 1.0}}, {"answer": {"sum": 1.00001}}, 0, "1.00x"),
        ({"answer": {"sum": 1.0}}, {"answer": {"sum": 1.01}}, 1, "the answers differ"),
        ({"answer": {"count": "100000"}}, {"answer": {"count": "100001"}}, 1, "answers differ"),
    ],
)
def test_files_merge_and_what_fails_a_run(
    ours: results.Facts, theirs: results.Facts, status: int, text: str
) -> None:
    save("ours.json", {("a", "short"): {"serrate": {"seconds": 1} | ours}})
    save("theirs.json", {("a", "short"): {"awkward": {"seconds": 1} | theirs}})
    done = driver("report", "ours.json", "theirs.json")
    assert done.returncode == status
    assert text in done.stdout


def test_a_file_of_the_first_release_opens() -> None:
    times = {"serrate": {"seconds": 1}, "awkward": {"seconds": 3}}
    rows = [{"operation": "sum", "shape": "one", **times}]
    old = {"version": 1, "setting": {"backend": "cuda", "size": 9}, "operations": rows}
    Path("old.json").write_text(json.dumps(old))
    row = cells(driver("report", "old.json").stdout)[1]
    assert row == ["sum", "one", "1000.000", "3000.000", "3.00x"]


def test_bad_input_is_refused() -> None:
    save("bad.json", {("a", ""): {"serrate": {"seconds": "1"}}})
    for file in "bench.json", "bad.json":
        assert f"{file} is no file of python -m benchmarks" in refusal("report", file)
    assert "no row is named smu" in refusal(*QUICK, "--only=smu")
    assert "gpu is not cuda" in refusal(*QUICK, "--space=gpu")
    assert "absent does not exist" in refusal("adl", "absent", "--engine=c++")


def test_only_a_file_of_its_own_kind_is_replaced() -> None:
    Path("link").symlink_to("out.json")
    for command, file in ([*QUICK, "--json"], "link"), (["peer"], "peer.txt"):
        for _ in range(2):
            assert driver(*command, file).returncode == 0
        assert "bench.json holds something other than" in refusal(*command, "bench.json")
        for unwritable in ".", "absent/out":
            assert "cannot be written" in refusal(*command, unwritable)
    assert Path("link").is_symlink()
    assert [row.name for row in results.read([Path("out.json")])] == ["sum"]


def test_an_input_is_not_replaced_under_any_name() -> None:
    Path("empty").touch()
    os.link("empty", "hard.svg")
    assert "is an input" in refusal("adl", "program", "--sample=empty", "--json=hard.svg")
    assert "is an input" in refusal("plot", "empty", "hard.svg")
    with Path("empty").open("a") as log:
        assert "takes what the program prints" in refusal("peer", "hard.svg", stdout=log)


def test_a_failed_write_leaves_the_old_file() -> None:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

    assert driver("peer", "peer.txt").returncode == 0
    assert "cannot be written: File too large" in refusal("peer", "peer.txt", preexec_fn=limit)


def test_pipes_are_written_to() -> None:
    assert driver("peer", "/dev/stdout").stdout.startswith("awkward-cpp ")
    assert len(json.loads(driver(*QUICK, "--json=-").stdout)["timings"]) == 1


@pytest.mark.parametrize("picture", ["plot.svg", "plot.png"])
def test_a_plot_replaces_only_a_plot(picture: str) -> None:
    pytest.importorskip("matplotlib")
    Path(picture).write_text("<svg/>")
    assert "holds something other than a plot" in refusal("plot", "bench.json", picture)
    Path(picture).unlink()
    for _ in range(2):
        assert driver("plot", "bench.json", picture).stdout == f"{picture}: 2 kernels, mean 40%\n"


if __name__ == "__main__":
    sys.exit(pytest.main([__file__, "-q", "-p", "no:cacheprovider"]))
