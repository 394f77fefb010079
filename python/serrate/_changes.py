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
        self._originals: list[tuple[object, str, object]] = []

    def wrap(self, owner: object, name: str, replace: Callable[[Any], object]) -> None:
        """`replace` is given what is there now, which may be an earlier replacement."""
        replacement = replace(getattr(owner, name))
        self._originals.append((owner, name, vars(owner).get(name, _INHERITED)))
        setattr(owner, name, replacement)

    def undo(self) -> None:
        while self._originals:
            owner, name, original = self._originals.pop()
            if original is _INHERITED:
                delattr(owner, name)
            else:
                setattr(owner, name, original)
