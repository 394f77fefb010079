"""The Python driver of the benchmarks: `python -m benchmarks --help`, from the checkout."""
