"""Takes part in awkward's broadcasting.

Awkward walks down several layouts at once. At each step it asks the operation's `action`, and if
that gives None it takes one node off the inputs. A `Step` takes that node off in awkward's place.
"""

import copy
import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

from awkward import _broadcasting
from awkward.contents import Content

from serrate._repairs.layouts import Layout
from serrate._repairs.repair import Function

Results = tuple[Layout, ...]


@dataclasses.dataclass(frozen=True)
class Descend:
    """Goes on at the same depth with other inputs."""

    action: Function
    context: dict[str, Any]

    def __call__(self, inputs: Sequence[Any]) -> Results:
        context = self.context
        named_axes = copy.copy(context["depth_context"]), context["lateral_context"]
        return _broadcasting.apply_step(  # type: ignore[no-any-return]
            context["backend"],
            inputs,
            self.action,
            context["depth"],
            *named_axes,
            context["options"],
        )


Step = Callable[[Sequence[Any], Descend], Results | None]
"""Given the inputs, which may be scalars, it descends on others or leaves the step to awkward."""


@dataclasses.dataclass(frozen=True)
class WithStep:
    """An action which, where it gives None, tries the step before awkward's own."""

    action: Function
    step: Step

    def __call__(self, inputs: Sequence[Any], *, continuation: Function, **context: Any) -> Any:
        def go_on() -> Any:
            return self.step(inputs, Descend(self, context)) or continuation()

        result = self.action(inputs, continuation=go_on, **context)
        return go_on() if result is None else result


def layouts_among(inputs: Sequence[Any]) -> list[Layout]:
    return [one for one in inputs if isinstance(one, Content)]


def is_settled(layout: Layout) -> bool:
    """Whether awkward has nothing to take off it before it looks at options and lists."""
    if layout.is_numpy:
        return len(layout.shape) == 1
    return not (
        layout.is_unknown or layout.is_union or (layout.is_indexed and not layout.is_option)
    )
