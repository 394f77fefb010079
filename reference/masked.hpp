// Reference kernels for bit and byte masks. kernels/masked.hpp says what each computes.
#pragma once

#include <cstdint>

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::bit_masked_array {

inline bool bit_of(In<std::uint8_t> bits, Index item, bool lsb_order) {
  const Index place = lsb_order ? item % 8 : 7 - item % 8;
  return ((bits[item / 8] >> place) & 1) != 0;
}

inline void to_byte_masked_array(Out<std::int8_t> mask, In<std::uint8_t> bits, Index bytes,
                                 bool valid_when, bool lsb_order) {
  const Index length = 8 * within(bytes, bits);
  for (Index i = 0; i < length; ++i) mask.store(i, bit_of(bits, i, lsb_order) != valid_when);
}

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

inline void numnull(Out<Index> count, In<std::int8_t> mask, Index length, bool valid_when) {
  length = within(length, mask);
  Index missing = 0;
  for (Index i = 0; i < length; ++i) {
    if (!is_present(mask[i], valid_when)) ++missing;
  }
  count.store(0, missing);
}

inline void to_indexed_option_array(Out<Index> index, In<std::int8_t> mask, Index length,
                                    bool valid_when) {
  length = within(length, mask);
  for (Index i = 0; i < length; ++i) index.store(i, is_present(mask[i], valid_when) ? i : -1);
}

inline void overlay_mask(Out<std::int8_t> combined, In<std::int8_t> overlay, In<std::int8_t> mask,
                         Index length, bool valid_when) {
  length = within(length, overlay, mask);
  for (Index i = 0; i < length; ++i) {
    combined.store(i, overlay[i] | (is_present(mask[i], valid_when) ? 0 : 1));
  }
}

inline void getitem_nextcarry(Out<Index> carry, In<std::int8_t> mask, Index length,
                              bool valid_when) {
  length = within(length, mask);
  Index kept = 0;
  for (Index i = 0; i < length; ++i) {
    if (is_present(mask[i], valid_when)) carry.store(kept++, i);
  }
}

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
