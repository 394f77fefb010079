// Jagged slices: list `i` of the slice holds the indices for list `i` of the data. The slice's
// lists may be out of order and may overlap.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_array {

/// The sum of the lengths of the slice's lists, negative ones too. [0,2) and [1,4) give [5].
template <class Engine>
void getitem_jagged_carrylen(Engine& engine, Out<Index> total, In<Index> slice_starts,
                             In<Index> slice_stops, Index lists);

/// The positions of the items that the slice picks, and their offsets. A negative index counts from
/// its list's end. Slices [0,2), [9,9) and [2,3) of index [-1, 0, 1], on lists [4,7), [8,3) and
/// [0,2), give offsets [0, 2, 2, 3] and carry [6, 4, 1]. Of the lists whose slice is not empty,
/// fails at the first where the slice or the list is reversed or stops beyond its content, or where
/// an index is out of range.
template <class Engine, OffsetType Offset>
void getitem_jagged_apply(Engine& engine, Out<Index> offsets, Out<Index> carry,
                          In<Index> slice_starts, In<Index> slice_stops, Index lists,
                          In<Index> index, Index index_size, In<Offset> starts, In<Offset> stops,
                          Index content_size);

/// The offsets of the slice's lists laid end to end from the first one's start. Slices [5,7) and
/// [0,1) give [5, 7, 8]. Fails at the first list whose length is not that of its slice.
template <class Engine, OffsetType Offset>
void getitem_jagged_descend(Engine& engine, Out<Index> offsets, In<Index> slice_starts,
                            In<Index> slice_stops, Index lists, In<Offset> starts,
                            In<Offset> stops);

/// Repeats a slice of `size` lists for every list, and gives the position of the item that each
/// applies to. Offsets [0, 3, 4] on lists [6,8) and [1,3) give starts [0, 3, 0, 3], stops
/// [3, 4, 3, 4] and carry [6, 7, 1, 2]. Fails at the first list that is reversed or of another
/// size.
template <class Engine, OffsetType Offset>
void getitem_jagged_expand(Engine& engine, Out<Index> slice_starts, Out<Index> slice_stops,
                           In<Index> slice_offsets, Out<Index> carry, In<Offset> starts,
                           In<Offset> stops, Index size, Index lists);

}  // namespace serrate::detail::list_array

namespace serrate::detail::regular_array {

/// Repeats a slice of `size` lists for every list.
/// Offsets [0, 3, 4] for two lists give starts [0, 3, 0, 3] and stops [3, 4, 3, 4].
template <class Engine>
void getitem_jagged_expand(Engine& engine, Out<Index> slice_starts, Out<Index> slice_stops,
                           In<Index> slice_offsets, Index size, Index lists);

}  // namespace serrate::detail::regular_array

SERRATE_PUBLISH(list_array, getitem_jagged_carrylen)
SERRATE_PUBLISH(list_array, getitem_jagged_apply)
SERRATE_PUBLISH(list_array, getitem_jagged_descend)
SERRATE_PUBLISH(list_array, getitem_jagged_expand)
SERRATE_PUBLISH(regular_array, getitem_jagged_expand)
