"""What the repairs ask of a layout, and its normal form."""

from collections.abc import Callable
from typing import Any

import awkward as ak
import numpy as np

Layout = Any


def has_values(layout: Layout) -> bool:
    """Whether its buffers are NumPy's or CuPy's, and not a typetracer's or JAX's."""
    return layout.backend.name in ("cpu", "cuda")


def is_text(layout: Layout) -> bool:
    return layout.parameter("__array__") in ("string", "bytestring")


def is_lists(layout: Layout) -> bool:
    """A string counts as one item."""
    return layout.is_list and not is_text(layout)


def packed_lists(lists: Layout) -> Layout:
    """As a ListOffsetArray whose 64-bit offsets run from 0 to the end of its content."""
    if type(lists) is ak.contents.ListOffsetArray and has_values(lists):
        offsets = lists.offsets
        if offsets.dtype == np.int64 and offsets[0] == 0 and offsets[-1] == lists.content.length:
            return lists
    return lists.to_ListOffsetArray64(True).to_packed(False)


def on_present(option: Layout, function: Callable[[Layout], Layout]) -> Layout:
    """Applies the function to the items that are not missing, and puts the gaps back."""
    _, carry, index = option.to_IndexedOptionArray64()._nextcarry_outindex()
    present = function(option.content._carry(carry, False))
    return ak.contents.IndexedOptionArray.simplified(index, present, parameters=option._parameters)


def presence(items: Layout) -> Layout:
    """A ByteMaskedArray of empty records, which are missing where the items are."""
    is_missing = ak.is_none(items, axis=0, highlevel=False).to_packed().data
    records = ak.contents.RecordArray([], [], items.length, backend=items.backend)
    return ak.contents.ByteMaskedArray(ak.index.Index8(is_missing), records, valid_when=False)


def positional_axis(array: object, axis: object) -> int | None:
    """The number of an axis that may have a name."""
    names = ak._namedaxis._get_named_axis(array)
    number = ak._namedaxis._named_axis_to_positional_axis(names, axis)
    return ak._regularize.regularize_axis(number, none_allowed=True)  # type: ignore[no-any-return]


def wrapped_like(array: object, layout: Layout, highlevel: bool, behavior: Any, attrs: Any) -> Any:
    """The result of an operation on `array`, with its behavior and attrs."""
    context = ak._layout.HighLevelContext(behavior=behavior, attrs=attrs)
    context.update(array)
    return context.finalize().wrap(layout, highlevel=highlevel)
