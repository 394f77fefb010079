"""Gives pending arrays their layouts: real ones, or ones of virtual buffers."""

import collections
import contextlib
import copy
import weakref
from collections.abc import Iterable
from typing import Any

import awkward as ak

from serrate.fusion import checking, entering
from serrate.fusion.active import owning, unfused
from serrate.fusion.inputs import Entry
from serrate.fusion.nodes import MADE, NODE, Array, Node, pending_node
from serrate.fusion.recording import Recording
from serrate.fusion.scope import Scope
from serrate.fusion.steps import Column


def settle(arrays: Iterable[Array], reason: str) -> None:
    """Computes those that are pending, in one run. `reason` is for the report."""
    pairs = [(array, node) for array in arrays if (node := pending_node(array)) is not None]
    needs: dict[Recording, tuple[list[Column], list[Column]]] = {}
    for _, node in pairs:
        if node.view is None:
            columns, domains = needs.setdefault(node.recording, ([], []))
            for export in node.exports():
                columns += export.columns
                domains += export.domains
    for recording, (columns, domains) in needs.items():
        recording.reason = reason
        recording.force(columns, measured=domains)
    for array, node in pairs:
        _give_layout(array, node)


def _give_layout(array: Array, node: Node) -> None:
    entry = node.entry
    if entry is not None and node.view is not None:
        layout = entry.view(node.view)
    else:
        layout = unfused(node.layout)
        if node.shadow is not None:
            unfused(checking.compare, layout, node.shadow)
    _make_real(array, layout)
    if not node.scope.is_over:
        node.entry = entry or Entry(node.recording, layout, is_borrowed=False)
        if not node.entry.is_borrowed:
            array.__dict__[MADE] = node.scope.number
            node.scope.in_use[id(array)] = array
        if node.across is None:
            node.scope.remember(array, node)


def _make_real(array: Array, layout: Any) -> None:
    """Another thread may have been first."""
    array.__dict__.setdefault("_layout", layout)
    array.__dict__.pop(NODE, None)


def settle_the_sound(scope: Scope, arrays: list[Array], reason: str) -> None:
    """Leaves the arrays that depend on an error. It raises only one that has not been raised."""
    has_failed = any(recording.failure for recording in scope.recordings.values())
    try:
        if has_failed:
            run_checks(scope, reason)
        else:
            settle(arrays, reason)
    finally:
        if any(recording.failure for recording in scope.recordings.values()):
            for array in arrays:
                with contextlib.suppress(Exception):
                    settle([array], reason)


def let_go_of_all(scope: Scope) -> None:
    """Computes what is pending and forgets how, so that the inputs behind it can be freed."""
    scope.has_too_much, reason = False, "what is pending holds much memory"
    arrays = [array for array, _ in scope.pending()]
    settle_the_sound(scope, arrays, reason)
    run_checks(scope, reason)
    for array in arrays:
        scope.real.pop(id(array), None)


def virtual_layout(array: Array, node: Node) -> Any:
    """A layout for a pending array, which runs nothing until one of its buffers is read."""
    if node.view is not None or node.packs or node.across is not None:
        settle([array], "its layout is read")
        return array._layout
    if node.virtual is None:
        node.virtual = node.exports()[0].layout(_Reader(array, node))
        if not node.scope.is_over:
            node.scope.by_layout = node.scope.by_layout or weakref.WeakValueDictionary()
            node.scope.by_layout[id(node.virtual)] = node
    return node.virtual


class _Reader:
    """The first buffer that is read computes the others too, unless they might load an input."""

    def __init__(self, array: Array, node: Node) -> None:
        self._array, self._recording = weakref.ref(array), node.recording

    def before(self, column: Column) -> None:
        array, recording = self._array(), self._recording
        recording.reason = "a buffer of its layout is read"
        if array is not None and not recording.has_unloaded_inputs():
            settle([array], recording.reason)
        recording.force_column(column)

    def after(self, data: Any) -> None:
        scope = owning()
        if scope is not None and self._recording in scope.recordings.values():
            entering.expose(scope, self._recording.backend, [data])


def run_checks(scope: Scope, reason: str) -> None:
    for recording in list(scope.recordings.values()):
        recording.reason = reason
        recording.force()


def end(scope: Scope, *, computes: bool, checks: bool) -> None:
    """An array that is not computed, or cannot be, is left with virtual buffers."""
    scope.is_paused = scope.is_over = True
    for recording in scope.recordings.values():
        recording.is_over = True
    arrays = [array for array, _ in scope.pending()]
    try:
        if computes:
            settle_the_sound(scope, arrays, "")
        if checks:
            run_checks(scope, "")
    finally:
        for recording in scope.recordings.values():
            recording.checks.clear()
        for array in arrays:
            if (node := pending_node(array)) is not None:
                _make_real(array, _last_layout(array, node))
        scope.recordings.clear()
        scope.real.clear()


def _last_layout(array: Array, node: Node) -> Any:
    """If even a virtual layout needs a step that fails, this one raises that error when read."""
    node.packs = False
    try:
        return virtual_layout(array, node)
    except Exception as error:
        failure = copy.copy(error)

    def fail() -> None:
        raise copy.copy(failure)

    backend = node.recording.backend.name
    buffers: dict[str, object] = collections.defaultdict(lambda: fail)
    return ak.from_buffers(node.kind.form, 1, buffers, backend=backend, highlevel=False)
