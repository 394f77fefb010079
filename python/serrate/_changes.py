"""Replaces attributes of classes and modules, and puts them back."""

import functools
from collections.abc import Callable
from typing import Any

_INHERITED = object()


def routed(original: Callable[..., Any], route: Callable[..., Any]) -> Callable[..., Any]:
    """A replacement for a function or a method, which calls `route(original, ...)`."""

    @functools.wraps(original)
    def replacement(*arguments: object, **keywords: object) -> object:
        return route(original, *arguments, **keywords)

    return replacement


class Changes:
    def __init__(self) -> None:
        self._made: list[tuple[object, str, object, object]] = []
        """The owner, the name, what was there, and the replacement."""

    def wrap(self, owner: object, name: str, replace: Callable[[Any], object]) -> None:
        """`replace` is given what is there now, which may be an earlier replacement, or None."""
        replacement = replace(getattr(owner, name, None))
        self._made.append((owner, name, vars(owner).get(name, _INHERITED), replacement))
        setattr(owner, name, replacement)

    def extend(self, later: "Changes") -> None:
        self._made += later._made

    def undo(self, count: int | None = None) -> None:
        """All of them, or the first `count`."""
        for owner, name, original, _ in reversed(self._made[:count]):
            if original is _INHERITED:
                delattr(owner, name)
            else:
                setattr(owner, name, original)

    def redo(self) -> bool:
        """After `undo`. False, with nothing changed, if something else has replaced a part since."""
        for count, (owner, name, original, replacement) in enumerate(self._made):
            if owner.__dict__.get(name, _INHERITED) is not original:
                self.undo(count)
                return False
            setattr(owner, name, replacement)
        return True
