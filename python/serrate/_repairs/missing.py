"""The operations that add, fill and drop missing values."""

from typing import Any

import awkward as ak
from awkward._layout import maybe_posaxis
from awkward.contents import UnionArray

from serrate._repairs.layouts import (
    Layout,
    is_lists,
    packed_lists,
    positional_axis,
    presence,
    wrapped_like,
)
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of, unmasked


def _may_miss(layout: Layout) -> bool:
    """A union has no option around it, but one in each of its contents."""
    return bool(layout.is_option or (layout.is_union and layout.contents[0].is_option))


def _in_order(union: Layout) -> Layout:
    """With nothing in its contents but its items, in their order."""
    contents = [union.project(tag) for tag in range(len(union.contents))]
    index = UnionArray.regular_index(union.tags, backend=union.backend)
    return union.copy(index=index, contents=contents)


def _present(items: Layout) -> Layout:
    if not _may_miss(items):
        return items
    if items.is_option:
        return items.project()
    kept = _in_order(items._carry(presence(items)._nextcarry_outindex()[1], False))
    contents = [content.project() for content in kept.contents]
    return UnionArray.simplified(kept.tags, kept.index, contents, parameters=kept._parameters)


def _present_in_lists(lists: Layout) -> Layout:
    if not is_lists(lists) or not _may_miss(lists.content):
        return lists
    lists = packed_lists(lists)
    items = lists.content
    if items.is_unmasked:
        return lists.copy(content=items.content)
    if items.is_union:
        return lists._rebuild_without_nones(
            presence(items)._nextcarry_outindex()[2], _present(items)
        )
    is_bits = type(items) is ak.contents.BitMaskedArray
    _, carry, places = (items.to_ByteMaskedArray() if is_bits else items)._nextcarry_outindex()
    return lists._rebuild_without_nones(places, items.content._carry(carry, items.is_indexed))


def _drop_none(
    original: Function, array: Any, axis: Any, highlevel: bool, behavior: Any, attrs: Any
) -> Any:
    """Awkward drops the items in one pass and mends the offsets in another, out of step."""
    whole = ak.to_layout(array, allow_record=False, primitive_policy="error")
    number = positional_axis(array, axis)

    def everywhere(layout: Layout, continuation: Function, **_: object) -> Layout:
        return _present_in_lists(continuation())

    def at_axis(layout: Layout, depth: int, **_: object) -> Layout | None:
        if is_lists(layout) and maybe_posaxis(layout, number, depth) == depth:
            return _present_in_lists(layout)
        if layout.is_leaf:
            raise ak.errors.AxisError(f"axis={number} exceeds the depth ({depth}) of this array")
        return None

    if number is None:
        result = ak._do.recursively_apply(_present(whole), everywhere)
    elif maybe_posaxis(whole, number, 1) == 0:
        result = _present(whole)
    else:
        result = ak._do.recursively_apply(whole, at_axis)
    return wrapped_like(array, result, highlevel, behavior, attrs)


DROP_NONE = Repair(
    "drop_none",
    "drop_none drops at its axis alone, in any layout",
    lambda: (
        gives(ak.drop_none(layout_of([[[None, 4]]]), axis=1), [[[None, 4]]])
        and gives(ak.drop_none(layout_of([[None], [3], [4]])[[0, 2]], axis=1), [[], [4]])
    ),
    {"operations.ak_drop_none:_impl": _drop_none},
)


def _flatten_union(
    original: Function, array: Any, axis: Any, highlevel: bool, behavior: Any, attrs: Any
) -> Any:
    """At axis 0, awkward takes the contents of a union to be in the order of its items."""
    layout = array.layout if isinstance(array, ak.Array) else array
    if isinstance(layout, UnionArray) and _may_miss(layout):
        array = wrapped_like(array, _in_order(layout), True, None, None)
    return original(array, axis, highlevel, behavior, attrs)


FLATTEN_UNION = Repair(
    "flatten_union",
    "flatten at axis 0 drops the missing values of a union that has been cut or reordered",
    lambda: gives(ak.flatten(layout_of([1, None, "a"])[::-1], axis=0), ["a", 1]),
    {"operations.ak_flatten:_impl": _flatten_union},
)


def _masked_where_set(original: Function, self: Layout, *rest: object) -> Layout:
    """Awkward reads the mask as if a set byte always meant a missing item."""
    return original(self.to_ByteMaskedArray(valid_when=False), *rest)


PAD_MASKED = Repair(
    "pad_masked",
    "pad_none pads the lists that a mask has kept",
    lambda: gives(
        ak.pad_none(ak.mask(layout_of([[1], [2]]), layout_of([True, False])), 1), [[1], None]
    ),
    {"contents:ByteMaskedArray._pad_none": _masked_where_set},
)


def _always_optional(
    original: Function, self: Layout, target: int, axis: int, depth: int, clip: bool
) -> Layout:
    """Awkward gives a `ListArray` back as it is if all its lists are longer than the target."""
    padded = original(self, target, axis, depth, clip)
    if padded is self and maybe_posaxis(self, axis, depth) == depth:
        return self.copy(content=ak.contents.UnmaskedArray.simplified(self.content))
    return padded


PAD_TYPE = Repair(
    "pad_type",
    "the type that pad_none gives does not depend on the lengths of the lists",
    lambda: ak.pad_none(layout_of([[1], [2]])[::-1], 0, highlevel=False).content.is_option,
    {"contents:ListArray._pad_none": _always_optional},
)


def _filled_here(node: Layout, value: Layout) -> Layout:
    """The fields of a record are at its own depth."""
    if node.is_record:
        return node.copy(contents=[_filled_here(field, value) for field in node.contents])
    if node.is_indexed and not node.is_option:
        return node.copy(content=_filled_here(node.content, value))
    return node._fill_none(value) if _may_miss(node) else node


def _fill_at_this_depth(original: Function, self: Layout, value: Layout) -> Layout:
    """Awkward goes on to fill the next option, however many lists are between."""
    return _filled_here(self.content, value)


FILL_UNMASKED = Repair(
    "fill_unmasked",
    "fill_none and concatenate leave the missing values below their axis, as in Arrow's lists",
    lambda: gives(ak.fill_none(unmasked([[None]]), 0, axis=0), [[None]]),
    {"contents:UnmaskedArray._fill_none": _fill_at_this_depth},
)


def _fields_of_present(
    original: Function, self: Layout, backend: object, options: dict[str, Any]
) -> Any:
    if options["flatten_records"] and self.content.is_record and self.content.contents:
        return self.project()._remove_structure(backend, options)
    return original(self, backend, options)


RAVEL_RECORDS = Repair(
    "ravel_records",
    "ravel takes the fields of records that may be missing",
    lambda: gives(ak.ravel([{"a": 1, "b": {"c": 2}}, {"a": 3, "b": None}]), [1, 3, 2]),
    {
        f"contents:{kind}Array._remove_structure": _fields_of_present
        for kind in ("IndexedOption", "ByteMasked", "BitMasked", "Unmasked")
    },
)
