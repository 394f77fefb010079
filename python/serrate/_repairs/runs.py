"""run_lengths, which awkward refuses on a masked array, and for which it drops what is missing."""

from typing import Any

import awkward as ak
from awkward.contents import NumpyArray

from serrate._repairs.indices import offsets_of
from serrate._repairs.layouts import Layout, on_present, packed_lists, presence, wrapped_like
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of


def _numbered_by_run(items: Layout) -> Layout:
    """Numbers that change where the items do. Missing items equal each other."""
    if not items.is_option:
        return items.project() if items.is_indexed else items
    if not items.backend.nplike.known_data or items.length == 0:
        return items.project()
    nplike, values, is_missing = items.backend.nplike, ak.Array(items), presence(items).mask.data
    differs = ak.fill_none(values[1:] != values[:-1], False, highlevel=False).to_packed().data
    return NumpyArray(offsets_of(nplike, differs | (is_missing[1:] != is_missing[:-1])))


def _with_missing(
    original: Function, array: Any, highlevel: bool, behavior: Any, attrs: Any
) -> Any:
    def of_lists(lists: Layout) -> Layout:
        if lists.is_list and (lists.content.is_option or lists.content.is_indexed):
            lists = packed_lists(lists)
            lists = lists.copy(content=_numbered_by_run(lists.content))
        return original(lists, False, None, None)

    def action(layout: Layout, **_: object) -> Layout | None:
        if layout.branch_depth == (False, 1):
            return original(_numbered_by_run(layout), False, None, None)
        if layout.branch_depth != (False, 2):
            return None
        if layout.is_option:
            return on_present(layout, of_lists)
        return of_lists(layout.project() if layout.is_indexed else layout)

    whole = ak.to_layout(array, allow_record=False, primitive_policy="error")
    return wrapped_like(array, ak._do.recursively_apply(whole, action), highlevel, behavior, attrs)


RUN_LENGTHS = Repair(
    "run_lengths",
    "run_lengths keeps a missing list, and counts missing items as a run",
    lambda: gives(ak.run_lengths(layout_of([[1, None, None], None])), [[1, 2], None]),
    {"operations.ak_run_lengths:_impl": _with_missing},
)
