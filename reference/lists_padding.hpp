// Padding lists to a target length. The result is an index into the content, with -1 for a missing
// item. A list of negative length counts as empty wherever such an index is written.
#pragma once

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference {

/// Fills `slots` with the positions of a list's `size` items, and the rest with -1.
inline void pad_list(Window<Index> slots, Index start, Index size) {
  for (Index rank = 0; rank < slots.size(); ++rank) {
    slots.store(rank, rank < size ? wrapping_add(start, rank) : -1);
  }
}

}  // namespace serrate::detail::reference

namespace serrate::detail::reference::list_array {

/// The number of items once every list is padded to `target`; despite the name none is clipped.
/// Lists [4,7), [9,9) and [0,1) with target 2 give [7].
template <OffsetType Offset>
void rpad_and_clip_length_axis1(Out<Index> total, In<Offset> starts, In<Offset> stops, Index target,
                                Index lists) {
  lists = within(lists, starts, stops);
  Index sum = 0;
  for (Index i = 0; i < lists; ++i) {
    sum = wrapping_add(sum, greater(list_size(starts[i], stops[i]), target));
  }
  total.store(0, sum);
}

/// Pads every list to at least `target` items, and lays the lists end to end from 0. Lists [4,7),
/// [9,9) and [0,1) with target 2 give [4, 5, 6, -1, -1, 0, -1], starts [0, 3, 5], stops [3, 5, 7].
/// Fails if the total is too large for `Offset`.
template <OffsetType Offset>
Check rpad_axis1(Out<Index> index, In<Offset> starts, In<Offset> stops, Out<Offset> new_starts,
                 Out<Offset> new_stops, Index target, Index lists) {
  lists = within(lists, starts, stops);
  Index slot = 0;
  Index total = 0;
  for (Index i = 0; i < lists; ++i) {
    const Index size = greater(list_size(starts[i], stops[i]), 0);
    const Window<Index> slots = index.subspan(slot, greater(size, target));
    pad_list(slots, starts[i], size);
    new_starts.store(i, slot);
    slot += slots.size();
    new_stops.store(i, slot);
    total = wrapping_add(total, greater(size, target));
  }
  return check_fit<Offset>(lists > 0 ? greater(total, target) : 0);
}

}  // namespace serrate::detail::reference::list_array

namespace serrate::detail::reference::list_offset_array {

/// The offsets, and the number of items once every list is padded to `target`. Fails if that is too
/// large for `Offset`. Offsets [1, 4, 4, 5] with target 2 give [0, 3, 5, 7] and [7].
template <OffsetType Offset>
Check rpad_length_axis1(Out<Offset> new_offsets, In<Offset> offsets, Index lists, Index target,
                        Out<Index> total) {
  lists = lists_within(lists, offsets);
  Index sum = 0;
  new_offsets.store(0, sum);
  for (Index i = 0; i < lists; ++i) {
    sum = wrapping_add(sum, greater(list_size(offsets[i], offsets[i + 1]), target));
    new_offsets.store(i + 1, sum);
  }
  total.store(0, sum);
  return check_fit<Offset>(lists > 0 ? greater(sum, target) : 0);
}

/// Pads every list to at least `target` items, and lays the lists end to end from 0.
/// Offsets [1, 4, 4, 5] with target 2 give [1, 2, 3, -1, -1, 4, -1].
template <OffsetType Offset>
void rpad_axis1(Out<Index> index, In<Offset> offsets, Index lists, Index target) {
  lists = lists_within(lists, offsets);
  Index slot = 0;
  for (Index i = 0; i < lists; ++i) {
    const Index size = list_size(offsets[i], offsets[i + 1]);
    const Window<Index> slots = index.subspan(slot, greater(size, target));
    pad_list(slots, offsets[i], size);
    slot += slots.size();
  }
}

/// Pads or cuts every list to exactly `target` items.
/// Offsets [1, 4, 4, 5] with target 2 give [1, 2, -1, -1, 4, -1].
template <OffsetType Offset>
void rpad_and_clip_axis1(Out<Index> index, In<Offset> offsets, Index lists, Index target) {
  lists = lists_within(rows_within(lists, target, index), offsets);
  for (Index i = 0; i < lists; ++i) {
    pad_list(index.subspan(i * target, target), offsets[i], list_size(offsets[i], offsets[i + 1]));
  }
}

}  // namespace serrate::detail::reference::list_offset_array

namespace serrate::detail::reference::regular_array {

/// Pads or cuts every list to exactly `target` items.
/// Two lists of size 2 with target 3 give [0, 1, -1, 2, 3, -1].
inline void rpad_and_clip_axis1(Out<Index> index, Index target, Index size, Index lists) {
  lists = rows_within(lists, target, index);
  for (Index i = 0; i < lists; ++i) {
    pad_list(index.subspan(i * target, target), wrapping_multiply(i, size), size);
  }
}

}  // namespace serrate::detail::reference::regular_array

SERRATE_PUBLISH_REFERENCE(list_array, rpad_and_clip_length_axis1)
SERRATE_PUBLISH_REFERENCE(list_array, rpad_axis1)
SERRATE_PUBLISH_REFERENCE(list_offset_array, rpad_length_axis1)
SERRATE_PUBLISH_REFERENCE(list_offset_array, rpad_axis1)
SERRATE_PUBLISH_REFERENCE(list_offset_array, rpad_and_clip_axis1)
SERRATE_PUBLISH_REFERENCE(regular_array, rpad_and_clip_axis1)
