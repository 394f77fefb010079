"""Installs Serrate in new environments outside the checkout, and runs it there.

Each way compiles the kernels, and needs a package index and the package `build`. The way `git`
takes the last commit.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
WAYS = ("sdist", "wheel", "git")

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
print(serrate.info())
"""


def check(way: str, folder: Path, settings: list[str]) -> None:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(*command: object) -> None:
        subprocess.run(list(map(str, command)), cwd=folder, env=environment, check=True)

    settings = [*settings, f"cmake.define.SERRATE_DEPS_DIR={folder / 'deps'}"]
    options = [f"--config-settings={setting}" for setting in settings]
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    if way == "sdist":
        run(sys.executable, "-m", "build", "--quiet", "--sdist", "--outdir", "dist", CHECKOUT)
    elif way == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", "dist", *options, CHECKOUT)
    source = f"git+{CHECKOUT.as_uri()}" if way == "git" else next((folder / "dist").iterdir())

    venv.create(folder / "venv")
    python = folder / "venv" / "bin" / "python"
    run(*pip, "--python", python, "install", "--no-compile", "--no-cache-dir", *options, source)
    if built := list(folder.glob("deps/kokkos*")):
        raise SystemExit(f"the package needed {built[0].name}")
    (folder / "script.py").write_text(SCRIPT)
    run(python, "-m", "serrate", "--check", "script.py")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ways", nargs="*", help=f"of {', '.join(WAYS)}; by default all")
    parser.add_argument("--quick", action="store_true", help="compile without optimisation")
    options = parser.parse_args()
    if unknown := [way for way in options.ways if way not in WAYS]:
        parser.error(f"there is no way {unknown[0]!r}; choose from {', '.join(WAYS)}")
    settings = ["cmake.define.CMAKE_CXX_FLAGS_RELEASE=-O0"] if options.quick else []
    for way in options.ways or WAYS:
        print(f"== {way}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            try:
                check(way, Path(folder).resolve(), settings)
            except subprocess.CalledProcessError as error:
                raise SystemExit(f"{way}: {error}") from error
    return 0


if __name__ == "__main__":
    sys.exit(main())
