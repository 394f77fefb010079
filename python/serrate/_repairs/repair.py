"""What a repair is: a probe that shows a fault of awkward, and the patches that mend it."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from serrate import _parts
from serrate._changes import routed

Function = Callable[..., Any]


def _getter(attribute: Any) -> Any:
    """That of a property, cached or not."""
    return attribute.fget if isinstance(attribute, property) else attribute.func


@dataclasses.dataclass(frozen=True)
class Patch:
    target: str
    """A function or a property of awkward, named as in `_parts`."""
    mended: Function
    """Takes that function, and then its arguments."""

    def place(self) -> tuple[object, str]:
        return _parts.place(self.target)

    def replace(self, original: Any) -> object:
        mended = self.mended
        if not callable(original):
            return property(functools.partial(mended, _getter(original)))
        if inspect.ismodule(self.place()[0]):  # No method, so it need not be a function.
            return functools.update_wrapper(functools.partial(mended, original), original)
        return routed(original, mended)

    def fits(self) -> bool:
        """Whether the target is there, with the parameters that `mended` names."""
        try:
            target = _parts.resolve(self.target)
            theirs = list(
                inspect.signature(target if callable(target) else _getter(target)).parameters
            )
        except (AttributeError, ImportError):
            return False
        _, *ours = inspect.signature(self.mended).parameters.values()
        named = [one.name for one in ours if one.kind is one.POSITIONAL_OR_KEYWORD]
        return named == (theirs if len(named) == len(ours) else theirs[: len(named)])


@dataclasses.dataclass(frozen=True, eq=False)
class Repair:
    name: str
    summary: str
    """What is right once it is in force."""
    probe: Callable[[], bool]
    """Whether awkward gets a small case right."""
    mends: Mapping[str, Function]
    """The targets and the functions of its patches."""

    @property
    def patches(self) -> tuple[Patch, ...]:
        return tuple(Patch(*pair) for pair in self.mends.items())

    def passes(self) -> bool:
        try:
            return self.probe()
        except Exception:  # Many of the faults are exceptions, of any type.
            return False
