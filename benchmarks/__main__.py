"""Times Serrate and its rivals, and prints and compares the results. See docs/benchmarks.md."""

import argparse
import contextlib
import datetime
import fnmatch
import importlib.metadata
import importlib.util
import platform
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import device, peer, plot, results, table, workers
from benchmarks.output import Output
from benchmarks.results import TIMES, Row
from benchmarks.suites import Suite, adl, coffea, install, kernels, operations, top_pairs

SUITES: dict[str, Suite] = {
    "top_pairs": top_pairs,
    "coffea": coffea,
    "adl": adl,
    "operations": operations,
    "kernels": kernels,
    "install": install,
}
SAVE_SECONDS = 2


def count(text: str) -> int:
    if not re.fullmatch(r"2\^[1-3]?\d|[1-9]\d{0,11}", text):
        raise argparse.ArgumentTypeError(f"{text} is not a positive whole number, or one like 2^20")
    return 1 << int(text[2:]) if "^" in text else int(text)


def space(text: str) -> str:
    if not re.fullmatch(r"cuda|cpu-[1-9]\d{0,2}", text):
        raise argparse.ArgumentTypeError(f"{text} is not cuda, or threads such as cpu-16")
    return text


def add_time(parser: argparse.ArgumentParser) -> None:
    text = "show the best call, the first, or the time inside kernels (best)"
    parser.add_argument("--time", choices=TIMES, default="best", help=text)


def add_suite(parser: argparse.ArgumentParser, suite: Suite) -> None:
    add = parser.add_argument
    add("--engine", action="append", dest="engines", choices=suite.ENGINES, help="whom to time")
    add("--space", action="append", dest="spaces", type=space, help="cuda, or cpu-THREADS (cpu-1)")
    add("--only", action="append", metavar="NAME", help="a row's name, or a glob (all)")
    add("--without", action="append", metavar="NAME", default=[], help="leave these out")
    add("--size", type=count, default=2**24, help="items or events (%(default)s)")
    add("--repetitions", type=count, default=5, help="calls, of which the best counts (5)")
    add("--rounds", type=count, default=1, help="turns that each engine takes on a row (1)")
    add("--cap", type=count, help="seconds until a call is stopped (10; cuda, analyses: 60)")
    add("--jobs", type=count, default=1, help="processes that prepare rows at once (1)")
    add("--seconds", type=count, default=sys.maxsize, help="start no more rows after so long")
    add("--cpu-time", action="store_true", help="of the process, for cpu-1 on a busy machine")
    add("--json", metavar="FILE", help="write the results there too; '-' prints them alone")
    add_time(parser)
    parser.set_defaults(run=time_suite, usual_engines=["serrate", "awkward"])
    suite.add_options(parser)


def describe_setting(options: argparse.Namespace) -> dict[str, str]:
    setting = {"date": f"{datetime.datetime.now(datetime.UTC):%FT%TZ}"}
    setting |= {"command": " ".join(sys.argv[1:]), "system": platform.platform()}
    if set(options.engines) & set(device.WITH_SERRATE):
        if not (package := importlib.util.find_spec("serrate")) or not package.origin:
            raise ValueError("No module named 'serrate': install it, or set PYTHONPATH")
        setting["serrate"] = str(Path(package.origin).parent)
    for name in "awkward", "awkward-cpp", "cuda-cccl", "numba", "polars", "coffea":
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            setting[name] = importlib.metadata.version(name)
    with contextlib.suppress(OSError, IndexError):
        setting["cpu"] = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    if "cuda" in options.spaces:
        with contextlib.suppress(OSError, subprocess.CalledProcessError):
            query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
            setting["gpu"] = subprocess.check_output(query, text=True).partition("\n")[0]
    return setting


def choose(rows: list[Row], options: argparse.Namespace) -> list[Row]:
    def matching(patterns: list[str]) -> set[str]:
        found = {each: fnmatch.filter((row.name for row in rows), each) for each in patterns}
        if lost := [pattern for pattern, names in found.items() if not names]:
            raise ValueError(f"no row is named {lost[0]}")
        return set().union(*found.values())

    names = matching(options.only or ["*"]) - matching(options.without)
    if not names:
        raise ValueError("no row is left")
    return [row for row in rows if row.name in names]


def time_suite(options: argparse.Namespace) -> int:
    options.engines = list(dict.fromkeys(options.engines or options.usual_engines))
    options.spaces = list(dict.fromkeys(options.spaces or ["cpu-1"]))
    options.cap = min(options.cap or (60 if "cuda" in options.spaces else 10), 86_400)
    if options.cpu_time and options.spaces != ["cpu-1"]:
        raise ValueError("--cpu-time suits only the space cpu-1")
    output = None
    if options.json not in (None, "-"):
        inputs = [value for value in vars(options).values() if isinstance(value, Path)]
        kind = "results of python -m benchmarks"
        output = Output(Path(options.json), kind, results.is_results, inputs)
    setting = describe_setting(options)
    timings: results.Timings = {}

    with tempfile.TemporaryDirectory() as folder:
        options.folder = Path(folder)
        rows = choose(SUITES[options.command].plan(options), options)
        run = workers.time_rows(f"benchmarks.suites.{options.command}", rows, options)
        start = saved = time.monotonic()
        for row, engines in run:
            timings[row] = engines
            setting["rows not timed"] = str(len(rows) - len(timings))
            if (now := time.monotonic()) > start + options.seconds:
                break
            if now > saved + SAVE_SECONDS:
                saved = now
                print(f"[{len(timings)}/{len(rows)}] {row.name}, {row.space}", file=sys.stderr)
                if output and output.is_replaced:  # A pipe would get each state after the last.
                    output.write(results.encode(setting, timings).encode())
        run.close()

    if output:
        output.write(results.encode(setting, timings).encode())
    if options.json == "-":
        print(results.encode(setting, timings), end="")
    else:
        print(*(f"- {name}: {value}" for name, value in setting.items()), sep="\n")
        table.print_table(timings, TIMES[options.time])
    return any(fails for *_, fails in table.problems(timings))


def report(options: argparse.Namespace) -> int:
    timings = shown = results.read(options.files)
    if options.baseline:
        shown = table.beside(timings, results.read(options.baseline))
        print(f"{len(shown)} of {len(timings)} rows are compared with the baseline.")
    table.print_table(shown, TIMES[options.time])
    return any(fails for *_, fails in table.problems(shown))


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, suite in SUITES.items():
        add_suite(commands.add_parser(name, help=suite.__doc__), suite)
    command = commands.add_parser("report", help="Print or compare files of those suites.")
    command.add_argument("files", nargs="+", type=Path, help="which are merged")
    command.add_argument("--baseline", nargs="+", type=Path, help="compare with these files")
    command.set_defaults(run=report)
    add_time(command)
    plot.add_options(commands.add_parser("plot", help=plot.__doc__))
    peer.add_options(commands.add_parser("peer", help=peer.__doc__))

    options = parser.parse_args()
    try:
        return int(vars(options).pop("run")(options))
    except (ImportError, OSError, ValueError, subprocess.CalledProcessError) as error:
        parser.exit(2, f"benchmarks: {error}\n")


if __name__ == "__main__":
    sys.exit(main())
