"""Has the processes that `multiprocessing` spawns make a call before they start their work.

A forked child has its parent's memory. A spawned one, or one from a fork server, has only what its
parent pickles for it, so the call goes as an object that makes it when it is unpickled.
"""

import multiprocessing
import multiprocessing.spawn
from collections.abc import Callable
from typing import Any


class _Call:
    def __init__(self, function: Callable[[], object]) -> None:
        self._function = function

    def __reduce__(self) -> tuple[object, ...]:
        return _arrive, (self._function,)


def _arrive(function: Callable[[], object]) -> _Call:
    function()
    return _Call(function)  # For the child's children.


def inherited() -> dict[str, object]:
    """The settings that each new `Process` copies, whichever library makes it."""
    settings: dict[str, object] = vars(multiprocessing.current_process())["_config"]
    return settings


def pass_on(name: str, function: Callable[[], object]) -> None:
    """Children call the function once they have imported the main module. It must pickle."""
    inherited()[name] = _Call(function)


def is_passed_on(name: str) -> bool:
    return name in inherited()


def withdraw(name: str) -> None:
    inherited().pop(name, None)


def pass_on_early(name: str, function: Callable[[], object]) -> None:
    """Children call it before that too, so it must be importable on Python's first `sys.path`."""
    prepare = multiprocessing.spawn.get_preparation_data

    def get_preparation_data(process_name: str) -> dict[str, Any]:
        return prepare(process_name) | {name: _Call(function)}

    vars(multiprocessing.spawn)["get_preparation_data"] = get_preparation_data
    pass_on(name, function)
