"""Conversions that fail on content which a cut or a mask has put out of reach."""

from typing import Any

import awkward as ak

from serrate._repairs.layouts import Layout, has_values, on_present, wrapped_like
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of


def _only_reachable(node: Layout) -> Layout:
    """Unlike `to_packed`, it also takes away what lies under a mask."""
    if node.is_option:
        return on_present(node, _only_reachable)
    if node.is_indexed and node.parameter("__array__") != "categorical":
        return _only_reachable(node.content._carry(node.index, False))
    node = node.to_packed(False)
    if node.is_record or node.is_union:
        return node.copy(contents=list(map(_only_reachable, node.contents)))
    return node if node.is_leaf else node.copy(content=_only_reachable(node.content))


def _again_if_refused(original: Function, array: Any, *rest: object, **more: object) -> Any:
    """Packing copies every field, so it waits until the conversion has failed."""
    try:
        return original(array, *rest, **more)
    except ValueError:
        layout = array.layout if isinstance(array, ak.Array) else array
        if not isinstance(layout, ak.contents.Content) or not has_values(layout):
            raise
    packed = wrapped_like(array, _only_reachable(layout), True, None, None)
    return original(packed, *rest, **more)


CONVERT_CUTS = Repair(
    "convert_cuts",
    "to_regular, strings_astype and enforce_type ignore what has been cut or masked",
    lambda: gives(ak.to_regular(layout_of([[1], [2, 3], None, [4]])[::3]), [[1], [4]]),
    {
        "operations.ak_to_regular:_impl": _again_if_refused,
        "operations.ak_strings_astype:_impl": _again_if_refused,
        "operations.ak_enforce_type:_impl": _again_if_refused,
    },
)
