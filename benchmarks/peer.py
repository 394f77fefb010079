"""Describe the installed awkward-cpp's kernels, for `serrate bench --peer FILE`."""

import argparse
import importlib.metadata
import re
from pathlib import Path
from typing import Any

import numpy as np
from awkward_cpp import cpu_kernels

from benchmarks.output import Output


def comparable_kernels() -> dict[tuple[Any, ...], Any]:
    """Those that take the arguments of Serrate's. From 60 on, strings come in other groups."""
    has_parents = importlib.metadata.version("awkward-cpp") == "59"
    return {
        key: function
        for key, function in cpu_kernels.kernel.items()
        if has_parents or key[0] != "awkward_ListOffsetArray_argsort_strings"
    }


def describe() -> str:
    """The version, the library's path, and then a line for each specialisation: its symbol, the
    kernel's name and, for each parameter, the type of a buffer's items or "scalar"."""
    lines = [f"awkward-cpp {importlib.metadata.version('awkward-cpp')}"]
    lines.append(f"library {cpu_kernels.libpath}")
    for (name, *item_types), function in comparable_kernels().items():
        buffers = (np.dtype(item_type).name for item_type in item_types)
        kinds = [next(buffers) if hasattr(t, "contents") else "scalar" for t in function.argtypes]
        lines.append(" ".join([function.__name__, name.removeprefix("awkward_"), *kinds]))
    return "\n".join(lines) + "\n"


def is_description(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.match(rb"awkward-cpp \S+\nlibrary ", file.read(256)))


def write(options: argparse.Namespace) -> int:
    Output(options.file, "a description of awkward-cpp", is_description).write(describe().encode())
    return 0


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    parser.set_defaults(run=write)
