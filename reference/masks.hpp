// Making masks, and selecting by them. A byte of a mask is set if it is not zero; one that a kernel
// sets is 1.
#pragma once

#include <cstdint>
#include <vector>

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::masks {

/// Set where both masks are, or with `negate` where they are not.
/// [1, 0, -3] and [2, 2, 0] give [1, 0, 0], or [0, 1, 1].
inline void mask_of_both(Out<std::int8_t> mask, In<std::int8_t> left, In<std::int8_t> right,
                         Index length, bool negate) {
  length = within(length, left, right);
  for (Index i = 0; i < length; ++i) mask.store(i, (left[i] != 0 && right[i] != 0) != negate);
}

/// Set where an index is not negative: [2, -1, 0] gives [1, 0, 1].
inline void mask_of_present(Out<std::int8_t> mask, In<Index> index, Index length) {
  length = within(length, index);
  for (Index i = 0; i < length; ++i) mask.store(i, index[i] >= 0);
}

/// Set for each list that has items: offsets [0, 2, 2, 3] give [1, 0, 1].
inline void mask_of_non_empty(Out<std::int8_t> mask, In<Index> offsets, Index lists) {
  lists = lists_within(lists, offsets);
  for (Index i = 0; i < lists; ++i) mask.store(i, offsets[i + 1] > offsets[i]);
}

/// The position of each set byte, and `fallback` for the others.
/// [1, 0, -3] with fallback 9 gives [0, 9, 2].
inline void positions_or(Out<Index> positions, In<std::int8_t> mask, Index length, Index fallback) {
  length = within(length, mask);
  for (Index i = 0; i < length; ++i) positions.store(i, mask[i] != 0 ? i : fallback);
}

/// Numbers the set bytes from 0, and gives -1 for the others: [0, 1, 0, -3] gives [-1, 0, -1, 1].
inline void ranks_of_set(Out<Index> ranks, In<std::int8_t> mask, Index length) {
  length = within(length, mask);
  Index kept = 0;
  for (Index i = 0; i < length; ++i) ranks.store(i, mask[i] != 0 ? kept++ : -1);
}

/// The positions of the set bytes, and how many of them precede each offset; without offsets, just
/// how many there are. Mask [0, 1, 1, 0, 1] gives positions [1, 2, 4], and new offsets [0, 0, 3]
/// for offsets [0, 1, 5] or [3] for none. Fails at the first offset that is the first and not 0,
/// the last and not `length`, or above the next.
template <OffsetType Offset>
Check mask_lists(Out<Index> positions, Out<Index> new_offsets, In<std::int8_t> mask, Index length,
                 In<Offset> offsets, Index offset_count) {
  length = within(length, mask);
  const Index last = within(offset_count, offsets) - 1;
  for (Index i = 0; i <= last; ++i) {
    if (i == 0 && offsets[i] != 0) return fail(Error::slice_does_not_fit, i);
    if (i == last && offsets[i] != length) return fail(Error::slice_does_not_fit, i);
    if (i < last && offsets[i + 1] < offsets[i]) return fail(Error::offsets_decrease, i);
  }
  Index kept = 0;
  Index position = 0;
  for (Index i = 0; i <= greater(last, 0); ++i) {
    for (const Index stop = last < 0 ? length : offsets[i]; position < stop; ++position) {
      if (mask[position] != 0) positions.store(kept++, position);
    }
    new_offsets.store(i, kept);
  }
  return pass;
}

/// The items whose bytes are set. They are not looked at, so an unsigned integer stands for every
/// type of its width. Items [7, 8, 9] with mask [1, 0, -3] give [7, 9].
template <IntegerType Item>
void keep_items(Out<Item> out, In<Item> items, In<std::int8_t> mask, Index length) {
  length = within(length, items, mask);
  Index kept = 0;
  for (Index i = 0; i < length; ++i) {
    if (mask[i] != 0) out.store(kept++, items[i]);
  }
}

/// How many of the mask's `length` bytes are set before each of `offset_count` positions, which may
/// be any numbers. Mask [0, 1, 1, 0, 1] with offsets [0, 1, 5] gives [0, 0, 3].
inline void offsets_of_kept(Out<Index> new_offsets, In<std::int8_t> mask, Index length,
                            In<Index> offsets, Index offset_count) {
  length = within(length, mask);
  std::vector<Index> before(length + 1);
  for (Index i = 0; i < length; ++i) before[i + 1] = before[i] + (mask[i] != 0 ? 1 : 0);
  offset_count = within(offset_count, offsets);
  for (Index i = 0; i < offset_count; ++i)
    new_offsets.store(i, before[clamp(offsets[i], 0, length)]);
}

}  // namespace serrate::detail::reference::masks

SERRATE_PUBLISH_REFERENCE(masks, mask_of_both)
SERRATE_PUBLISH_REFERENCE(masks, mask_of_present)
SERRATE_PUBLISH_REFERENCE(masks, mask_of_non_empty)
SERRATE_PUBLISH_REFERENCE(masks, positions_or)
SERRATE_PUBLISH_REFERENCE(masks, ranks_of_set)
SERRATE_PUBLISH_REFERENCE(masks, mask_lists)
SERRATE_PUBLISH_REFERENCE(masks, keep_items)
SERRATE_PUBLISH_REFERENCE(masks, offsets_of_kept)
