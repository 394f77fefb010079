"""Index arrays on regular dimensions, in memory that is linear in what they pick.

`slicing.py` says what the head, the tail and `advanced` are.
"""

from typing import Any

from awkward._slicing import head_tail
from awkward.contents import NumpyArray, RecordArray, RegularArray
from awkward.index import Index64

from serrate._repairs.indices import loaded
from serrate._repairs.layouts import Layout, has_values, is_text
from serrate._repairs.repair import Function, Repair
from serrate._repairs.samples import gives, layout_of
from serrate._repairs.slicing import Tail


def _without_regular(node: Layout, levels: int, picks: int) -> Layout:
    """With offsets for the outer regular dimensions, where that is less than copying rows."""
    if levels == 0 or is_text(node):
        return node
    if node.is_numpy and len(node.shape) > 1:
        length, size, *inner = node.shape
        if picks * size <= length:
            return node
        rows = NumpyArray(loaded(node).reshape(length * size, *inner), parameters=node._parameters)
        node = RegularArray(rows, size, length)
    if node.is_record:
        return node.copy(contents=[_without_regular(one, levels, picks) for one in node.contents])
    if not (node.is_list or node.is_option or node.is_indexed):
        return node
    if node.is_regular and picks * node.size > node.length:
        node = node.to_ListOffsetArray64(True)
    content = _without_regular(node.content, levels - node.is_list, picks)
    return node if content is node.content else node.copy(content=content)


def _sparing_rows(original: Function, self: Layout, head: Any, tail: Tail, advanced: Any) -> Any:
    """Awkward copies a whole regular row for each entry, before the tail takes its few items."""
    if type(head) is not Index64 or not tail or advanced is not None or not has_values(self):
        return original(self, head, tail, advanced)
    picks, content = self.length * head.length, self.content
    if levels := sum(type(item) is Index64 for item in tail):
        content = _without_regular(content, levels, picks)
    elif (
        picks > content.length
        and content.purelist_isregular
        and all(type(item) is slice for item in tail)
    ):
        content, tail = content._getitem_next(*head_tail(tail), None), ()
    return original(self.copy(content=content), head, tail, advanced)


def _picks_without_copying() -> bool:
    """Records without fields take no memory, but the positions in such a row would."""
    rows = RegularArray(RecordArray([], [], 2**51), 2**50)
    return gives(rows[layout_of([1]), layout_of([0])], [{}])


REGULAR_ROWS = Repair(
    "regular_rows",
    "a mask or index arrays on a regular array copy only the items that they pick",
    _picks_without_copying,
    {
        "contents:ListArray._getitem_next": _sparing_rows,
        "contents:RegularArray._getitem_next": _sparing_rows,
    },
)
