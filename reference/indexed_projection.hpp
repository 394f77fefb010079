// Counting, checking and projecting an index. An item is missing if it is negative, and present
// otherwise; a uint32 item is always present.
#pragma once

#include <cstdint>

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::indexed_array {

/// The number of missing items, in `count[0]`: [2, -1, -7] has 2.
template <OffsetType Offset>
void numnull(Out<Index> count, In<Offset> index, Index length) {
  length = within(length, index);
  Index missing = 0;
  for (Index i = 0; i < length; ++i) {
    if (is_missing(index[i])) ++missing;
  }
  count.store(0, missing);
}

/// A flag for each item that is 1 if it is missing, and the number of those in `count[0]`.
/// [2, -1, -7] gives [0, 1, 1] and 2.
template <OffsetType Offset>
void numnull_parents(Out<Index> flags, Out<Index> count, In<Offset> index, Index length) {
  length = within(length, index);
  for (Index i = 0; i < length; ++i) flags.store(i, is_missing(index[i]));
  numnull(count, index, length);
}

/// Checks an index into a content of `content_size` items. Fails at the first item that is
/// negative, unless `is_option`, or not below `content_size`: [5, -1] into 3 items fails at 0.
template <OffsetType Offset>
Check validity(In<Offset> index, Index length, Index content_size, bool is_option) {
  length = within(length, index);
  for (Index i = 0; i < length; ++i) {
    const Index item = index[i];
    if (!is_option && item < 0) return fail(Error::index_negative, i);
    if (item >= content_size) return fail(Error::index_beyond_content, i);
  }
  return pass;
}

/// Widens an index that has no missing items: [2, 0] gives [2, 0].
/// Fails at the first item outside `[0, content_size)`.
template <OffsetType Offset>
Check getitem_nextcarry(Out<Index> carry, In<Offset> index, Index length, Index content_size) {
  length = within(length, index);
  for (Index i = 0; i < length; ++i) {
    const Index item = index[i];
    if (item < 0 || item >= content_size) return fail(Error::index_out_of_range, i, item);
    carry.store(i, item);
  }
  return pass;
}

/// The present items, in order: [2, -7, 0, 2] gives [2, 0, 2].
/// Fails at the first item that is not below `content_size`.
template <OffsetType Offset>
Check flatten_nextcarry(Out<Index> carry, In<Offset> index, Index length, Index content_size) {
  length = within(length, index);
  Index kept = 0;
  for (Index i = 0; i < length; ++i) {
    const Index item = index[i];
    if (item >= content_size) return fail(Error::index_out_of_range, i, item);
    if (item >= 0) carry.store(kept++, item);
  }
  return pass;
}

/// The present items, and an index into them that is -1 at the missing ones.
/// [2, -7, 0, 2] gives [2, 0, 2] and [0, -1, 1, 2].
/// Fails at the first item that is not below `content_size`.
template <OffsetType Offset>
Check getitem_nextcarry_outindex(Out<Index> carry, Out<Offset> next_index, In<Offset> index,
                                 Index length, Index content_size) {
  length = within(length, index);
  Index kept = 0;
  for (Index i = 0; i < length; ++i) {
    const Index item = index[i];
    if (item >= content_size) return fail(Error::index_out_of_range, i, item);
    next_index.store(i, item < 0 ? -1 : kept);
    if (item >= 0) carry.store(kept++, item);
  }
  return check_fit<Offset>(kept - 1);
}

/// Composes two indices: -1 where the outer item is missing, and else the inner item as it is.
/// Outer [1, -5, 0] and inner [7, -3] give [-3, -1, 7].
/// Fails at the first present outer item that is not below `inner_length`.
template <OffsetType Outer, OffsetType Inner>
Check simplify(Out<Index> composed, In<Outer> outer, Index outer_length, In<Inner> inner,
               Index inner_length) {
  outer_length = within(outer_length, outer);
  for (Index i = 0; i < outer_length; ++i) {
    const Index item = outer[i];
    if (item >= 0 && item >= inner_length) return fail(Error::index_out_of_range, i, item);
    composed.store(i, item < 0 ? -1 : Index{inner[item]});
  }
  return pass;
}

/// The index with -1 wherever `mask` is not zero: [2, 0, -4] under [0, 1, 0] gives [2, -1, -4].
template <OffsetType Offset>
void overlay_mask(Out<Index> masked, In<std::int8_t> mask, In<Offset> index, Index length) {
  length = within(length, mask, index);
  for (Index i = 0; i < length; ++i) masked.store(i, mask[i] != 0 ? -1 : Index{index[i]});
}

/// The `length + 1` offsets, from `offsets[0]`, of the lists that `index` picks; a missing item
/// becomes an empty list. Index [1, -1, 0, 1] and offsets [4, 5, 8] give [4, 7, 7, 8, 11].
/// Fails at the first item that picks no list of the `offsets_length` offsets.
template <OffsetType Offset>
Check flatten_none2empty(Out<Index> next_offsets, In<Offset> index, Index length, In<Index> offsets,
                         Index offsets_length) {
  length = within(length, index);
  const Index lists = greater(offsets_length, 1) - 1;
  Index total = offsets[0];
  next_offsets.store(0, total);
  for (Index i = 0; i < length; ++i) {
    const Index list = index[i];
    if (list >= lists) return fail(Error::flatten_offset_out_of_range, i);
    if (list >= 0) total = wrapping_add(total, list_size(offsets[list], offsets[list + 1]));
    next_offsets.store(i + 1, total);
  }
  return pass;
}

}  // namespace serrate::detail::reference::indexed_array

SERRATE_PUBLISH_REFERENCE(indexed_array, numnull)
SERRATE_PUBLISH_REFERENCE(indexed_array, numnull_parents)
SERRATE_PUBLISH_REFERENCE(indexed_array, validity)
SERRATE_PUBLISH_REFERENCE(indexed_array, getitem_nextcarry)
SERRATE_PUBLISH_REFERENCE(indexed_array, flatten_nextcarry)
SERRATE_PUBLISH_REFERENCE(indexed_array, getitem_nextcarry_outindex)
SERRATE_PUBLISH_REFERENCE(indexed_array, simplify)
SERRATE_PUBLISH_REFERENCE(indexed_array, overlay_mask)
SERRATE_PUBLISH_REFERENCE(indexed_array, flatten_none2empty)
