// What surrounds a reducer or an argsort: its items' parents, a mask for its empty lists, and
// corrections to the positions that it finds.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::numpy_array {

/// Counts each list's position from the list's start, in place. A negative one stays, and nothing
/// is read for it. Positions [1, -1, 5] with starts [0, 3, 3] give [1, -1, 2].
template <class Engine>
void reduce_adjust_starts(Engine& engine, InOut<Index> positions, Index lists,
                          In<Index> unused_offsets, In<Index> starts);

/// As `reduce_adjust_starts`, and adds to each position its entry of `shifts`.
/// Positions [1, -1, 2] with starts [0, 3, 3] and shifts [0, 1, 2] give [2, -1, 1].
template <class Engine>
void reduce_adjust_starts_shifts(Engine& engine, InOut<Index> positions, Index lists,
                                 In<Index> unused_offsets, In<Index> starts, In<Index> shifts);

/// Makes an argsort's ranks count missing items too, in place. With the lists laid end to end from
/// slot 0, each rank gains its list's offset. Each of the first `length` then gains its entry of
/// `shifts` and loses the start of its parent. Ranks [1, 0, 1, 0] with shifts [0, 1, 1, 2], offsets
/// [0, 2, 4], parents [0, 0, 1, 1] and starts [0, 3] give [2, 0, 2, 0].
template <class Engine>
void rearrange_shifted(Engine& engine, InOut<Index> ranks, In<Index> shifts, Index length,
                       In<Index> offsets, Index lists, In<Index> parents, In<Index> starts);

/// 1 for each list that has no items, else 0. Offsets [0, 2, 2, 3] give [0, 1, 0].
template <class Engine>
void reduce_mask_byte_masked_array(Engine& engine, Out<std::int8_t> mask, In<Index> offsets,
                                   Index lists);

}  // namespace serrate::detail::numpy_array

namespace serrate::detail::list_offset_array {

/// The list of each item, from slot 0 and for at most `length` items. Offsets must not decrease.
/// Offsets [3, 5, 5, 6] with length 4 give [0, 0, 2, _].
template <class Engine, OffsetType Offset>
void reduce_local_nextparents(Engine& engine, Out<Offset> parents, In<Offset> offsets, Index lists,
                              Index length);

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

/// The list of each item. Three lists of size 2 give [0, 0, 1, 1, 2, 2].
template <class Engine>
void reduce_local_nextparents(Engine& engine, Out<Index> parents, Index size, Index lists);

}  // namespace serrate::detail::regular_array

SERRATE_PUBLISH(numpy_array, reduce_adjust_starts)
SERRATE_PUBLISH(numpy_array, reduce_adjust_starts_shifts)
SERRATE_PUBLISH(numpy_array, rearrange_shifted)
SERRATE_PUBLISH(numpy_array, reduce_mask_byte_masked_array)
SERRATE_PUBLISH(list_offset_array, reduce_local_nextparents)
SERRATE_PUBLISH(regular_array, reduce_local_nextparents)
