// The parallel kernels of reference/slicing_masks.hpp, which has their contracts.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_array {

template <class Engine>
void getitem_jagged_numvalid(Engine& engine, Out<Index> total, In<Index> slice_starts,
                             In<Index> slice_stops, Index lists, In<Index> index, Index index_size);

template <class Engine>
void getitem_jagged_shrink(Engine& engine, Out<Index> carry, Out<Index> small_offsets,
                           Out<Index> large_offsets, In<Index> slice_starts, In<Index> slice_stops,
                           Index lists, In<Index> index);

}  // namespace serrate::detail::list_array

namespace serrate::detail::list_offset_array {

template <class Engine>
void getitem_boolmask(Engine& engine, Out<Index> new_offsets, Out<Index> ranks,
                      In<std::int8_t> mask, In<Index> offsets, Index lists, Index rank_count);

}  // namespace serrate::detail::list_offset_array

SERRATE_PUBLISH(list_array, getitem_jagged_numvalid)
SERRATE_PUBLISH(list_array, getitem_jagged_shrink)
SERRATE_PUBLISH(list_offset_array, getitem_boolmask)
