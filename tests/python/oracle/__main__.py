"""Holds awkward's operations against their meaning, for many seeds. Fails if any disagrees."""

import argparse
import sys

import serrate
from oracle import trial
from oracle.calls import OPERATIONS


def main():
    parser = argparse.ArgumentParser(prog="python -m oracle", description=__doc__)
    parser.add_argument("operations", nargs="*", default=list(OPERATIONS), help="all by default")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--cases", type=int, default=5000, help="for each operation")
    parser.add_argument("--show", type=int, default=3, help="faults to print for each operation")
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--plain", action="store_true", help="without Serrate; awkward may crash")
    options = parser.parse_args()
    if unknown := set(options.operations) - set(OPERATIONS):
        parser.error(f"there is no operation {min(unknown)}; there are {', '.join(OPERATIONS)}")
    if not options.plain:
        serrate.install()
    seeds = range(options.first, options.first + options.cases)
    total = 0
    for name in options.operations:
        faults = [found for seed in seeds if (found := trial.fault(name, seed, options.backend))]
        total += len(faults)
        if faults:
            print(f"{name}: {len(faults)} disagree", flush=True)
            print(*sorted(faults, key=len)[: options.show], sep="\n")
    print(f"{total} of {len(seeds) * len(options.operations)} cases disagree")
    return 1 if total else 0


if __name__ == "__main__":
    sys.exit(main())
