"""Time Serrate against awkward in one run: kernel by kernel, and then for whole operations."""

import argparse
import subprocess
import sys
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("serrate", type=Path, help="the command, such as build/openmp/bin/serrate")
    parser.add_argument("folder", type=Path, help="for kernels.json and operations.json")
    parser.add_argument("--backend", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--size", type=int, default=2**24, help="items (2^24)")
    parser.add_argument("--cap", type=int, default=10, help="seconds for one call (10)")
    options = parser.parse_args()
    if not options.serrate.is_file():
        parser.error(f"{options.serrate} does not exist; build it first")
    options.folder.mkdir(parents=True, exist_ok=True)

    here = Path(__file__).parent
    peer = options.folder / "peer.txt"
    common = ["--size", str(options.size), "--cap", str(options.cap)]
    spaces = ["--space=cuda"] if options.backend == "cuda" else ["--space=serial", "--space=openmp"]
    kernels = [options.serrate.resolve(), "bench", *spaces, "--peer", peer, *common]
    operations = [sys.executable, here / "operations.py", "--backend", options.backend, *common]
    steps = [
        [sys.executable, here / "peer.py", peer],
        [*kernels, "--json", options.folder / "kernels.json"],
        [*operations, "--json", options.folder / "operations.json"],
    ]
    for step in steps:
        if status := subprocess.run(step, check=False).returncode:
            return status
        print(flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
