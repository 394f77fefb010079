"""What is known of an array without its values. Equal kinds, and equal shapes, are one object."""

import copy
import functools
import weakref
from typing import Any

import awkward as ak
import numpy as np

_contents = ak.contents
_OPAQUE_PARAMETERS = ("__array__", "__list__", "__categorical__")


class Shape:
    """An awkward type, and those traits of a layout on which the types of later results depend.

    `tag` is "numbers", "lists", "option", "record" or "opaque".
    """

    def __init__(self, form: Any, tag: str, children: "tuple[Shape, ...]", dtype: Any) -> None:
        self.form, self.tag, self.children = form, tag, children
        self.dtype = dtype
        """Of numbers, or of the offsets of lists, on which the type of `ak.num` depends."""
        self.parameters: dict[str, Any] | None = form._parameters or None
        self.has_index = bool(form.is_option and not isinstance(form, ak.forms.UnmaskedForm))
        """Whether an option has an index or a mask, or a record an index above it."""
        self.bare = self
        """Of a record, the same without an index."""
        self.size: int | None = getattr(form, "size", None)
        self.has_regular_lists: bool = self.size is not None or any(
            x.has_regular_lists for x in children
        )
        has_own = tag == "lists" and dtype is not None and dtype.itemsize < 8
        self.has_narrow_offsets: bool = has_own or any(x.has_narrow_offsets for x in children)
        self.names: list[str] = form.fields if tag == "record" else []
        self.record_name: str | None = form.parameter("__record__") if tag == "record" else None
        below = frozenset().union(*(child.depths for child in children)) or frozenset({1})
        self.depths: frozenset[int] = frozenset(d + 1 for d in below) if tag == "lists" else below
        """Of its leaves."""
        if tag == "opaque":
            self.depths = frozenset(form.minmax_depth)

    def __str__(self) -> str:
        return str(self.form.type)

    @functools.cached_property
    def indexed(self) -> "Shape":
        shape = copy.copy(self)
        shape.has_index = True
        vars(shape).pop("leaf", None)
        return shape

    @property
    def content(self) -> "Shape":
        return self.children[0]

    @functools.cached_property
    def leaf(self) -> "Shape":
        """What is below all lists and options."""
        return self.content.leaf if self.tag in ("lists", "option") else self


_shapes: weakref.WeakValueDictionary[object, Shape] = weakref.WeakValueDictionary()


def _shape_of(form: Any) -> Shape:
    children: tuple[Shape, ...] = ()
    detail = dtype = None
    if any(map(form.parameter, _OPAQUE_PARAMETERS)) or form.is_union or form.is_unknown:
        tag, detail = "opaque", form.to_json()
    elif form.is_indexed and not form.is_option:
        bare = _shape_of(form.content.copy(parameters=form.type._parameters))
        return bare.indexed if bare.tag == "record" else bare
    elif form.is_numpy and form.inner_shape:
        return _shape_of(form.to_RegularForm())
    elif form.is_numpy:
        tag, dtype = "numbers", ak.types.numpytype.primitive_to_dtype(form.primitive)
    elif form.is_record:
        tag, children = "record", tuple(map(_shape_of, form.contents))
        detail = None if form.is_tuple else tuple(form.fields)
    else:
        tag = "option" if form.is_option else "lists"
        children = (_shape_of(form.content),)
        detail = (
            isinstance(form, ak.forms.UnmaskedForm)
            if form.is_option
            else getattr(form, "size", None)
        )
        if tag == "lists" and detail is None:
            dtype = ak.index._form_to_dtype[getattr(form, "offsets", None) or form.starts]
    key = tag, detail, dtype and dtype.str, repr(form._parameters or None), children
    return _shapes.get(key) or _shapes.setdefault(key, Shape(form, tag, children, dtype))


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
        return _shape_of(self.form)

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
        return (
            None if names is None else tuple(names),
            parameters,
            *map(_signature, layout._contents),
        )
    if cls is _contents.ListOffsetArray:
        return cls, parameters, layout._offsets._data.dtype, _signature(layout._content)
    if layout.is_union or layout.is_unknown:
        return cls, layout.form.to_json()
    details = [getattr(layout, name, None) for name in ("size", "valid_when", "lsb_order")]
    index = (
        getattr(layout, "_index", None) if layout.is_indexed else getattr(layout, "_starts", None)
    )
    dtype: np.dtype[Any] | None = None if index is None or layout.is_regular else index.dtype
    return cls, parameters, dtype, *details, _signature(layout._content)
