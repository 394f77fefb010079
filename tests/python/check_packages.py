"""Installs Serrate in new environments outside the checkout, and runs it there.

The ways `sdist` and `wheels` take what `./build.sh wheels` has put in dist/, and `git` takes the
last commit. Each wheel is installed for its own Python with no compiler in reach, and must pass the
tests of the package. All need a package index.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
WAYS = ("wheels", "sdist", "git")

SCRIPT = """
import importlib.resources, sys
import awkward as ak, numpy as np, serrate

assert serrate.__file__.startswith(sys.prefix), serrate.__file__
assert importlib.resources.files(serrate).joinpath("py.typed").is_file()
lists = ak.unflatten(np.arange(9000), np.full(3000, 3))
assert ak.sum(lists[lists < 5], axis=1)[:3].tolist() == [3, 7, 0]
assert serrate.stats()["awkward_reduce_sum"] == 1
with open("/proc/self/maps") as maps:
    assert not [line for line in maps if "kokkos" in line.lower() or "libgomp" in line]
"""
TESTS = ["tests/manual", "tests/python"]


class Environment:
    def __init__(self, python: object, folder: Path) -> None:
        self.folder = folder
        self.variables = {name: x for name, x in os.environ.items() if name != "PYTHONPATH"}
        subprocess.run([str(python), "-m", "venv", "venv"], cwd=folder, check=True)

    def python(self, *arguments: object) -> None:
        command = [self.folder / "venv/bin/python", *arguments]
        subprocess.run(list(map(str, command)), cwd=self.folder, env=self.variables, check=True)

    def install(self, *arguments: object) -> None:
        self.python("-m", "pip", "install", "--quiet", "--disable-pip-version-check", *arguments)

    def check(self) -> None:
        (self.folder / "script.py").write_text(SCRIPT)
        self.python("-m", "serrate", "--check", "script.py")


def built(pattern: str) -> list[Path]:
    found = sorted(CHECKOUT.glob(f"dist/{pattern}"))
    if not found:
        raise SystemExit(f"There is no dist/{pattern}: run ./build.sh wheels first.")
    return found


def check_wheel(wheel: Path, folder: Path) -> None:
    _, _, python, abi, _ = wheel.stem.split("-")
    name = python if abi == "abi3" else abi
    environment = Environment(CHECKOUT / ".deps/wheels" / name / "bin/python", folder)
    whole_path, environment.variables["PATH"] = os.environ["PATH"], str(folder / "venv/bin")
    start = time.perf_counter()
    environment.install(wheel)
    environment.check()
    print(f"installed with its dependencies, and run, in {time.perf_counter() - start:.1f} s")

    environment.variables["PATH"] = whole_path
    constraints = CHECKOUT / ".ci/requirements.txt"
    environment.install("-c", constraints, "awkward", "pyarrow", "pytest", "pytest-xdist")
    environment.python("-m", "pytest", "-q", "-n", "auto", *(CHECKOUT / x for x in TESTS))


def check_source(source: object, folder: Path, settings: list[str]) -> None:
    environment = Environment(sys.executable, folder)
    settings = [*settings, f"cmake.define.SERRATE_DEPS_DIR={folder / 'deps'}"]
    environment.install("--no-cache-dir", *(f"--config-settings={x}" for x in settings), source)
    if needed := list(folder.glob("deps/kokkos*")):
        raise SystemExit(f"the package needed {needed[0].name}")
    environment.check()


def check(way: str, settings: list[str]) -> None:
    patterns = {"wheels": "serrate-*.whl", "sdist": "serrate-*.tar.gz"}
    for source in built(patterns[way]) if way in patterns else [f"git+{CHECKOUT.as_uri()}"]:
        print(f"== {source}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            if way == "wheels":
                check_wheel(source, Path(folder).resolve())
            else:
                check_source(source, Path(folder).resolve(), settings)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ways", nargs="*", help=f"of {', '.join(WAYS)}; by default all")
    parser.add_argument("--quick", action="store_true", help="compile without optimisation")
    options = parser.parse_args()
    if unknown := [way for way in options.ways if way not in WAYS]:
        parser.error(f"there is no way {unknown[0]!r}; choose from {', '.join(WAYS)}")
    settings = ["cmake.define.CMAKE_CXX_FLAGS_RELEASE=-O0"] if options.quick else []
    for way in options.ways or WAYS:
        try:
            check(way, settings)
        except subprocess.CalledProcessError as error:
            raise SystemExit(f"{way}: {error}") from error
    return 0


if __name__ == "__main__":
    sys.exit(main())
