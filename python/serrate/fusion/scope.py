"""A scope: whose operations it records, and the arrays that it knows."""

import itertools
import threading
import weakref
from collections.abc import Sequence
from typing import Any, NamedTuple

from serrate import _extension
from serrate.fusion.active import current_task
from serrate.fusion.nodes import NODE, Array, Node
from serrate.fusion.recording import Recording

_numbers = itertools.count(1)


class Known(NamedTuple):
    node: Node
    layout: Any
    array: "weakref.ref[Array]"


class Taped(NamedTuple):
    head: tuple[Any, ...]
    operands: Sequence[Any]
    context: Any
    errstate: Any
    result: Any


class Scope:
    def __init__(self, *, has_any_task: bool = False) -> None:
        self.number = next(_numbers)
        self.thread, self.task = threading.get_ident(), None if has_any_task else current_task()
        self.is_paused = False
        self.is_over = False
        self.recordings: dict[object, Recording] = {}
        self.by_layout: weakref.WeakValueDictionary[int, Node] | None = None
        """The node of each virtual layout that has been handed out, by the layout's id."""
        self.tape: list[Taped] | None = None
        """Takes each operation, while a macro is being made."""
        self.has_too_much = False
        """Whether what is pending should be computed before the next operation."""
        self.real: dict[int, Known] = {}
        """By the id of the array. Other threads may use a real array, so it gets no node itself."""
        self.in_use: weakref.WeakValueDictionary[int, Array] = weakref.WeakValueDictionary()
        """The real arrays made within it that it has met, by id. They need their memory anyway."""
        self._pending: list[weakref.ref[Array]] = []
        self._most_pending = 256

    def recording_for(self, backend: Any) -> Recording | None:
        """None for a backend on which plans do not run."""
        recording = self.recordings.get(backend)
        if recording is None and (
            backend.name == "cpu" or (backend.name == "cuda" and _extension.has_cuda())
        ):
            recording = self.recordings[backend] = Recording(backend)
        return recording

    def attach(self, array: Array, node: Node) -> None:
        """Makes an array pending."""
        array.__dict__[NODE] = node
        self._pending.append(weakref.ref(array))
        if len(self._pending) > self._most_pending:
            self._pending = [weakref.ref(x) for x, _ in self.pending()]
            self._most_pending = 256 + 2 * len(self._pending)

    def pending(self) -> list[tuple[Array, Node]]:
        alive = {id(x): x for reference in self._pending if (x := reference()) is not None}
        return [(x, node) for x in alive.values() if (node := x.__dict__.get(NODE)) is not None]

    def remember(self, array: Array, node: Node) -> None:
        """Keeps the node of a real array for as long as that lives."""
        real, key = self.real, id(array)
        real[key] = Known(node, array._layout, weakref.ref(array, lambda _: real.pop(key, None)))
