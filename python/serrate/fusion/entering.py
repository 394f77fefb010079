"""Real arrays that come into a scope, and memory that goes out of it. memory.py has the rule."""

from collections.abc import Iterable
from typing import Any

import awkward as ak

from serrate.fusion import checking, kinds, memory, steps
from serrate.fusion.buffers import holders_in, loaded_buffers, root_of
from serrate.fusion.inputs import Entry, Stored
from serrate.fusion.nodes import MADE, NODE, Array, Node
from serrate.fusion.recording import Recording
from serrate.fusion.scope import Scope
from serrate.fusion.values import UnfusableError

MOST_HELD_BYTES = 64 << 20
"""What is pending is computed once it keeps so much memory alive that nothing else needs."""


class SharedViewError(Exception):
    """A field of an array with shared buffers must be a true view, to show later writes."""


def _recording_for(scope: Scope, backend: Any) -> Recording:
    recording = scope.recording_for(backend)
    if recording is None:
        raise UnfusableError(f"the backend is {backend.name}")
    return recording


def _is_own(scope: Scope, array: Array) -> bool:
    """Whether a real array was made within the scope."""
    made: int = array.__dict__.get(MADE, 0)
    return abs(made) == scope.number


def examine(scope: Scope, array: Array) -> None:
    """Finds out which buffers of a real array the user can write to."""
    layout, is_own = array._layout, _is_own(scope, array)
    recording = scope.recording_for(layout.backend)
    if recording is None or array.__dict__.get(MADE) == scope.number:
        return
    # `ak.from_buffers`, and so each reader of files, keeps offsets in closures that no count finds.
    holders = holders_in(layout, with_offsets=is_own)
    recording.memory.share_unless_private(holders, is_borrowed=not is_own)
    if is_own:
        array.__dict__[MADE] = scope.number


def enter(scope: Scope, array: Array, *, as_view: bool = False) -> Node:
    """The node of a real array, or of one that is pending in another scope."""
    layout = array._layout
    known = scope.real.get(id(array))
    if known is not None and known.layout is layout:
        entry = known.node.entry
        if entry is None or not entry.copies or (not as_view and entry.is_current()):
            return known.node
    examine(scope, array)
    entry = Entry(_recording_for(scope, layout.backend), layout, is_borrowed=False)
    has_shared = bool(entry.shared_buffers())
    entry.is_borrowed = not has_shared and not _is_own(scope, array)
    if not entry.is_borrowed:
        scope.in_use[id(array)] = array
    if has_shared:
        if as_view:
            raise SharedViewError
        entry.copy_shared()
    node = _node_of(scope, entry)
    node.view = None if entry.copies else ()
    scope.remember(array, node)
    return node


def enter_buffer(scope: Scope, buffer: Any) -> Node:
    """The node of a NumPy or CuPy array, as it is now."""
    if buffer.dtype.kind not in "biufc" or not buffer.dtype.isnative:
        raise UnfusableError(f"an array is {buffer.dtype}")
    recording = _recording_for(scope, ak._backends.dispatch.backend_of_obj(buffer))
    copy = recording.memory.copy_of(buffer)
    entry = Entry(
        recording, ak.contents.NumpyArray(copy, backend=recording.backend), is_borrowed=False
    )
    entry.copies[id(copy)] = copy, copy  # So that no result is a view of it.
    return _node_of(scope, entry)


def _node_of(scope: Scope, entry: Entry) -> Node:
    recording, layout = entry.recording, entry.layout
    if recording.is_device:
        recording.input_bytes = max(recording.input_bytes, entry.bytes)
    recording.entries.add(entry)
    if not entry.is_borrowed:
        _watch_memory(scope, entry)
    kind, rows = kinds.kind_of(layout), layout.length
    recording.most_rows = max(recording.most_rows, rows)
    value = Stored(entry, layout, kind.shape, steps.root(recording.graph, rows)).read()
    node = Node(scope, recording, kind, value, 0)
    node.entry = entry
    node.shadow = checking.shadow_of(entry)
    return node


def _watch_memory(scope: Scope, entry: Entry) -> None:
    """A loop that adds up its inputs and never forces would hold them all."""
    recording = entry.recording
    recording.unwatched_bytes += entry.bytes
    if recording.unwatched_bytes > MOST_HELD_BYTES // 4:
        recording.unwatched_bytes = 0
        arrays = [x for reference in scope.in_use.valuerefs() if (x := reference()) is not None]
        needed = _bytes_of([entry.layout, *(x._layout for x in arrays if NODE not in x.__dict__)])
        entered = _bytes_of(x.layout for x in recording.entries if not x.is_borrowed)
        held = max(recording.graph.input_bytes(memory.BORROWED), entered)
        scope.has_too_much = held > MOST_HELD_BYTES + 2 * needed


def _bytes_of(layouts: Iterable[Any]) -> int:
    """Fields and slices of one array have the same memory, which counts once."""
    buffers = loaded_buffers(x for layout in layouts for x in holders_in(layout))
    return sum({id(root): root.nbytes for root in map(root_of, buffers)}.values())


def share(scope: Scope, buffer: Any) -> None:
    """A NumPy or CuPy array may become a part of awkward's arrays."""
    if recording := scope.recording_for(ak._backends.dispatch.backend_of_obj(buffer)):
        recording.memory.share(buffer)


def expose(scope: Scope, backend: Any, buffers: list[Any]) -> None:
    """The user may write to those buffers from now on."""
    recording = scope.recording_for(backend)
    if recording is None:
        return
    roots = {id(x): x for x in map(root_of, buffers) if not recording.memory.is_shared(x)}
    if not roots:
        return
    for root in roots.values():
        recording.memory.share(root)
    _forget_arrays_in(scope, roots)
    recording.load_what_is_read()
    for entry in list(recording.entries):
        if entry.has_any(roots):
            entry.copy_shared()
    for root in roots.values():
        recording.memory.detach_readers(root)


def expose_array(scope: Scope, array: Array) -> None:
    """For a real array."""
    layout = array._layout
    expose(scope, layout.backend, loaded_buffers(holders_in(layout)))


def _forget_arrays_in(scope: Scope, roots: dict[int, Any]) -> None:
    """They will enter anew, with whatever has been written."""

    def is_touched(node: Node) -> bool:
        return node.entry is not None and node.entry.has_any(roots)

    for array, node in scope.pending():
        if node.entry is not None and node.view is not None and is_touched(node):
            array.__dict__.update({"_layout": node.entry.view(node.view), MADE: scope.number})
            array.__dict__.pop(NODE, None)
    for key, known in list(scope.real.items()):
        if is_touched(known.node):
            scope.real.pop(key, None)
