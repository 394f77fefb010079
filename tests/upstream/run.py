"""Runs the installed awkward's own tests on Serrate. Arguments after `--` go to pytest."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from suites import CPU_SUITES, SUITES

HERE = Path(__file__).resolve().parent


def run_suite(name: str, folder: Path, pytest_arguments: list[str]) -> bool:
    suite = SUITES[name]
    paths = [str(HERE), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(str(Path(path).resolve()) for path in paths if path),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "OMP_WAIT_POLICY": "passive",  # Between launches, Python has the work.
    }
    command = [sys.executable, "-m", "pytest", "-p", "xdist.plugin", "-p", "serrate_plugin"]
    command += [f"--suite={name}", "-q", "--tb=short", "--continue-on-collection-errors"]
    command += ["-c", "pyproject.toml"]  # Or pytest may take ours, from a folder above.
    command += ["-o", "addopts=", "-o", f"cache_dir=.pytest_cache/{name}"]
    command += ["-o", f"testpaths={' '.join(suite.folders)}", *suite.options, *pytest_arguments]
    print(f"== {name}, from {folder.name}", flush=True)
    return subprocess.run(command, cwd=folder, env=environment, check=False).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "suites", nargs="*", help=f"of {', '.join(SUITES)}; by default the first {len(CPU_SUITES)}"
    )
    parser.add_argument(
        "--deps", type=Path, default=HERE.parents[1] / ".deps", help="where downloads are kept"
    )
    parser.add_argument("--download", action="store_true", help="download, and run nothing")
    parser.add_argument("--plain", action="store_true", help="run without Serrate, to compare")
    parser.add_argument("--failures", type=Path, help="write a line for each failure to this file")
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    arguments, for_pytest = parser.parse_args(words[:end]), words[end + 1 :]

    names = arguments.suites or list(CPU_SUITES)
    if unknown := [name for name in names if name not in SUITES]:
        parser.error(f"there is no suite {unknown[0]!r}; choose from {', '.join(SUITES)}")
    folders = {name: SUITES[name].distribution.unpack(arguments.deps.resolve()) for name in names}
    if arguments.download:
        return 0
    if arguments.plain:
        for_pytest.append("--plain")
    if arguments.failures:
        arguments.failures.write_text("")
        for_pytest.append(f"--failures={arguments.failures.resolve()}")
    failed = [name for name in names if not run_suite(name, folders[name], for_pytest)]
    print(f"Failed: {', '.join(failed)}" if failed else f"Passed: {', '.join(names)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
