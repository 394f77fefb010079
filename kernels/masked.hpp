// Bit and byte masks. An item is present if its bit, or whether its byte is not zero, equals
// `valid_when`; otherwise it is missing.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::bit_masked_array {

/// Eight bytes for each of `bytes` bytes of bits: 1 for a missing item and 0 for a present one.
/// Bits [11], valid when true and least significant first, give [0, 0, 1, 0, 1, 1, 1, 1].
template <class Engine>
void to_byte_masked_array(Engine& engine, Out<std::int8_t> mask, In<std::uint8_t> bits, Index bytes,
                          bool valid_when, bool lsb_order);

/// Eight items for each of `bytes` bytes of bits: the position if present, and else -1.
/// Bits [11], valid when true and most significant first, give [-1, -1, -1, -1, 4, -1, 6, 7].
template <class Engine>
void to_indexed_option_array(Engine& engine, Out<Index> index, In<std::uint8_t> bits, Index bytes,
                             bool valid_when, bool lsb_order);

}  // namespace serrate::detail::bit_masked_array

namespace serrate::detail::byte_masked_array {

/// The number of missing items, in `count[0]`: [5, 0, -1], valid when true, has 1.
template <class Engine>
void numnull(Engine& engine, Out<Index> count, In<std::int8_t> mask, Index length, bool valid_when);

/// Each item's position, or -1 if it is missing: [5, 0, -1], valid when true, gives [0, -1, 2].
template <class Engine>
void to_indexed_option_array(Engine& engine, Out<Index> index, In<std::int8_t> mask, Index length,
                             bool valid_when);

/// The bytes of `overlay`, with the lowest bit set where `mask` has a missing item.
/// Overlay [0, 0, 6, 6] and mask [1, 0, 1, 0], valid when true, give [0, 1, 6, 7].
template <class Engine>
void overlay_mask(Engine& engine, Out<std::int8_t> combined, In<std::int8_t> overlay,
                  In<std::int8_t> mask, Index length, bool valid_when);

/// The positions of the present items: [5, 0, -1, 1], valid when true, gives [0, 2, 3].
template <class Engine>
void getitem_nextcarry(Engine& engine, Out<Index> carry, In<std::int8_t> mask, Index length,
                       bool valid_when);

/// The positions of the present items, and an index into them that is -1 at the missing ones.
/// [5, 0, -1, 1], valid when true, gives [0, 2, 3] and [0, -1, 1, 2].
template <class Engine>
void getitem_nextcarry_outindex(Engine& engine, Out<Index> carry, Out<Index> next_index,
                                In<std::int8_t> mask, Index length, bool valid_when);

/// Drops the missing items from lists: `carry` gets the present positions and `next_offsets` their
/// `lists + 1` offsets from 0. `next_index` leads from each position of a list to its place in
/// `carry`, or is -1; other slots are not written. Offsets must not be negative or decrease.
/// Mask [1, 1, 0, 1, 0, 1], valid when true, and offsets [1, 3, 3, 6] give carry [1, 3, 5], offsets
/// [0, 1, 1, 3] and index [_, 0, -1, 1, -1, 2].
template <class Engine>
void reduce_next(Engine& engine, Out<Index> carry, Out<Index> next_offsets, Out<Index> next_index,
                 In<std::int8_t> mask, In<Index> offsets, Index lists, bool valid_when);

/// For each present item, the number of missing ones before it.
/// [0, 1, 0, 1, 1], valid when true, gives [1, 2, 2].
template <class Engine>
void reduce_next_nonlocal_nextshifts(Engine& engine, Out<Index> next_shifts, In<std::int8_t> mask,
                                     Index length, bool valid_when);

/// For each present item, its entry in `shifts` plus the number of missing items before it.
/// Mask [0, 1, 0, 1], valid when true, and shifts [10, 20, 30, 40] give [21, 42].
template <class Engine>
void reduce_next_nonlocal_nextshifts_fromshifts(Engine& engine, Out<Index> next_shifts,
                                                In<std::int8_t> mask, Index length, bool valid_when,
                                                In<Index> shifts);

}  // namespace serrate::detail::byte_masked_array

SERRATE_PUBLISH(bit_masked_array, to_byte_masked_array)
SERRATE_PUBLISH(bit_masked_array, to_indexed_option_array)
SERRATE_PUBLISH(byte_masked_array, numnull)
SERRATE_PUBLISH(byte_masked_array, to_indexed_option_array)
SERRATE_PUBLISH(byte_masked_array, overlay_mask)
SERRATE_PUBLISH(byte_masked_array, getitem_nextcarry)
SERRATE_PUBLISH(byte_masked_array, getitem_nextcarry_outindex)
SERRATE_PUBLISH(byte_masked_array, reduce_next)
SERRATE_PUBLISH(byte_masked_array, reduce_next_nonlocal_nextshifts)
SERRATE_PUBLISH(byte_masked_array, reduce_next_nonlocal_nextshifts_fromshifts)
