"""The one table: the times of the engines, and how many times as fast one is as another."""

import collections
import itertools
import math
import statistics
from collections.abc import Iterable

from benchmarks.results import SHAPES, Facts, Row, Timings

PAIRS = [
    ("c++", "awkward"),
    ("c++", "numba"),
    ("fused", "awkward"),
    ("serrate", "awkward"),
    ("serrate", "polars"),
    ("serrate", "unrepaired"),
]
OLD = "old "

TOLERANCE = 1e-4
"""Libraries round sines differently, which may move a rare event across a cut."""


def beside(timings: Timings, baseline: Timings) -> Timings:
    """The timings that both have, the baseline's as further engines."""
    both: Timings = {}
    for row, engines in timings.items():
        for name in engines:
            if name in baseline.get(row, {}):
                both.setdefault(row, {}).update(
                    {name: engines[name], OLD + name: baseline[row][name]}
                )
    if not both:
        raise ValueError("the files have no timing in common")
    return both


def _print(lines: list[list[str]], text_columns: int) -> None:
    """Markdown whose columns line up, less those that are empty below the head."""
    columns = []
    for k, (head, *cells) in enumerate(zip(*lines, strict=True)):
        width = max(map(len, [head, *cells, "--"]))
        align, rule = (str.ljust, "-") if k < text_columns else (str.rjust, ":")
        if any(cells):
            columns.append([align(cell, width) for cell in (head, rule.rjust(width, "-"), *cells)])
    if columns:
        print("", *(f"| {' | '.join(cells)} |" for cells in zip(*columns, strict=True)), sep="\n")


def _milliseconds(facts: Facts, key: str) -> str:
    if "error" in facts:
        return "failed"
    if "capped" in facts:
        return f"> {1e3 * facts['seconds']:.0f}"
    return f"{1e3 * facts[key]:.{3 if facts[key] > 1e-4 else 4}f}" if key in facts else ""


def _speedups(timings: Timings, ours: str, theirs: str, key: str) -> dict[Row, float]:
    """A rival that was stopped counts with the time that it had."""
    speedups = {}
    for row, engines in timings.items():
        a, b = engines.get(ours, {}), engines.get(theirs, {})
        if a.get(key) and b.get(key) and "capped" not in a and "error" not in a | b:
            speedups[row] = b[key] / a[key]
    return speedups


def _means_by_name(speedups: Iterable[tuple[Row, float]]) -> dict[str, float]:
    by_name = collections.defaultdict(list)
    for row, speedup in speedups:
        by_name[row.name].append(speedup)
    return {name: statistics.geometric_mean(values) for name, values in by_name.items()}


def _print_group(timings: Timings, key: str) -> None:
    names = list(dict.fromkeys(itertools.chain(*timings.values())))
    pairs = [(name, OLD + name) for name in names if OLD + name in names]
    ratios = {pair: found for pair in pairs or PAIRS if (found := _speedups(timings, *pair, key))}

    def ratio_cell(row: Row, pair: tuple[str, str]) -> str:
        if row not in ratios[pair]:
            return ""
        return f"{'> ' * ('capped' in timings[row][pair[1]])}{ratios[pair][row]:.2f}x"

    lines = [["name", "shape", "variant", *(f"{name} (ms)" for name in names)]]
    lines[0] += map(" vs ".join, ratios)
    first = next(iter(ratios.values()), {})
    for row in sorted(timings, key=lambda row: first.get(row, 0)):
        times = (_milliseconds(timings[row].get(name, {}), key) for name in names)
        cells = (ratio_cell(row, pair) for pair in ratios)
        lines.append([row.name, row.shape, row.variant, *times, *cells])
    _print(lines, 3)

    lines = [["geometric mean", "worst", "its mean", "all", *SHAPES, "flat"]]
    for pair, speedups in ratios.items():
        means = _means_by_name(speedups.items())
        worst = min(means, key=means.__getitem__)
        lines.append([" vs ".join(pair), worst, f"{means[worst]:.3f}x"])
        for shape in None, *SHAPES, "flat":
            means = _means_by_name(
                each for each in speedups.items() if shape in (None, each[0].shape)
            )
            lines[-1].append(f"{statistics.geometric_mean(means.values()):.3f}x" if means else "")
    _print(lines, 2)

    notes = ((name, facts.get("note")) for of in timings.values() for name, facts in of.items())
    for name, note in dict.fromkeys(notes):
        if note:
            print(f"\n{name}: {note}")


def _agree(a: object, b: object) -> bool:
    if isinstance(a, int | float) and isinstance(b, int | float):
        return math.isclose(a, b, rel_tol=TOLERANCE)
    return a == b


def problems(timings: Timings) -> list[tuple[Row, str, bool]]:
    """Each failure and disagreement, and whether it fails the run. A peer may fail."""
    found = []
    for row, engines in timings.items():
        for name, facts in engines.items():
            is_ours = not name.endswith(("awkward", "polars"))
            if "error" in facts or ("capped" in facts and is_ours):
                found.append((row, f"{name}: {facts.get('error', 'stopped at the cap')}", is_ours))
        answers = {name: facts["answer"] for name, facts in engines.items() if "answer" in facts}
        for a, b in itertools.pairwise(answers.values()):
            if not all(_agree(a.get(key), b.get(key)) for key in a | b):
                found.append((row, f"the answers differ: {answers}", True))
                break
    return found


def print_table(timings: Timings, key: str) -> None:
    """`key` says which time."""
    groups: dict[str, Timings] = {}
    for row, engines in timings.items():
        groups.setdefault(f"{row.suite}, {row.space}, size {row.size}", {})[row] = engines
    for title, group in groups.items():
        print(f"\n## {title}")
        _print_group(group, key)
    lines = [
        [row.name, row.shape, row.variant, row.space, text] for row, text, _ in problems(timings)
    ]
    if lines:
        print("\n## Failures")
        _print([["name", "shape", "variant", "space", "what"], *lines], 5)
