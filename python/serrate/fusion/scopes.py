"""`serrate.fuse`: opens and closes scopes."""

import contextvars
import functools
import inspect
import pkgutil
import time
import types
from collections.abc import Callable, Generator
from typing import Any

from serrate import _installation
from serrate.fusion import fitness, hooks, report, settings, settling
from serrate.fusion.active import current, opened
from serrate.fusion.recording import Check
from serrate.fusion.scope import Scope

Function = Callable[..., Any]


class Block:
    """One `with` block. It joins the scope that is open already, if there is one."""

    def __init__(self) -> None:
        self._start: float | None = None
        self._scope: Scope | None = None
        self._token: contextvars.Token[Scope | None] | None = None
        self._earlier_checks: list[Check] = []

    def __call__(self, function: Function) -> Function:
        return fused(function)

    def _why_not(self) -> str | None:
        return why_not()

    def __enter__(self) -> None:
        if self._start is not None:
            raise RuntimeError("this serrate.fuse() is in use: make one for each block")
        start, self._scope = time.perf_counter(), current()
        if self._scope is not None:
            self._earlier_checks = _checks_of(self._scope)
        elif self._why_not() is None:
            _installation.hold_for_scope(self, hooks.EXTENSIONS)
            self._scope = Scope()
            self._token = opened.set(self._scope)
        else:
            _installation.hold_for_scope(self, {})
        self._start = start

    def __exit__(self, _: object, error: BaseException | None, traceback: object) -> None:
        start, scope, token = self._start or 0, self._scope, self._token
        self._start = self._scope = self._token = None
        goes_on = error is None or isinstance(error, Exception)
        if scope is None:
            _installation.release(self)
        elif token is None:
            earlier, self._earlier_checks = set(map(id, self._earlier_checks)), []
            if goes_on and not earlier.issuperset(map(id, _checks_of(scope))):
                settling.run_checks(scope, "an inner scope ends")
        else:
            try:
                settling.end(scope, computes=goes_on, checks=goes_on)
            finally:
                _installation.release(self)
                opened.reset(token)
                report.totals.scopes += 1
                report.totals.seconds += time.perf_counter() - start


class _TrialBlock(Block):
    def _why_not(self) -> None:
        return None


def why_not() -> str | None:
    """If there is a reason, a block only installs Serrate."""
    return fitness.why_not(_TrialBlock) if settings.is_enabled() else "SERRATE_FUSE is 0"


def _checks_of(scope: Scope) -> list[Check]:
    return [check for recording in scope.recordings.values() for check in recording.checks]


def fused(function: Function) -> Function:
    """Each call is a scope; for a generator, each step."""
    if not callable(function):
        raise TypeError(f"serrate.fuse takes a function, or nothing, and not {function!r}")
    if inspect.isfunction(function) and _named_as(function) is not function:
        return _wrapper(function)  # It is about to get the function's name, and so pickles.
    return _Fused(function)


def _wrapper(function: Function) -> Function:
    def call(*arguments: Any, **keywords: Any) -> Any:
        with Block():
            return function(*arguments, **keywords)

    async def run(*arguments: Any, **keywords: Any) -> Any:
        with Block():
            return await function(*arguments, **keywords)

    def generate(*arguments: Any, **keywords: Any) -> Generator[Any, Any, Any]:
        generator = function(*arguments, **keywords)
        resume, message = generator.send, None
        while True:
            try:
                with Block():
                    item = resume(message)
            except StopIteration as stop:
                return stop.value
            try:
                resume, message = generator.send, (yield item)
            except BaseException as error:
                resume, message = generator.throw, error

    if inspect.iscoroutinefunction(function):
        return functools.wraps(function)(run)
    return functools.wraps(function)(generate if inspect.isgeneratorfunction(function) else call)


def _named_as(function: Any) -> object:
    """What pickle would find under a function's name."""
    try:
        return pkgutil.resolve_name(f"{function.__module__}:{function.__qualname__}")
    except (AttributeError, ImportError, ValueError):
        return None


class _Fused:
    """A fused callable whose name belongs to the unfused one."""

    def __init__(self, function: Function) -> None:
        functools.update_wrapper(self, function, updated=())
        self._function, self._call = function, _wrapper(function)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._call(*arguments, **keywords)

    def __get__(self, instance: object, owner: object = None) -> Function:
        is_method = instance is not None and inspect.isfunction(self._function)
        return types.MethodType(self, instance) if is_method else self

    def __reduce__(self) -> Any:
        has_taken_the_name = _named_as(self._function) is self
        return self._function.__qualname__ if has_taken_the_name else (_Fused, (self._function,))
