"""Runs a Python script, unchanged, with Serrate under awkward."""

import argparse
import contextlib
import importlib
import importlib.util
import sys
import types
from pathlib import Path
from typing import Any

import serrate
from serrate import _profile, _script, _supervisor
from serrate.fusion import endless

_SWITCHES = {
    "--fuse": "run the script's main thread within serrate.fuse, and that of each child",
    "--check": "also run awkward's own code beside each call; fail on a difference, or on no call",
    "--profile": "print the time by kernel, and what was not fused",
    "--any-version": "on an unseen awkward, serve the kernels that the quick test cannot reach too",
    "--info": "print what Serrate can serve here, and run nothing",
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m serrate", description=__doc__, allow_abbrev=False
    )
    for switch, text in _SWITCHES.items():
        parser.add_argument(switch, action="store_true", help=text)
    parser.add_argument("-m", dest="module", nargs=argparse.REMAINDER, help="run a module instead")
    parser.add_argument("-c", dest="code", nargs=argparse.REMAINDER, help="run a string instead")
    parser.add_argument("script", nargs=argparse.REMAINDER, help="the script and its arguments")
    return parser


def _put_first_on_path(folder: str) -> None:
    if not sys.flags.safe_path:
        sys.path[0] = folder


def _from_script(main: types.ModuleType, arguments: list[str]) -> types.CodeType:
    script = Path(arguments[0]).absolute()
    sys.argv, main.__file__ = arguments, str(script)
    _put_first_on_path(str(script.resolve().parent))
    return compile(script.read_bytes(), script, "exec")


def _from_string(arguments: list[str]) -> types.CodeType:
    sys.argv = ["-c", *arguments[1:]]
    _put_first_on_path("")
    return compile(arguments[0], "<string>", "exec")


def _from_module(main: types.ModuleType, arguments: list[str]) -> types.CodeType:
    name = arguments[0]
    spec: Any = importlib.util.find_spec(name)
    if spec is not None and spec.submodule_search_locations is not None:
        spec = importlib.util.find_spec(name := f"{name}.__main__")
    if spec is None:
        sys.exit(f"python -m serrate: there is no module {name}")
    vars(main).update(vars(importlib.util.module_from_spec(spec)), __name__="__main__")
    sys.argv = [spec.origin, *arguments[1:]]
    code: types.CodeType = spec.loader.get_code(name)
    return code


def _run(options: argparse.Namespace) -> None:
    # Under runpy it would cease to be `__main__` at its last line, while its pools still work.
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    if options.module:
        code = _from_module(main, options.module + options.script)
    elif options.code:
        code = _from_string(options.code + options.script)
    else:
        code = _from_script(main, options.script)
    try:
        exec(code, vars(main))
    except SystemExit as leaving:
        if not leaving.code:
            endless.end()
        raise
    endless.end()


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    has_script = options.script and not options.module and not options.code
    if options.info == bool(options.script or options.module or options.code):
        parser.error("give a script, -m or -c, or else --info")
    if has_script and not Path(options.script[0]).is_file():
        parser.error(f"there is no file {options.script[0]}")
    if options.info:
        serrate.install(any_version=options.any_version)
        with contextlib.suppress(ImportError):
            importlib.import_module("cupy")  # So that the GPU is tried.
        print(serrate.info())
        return
    ledger = _supervisor.supervise() if options.check else None
    profiles = _profile.print_at_exit() if options.profile else None
    _script.Service(options.any_version, options.fuse, ledger, profiles).begin()
    _run(options)


if __name__ == "__main__":
    main()
