"""Time Serrate against awkward in one run: kernel by kernel, and then for whole operations."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from workers import positive

HERE = Path(__file__).parent
SMALL_SIZE = 10


def run(*command: object) -> int:
    return subprocess.run([str(word) for word in command], check=False).returncode


def limits(options: argparse.Namespace) -> list[str]:
    return [f"--size={options.size}", f"--cap={options.cap}"]


def host_kernels(options: argparse.Namespace) -> int:
    """One thread beside awkward-cpp, in processes with cores of their own; and then all threads."""
    peer = options.folder / "peer.txt"
    if status := run(sys.executable, HERE / "peer.py", peer):
        return status
    bench = [options.serrate, "bench", *limits(options)]
    cores = sorted(os.sched_getaffinity(0))
    files, shares = [], []
    for job in range(options.jobs):
        files.append(options.folder / f"serial-{job + 1}.json")
        command = [*bench, "--space=serial", "--peer", peer, "--json", files[-1]]
        command += [f"--repetitions={options.repetitions}"]
        command += [f"--shares={options.jobs}", f"--share={job + 1}"]
        first, last = (len(cores) * k // options.jobs for k in (job, job + 1))
        os.sched_setaffinity(0, cores[first:last])  # The child inherits it.
        shares.append(subprocess.Popen(command, stdout=subprocess.DEVNULL))
    os.sched_setaffinity(0, cores)
    statuses = [share.wait() for share in shares]
    files.append(options.folder / "openmp.json")
    threaded = [*bench, "--space=openmp", "--json", files[-1]]
    threaded += [f"--repetitions={max(options.repetitions, 3)}"]
    statuses.append(subprocess.run(threaded, stdout=subprocess.DEVNULL, check=False).returncode)
    statuses.append(
        run(options.serrate, "report", *files, "--json", options.folder / "kernels.json")
    )
    return max(map(abs, statuses))


def kernels(options: argparse.Namespace) -> int:
    if options.backend == "cpu":
        return host_kernels(options)
    script = [sys.executable, HERE / "kernels.py", options.serrate, options.folder / "kernels.json"]
    return run(*script, "--backend=cuda", *limits(options))


def small_calls(options: argparse.Namespace) -> int:
    script = [sys.executable, HERE / "kernels.py", options.serrate, options.folder / "small.json"]
    return run(*script, f"--size={SMALL_SIZE}", "--shape=short", "--shape=flat")


def operations(options: argparse.Namespace) -> int:
    script = [sys.executable, HERE / "operations.py", "--json", options.folder / "operations.json"]
    return run(*script, f"--backend={options.backend}", *limits(options))


STEPS = {"kernels": kernels, "small": small_calls, "operations": operations}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("serrate", type=Path, help="the command, such as build/openmp/bin/serrate")
    add("folder", type=Path, help="for a JSON file of each step")
    add("--backend", choices=("cpu", "cuda"), default="cpu")
    add("--step", choices=STEPS, action="append", help="default: all; small only on cpu")
    add("--size", type=positive, default=2**24, help="items (2^24)")
    add("--cap", type=positive, default=10, help="seconds for one call (10)")
    add("--jobs", type=positive, default=1, help="processes that time one CPU thread each (1)")
    add("--repetitions", type=positive, default=5, help="of the timings of one CPU thread (5)")
    options = parser.parse_args()
    if not options.serrate.is_file():
        parser.error(f"{options.serrate} does not exist; build it first")
    if options.jobs > len(os.sched_getaffinity(0)):
        parser.error(f"--jobs {options.jobs} is more than there are cores")
    options.serrate = options.serrate.resolve()
    options.folder.mkdir(parents=True, exist_ok=True)

    worst = 0
    usual = [name for name in STEPS if name != "small" or options.backend == "cpu"]
    for name in options.step or usual:
        status = STEPS[name](options)
        if status not in (0, 1):  # 1 is a failed row, which its step has listed.
            return status
        worst = max(worst, status)
        print(flush=True)
    return worst


if __name__ == "__main__":
    sys.exit(main())
