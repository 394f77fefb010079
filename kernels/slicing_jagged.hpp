// The parallel kernels of reference/slicing_jagged.hpp, which has their contracts.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_array {

template <class Engine>
void getitem_jagged_carrylen(Engine& engine, Out<Index> total, In<Index> slice_starts,
                             In<Index> slice_stops, Index lists);

template <class Engine, OffsetType Offset>
void getitem_jagged_apply(Engine& engine, Out<Index> offsets, Out<Index> carry,
                          In<Index> slice_starts, In<Index> slice_stops, Index lists,
                          In<Index> index, Index index_size, In<Offset> starts, In<Offset> stops,
                          Index content_size);

template <class Engine, OffsetType Offset>
void getitem_jagged_descend(Engine& engine, Out<Index> offsets, In<Index> slice_starts,
                            In<Index> slice_stops, Index lists, In<Offset> starts,
                            In<Offset> stops);

template <class Engine, OffsetType Offset>
void getitem_jagged_expand(Engine& engine, Out<Index> slice_starts, Out<Index> slice_stops,
                           In<Index> slice_offsets, Out<Index> carry, In<Offset> starts,
                           In<Offset> stops, Index size, Index lists);

}  // namespace serrate::detail::list_array

namespace serrate::detail::regular_array {

template <class Engine>
void getitem_jagged_expand(Engine& engine, Out<Index> slice_starts, Out<Index> slice_stops,
                           In<Index> slice_offsets, Index size, Index lists);

}  // namespace serrate::detail::regular_array

SERRATE_PUBLISH(list_array, getitem_jagged_carrylen)
SERRATE_PUBLISH(list_array, getitem_jagged_apply)
SERRATE_PUBLISH(list_array, getitem_jagged_descend)
SERRATE_PUBLISH(list_array, getitem_jagged_expand)
SERRATE_PUBLISH(regular_array, getitem_jagged_expand)
