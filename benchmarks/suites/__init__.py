"""What there is to time. Each suite is a module with the members of `Suite`."""

import argparse
from typing import Protocol

from benchmarks.results import Row
from benchmarks.timer import Work


class Suite(Protocol):
    ENGINES: tuple[str, ...]

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        """Add its own options, and set the defaults of the common ones."""

    def plan(self, options: argparse.Namespace) -> list[Row]:
        """Its rows, in the order of timing. Files that it makes go to `options.folder`."""

    def work(self, row: Row, engine: str, options: argparse.Namespace) -> Work | None:
        """Make the inputs, in a worker. None if the engine lacks that row."""
