// Kernels that build an index from a few numbers or from another index. An item of an index is
// missing if it is negative, and present otherwise.
#pragma once

#include <cstdint>

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::indexing {

/// The integers below `length`: 3 gives [0, 1, 2].
inline void localindex(Out<Index> index, Index length) {
  length = within(length, index);
  for (Index i = 0; i < length; ++i) index.store(i, i);
}

/// An index of `target` items into an array of `length`, which pads or clips it.
/// Target 4 and length 2 give [0, 1, -1, -1].
inline void rpad_and_clip_axis0(Out<Index> index, Index target, Index length) {
  target = within(target, index);
  for (Index i = 0; i < target; ++i) index.store(i, i < length ? i : -1);
}

/// The starts and stops of `lists` lists of `target` items each.
/// Target 3 and two lists give [0, 3] and [3, 6].
inline void rpad_and_clip_axis1(Out<Index> starts, Out<Index> stops, Index target, Index lists) {
  lists = within(lists, starts, stops);
  for (Index i = 0; i < lists; ++i) {
    starts.store(i, wrapping_multiply(i, target));
    stops.store(i, wrapping_multiply(i + 1, target));
  }
}

/// Numbers the items that are exactly -1 in order, so that the last becomes `length - 1`.
/// [0, -1, 1, -2, -1] becomes [0, 3, 1, -2, 4].
inline void nones_as_index(InOut<Index> index, Index length) {
  length = within(length, index);
  Index next = length;
  for (Index i = length - 1; i >= 0; --i) {
    if (index[i] == -1) index.store(i, --next);
  }
}

}  // namespace serrate::detail::reference::indexing

namespace serrate::detail::reference::indexed_array {

/// Stores `length` integers that count up from `base`, from slot `start` on; other slots are not
/// written. Start 1, length 2 and base 10 give [_, 10, 11].
inline void fill_count(Out<Index> merged, Index start, Index length, Index base) {
  const Window<Index> part = merged.subspan(start, length);
  for (Index i = 0; i < part.size(); ++i) part.store(i, wrapping_add(base, i));
}

/// Stores `index` plus `base`, or -1 for a missing item, from slot `start` on; other slots are not
/// written. Start 2, index [1, -5, 0] and base 10 give [_, _, 11, -1, 10].
template <OffsetType Offset>
void fill(Out<Index> merged, Index start, In<Offset> index, Index length, Index base) {
  const Window<Index> part = merged.subspan(start, length);
  for (Index i = 0; i < part.size(); ++i) {
    const Index item = index[i];
    part.store(i, item < 0 ? -1 : wrapping_add(item, base));
  }
}

/// The integers below `length` and then one missing item: 2 gives [0, 1, -1].
inline void numnull_unique(Out<Index> index, Index length) {
  length = within(length, index);
  for (Index i = 0; i < length; ++i) index.store(i, i);
  index.store(length, -1);
}

/// The starts of `lists` lists and then `last_stop`: [0, 2] and 5 give [0, 2, 5].
inline void reduce_next_fix_offsets(Out<Index> offsets, In<Index> starts, Index lists,
                                    Index last_stop) {
  lists = within(lists, starts);
  for (Index i = 0; i < lists; ++i) offsets.store(i, starts[i]);
  offsets.store(lists, last_stop);
}

}  // namespace serrate::detail::reference::indexed_array

namespace serrate::detail::reference::indexed_option_array {

/// Numbers the zero bytes of `mask` from 0; the others are missing.
/// [0, 1, 0, -3] gives [0, -1, 1, -1].
inline void rpad_and_clip_mask_axis1(Out<Index> index, In<std::int8_t> mask, Index length) {
  length = within(length, mask);
  Index kept = 0;
  for (Index i = 0; i < length; ++i) index.store(i, mask[i] == 0 ? kept++ : -1);
}

}  // namespace serrate::detail::reference::indexed_option_array

SERRATE_PUBLISH_REFERENCE(indexing, localindex)
SERRATE_PUBLISH_REFERENCE(indexing, rpad_and_clip_axis0)
SERRATE_PUBLISH_REFERENCE(indexing, rpad_and_clip_axis1)
SERRATE_PUBLISH_REFERENCE(indexing, nones_as_index)
SERRATE_PUBLISH_REFERENCE(indexed_array, fill_count)
SERRATE_PUBLISH_REFERENCE(indexed_array, fill)
SERRATE_PUBLISH_REFERENCE(indexed_array, numnull_unique)
SERRATE_PUBLISH_REFERENCE(indexed_array, reduce_next_fix_offsets)
SERRATE_PUBLISH_REFERENCE(indexed_option_array, rpad_and_clip_mask_axis1)
