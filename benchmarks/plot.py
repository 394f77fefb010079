"""Plot each kernel's share of copy bandwidth, by shape, from a file of `serrate bench --json`."""

import argparse
import collections
import io
import json
import math
import statistics
from pathlib import Path
from typing import Any

from benchmarks.output import Output

# Colours that readers with any kind of colour blindness tell apart, each with its own marker.
STYLES = {
    "short": ("#0072b2", "o"),
    "medium": ("#56b4e9", "s"),
    "long": ("#009e73", "D"),
    "skewed": ("#d55e00", "^"),
    "one": ("#cc79a7", "v"),
    "flat": ("#444444", "x"),
}
KERNELS_PER_PANEL = 70
MARK = "Plotted by the benchmarks of Serrate"

Row = dict[str, Any]


def mean_share(rows: list[Row]) -> float:
    return statistics.geometric_mean(row["share_of_copy"] for row in rows)


def draw(by_kernel: dict[str, list[Row]], mean: float, title: str) -> Any:
    """A line per kernel, the slowest first; a point is the mean over types and variants."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    kernels = sorted(by_kernel, key=lambda kernel: mean_share(by_kernel[kernel]))
    panels = math.ceil(len(kernels) / KERNELS_PER_PANEL)
    lines = math.ceil(len(kernels) / panels)

    figure = Figure(figsize=(7.5 * panels, 1.8 + 0.16 * lines), layout="constrained")
    legend: dict[str, Any] = {}
    for panel, axes in enumerate(figure.subplots(1, panels, sharex=True, squeeze=False)[0]):
        names = kernels[panel * lines : (panel + 1) * lines]
        for shape, (colour, marker) in STYLES.items():
            groups = [[row for row in by_kernel[name] if row["shape"] == shape] for name in names]
            points = {line: mean_share(group) for line, group in enumerate(groups) if group}
            if points:
                legend[shape] = axes.scatter(
                    list(points.values()), list(points), 16, colour, marker=marker, zorder=3
                )
        axes.axvline(1, color="black", linewidth=0.8)
        mean_line = axes.axvline(mean, color="black", linewidth=0.8, linestyle="--")
        axes.set_yticks(range(len(names)), names, fontsize=7)
        axes.set_ylim(lines, -1)
        axes.set_xlabel("share of copy bandwidth")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(color="#e8e8e8")
    axes.set_xlim(left=0)
    legend[f"mean {mean:.0%}"] = mean_line
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=7, fontsize=8)
    figure.suptitle(title, fontsize=10)
    return figure


def is_plot(path: Path) -> bool:
    with path.open("rb") as file:
        return MARK.encode() in file.read(2048)


def plot(options: argparse.Namespace) -> int:
    import matplotlib as mpl  # No other command needs it.

    if options.picture.suffix not in (".svg", ".png"):
        raise ValueError(f"{options.picture} must end in .svg or .png")
    output = Output(options.picture, "a plot of these benchmarks", is_plot, [options.results])
    try:
        results = json.loads(options.results.read_text())
        rows = [
            row
            for row in results["measurements"]
            if row["judged_against"] == "copy"
            and "error" not in row
            and options.space in (None, row["space"])
            and options.form in (None, row["form"])
        ]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{options.results} is no file of serrate bench: {error!r}") from None
    groups = sorted({(row["space"], row["form"], row["size"]) for row in rows})
    if len(groups) != 1:
        raise ValueError(f"--space and --form must select one set of measurements, not {groups}")

    by_kernel = collections.defaultdict(list)
    for row in rows:
        by_kernel[row["kernel"]].append(row)
    mean = statistics.geometric_mean(map(mean_share, by_kernel.values()))
    space, form, size = groups[0]
    hardware = results["setting"].get("gpu" if space == "cuda" else "cpu", "")
    copy = rows[0]["copy_bytes_per_second"] / 1e9
    title = f"{hardware}\n{space}, {form} form, size {size:,}; copy {copy:,.0f} GB/s"
    picture = io.BytesIO()
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "serrate"}):
        draw(by_kernel, mean, title).savefig(
            picture, format=options.picture.suffix[1:], dpi=150, metadata={"Description": MARK}
        )
    output.write(picture.getvalue())
    print(f"{options.picture}: {len(by_kernel)} kernels, mean {mean:.0%}")
    return 0


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", type=Path)
    parser.add_argument("picture", type=Path, help="a .svg or .png file")
    parser.add_argument("--space", help="which to plot, if the file has several")
    parser.add_argument("--form", help="which to plot, if the file has several")
    parser.set_defaults(run=plot)
