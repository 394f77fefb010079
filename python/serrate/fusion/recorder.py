"""Records one operation: enters its operands, looks up its outcome, lowers it, and wraps that."""

import contextlib
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import awkward as ak

from serrate.fusion import entering, float_errors, report, settling
from serrate.fusion.kinds import Kind
from serrate.fusion.lowering.common import Lowering, conform
from serrate.fusion.nodes import MADE, NODE, Array, Node
from serrate.fusion.operations import NUMBER_TYPES, FieldAccess, Operation, is_buffer
from serrate.fusion.outcomes import Context, Outcome
from serrate.fusion.recording import Check, Recording
from serrate.fusion.scope import Scope, unfused
from serrate.fusion.values import UnfusableError, Value

Head = tuple[Any, ...]

MOST_OUTCOMES = 4096
MOST_CHECKS = 256
MOST_DEPTH = 120
"""An array is computed once so many operations lie behind it, which bounds a loop's memory."""

_CALL = -1
"""The number of the context that a call itself brings."""

_outcomes: dict[tuple[Any, ...], Outcome] = {}


def record(scope: Scope, head: Head, operands: Sequence[Any], context: Context | None = None) -> Any:
    """The operation's result, which is pending unless it has had to run unfused."""
    totals = report.totals
    start = time.perf_counter() - totals.running_seconds
    try:
        result = _Call(scope, head, operands, context).record()
    except entering.SharedViewError:
        return derived(scope, unfused(head[0](*head[1:]).unfused, list(operands), {}))
    except UnfusableError as error:
        reason = str(error)
    else:
        totals.operations += 1
        totals.recording_seconds += time.perf_counter() - totals.running_seconds - start
        return result
    operation: Operation = head[0](*head[1:])
    keywords = {k: x for k, x in context._asdict().items() if x is not None} if context else {}
    result = fall_back(scope, operation.name, reason, operands, lambda: operation.unfused(list(operands), keywords))
    return derived(scope, result)


def fall_back(scope: Scope, name: str, reason: str, operands: Iterable[Any], call: Callable[[], Any]) -> Any:
    """Runs an operation as under `install()`, on operands that have been computed."""
    arrays = [x for x in operands if isinstance(x, ak.Array)]
    settling.settle(arrays, f"{name} needs it")
    for operand in operands:
        if isinstance(operand, ak.Array):
            entering.is_own(scope, operand)
        elif is_buffer(operand):
            entering.share(scope, operand)
    start = time.perf_counter()
    try:
        return unfused(call)
    except Exception:
        settling.run_checks(scope, f"{name} has failed")  # An earlier error comes first.
        raise
    finally:
        seconds = time.perf_counter() - start
        report.totals.unfused_seconds += seconds
        if reason:
            report.totals.note(f"{name}: {reason}", seconds, fell_back=True)


def derived(scope: Scope, result: Any) -> Any:
    """Awkward has made it from operands whose shared buffers are known, so it has no others."""
    for array in result if type(result) in (list, tuple) else [result]:
        if isinstance(array, ak.Array) and array.__dict__.get(MADE) == -scope.number:
            array.__dict__[MADE] = scope.number
    return result


class _Call:
    __slots__ = ("contexts", "head", "key", "nodes", "operands", "recording", "scope", "values")

    def __init__(self, scope: Scope, head: Head, operands: Sequence[Any], context: Context | None) -> None:
        if scope.has_too_much:
            scope.has_too_much = False
            settling.let_go(scope, [array for array, _ in scope.pending()], "what is pending holds much memory")
            settling.run_checks(scope, "what is pending holds much memory")
        self.scope, self.head, self.operands = scope, head, operands
        self.key: list[object] = [head]
        self.nodes: dict[int, Node] = {}
        """Those of the operands that are arrays, by their numbers; the same for `contexts`."""
        self.contexts: dict[int, Context] = {}
        self.values = [self._take(number, operand) for number, operand in enumerate(operands)]
        """The operands, with values for arrays."""
        if context is not None:
            self._note_context(_CALL, context)
        if not self.nodes:
            raise UnfusableError("it has no array")

    def _take(self, number: int, operand: Any) -> Any:
        cls = type(operand)
        if cls in NUMBER_TYPES:
            if cls is int and not -(2**63) <= operand < 2**63:
                raise UnfusableError("an integer has more than 64 bits")
            self.key.append(cls)
            return operand
        if cls is ak.Array or isinstance(operand, ak.Array):
            state = operand.__dict__
            node = state.get(NODE)
            if node is None or node.scope is not self.scope:
                node = entering.enter(self.scope, operand, as_view=self.head[0] is FieldAccess)
            if node.depth > MOST_DEPTH:
                settling.let_go(self.scope, [operand], "a long chain of operations leads to it")
                node = entering.enter(self.scope, operand)
            self.key.append(node.kind)
            if state["_behavior"] is not None or state["_attrs"]:
                self._note_context(number, Context(state["_behavior"], state["_attrs"] or None))
        elif not is_buffer(operand):
            raise UnfusableError(f"an operand is of the type {cls.__name__}")
        elif operand.ndim == 0:
            return self._take(number, (operand.get() if hasattr(operand, "get") else operand)[()])
        else:
            node = entering.enter_buffer(self.scope, operand)
            self.key.append(node.kind)
        if not self.nodes:
            self.recording: Recording = node.recording
        elif node.recording is not self.recording:
            raise UnfusableError("its arrays are on different backends")
        self.nodes[number] = node
        return node.value

    def _note_context(self, number: int, context: Context) -> None:
        self.contexts[number] = context
        self.key.append((number, *context.key()))

    def record(self) -> Any:
        outcome = _outcomes.get(tuple(self.key)) or self._probe()
        if outcome.refusal is not None:
            raise UnfusableError(outcome.refusal)
        scope, recording, operation = self.scope, self.recording, outcome.operation
        arrays = [result.array(self.contexts) for result in outcome.results]
        if len(self.nodes) > 1 and operation.aligns:
            self._align()
        recording.required = required = []
        values = self._lower(outcome)
        first = next(iter(self.nodes.values()))
        shadows = None if first.shadow is None else self._shadows(operation)
        depth = 1 + max([node.depth for node in self.nodes.values()])
        for number, array in enumerate(arrays):
            node = Node(scope, recording, outcome.results[number].kind, values[number], depth)
            if operation.viewed_field is not None and first.view is not None:
                node.entry, node.view = first.entry, (*first.view, operation.viewed_field)
            elif operation.packs:
                node.packs = True
            if shadows is not None:
                node.shadow = shadows[number]
            scope.attach(array, node)
        if required:
            recording.checks.append(Check(required, self._replay(operation)))
            if len(recording.checks) >= MOST_CHECKS:
                settling.run_checks(scope, "many checks are pending")
        return arrays[0] if outcome.container is None else outcome.container(arrays)

    def _lower(self, outcome: Outcome) -> Sequence[Value]:
        recording, results = self.recording, outcome.results
        lowering = Lowering(recording, results[0].kind.shape, outcome.operand_shapes)
        try:
            values = outcome.operation.lower(lowering, self.values)
        except OverflowError as error:
            raise UnfusableError("one of its numbers does not fit") from error
        if outcome.conforms.get(recording.is_device, True):
            if len(values) != len(results):
                raise UnfusableError("awkward gives another number of arrays")
            fitting = [conform(x, result.kind.shape) for x, result in zip(values, results, strict=True)]
            outcome.conforms[recording.is_device] = fitting != list(values)
            return fitting
        return values

    def _probe(self) -> Outcome:
        """Awkward's errors of type come from the real arrays, so that they have its words."""
        operation: Operation = self.head[0](*self.head[1:])
        marks = {number: context.marked(number) for number, context in self.contexts.items()}

        shapes = tuple(node.kind.shape for node in self.nodes.values())

        def probe(example_of: Callable[[Kind], Any]) -> Outcome:
            examples = list(self.values)
            for number, node in self.nodes.items():
                examples[number] = ak.Array(example_of(node.kind), **marks.get(number, {}))
            return Outcome(operation, examples, marks.get(_CALL, {}), shapes)

        try:
            outcome: Outcome = unfused(probe, lambda kind: kind.example)
        except Exception as error:
            raise UnfusableError("awkward cannot tell its type without values") from error
        if any(shape.has_narrow_offsets for shape in shapes):
            with contextlib.suppress(Exception):
                outcome.take_forms_of(unfused(probe, lambda kind: kind.form.length_zero_array()))
        if len(_outcomes) >= MOST_OUTCOMES:
            _outcomes.clear()
        return _outcomes.setdefault(tuple(self.key), outcome)

    def _align(self) -> None:
        """Brings arrays that were selected apart, or come from elsewhere, to the same rows."""
        nodes, recording = self.nodes, self.recording
        domains = [node.value.domain for node in nodes.values()]
        if all(domain is domains[0] for domain in domains):
            return
        recording.reason = "it meets an array whose rows were chosen apart"
        model = next((node for node in nodes.values() if node.entry is None), None) or max(nodes.values(), key=lambda node: node.depth)
        domain = model.value.domain
        recording.force(placed=[domain], measured=domains)
        if any(other.length != domain.length for other in domains):
            raise UnfusableError("its arrays differ in length")
        for number, node in nodes.items():
            if node.value.domain is not domain:
                layout = recording.layout_of(node.value, node.kind.shape)
                self.values[number] = recording.entered(layout, node.kind.shape, domain)

    def _unfused_on(self, operation: Operation) -> Callable[[dict[int, Any]], Any]:
        """The operation as a function of layouts for its arrays. It keeps no array alive."""
        operands = [None if number in self.nodes else x for number, x in enumerate(self.values)]
        contexts = {number: {k: x for k, x in c._asdict().items() if x is not None} for number, c in self.contexts.items()}

        def call(layouts: dict[int, Any]) -> Any:
            arrays = {number: ak.Array(layout, **contexts.get(number, {})) for number, layout in layouts.items()}
            return operation.unfused([arrays.get(number, x) for number, x in enumerate(operands)], contexts.get(_CALL, {}))

        return call

    def _shadows(self, operation: Operation) -> list[Any]:
        answer = unfused(self._unfused_on(operation), {number: node.shadow for number, node in self.nodes.items()})
        return [x._layout for x in (answer if type(answer) in (list, tuple) else [answer])]

    def _replay(self, operation: Operation) -> Callable[[], None]:
        recording, call = self.recording, self._unfused_on(operation)
        values = {number: (node.value, node.kind.shape) for number, node in self.nodes.items()}
        policy, (file, line) = float_errors.current_policy(), report.users_line()

        def replay() -> None:
            layouts = {number: recording.layout_of(*pair) for number, pair in values.items()}
            try:
                with policy.restored():
                    unfused(call, layouts)
            except Exception as error:
                error.add_note(f"serrate.fuse had put off {operation.name}, from {file}:{line}")
                raise

        return replay
