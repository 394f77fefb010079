"""The work on an operation's operands that only some operations need."""

import contextlib
from collections.abc import Callable
from typing import Any

import awkward as ak

from serrate.fusion import entering, float_errors, report, settling
from serrate.fusion.active import unfused
from serrate.fusion.kinds import Kind
from serrate.fusion.nodes import NODE, Array, Node, pending_node
from serrate.fusion.operations import FieldAccess, Head, Operation
from serrate.fusion.outcomes import Context, Outcome
from serrate.fusion.recording import Recording
from serrate.fusion.scope import Scope
from serrate.fusion.templates import is_buffer
from serrate.fusion.values import UnfusableError

CALL = -1
"""The number of the context that a call itself brings."""


def node_of(scope: Scope, operand: Any, head: Head, most_depth: int) -> Node:
    """For an operand that is not simply pending in the scope."""
    if is_buffer(operand) and operand.ndim > 0:
        return entering.enter_buffer(scope, operand)
    if not isinstance(operand, ak.Array):
        raise UnfusableError(f"an operand is of the type {type(operand).__name__}")
    node = pending_node(operand)
    if node is None or node.scope is not scope:
        node = entering.enter(scope, operand, as_view=head[0] is FieldAccess)
    if node.depth <= most_depth:
        return node
    reason = (
        "a long chain of operations leads to it"
        if node.across is None
        else "it is made across rows"
    )
    settling.settle([operand], reason)
    scope.real.pop(id(operand), None)
    return entering.enter(scope, operand)


class Operands:
    """`values` has numbers and values. The arrays' `nodes` and `contexts` are by their places."""

    def __init__(
        self, values: list[Any], nodes: dict[int, Node], contexts: dict[int, Context]
    ) -> None:
        self._values, self._nodes, self._contexts = values, nodes, contexts

    def probe(self, operation: Operation) -> Outcome:
        """Awkward's errors of type come from the real arrays, so that they have its words."""
        marks = {number: context.marked(number) for number, context in self._contexts.items()}
        shapes = tuple(node.kind.shape for node in self._nodes.values())

        def outcome_on(example_of: Callable[[Kind], Any]) -> Outcome:
            examples = list(self._values)
            for number, node in self._nodes.items():
                examples[number] = ak.Array(example_of(node.kind), **marks.get(number, {}))
            return Outcome(operation, examples, marks.get(CALL, {}), shapes)

        try:
            outcome: Outcome = unfused(outcome_on, operation.example_of)
        except Exception as error:
            raise UnfusableError("awkward cannot tell its type without values") from error
        if outcome.refusal is None and any(shape.has_narrow_offsets for shape in shapes):
            with contextlib.suppress(Exception):
                outcome.take_forms_of(
                    unfused(outcome_on, lambda kind: kind.form.length_zero_array())
                )
        return outcome

    def align(self, recording: Recording) -> None:
        """Brings arrays that were selected apart, or come from elsewhere, to the same rows."""
        nodes = self._nodes
        domains = [node.value.domain for node in nodes.values()]
        domain = max(nodes.values(), key=lambda node: (node.entry is None, node.depth)).value.domain
        recording.reason = "it meets an array whose rows were chosen apart"
        recording.force(placed=[domain], measured=domains)
        for number, node in nodes.items():
            self._values[number] = recording.moved_to(domain, node.value, node.kind.shape)

    def _unfused(self, operation: Operation) -> Callable[[dict[int, Any]], Any]:
        """The operation as a function of layouts for its arrays. It keeps no array alive."""
        numbers = [None if number in self._nodes else x for number, x in enumerate(self._values)]
        contexts = self._contexts

        def call(layouts: dict[int, Any]) -> Any:
            keywords = {number: context.keywords() for number, context in contexts.items()}
            arrays = {
                number: ak.Array(layout, **keywords.get(number, {}))
                for number, layout in layouts.items()
            }
            operands = [arrays.get(number, x) for number, x in enumerate(numbers)]
            return operation.unfused(operands, keywords.get(CALL, {}))

        return call

    def cast_shadows(self, operation: Operation, results: list[Array]) -> None:
        """Under `--check`, gives each result the layout that it has unfused."""
        answer = unfused(
            self._unfused(operation), {k: node.shadow for k, node in self._nodes.items()}
        )
        for result, shadow in zip(
            results, answer if type(answer) in (list, tuple) else [answer], strict=True
        ):
            result.__dict__[NODE].shadow = shadow._layout

    def replay(self, operation: Operation, recording: Recording) -> Callable[[], None]:
        """A function that raises the operation's error of data, as awkward would have."""
        call = self._unfused(operation)
        values = {number: (node.value, node.kind.shape) for number, node in self._nodes.items()}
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
