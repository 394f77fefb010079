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
from serrate import _check, _installation, _profile


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m serrate", description=__doc__, allow_abbrev=False
    )
    parser.add_argument(
        "--check",
        action="store_true",
        help="also run awkward's own code beside each call, and fail if the two differ",
    )
    parser.add_argument("--profile", action="store_true", help="print the time by kernel")
    parser.add_argument(
        "--any-version", action="store_true", help="on an unsupported awkward, serve what matches"
    )
    parser.add_argument(
        "--info", action="store_true", help="print what Serrate can serve here, and run nothing"
    )
    parser.add_argument("script", nargs=argparse.REMAINDER, help="the script and its arguments")
    return parser


def _report_at_exit(checker: _check.Checker | None, profile: bool) -> None:
    """By then the script's threads have ended, and its own exit handlers have run."""
    start, process = time.perf_counter(), os.getpid()

    def report() -> None:
        if os.getpid() != process:  # A forked child has its parent's counts.
            return
        if profile:
            print(_profile.table(time.perf_counter() - start), file=sys.stderr)
        if checker:
            print(checker.summary(), file=sys.stderr)

    atexit.register(report)


def _run(arguments: list[str]) -> None:
    script = Path(arguments[0]).absolute()
    sys.argv = arguments
    if not sys.flags.safe_path:
        sys.path[0] = str(script.resolve().parent)
    # Under runpy it would cease to be `__main__` at its last line, while its pools still work.
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = str(script)
    try:
        exec(compile(script.read_bytes(), script, "exec"), vars(module))
    except SystemExit as stop:
        if stop.code not in (None, 0):
            raise


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    if options.info == bool(options.script):
        parser.error("give a script, or else --info")
    if options.script and not Path(options.script[0]).is_file():
        parser.error(f"there is no file {options.script[0]}")
    checker = _check.Checker() if options.check else None
    try:
        _installation.hold(_installation.FOR_GOOD, any_version=options.any_version, checker=checker)
    except RuntimeError as refusal:
        parser.exit(1, f"{refusal}\n")
    if options.info:
        with contextlib.suppress(ImportError):
            importlib.import_module("cupy")  # So that the GPU is tried.
        print(serrate.info())
        return 0
    _report_at_exit(checker, options.profile)
    _run(options.script)
    return 1 if checker and checker.differences else 0


if __name__ == "__main__":
    sys.exit(main())
