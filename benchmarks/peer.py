"""Describe the installed awkward-cpp's CPU kernels, for `serrate bench --peer FILE`.

The file has the version, the library's path, and then a line for each specialisation: its symbol,
the kernel's name and, for each parameter, the type of a buffer's items or "scalar".
"""

import argparse
import importlib.metadata
from pathlib import Path

import numpy as np
from awkward_cpp import cpu_kernels


def describe() -> str:
    lines = [f"awkward-cpp {importlib.metadata.version('awkward-cpp')}"]
    lines.append(f"library {cpu_kernels.libpath}")
    for (name, *item_types), function in cpu_kernels.kernel.items():
        buffers = (np.dtype(item_type).name for item_type in item_types)
        kinds = [next(buffers) if hasattr(t, "contents") else "scalar" for t in function.argtypes]
        lines.append(" ".join([function.__name__, name.removeprefix("awkward_"), *kinds]))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="where to write the description")
    parser.parse_args().file.write_text(describe())
