"""What a run has found, and its JSON file."""

import dataclasses
import json
import math
from pathlib import Path
from typing import Any

VERSION = 1
SHAPES = ("short", "medium", "long", "skewed", "one")

TIMES = {"best": "seconds", "first": "first_seconds", "kernels": "kernel_seconds"}
"""The choices of `--time`, and their keys among the facts."""

Answer = dict[str, float | str]
"""A digest of a result. Engines agree if its texts are equal and its numbers nearly so."""

Facts = dict[str, Any]
"""What is known of one engine on one row: its times, "answer" and "note"; or an "error"; or
"capped" with the seconds after which it was stopped."""


@dataclasses.dataclass(frozen=True)
class Row:
    suite: str
    space: str
    """"cuda", or "cpu-" and a count of threads."""
    size: int
    name: str
    shape: str = ""
    variant: str = ""

    @property
    def backend(self) -> str:
        return self.space.partition("-")[0]

    @property
    def threads(self) -> int:
        return int(self.space.partition("-")[2] or 1)


Timings = dict[Row, dict[str, Facts]]
"""The facts of each row, by engine."""


def encode(setting: dict[str, str], timings: Timings) -> str:
    rows = (dataclasses.asdict(row) | {"engines": engines} for row, engines in timings.items())
    head = f'{{"version": {VERSION},\n "setting": {json.dumps(setting)},\n "timings": [\n  '
    return head + ",\n  ".join(map(json.dumps, rows)) + "\n]}\n"


def _checked(row: Row, engines: dict[str, Facts]) -> tuple[Row, dict[str, Facts]]:
    for field in dataclasses.fields(row):
        if type(getattr(row, field.name)) is not field.type:
            raise ValueError(f"{row.name}: a bad {field.name}")
    for engine, facts in engines.items():
        times = (facts[key] for key in facts.keys() & set(TIMES.values()))
        if not all(0 <= time < math.inf for time in times):
            raise ValueError(f"{row.name}: a bad time of {engine}")
        if not isinstance(facts.get("answer", {}), dict):
            raise ValueError(f"{row.name}: a bad answer of {engine}")
    return row, engines


def _decode(document: dict[str, Any]) -> Timings:
    if document["version"] != VERSION:
        raise ValueError(f"its version must be {VERSION}")
    if "operations" in document:  # A file of Serrate 0.1.0.
        where = "operations", document["setting"]["backend"], document["setting"]["size"]
        return dict(
            _checked(Row(*where, row.pop("operation"), row.pop("shape")), row)
            for row in document["operations"]
        )
    engines = [row.pop("engines") for row in document["timings"]]
    return dict(map(_checked, (Row(**row) for row in document["timings"]), engines))


def read(paths: list[Path]) -> Timings:
    """The files as one: of two timings of a row and engine, the later counts."""
    merged: Timings = {}
    for path in paths:
        try:
            timings = _decode(json.loads(path.read_bytes()))
        except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
            raise ValueError(f"{path} is no file of python -m benchmarks: {error!r}") from None
        for row, engines in timings.items():
            merged.setdefault(row, {}).update(engines)
    return merged


def is_results(path: Path) -> bool:
    try:
        read([path])
    except ValueError:
        return False
    return True
