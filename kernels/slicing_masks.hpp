// Jagged slices that drop items: those with missing indices, and those of booleans.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_array {

/// How many entries of the slice's lists are not missing, which a negative one is. Slices [0,3) and
/// [0,3) of index [0, -1, 1] give [4]. Fails at the first slice that is reversed, or that is not
/// empty and stops beyond `index_size`.
template <class Engine>
void getitem_jagged_numvalid(Engine& engine, Out<Index> total, In<Index> slice_starts,
                             In<Index> slice_stops, Index lists, In<Index> index, Index index_size);

/// The positions of the slice's entries that are not missing, and the offsets of its lists without
/// and with the missing ones, both from the first list's start. Slices [1,4) and [0,2) of index
/// [0, -1, 1, 2] give carry [2, 3, 0], small offsets [1, 3, 4] and large offsets [1, 4, 6].
template <class Engine>
void getitem_jagged_shrink(Engine& engine, Out<Index> carry, Out<Index> small_offsets,
                           Out<Index> large_offsets, In<Index> slice_starts, In<Index> slice_stops,
                           Index lists, In<Index> index);

}  // namespace serrate::detail::list_array

namespace serrate::detail::list_offset_array {

/// The places in their lists of the mask's bytes that are not 0, and the offsets of those.
/// Mask [1, 0, 1, -3, 0, 1] with offsets [1, 4, 4, 6] gives [0, 2, 2, 3] and ranks [1, 2, 1].
/// Fails at the first list whose offsets decrease, or else unless `rank_count` bytes are selected.
template <class Engine>
void getitem_boolmask(Engine& engine, Out<Index> new_offsets, Out<Index> ranks,
                      In<std::int8_t> mask, In<Index> offsets, Index lists, Index rank_count);

}  // namespace serrate::detail::list_offset_array

SERRATE_PUBLISH(list_array, getitem_jagged_numvalid)
SERRATE_PUBLISH(list_array, getitem_jagged_shrink)
SERRATE_PUBLISH(list_offset_array, getitem_boolmask)
