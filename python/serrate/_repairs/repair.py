"""What a repair is: a probe that shows a fault of awkward, and the patches that mend it."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

from serrate import _parts

Function = Callable[..., Any]


@dataclasses.dataclass(frozen=True)
class Patch:
    target: str
    """A function of awkward, named as in `_parts`."""
    mended: Function
    """Takes that function, and then its arguments."""

    def place(self) -> tuple[object, str]:
        return _parts.place(self.target)

    def replace(self, original: Function) -> Function:
        mended = self.mended

        @functools.wraps(original)
        def replacement(*arguments: object, **keywords: object) -> object:
            return mended(original, *arguments, **keywords)

        return replacement


@dataclasses.dataclass(frozen=True)
class Repair:
    name: str
    summary: str
    probe: Callable[[], bool]
    patches: tuple[Patch, ...]

    def in_force(self) -> bool:
        return True
