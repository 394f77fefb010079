"""Which scope is the caller's."""

import asyncio
import contextvars
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from serrate.fusion.scope import Scope

opened: contextvars.ContextVar["Scope | None"] = contextvars.ContextVar(
    "serrate scope", default=None
)
endless: "Scope | None" = None
"""The one that counts where no other is active."""


def current_task() -> object:
    return None if asyncio._get_running_loop() is None else asyncio.current_task()


def owning() -> "Scope | None":
    """The open scope of the caller's thread and task."""
    scope = opened.get() or endless
    if scope is None or scope.is_over or scope.thread != threading.get_ident():
        return None
    return scope if scope.task is None or scope.task is current_task() else None


def current() -> "Scope | None":
    """The scope that records the caller's operations."""
    scope = opened.get() or endless
    if scope is None or scope.is_paused or scope.thread != threading.get_ident():
        return None
    return scope if scope.task is None or scope.task is current_task() else None


def unfused(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    """Calls a function whose operations no scope records."""
    scope = current()
    if scope is None:
        return function(*arguments, **keywords)
    scope.is_paused = True
    try:
        return function(*arguments, **keywords)
    finally:
        scope.is_paused = False
