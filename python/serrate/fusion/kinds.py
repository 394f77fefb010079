"""What is known of an array without its values. Equal kinds, and equal shapes, are one object."""

import functools
import weakref
from typing import Any

import awkward as ak
import numpy as np

_contents = ak.contents
_OPAQUE_PARAMETERS = ("__array__", "__list__", "__categorical__")


class Shape:
    """An awkward type. `tag` is "numbers", "lists", "option", "record" or "opaque"."""

    __slots__ = ("__weakref__", "children", "depths", "dtype", "has_regular_lists", "names", "parameters", "size", "tag", "type")

    def __init__(self, type_: Any, tag: str, children: "tuple[Shape, ...]") -> None:
        self.type, self.tag, self.children = type_, tag, children
        self.parameters: dict[str, Any] | None = type_._parameters or None
        self.size: int | None = getattr(type_, "size", None)
        self.has_regular_lists: bool = self.size is not None or any(x.has_regular_lists for x in children)
        self.dtype: Any = None
        if tag == "numbers":
            self.dtype = ak.types.numpytype.primitive_to_dtype(type_.primitive)
        self.names: list[str] = []
        if tag == "record":
            self.names = type_.fields or [str(k) for k in range(len(children))]
        below = frozenset().union(*(child.depths for child in children)) or frozenset({1})
        self.depths: frozenset[int] = frozenset(d + 1 for d in below) if tag == "lists" else below
        """Of its leaves. That of anything opaque but a string is unknown, and counts as many."""
        if tag == "opaque" and type_.parameter("__array__") not in ("string", "bytestring"):
            self.depths = frozenset({1, 2})

    @property
    def content(self) -> "Shape":
        return self.children[0]

    @property
    def leaf(self) -> "Shape":
        """What is below all lists and options."""
        return self.content.leaf if self.tag in ("lists", "option") else self


_shapes: weakref.WeakValueDictionary[object, Shape] = weakref.WeakValueDictionary()


def _shape_of(type_: Any) -> Shape:
    types = ak.types
    children: tuple[Shape, ...] = ()
    detail: object = None
    if any(map(type_.parameter, _OPAQUE_PARAMETERS)) or isinstance(type_, types.UnionType | types.UnknownType):
        tag, detail = "opaque", repr(type_)
    elif isinstance(type_, types.NumpyType):
        tag, detail = "numbers", type_.primitive
    elif isinstance(type_, types.RecordType):
        tag, children = "record", tuple(map(_shape_of, type_.contents))
        detail = None if type_.is_tuple else tuple(type_.fields)
    else:
        tag = "option" if isinstance(type_, types.OptionType) else "lists"
        children, detail = (_shape_of(type_.content),), getattr(type_, "size", None)
    key = tag, detail, repr(type_._parameters or None), children
    return _shapes.get(key) or _shapes.setdefault(key, Shape(type_, tag, children))


class Kind:
    """A form: that of an array's layout, or the one that awkward would have given it."""

    def __init__(self, layout: Any) -> None:
        self.form = ak.forms.from_json(layout.form.to_json())  # Parameters can be changed in place.
        self.fields: list[str] = self.form.fields
        self.field_set = frozenset(self.fields)
        self.ndim: int = self.form.purelist_depth
        self.is_named = bool(self.form.purelist_parameters("__record__", "__list__"))
        """Whether a behaviour may give it a class of its own."""
        self.doc = self.form.purelist_parameter("__doc__")
        self.validated: weakref.WeakSet[type] = weakref.WeakSet()
        """The classes that have accepted an array of this kind."""

    @functools.cached_property
    def shape(self) -> Shape:
        return _shape_of(self.form.type)

    @functools.cached_property
    def example(self) -> Any:
        """A typetracer."""
        return ak.typetracer.typetracer_from_form(self.form, highlevel=False)

    @functools.cached_property
    def class_keys(self) -> tuple[object, ...]:
        """What awkward looks up in a behaviour to find the class, in its order."""
        list_name = self.form.parameter("__list__")
        deep_name = self.form.purelist_parameters("__record__", "__list__")
        return (*([list_name] if isinstance(list_name, str) else []), ("*", deep_name))


MOST_KINDS = 2048
_kinds: dict[object, Kind] = {}


def kind_of(layout: Any) -> Kind:
    signature = _signature(layout)
    kind = _kinds.get(signature)
    if kind is None:
        if len(_kinds) >= MOST_KINDS:
            _kinds.clear()
        kind = _kinds[signature] = Kind(layout)
    return kind


def _signature(layout: Any) -> tuple[Any, ...]:
    """All that its form has, many times sooner."""
    cls = type(layout)
    parameters = repr(layout._parameters) if layout._parameters else None
    if cls is _contents.NumpyArray:
        data = layout._data
        return data.dtype, parameters, () if data.ndim == 1 else layout.inner_shape
    if cls is _contents.RecordArray:
        names = layout._fields
        return None if names is None else tuple(names), parameters, *map(_signature, layout._contents)
    if cls is _contents.ListOffsetArray:
        return cls, parameters, layout._offsets._data.dtype, _signature(layout._content)
    if layout.is_union or layout.is_unknown:
        return cls, layout.form.to_json()
    details = [getattr(layout, name, None) for name in ("size", "valid_when", "lsb_order")]
    index = getattr(layout, "_index", None) if layout.is_indexed else getattr(layout, "_starts", None)
    dtype: np.dtype[Any] | None = None if index is None or layout.is_regular else index.dtype
    return cls, parameters, dtype, *details, _signature(layout._content)
