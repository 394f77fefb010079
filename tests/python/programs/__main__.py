"""Runs many random programs, fused and unfused: from tests/python, `python -m programs`."""

import argparse
import sys

import serrate
from programs import trial


def main():
    parser = argparse.ArgumentParser(prog="python -m programs", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--show", type=int, default=3, help="faults to print")
    parser.add_argument("--backend", choices=["cpu", "cuda", "device-on-host"], default="cpu")
    options = parser.parse_args()
    serrate.install()
    seeds = range(options.first, options.first + options.cases)
    faults = [found for seed in seeds if (found := trial.fault(seed, options.backend))]
    print(*faults[: options.show], sep="\n\n")
    print(f"{len(faults)} of {len(seeds)} programs differ")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
