"""No output of serrate loses a file. Usage: outputs_test.py SERRATE"""

import json
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FILES = Path(__file__).parent / "files"
KERNEL = ["--kernel", "ListArray_validity"]
COMMANDS = {
    "list": ["list", *KERNEL],
    "run": ["run", "right.json", "--space", "serial"],
    "fuzz": ["fuzz", *KERNEL, "--cases", "5", "--no-edges", "--space", "serial"],
    "bench": ["bench", *KERNEL, "--size", "100", "--repetitions", "1", "--space", "serial"],
    "report": ["report", "results.json"],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FILES, tmp_path / "files"))


def serrate(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.run([os.environ["SERRATE_COMMAND"], *arguments], check=False, **options)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refusal(*arguments):
    """The message of a command that does no work and changes no file."""
    before = contents()
    done = serrate(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert contents() == before
    return done.stderr


def test_a_glob_after_the_option():
    assert "right.json holds something other than results of serrate run" in refusal(
        "run", "--json", "right.json", "wrong.json"
    )
    assert "other than results merged" in refusal("report", "--json", "larger.json", "results.json")
    for _ in range(2):
        assert serrate("report", "--json", "merged.json", "results.json").returncode == 0


def test_an_input_under_any_name():
    Path("soft").symlink_to("results.json")
    os.link("results.json", "hard")
    for name in "results.json", "../files/./results.json", "soft", "hard":
        assert f"{name} is an input" in refusal("report", "results.json", "--json", name)
        assert "is an input" in refusal("report", "larger.json", "--baseline=soft", "--json", name)
    assert "is an input" in refusal("run", "right.json", "--json", "right.json")
    assert "is an input" in refusal("bench", "--peer", "hard", "--json", "soft")


@pytest.mark.parametrize("name", COMMANDS)
def test_only_a_file_of_its_own_kind_is_replaced(name):
    command = COMMANDS[name]
    Path("out.json").touch()
    for _ in range(2):
        assert serrate(*command, "--json", "out.json").returncode == 0
        assert json.loads(Path("out.json").read_text())["version"] == 1
    for other in "wrong.json", "report.md":
        assert f"{other} holds something other than" in refusal(*command, "--json", other)
    for other in COMMANDS.keys() - {name}:
        if {name, other} != {"bench", "report"}:
            assert "holds something other" in refusal(*COMMANDS[other], "--json", "out.json")
    assert "Is a directory" in refusal(*command, "--json", ".")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_failed_write_leaves_the_old_file(name):
    def limit():  # Clang's OpenMP needs a file of this size to start.
        resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))

    more = {
        "run": [shutil.copy("right.json", f"right{k}.json") for k in range(9)],
        # It saves as it goes, so the measurements of its first row must not fit.
        "bench": ["--space", "reference", "--form", "tuned", "--form", "portable", "--reference"],
        "report": [],
    }
    command = [*COMMANDS[name], *more.get(name, ["--kernel", "reduce_*"]), "--json", "out.json"]
    assert serrate(*command).returncode == 0
    before = contents()
    done = serrate(*command, preexec_fn=limit)
    assert done.returncode == 2
    assert "out.json: cannot be written: File too large" in done.stderr
    assert contents() == before


def test_results_among_the_cases_of_a_folder():
    Path("cases").mkdir()
    shutil.copy("right.json", "cases")
    for _ in range(2):
        assert serrate("run", "cases", "--json", "cases/results.json").returncode == 0
    assert "holds something other" in refusal("run", "cases", "--json", "cases/right.json")


def test_links_stay_links():
    Path("link.json").symlink_to("new.json")
    for _ in range(2):
        assert serrate(*COMMANDS["list"], "--json", "link.json").returncode == 0
        assert Path("link.json").is_symlink()
        assert "kernels" in json.loads(Path("new.json").read_text())


def test_the_folder_of_failing_cases():
    fuzz = COMMANDS["fuzz"]
    assert "is not a folder" in refusal(*fuzz, "--save", "right.json")
    for name in "ListArray_validity.json", "ListArray_validity-2.json":
        assert "a failing case may be saved" in refusal(*fuzz, "--save", "../files", "--json", name)
    assert "a failing case may be saved" in refusal(*fuzz, "--save", "new", "--json", "new")
    assert serrate(*fuzz, "--save", ".", "--json", "out.json").returncode == 0


def test_devices_and_pipes_are_written_to():
    command = COMMANDS["list"]
    text, as_json = serrate(*command).stdout, serrate(*command, "--json", "-").stdout
    assert serrate(*command, "--json", os.devnull).stdout == text
    assert serrate(*command, "--json", "/dev/stdout").stdout == text + as_json
    assert json.loads(serrate(*COMMANDS["bench"], "--json", "/dev/stderr").stderr)["measurements"]
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        assert serrate(*command, "--json", "pipe").returncode == 0
        assert pipe.read() == as_json

    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        assert serrate(*command, "--json", "/dev/stdout", stdout=log).returncode == 0
        assert "takes what the program prints" in serrate(*command, "--json=log", stdout=log).stderr
    assert Path("log").read_text() == "earlier\n" + text + as_json
    with Path("/dev/full").open("w") as full:
        assert "standard output cannot be written" in serrate(*command, stdout=full).stderr


if __name__ == "__main__":
    os.environ["SERRATE_COMMAND"] = str(Path(sys.argv[1]).resolve())
    sys.exit(pytest.main(["-q", "-p", "no:cacheprovider", __file__]))
