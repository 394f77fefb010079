// What surrounds a reducer or an argsort: its items' parents, a mask for its empty lists, and
// corrections to the positions that it finds.
#pragma once

#include <cstdint>

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::numpy_array {

/// Counts each list's position from the list's start, in place. A negative one stays, and nothing
/// is read for it. Positions [1, -1, 5] with starts [0, 3, 3] give [1, -1, 2].
inline void reduce_adjust_starts(InOut<Index> positions, Index lists, In<Index> /*unused_offsets*/,
                                 In<Index> starts) {
  lists = within(lists, positions);
  for (Index i = 0; i < lists; ++i) {
    if (positions[i] >= 0) positions.store(i, wrapping_subtract(positions[i], starts[i]));
  }
}

/// As `reduce_adjust_starts`, and adds to each position its entry of `shifts`.
/// Positions [1, -1, 2] with starts [0, 3, 3] and shifts [0, 1, 2] give [2, -1, 1].
inline void reduce_adjust_starts_shifts(InOut<Index> positions, Index lists,
                                        In<Index> /*unused_offsets*/, In<Index> starts,
                                        In<Index> shifts) {
  lists = within(lists, positions);
  for (Index i = 0; i < lists; ++i) {
    const Index at = positions[i];
    if (at >= 0) positions.store(i, wrapping_subtract(wrapping_add(at, shifts[at]), starts[i]));
  }
}

/// Makes an argsort's ranks count missing items too, in place. With the lists laid end to end from
/// slot 0, each rank gains its list's offset. Each of the first `length` then gains its entry of
/// `shifts` and loses the start of its parent. Selection [1, 0, 1, 0] with shifts [0, 1, 1, 2],
/// offsets [0, 2, 4], parents [0, 0, 1, 1] and starts [0, 3] give [2, 0, 2, 0].
inline void rearrange_shifted(InOut<Index> ranks, In<Index> shifts, Index length, In<Index> offsets,
                              Index lists, In<Index> parents, In<Index> starts) {
  lists = lists_within(lists, offsets);
  Index slot = 0;
  for (Index i = 0; i < lists; ++i) {
    const Window<Index> list = ranks.subspan(slot, distance(offsets[i], offsets[i + 1]));
    for (Index k = 0; k < list.size(); ++k) list.store(k, wrapping_add(list[k], offsets[i]));
    slot += list.size();
  }
  length = within(length, ranks, parents);
  for (Index i = 0; i < length; ++i) {
    const Index at = ranks[i];
    ranks.store(i, wrapping_subtract(wrapping_add(at, shifts[at]), starts[parents[i]]));
  }
}

/// 1 for each list that has no items, else 0. Offsets [0, 2, 2, 3] give [0, 1, 0].
inline void reduce_mask_byte_masked_array(Out<std::int8_t> mask, In<Index> offsets, Index lists) {
  lists = lists_within(lists, offsets);
  for (Index i = 0; i < lists; ++i) mask.store(i, offsets[i + 1] > offsets[i] ? 0 : 1);
}

}  // namespace serrate::detail::reference::numpy_array

namespace serrate::detail::reference::list_offset_array {

/// The list of each item, from slot 0 and for at most `length` items. Offsets must not decrease.
/// Offsets [3, 5, 5, 6] with length 4 give [0, 0, 2, _].
template <OffsetType Offset>
Check reduce_local_nextparents(Out<Offset> parents, In<Offset> offsets, Index lists, Index length) {
  lists = lists_within(lists, offsets);
  Index slot = 0;
  for (Index i = 0; i < lists; ++i) {
    const Index end = within(lesser(distance(offsets[0], offsets[i + 1]), length), parents);
    if (slot < end && i > highest_offset<Offset>) return fail(Error::offset_overflow);
    for (; slot < end; ++slot) parents.store(slot, i);
  }
  return pass;
}

}  // namespace serrate::detail::reference::list_offset_array

namespace serrate::detail::reference::regular_array {

/// The list of each item. Three lists of size 2 give [0, 0, 1, 1, 2, 2].
inline void reduce_local_nextparents(Out<Index> parents, Index size, Index lists) {
  lists = rows_within(lists, size, parents);
  for (Index i = 0; i < lists; ++i) {
    for (Index rank = 0; rank < size; ++rank) parents.store(i * size + rank, i);
  }
}

}  // namespace serrate::detail::reference::regular_array

SERRATE_PUBLISH_REFERENCE(numpy_array, reduce_adjust_starts)
SERRATE_PUBLISH_REFERENCE(numpy_array, reduce_adjust_starts_shifts)
SERRATE_PUBLISH_REFERENCE(numpy_array, rearrange_shifted)
SERRATE_PUBLISH_REFERENCE(numpy_array, reduce_mask_byte_masked_array)
SERRATE_PUBLISH_REFERENCE(list_offset_array, reduce_local_nextparents)
SERRATE_PUBLISH_REFERENCE(regular_array, reduce_local_nextparents)
