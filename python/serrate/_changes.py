"""Replaces attributes of classes and modules, and puts them back."""

import functools
from collections.abc import Callable, Mapping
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
        self._originals: list[tuple[Mapping[str, object], str, object]] = []
        self._merged = 0

    def wrap(self, owner: object, name: str, replace: Callable[[Any], object]) -> None:
        """`replace` is given what is there now, which may be an earlier replacement, or None."""
        replacement = replace(getattr(owner, name, None))
        self._made.append((owner, name, vars(owner).get(name, _INHERITED), replacement))
        setattr(owner, name, replacement)

    def extend(self, later: "Changes") -> None:
        self._made += later._made

    def undo(self) -> None:
        for owner, name, original, _ in reversed(self._made):
            if original is _INHERITED:
                delattr(owner, name)
            else:
                setattr(owner, name, original)

    def redo(self) -> bool:
        """After `undo`. False, with nothing changed, if something else has replaced a part."""
        if self._merged != len(self._made):
            self._merge()
        for state, name, original in self._originals:
            if state.get(name, _INHERITED) is not original:
                return False
        for owner, name, _, replacement in self._made:
            setattr(owner, name, replacement)
        return True

    def _merge(self) -> None:
        """Makes one change of all those to one part."""
        merged: dict[tuple[int, str], tuple[object, str, object, object]] = {}
        for owner, name, original, replacement in self._made:
            first = merged.get((id(owner), name))
            merged[id(owner), name] = owner, name, first[2] if first else original, replacement
        self._made = list(merged.values())
        self._originals = [(vars(owner), name, original) for owner, name, original, _ in self._made]
        self._merged = len(self._made)
