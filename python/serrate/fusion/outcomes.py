"""What awkward makes of an operation on some types. It is asked once, on typetracers."""

import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import awkward as ak

from serrate.fusion import kinds
from serrate.fusion.active import unfused
from serrate.fusion.kinds import Kind, Shape
from serrate.fusion.nodes import Array
from serrate.fusion.operations import Operation
from serrate.fusion.values import UnfusableError

NAMED_AXIS_KEY = "__named_axis__"


class Context(NamedTuple):
    """What an array, or a call, has beside a layout."""

    behavior: Mapping[Any, Any] | None
    attrs: Mapping[str, Any] | None

    def keywords(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value is not None}

    def key(self) -> tuple[object, ...]:
        """All of it on which awkward's handling depends."""
        axes = self.attrs.get(NAMED_AXIS_KEY) if self.attrs else None
        return self.behavior is not None, bool(self.attrs), tuple(axes.items()) if axes else ()

    def marked(self, number: int) -> dict[str, Any]:
        """A stand-in, by which to see where it goes."""
        marks: dict[str, Any] = {}
        if self.behavior is not None:
            marks["behavior"] = {("serrate", number): None}
        if self.attrs is not None:
            marks["attrs"] = {f"serrate {number}": None}
            if NAMED_AXIS_KEY in self.attrs:
                marks["attrs"][NAMED_AXIS_KEY] = dict(self.attrs[NAMED_AXIS_KEY])
        return marks


class Result:
    """One array that an operation gives."""

    def __init__(self, example: Array) -> None:
        self.kind = kinds.kind_of(example.layout)
        attrs = dict(example._attrs or {})
        self._named_axes = attrs.pop(NAMED_AXIS_KEY, None)
        self._behaviors = [number for _, number in example._behavior or ()]
        self._attrs = [int(mark.removeprefix("serrate ")) for mark in attrs]

    def array(self, contexts: dict[int, Context]) -> Array:
        """A new array of the right class, without a layout. `contexts` are by operand."""
        behavior = attrs = None
        if self._behaviors:
            behavior = _merged([contexts[number].behavior for number in self._behaviors])
        if self._attrs or self._named_axes:
            sources = [contexts[number].attrs for number in self._attrs]
            attrs = ak._attrs.Attrs(_merged(sources, ignored=NAMED_AXIS_KEY) if sources else {})
            attrs.pop(NAMED_AXIS_KEY, None)
            if self._named_axes:
                attrs[NAMED_AXIS_KEY] = dict(self._named_axes)
        kind = self.kind
        array = object.__new__(_class_of(kind, behavior) if kind.is_named else ak.Array)
        state = array.__dict__
        state["_behavior"], state["_attrs"] = behavior, attrs
        if type(kind.doc) is str:
            state["__doc__"] = kind.doc
        return array


def _merged(mappings: list[Any], ignored: object = None) -> Any:
    first = mappings[0]
    if all(other is first for other in mappings):
        return first
    merged: dict[Any, Any] = {}
    for mapping in mappings:
        for key, value in mapping.items():
            if merged.setdefault(key, value) is not value and key != ignored:
                raise UnfusableError("its arrays disagree in their attrs or behaviours")
    return merged


def _class_of(kind: Kind, behavior: Mapping[Any, Any] | None) -> Any:
    for key in kind.class_keys:
        cls = behavior[key] if behavior is not None and key in behavior else ak.behavior.get(key)
        if isinstance(cls, type) and issubclass(cls, ak.Array):
            break
    else:
        return ak.Array
    if cls not in kind.validated:
        try:
            unfused(ak.Array, kind.example, behavior=behavior)
        except Exception as error:
            raise UnfusableError(f"{cls.__name__} wants to see its values") from error
        kind.validated.add(cls)
    return cls


class Outcome:
    def __init__(
        self,
        operation: Operation,
        examples: list[Any],
        context: dict[str, Any],
        shapes: tuple[Shape, ...],
    ) -> None:
        """Raises what awkward raises. `examples` are the operands, with typetracers for arrays."""
        self.operation = operation
        self.refusal: str | None = None
        """Why it is never fused."""
        self.fits_as_lowered = [False, False]
        """Whether its values have been seen to need no `conform`, on the host and on a device."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            answer = operation.unfused(examples, context)
        self.results: list[Result] = []
        self.container = type(answer) if type(answer) in (list, tuple) else None
        arrays = answer if self.container else [answer]
        try:
            if caught:
                raise UnfusableError("awkward warns of it")
            if not arrays or not all(isinstance(x, ak.Array) for x in arrays):
                raise UnfusableError("its result is no array")
            self.results = [Result(x) for x in arrays]
            operation.operand_shapes, operation.result_shape = shapes, self.results[0].kind.shape
            operation.prepare(examples, shapes)
            self.fits_as_lowered = [not operation.is_lowered] * 2
        except UnfusableError as error:
            self.refusal = str(error)

    def take_forms_of(self, other: "Outcome") -> None:
        """Of the same operation on arrays without rows, if the types agree.

        Awkward keeps 32-bit offsets that begin at 0, as most do. A typetracer does not show that.
        """
        for own, theirs in zip(self.results, other.results, strict=True):
            if own.kind.form.type.is_equal_to(theirs.kind.form.type, all_parameters=True):
                own.kind = theirs.kind
        self.operation.result_shape = self.results[0].kind.shape
