"""The parts of awkward that are replaced for scopes. Outside one they do as before."""

import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import awkward as ak
import numpy as np

from serrate._changes import Changes
from serrate.fusion import calls, entering, overloads, recorder, settling, unfusing
from serrate.fusion.active import current, owning, unfused
from serrate.fusion.libraries import coffea, vector
from serrate.fusion.nodes import MADE, NODE, Array, kind_of_array, pending_node
from serrate.fusion.operations import FieldAccess, Ufunc
from serrate.fusion.templates import as_number

Method = Callable[..., Any]


def _get_item(original: Method) -> Method:
    def __getitem__(self: Array, where: Any) -> Any:
        scope = current()
        if scope is None:
            return original(self, where)
        if type(where) is str:
            return recorder.record(scope, (FieldAccess, where), (self,))
        return calls.get_item(scope, self, where)

    return __getitem__


def _get_attribute(original: Method) -> Method:
    def __getattr__(self: Array, name: str) -> Any:
        node = self.__dict__.get(NODE)
        if node is None:
            return self.__dict__[name] if name in self.__dict__ else original(self, name)
        if name == "_layout":
            settling.settle([self], "its values are read")
            return self.__dict__["_layout"]
        if name in node.kind.field_set and not hasattr(type(self), name):
            return self[name]
        if hasattr(type(self), name):
            return original(self, name)
        raise AttributeError(f"no field named {name!r}")

    return __getattr__


def _set_item(original: Method) -> Method:
    def __setitem__(self: Array, where: Any, what: Any) -> None:
        scope = current()
        if scope is None or not (
            type(where) is str or (type(where) is tuple and all(type(x) is str for x in where))
        ):
            return unfused(original, self, where, what)  # type: ignore[no-any-return]
        changed = ak.with_field(self, what, where, behavior=self._behavior, attrs=self._attrs)
        node = pending_node(changed)
        if node is None or type(changed) is not type(self):
            unfused(setattr, self, "layout", changed._layout)
            return None
        for cached in ("_layout", "_numbaview", "_cpp_type", "_generator", "_lookup"):
            self.__dict__.pop(cached, None)
        scope.attach(self, node)
        return None

    return __setitem__


def _array_ufunc(original: Method) -> Method:
    def __array_ufunc__(self: Array, ufunc: Any, method: str, *inputs: Any, **keywords: Any) -> Any:
        scope = current()
        if scope is None or method != "__call__" or "out" in keywords:
            return original(self, ufunc, method, *inputs, **keywords)
        operands = _plain_operands(self, inputs)
        if keywords or operands is None or type(ufunc) is not np.ufunc or ufunc.signature:
            name = f"numpy.{ufunc.__name__}"
            call = functools.partial(original, self, ufunc, method, *inputs, **keywords)
            return unfusing.fall_back(scope, name, "it is no plain call of a ufunc", inputs, call)
        if any(map(_has_names, operands)):
            answer = overloads.call_ufunc(scope, ufunc, operands)
            if answer is not None:
                return answer
        return recorder.record(scope, (Ufunc, ufunc), operands)

    return __array_ufunc__


def _has_names(operand: Any) -> bool:
    return isinstance(operand, ak.Array) and kind_of_array(operand).is_named


def _plain_operands(array: Array, inputs: tuple[Any, ...]) -> Sequence[Any] | None:
    """With numbers for arrays without dimensions. None if a behaviour converts one of them."""
    behavior, operands = array._behavior, inputs
    for operand in inputs:
        if operand is not array:
            cast = "__cast__", type(operand)
            if cast in ak.behavior or (behavior and cast in behavior):
                return None
            if cast[1].__name__ == "ndarray" and operand.ndim == 0:
                operands = tuple(map(as_number, inputs))
    return operands


def _call_function(
    function: Any, arrays: Any, positional: tuple[Any, ...], keywords: dict[str, Any]
) -> Any:
    scope = current()
    assert scope is not None
    if positional and isinstance(positional[0], Iterator):  # Awkward has drained it.
        positional = arrays, *positional[1:]
    elif isinstance(keywords.get("arrays"), Iterator):
        keywords = keywords | {"arrays": arrays}
    return calls.call_function(scope, function, positional, keywords)


class _AwkwardFunction:
    """Awkward's functions hand their calls to an argument that has this attribute."""

    def __get__(self, array: Array, owner: object) -> Method:
        if array is None or current() is None:
            raise AttributeError("__awkward_function__")
        return _call_function


def _leaving(name: str) -> Callable[[Method], Method]:
    """For a method that gives NumPy the array's memory."""

    def replace(original: Method) -> Method:
        def method(self: Array, *arguments: Any, **keywords: Any) -> Any:
            scope = current()
            if scope is None:
                return original(self, *arguments, **keywords)
            return unfusing.leave(
                scope, name, "", [self], lambda: original(self, *arguments, **keywords)
            )

        return method

    return replace


def _length(original: Method) -> Method:
    def __len__(self: Array) -> int:
        node = pending_node(self)
        if node is None or node.across is not None:
            return self._layout.length  # type: ignore[no-any-return]
        node.recording.reason = "its length is read"
        return node.recording.length_of(node.value.domain)

    return __len__


def _from_node(answer: Callable[[Array, Any], Any]) -> Callable[[property], property]:
    """For a property that a pending array's node can answer."""

    def replace(original: property) -> property:
        read = original.fget
        assert read is not None
        return original.getter(
            lambda self: read(self) if (node := pending_node(self)) is None else answer(self, node)
        )

    return replace


def _layout(original: property) -> property:
    def layout(self: Array) -> Any:
        node, scope = pending_node(self), current()
        if node is not None and scope is not None:
            found = settling.virtual_layout(self, node)
            if pending_node(self) is not None:
                return found
        if scope is not None and not vector.only_reads(sys._getframe(1)):
            entering.expose_array(scope, self)
        return self._layout

    return original.getter(layout)


def _update_class(original: Method) -> Method:
    """Awkward calls it whenever an array gets a layout."""

    def _update_class(self: Array, *arguments: Any, **keywords: Any) -> None:
        state, scope = self.__dict__, owning()
        if NODE in state and "_layout" not in state:
            settling.settle([self], "its class is looked up anew")
        state.pop(NODE, None)
        if scope is None:
            return original(self, *arguments, **keywords)  # type: ignore[no-any-return]
        state[MADE] = -scope.number
        unfused(original, self, *arguments, **keywords)
        if (
            scope.by_layout
            and not scope.is_paused
            and (node := scope.by_layout.get(id(state["_layout"])))
        ):
            del state["_layout"]
            scope.attach(self, node.twin())
        return None

    return _update_class


def _lookup(original: Method) -> Method:
    """Numba and cppyy take the addresses of all buffers, and refuse virtual ones."""

    def __init__(self: Any, layout: Any, *arguments: Any, **keywords: Any) -> None:
        if owning() is not None and not layout.is_all_materialized:
            layout = unfused(layout.materialize)
        original(self, layout, *arguments, **keywords)

    return __init__


_REPLACEMENTS: dict[str, Callable[[Any], object]] = {
    "__getitem__": _get_item,
    "__getattr__": _get_attribute,
    "__setitem__": _set_item,
    "__array_ufunc__": _array_ufunc,
    "__awkward_function__": lambda _: _AwkwardFunction(),
    "__array__": _leaving("numpy.asarray"),
    "__len__": _length,
    "_update_class": _update_class,
    "layout": _layout,
    "fields": _from_node(lambda _, node: list(node.kind.fields)),
    "ndim": _from_node(lambda _, node: node.kind.ndim),
    "type": _from_node(
        lambda array, node: ak.types.ArrayType(node.kind.form.type, len(array), array._behavior)
    ),
}


def _put_in(changes: Changes) -> None:
    for name, replace in _REPLACEMENTS.items():
        changes.wrap(ak.Array, name, replace)
    changes.wrap(ak._lookup.Lookup, "__init__", _lookup)


EXTENSIONS = {"awkward": _put_in, vector.MODULE: vector.put_in, coffea.MODULE: coffea.put_in}
"""All that scopes hook into, by module."""
