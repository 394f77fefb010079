"""Unions whose contents differ in depth, which awkward marks by a `purelist_depth` of -1."""

import awkward as ak

from serrate._repairs.layouts import Layout
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of


def _depth_of_lists(original: Function, self: Layout) -> int:
    """Awkward adds 1 for each list around such a union, so that two of them look flat."""
    return original(self) or -1


def _regular_if_even(original: Function, self: Layout) -> bool:
    """NumPy's way to broadcast evens out the depths first, which such a union never reaches."""
    return bool(original(self) and self.purelist_depth != -1)


INTO_UNIONS = Repair(
    "broadcast_into_unions",
    "broadcast_arrays and zip go on into lists of a union of lists and numbers",
    lambda: gives(ak.broadcast_arrays(layout_of([[[5, [6]]]]), layout_of([7]))[1], [[[7, [7]]]]),
    {
        "_meta.unionmeta:UnionMeta.purelist_isregular": _regular_if_even,
        "_meta.listmeta:ListMeta.purelist_depth": _depth_of_lists,
        "_meta.listoffsetmeta:ListOffsetMeta.purelist_depth": _depth_of_lists,
        "_meta.regularmeta:RegularMeta.purelist_depth": _depth_of_lists,
    },
)
