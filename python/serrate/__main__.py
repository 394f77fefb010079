"""Runs a Python script, unchanged, with Serrate under awkward."""

import argparse
import atexit
import contextlib
import importlib
import os
import sys
import time
import types
from pathlib import Path

import serrate
from serrate import _installation, _profile, _supervisor


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m serrate", description=__doc__, allow_abbrev=False
    )
    parser.add_argument(
        "--check",
        action="store_true",
        help="also run awkward's own code beside each call; fail on a difference, or on no call",
    )
    parser.add_argument("--profile", action="store_true", help="print the time by kernel")
    parser.add_argument(
        "--any-version",
        action="store_true",
        help="on an unseen awkward, serve the kernels that the quick test cannot reach too",
    )
    parser.add_argument(
        "--info", action="store_true", help="print what Serrate can serve here, and run nothing"
    )
    parser.add_argument("script", nargs=argparse.REMAINDER, help="the script and its arguments")
    return parser


def _profile_at_exit() -> None:
    """By then the script's threads have ended, and its own exit handlers have run."""
    start, process = time.perf_counter(), os.getpid()

    def report() -> None:
        if os.getpid() == process:  # A forked child has its parent's counts.
            print(_profile.table(time.perf_counter() - start), file=sys.stderr)

    atexit.register(report)


def _run(arguments: list[str]) -> None:
    script = Path(arguments[0]).absolute()
    sys.argv = arguments
    if not sys.flags.safe_path:
        sys.path[0] = str(script.resolve().parent)
    # Under runpy it would cease to be `__main__` at its last line, while its pools still work.
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = str(script)
    exec(compile(script.read_bytes(), script, "exec"), vars(module))


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    if options.info == bool(options.script):
        parser.error("give a script, or else --info")
    if options.script and not Path(options.script[0]).is_file():
        parser.error(f"there is no file {options.script[0]}")
    ledger = _supervisor.supervise() if options.check and options.script else None
    _installation.serve_script(options.any_version, ledger)
    if options.info:
        with contextlib.suppress(ImportError):
            importlib.import_module("cupy")  # So that the GPU is tried.
        print(serrate.info())
        return
    if options.profile:
        _profile_at_exit()
    _run(options.script)


if __name__ == "__main__":
    main()
