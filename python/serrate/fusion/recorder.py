"""Records one operation: enters its operands, looks up its outcome, lowers it, and wraps that.

This runs for every operation of an analysis, so what is rare is in operands.py.
"""

from collections.abc import Sequence
from time import perf_counter
from typing import Any

import numpy as np

from serrate.fusion import entering, report, settling, unfusing
from serrate.fusion.active import unfused
from serrate.fusion.lowering.common import conform
from serrate.fusion.nodes import NODE, Node
from serrate.fusion.operands import CALL, Operands, node_of
from serrate.fusion.operations import Head, Operation
from serrate.fusion.outcomes import Context, Outcome
from serrate.fusion.recording import Check, Recording
from serrate.fusion.scope import Scope, Taped
from serrate.fusion.templates import NUMBER_TYPES
from serrate.fusion.values import UnfusableError, Value

MOST_OUTCOMES = 4096
MOST_CHECKS = 256
MOST_DEPTH = 120
"""An array is computed once so many operations lie behind it, which bounds a loop's memory."""

_outcomes: dict[tuple[Any, ...], Outcome] = {}


def record(
    scope: Scope, head: Head, operands: Sequence[Any], context: Context | None = None
) -> Any:
    """The operation's result, which is pending unless it has had to run unfused."""
    totals = report.totals
    start = perf_counter() - totals.running_seconds
    try:
        result = _record(scope, head, operands, context)
    except entering.SharedViewError:
        return unfusing.derived(scope, unfused(head[0](*head[1:]).unfused, list(operands), {}))
    except UnfusableError as error:
        reason = str(error)
    else:
        if scope.tape is not None:
            scope.tape.append(Taped(head, operands, context, np.geterr(), result))
        totals.operations += 1
        totals.recording_seconds += perf_counter() - totals.running_seconds - start
        return result
    operation: Operation = head[0](*head[1:])
    keywords = context.keywords() if context else {}
    result = unfusing.fall_back(
        scope, operation.name, reason, operands, lambda: operation.unfused(list(operands), keywords)
    )
    return unfusing.derived(scope, result)


def _record(scope: Scope, head: Head, operands: Sequence[Any], context: Context | None) -> Any:
    if scope.has_too_much:
        settling.let_go_of_all(scope)
    key: list[object] = [head]
    values: list[Any] = []
    nodes: dict[int, Node] = {}
    contexts: dict[int, Context] = {} if context is None else {CALL: context}
    first: Node | None = None
    depth, is_aligned = 0, True
    for operand in operands:
        cls = type(operand)
        if cls in NUMBER_TYPES:
            if cls is int and not -0x8000_0000_0000_0000 <= operand <= 0x7FFF_FFFF_FFFF_FFFF:
                raise UnfusableError("an integer has more than 64 bits")
            key.append(cls)
            values.append(operand)
            continue
        state = getattr(operand, "__dict__", None)
        node = state.get(NODE) if state else None
        if node is None or node.scope is not scope or node.depth > MOST_DEPTH:
            node = node_of(scope, operand, head, MOST_DEPTH)
        if state and (state["_behavior"] is not None or state["_attrs"]):
            contexts[len(values)] = Context(state["_behavior"], state["_attrs"] or None)
        if first is None:
            first = node
        elif node.value.domain is not first.value.domain:
            if node.recording is not first.recording:
                raise UnfusableError("its arrays are on different backends")
            is_aligned = False
        if node.depth > depth:
            depth = node.depth
        nodes[len(values)] = node
        key.append(node.kind)
        values.append(node.value)
    if first is None:
        raise UnfusableError("it has no array")
    if contexts:
        key += [(number, own.key()) for number, own in contexts.items()]

    outcome = _outcomes.get(tuple(key))
    if outcome is None:
        if len(_outcomes) >= MOST_OUTCOMES:
            _outcomes.clear()
        outcome = _outcomes[tuple(key)] = Operands(values, nodes, contexts).probe(
            head[0](*head[1:])
        )
    if outcome.refusal is not None:
        raise UnfusableError(outcome.refusal)
    recording, operation = first.recording, outcome.operation
    if not is_aligned and operation.aligns:
        Operands(values, nodes, contexts).align(recording)
    recording.required = []
    lowered, required = _lower(outcome, recording, values), recording.required

    arrays = []
    for result, value in zip(outcome.results, lowered, strict=True):
        array, node = result.array(contexts), Node(scope, recording, result.kind, value, depth + 1)
        if operation.marks_nodes:
            operation.mark(node, first, values)
        scope.attach(array, node)
        arrays.append(array)
    if first.shadow is not None:
        Operands(values, nodes, contexts).cast_shadows(operation, arrays)
    if required:
        recording.checks.append(
            Check(required, Operands(values, nodes, contexts).replay(operation, recording))
        )
        if len(recording.checks) >= MOST_CHECKS:
            settling.run_checks(scope, "many checks are pending")
    return arrays[0] if outcome.container is None else outcome.container(arrays)


def _lower(outcome: Outcome, recording: Recording, operands: list[Any]) -> Sequence[Value]:
    try:
        values = outcome.operation.lower(recording, operands)
    except OverflowError as error:
        raise UnfusableError("one of its numbers does not fit") from error
    if outcome.fits_as_lowered[recording.is_device]:
        return values
    if len(values) != len(outcome.results):
        raise UnfusableError("awkward gives another number of arrays")
    fitting = [
        conform(x, result.kind.shape) for x, result in zip(values, outcome.results, strict=True)
    ]
    outcome.fits_as_lowered[recording.is_device] = fitting == list(values)
    return fitting
