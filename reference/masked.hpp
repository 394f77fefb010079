// Bit and byte masks. An item is present if its bit, or whether its byte is not zero, equals
// `valid_when`; otherwise it is missing.
#pragma once

#include <cstdint>

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::bit_masked_array {

inline bool bit_of(In<std::uint8_t> bits, Index item, bool lsb_order) {
  const Index place = lsb_order ? item % 8 : 7 - item % 8;
  return ((bits[item / 8] >> place) & 1) != 0;
}

/// Eight bytes for each of `bytes` bytes of bits: 1 for a missing item and 0 for a present one.
/// Bits [11], valid when true and least significant first, give [0, 0, 1, 0, 1, 1, 1, 1].
inline void to_byte_masked_array(Out<std::int8_t> mask, In<std::uint8_t> bits, Index bytes,
                                 bool valid_when, bool lsb_order) {
  const Index length = 8 * within(bytes, bits);
  for (Index i = 0; i < length; ++i) mask.store(i, bit_of(bits, i, lsb_order) != valid_when);
}

/// Eight items for each of `bytes` bytes of bits: the position if present, and else -1.
/// Bits [11], valid when true and most significant first, give [-1, -1, -1, -1, 4, -1, 6, 7].
inline void to_indexed_option_array(Out<Index> index, In<std::uint8_t> bits, Index bytes,
                                    bool valid_when, bool lsb_order) {
  const Index length = 8 * within(bytes, bits);
  for (Index i = 0; i < length; ++i) {
    index.store(i, bit_of(bits, i, lsb_order) == valid_when ? i : -1);
  }
}

}  // namespace serrate::detail::reference::bit_masked_array

namespace serrate::detail::reference::byte_masked_array {

inline bool is_present(std::int8_t byte, bool valid_when) { return (byte != 0) == valid_when; }

/// The number of missing items, in `count[0]`: [5, 0, -1], valid when true, has 1.
inline void numnull(Out<Index> count, In<std::int8_t> mask, Index length, bool valid_when) {
  length = within(length, mask);
  Index missing = 0;
  for (Index i = 0; i < length; ++i) {
    if (!is_present(mask[i], valid_when)) ++missing;
  }
  count.store(0, missing);
}

/// Each item's position, or -1 if it is missing: [5, 0, -1], valid when true, gives [0, -1, 2].
inline void to_indexed_option_array(Out<Index> index, In<std::int8_t> mask, Index length,
                                    bool valid_when) {
  length = within(length, mask);
  for (Index i = 0; i < length; ++i) index.store(i, is_present(mask[i], valid_when) ? i : -1);
}

/// The bytes of `overlay`, with the lowest bit set where `mask` has a missing item.
/// Overlay [0, 0, 6, 6] and mask [1, 0, 1, 0], valid when true, give [0, 1, 6, 7].
inline void overlay_mask(Out<std::int8_t> combined, In<std::int8_t> overlay, In<std::int8_t> mask,
                         Index length, bool valid_when) {
  length = within(length, overlay, mask);
  for (Index i = 0; i < length; ++i) {
    combined.store(i, overlay[i] | (is_present(mask[i], valid_when) ? 0 : 1));
  }
}

/// The positions of the present items: [5, 0, -1, 1], valid when true, gives [0, 2, 3].
inline void getitem_nextcarry(Out<Index> carry, In<std::int8_t> mask, Index length,
                              bool valid_when) {
  length = within(length, mask);
  Index kept = 0;
  for (Index i = 0; i < length; ++i) {
    if (is_present(mask[i], valid_when)) carry.store(kept++, i);
  }
}

/// The positions of the present items, and an index into them that is -1 at the missing ones.
/// [5, 0, -1, 1], valid when true, gives [0, 2, 3] and [0, -1, 1, 2].
inline void getitem_nextcarry_outindex(Out<Index> carry, Out<Index> next_index,
                                       In<std::int8_t> mask, Index length, bool valid_when) {
  length = within(length, mask);
  Index kept = 0;
  for (Index i = 0; i < length; ++i) {
    const bool present = is_present(mask[i], valid_when);
    next_index.store(i, present ? kept : -1);
    if (present) carry.store(kept++, i);
  }
}

/// Drops the missing items from lists: `carry` gets the present positions and `next_offsets` their
/// `lists + 1` offsets from 0. `next_index` leads from each position of a list to its place in
/// `carry`, or is -1; other slots are not written. Offsets must not be negative or decrease.
/// Mask [1, 1, 0, 1, 0, 1], valid when true, and offsets [1, 3, 3, 6] give carry [1, 3, 5], offsets
/// [0, 1, 1, 3] and index [_, 0, -1, 1, -1, 2].
inline void reduce_next(Out<Index> carry, Out<Index> next_offsets, Out<Index> next_index,
                        In<std::int8_t> mask, In<Index> offsets, Index lists, bool valid_when) {
  lists = lists_within(lists, offsets);
  Index kept = 0;
  next_offsets.store(0, kept);
  for (Index i = 0; i < lists; ++i) {
    const Index start = offsets[i];
    if (offsets[i + 1] < start) return offsets.fault().raise();
    const Window<const std::int8_t> list = mask.subspan(start, distance(start, offsets[i + 1]));
    for (Index rank = 0; rank < list.size(); ++rank) {
      const bool present = is_present(list[rank], valid_when);
      next_index.store(start + rank, present ? kept : -1);
      if (present) carry.store(kept++, start + rank);
    }
    next_offsets.store(i + 1, kept);
  }
}

/// For each present item, the number of missing ones before it.
/// [0, 1, 0, 1, 1], valid when true, gives [1, 2, 2].
inline void reduce_next_nonlocal_nextshifts(Out<Index> next_shifts, In<std::int8_t> mask,
                                            Index length, bool valid_when) {
  length = within(length, mask);
  Index missing = 0;
  for (Index i = 0; i < length; ++i) {
    if (is_present(mask[i], valid_when)) {
      next_shifts.store(i - missing, missing);
    } else {
      ++missing;
    }
  }
}

/// For each present item, its entry in `shifts` plus the number of missing items before it.
/// Mask [0, 1, 0, 1], valid when true, and shifts [10, 20, 30, 40] give [21, 42].
inline void reduce_next_nonlocal_nextshifts_fromshifts(Out<Index> next_shifts, In<std::int8_t> mask,
                                                       Index length, bool valid_when,
                                                       In<Index> shifts) {
  length = within(length, mask);
  Index missing = 0;
  for (Index i = 0; i < length; ++i) {
    if (is_present(mask[i], valid_when)) {
      next_shifts.store(i - missing, wrapping_add(shifts[i], missing));
    } else {
      ++missing;
    }
  }
}

}  // namespace serrate::detail::reference::byte_masked_array

SERRATE_PUBLISH_REFERENCE(bit_masked_array, to_byte_masked_array)
SERRATE_PUBLISH_REFERENCE(bit_masked_array, to_indexed_option_array)
SERRATE_PUBLISH_REFERENCE(byte_masked_array, numnull)
SERRATE_PUBLISH_REFERENCE(byte_masked_array, to_indexed_option_array)
SERRATE_PUBLISH_REFERENCE(byte_masked_array, overlay_mask)
SERRATE_PUBLISH_REFERENCE(byte_masked_array, getitem_nextcarry)
SERRATE_PUBLISH_REFERENCE(byte_masked_array, getitem_nextcarry_outindex)
SERRATE_PUBLISH_REFERENCE(byte_masked_array, reduce_next)
SERRATE_PUBLISH_REFERENCE(byte_masked_array, reduce_next_nonlocal_nextshifts)
SERRATE_PUBLISH_REFERENCE(byte_masked_array, reduce_next_nonlocal_nextshifts_fromshifts)
