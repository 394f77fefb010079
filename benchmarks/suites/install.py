"""The first `serrate.install()` of a process, which probes for the repairs."""

import argparse
import contextlib
import functools
import importlib
import subprocess
import sys

from benchmarks import device
from benchmarks.results import Facts, Row
from benchmarks.timer import Call, Timer, Work

ENGINES: tuple[str, ...] = ("serrate", "unrepaired")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(usual_engines=ENGINES)


def plan(options: argparse.Namespace) -> list[Row]:
    return [Row("install", "cpu-1", 1, "install")]


def in_new_processes(engine: str, options: argparse.Namespace) -> Facts:
    command = [sys.executable, "-m", __name__, engine, str(options.cap), str(options.cpu_time)]
    return {"seconds": Timer("cpu", options).best(lambda: float(subprocess.check_output(command)))}


def work(row: Row, engine: str, options: argparse.Namespace) -> Work:
    return functools.partial(in_new_processes, engine, options)


def first_install(engine: str, cap: str, cpu_time: str) -> float:
    importlib.import_module("serrate")
    timer = Timer("cpu", argparse.Namespace(cap=int(cap), cpu_time=cpu_time == "True"))
    with contextlib.ExitStack() as stack:
        return timer.once(Call(lambda: stack.enter_context(device.installed(engine))))[0]


if __name__ == "__main__":
    print(first_install(*sys.argv[1:]))
