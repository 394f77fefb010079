"""Tells of a module's import, so that Serrate need not import a library to hook into it."""

import importlib.machinery
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any


class Watcher:
    """Once it watches a name it stays in `sys.meta_path`, where it leaves all others alone."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._names: set[str] = set()

    def watch(self, name: str) -> None:
        if not self._names:
            sys.meta_path.insert(0, self)
        self._names.add(name)

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None) -> Any:
        spec: Any = name in self._names and importlib.machinery.PathFinder.find_spec(name, path)
        if not spec or not isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            return None
        execute = spec.loader.exec_module

        def exec_module(module: ModuleType) -> None:
            execute(module)
            self._tell(name)

        vars(spec.loader)["exec_module"] = exec_module  # This loader is the module's own.
        return spec
