// The parallel kernels of reference/masked.hpp, which has their contracts.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::bit_masked_array {

template <class Engine>
void to_byte_masked_array(Engine& engine, Out<std::int8_t> mask, In<std::uint8_t> bits, Index bytes,
                          bool valid_when, bool lsb_order);

template <class Engine>
void to_indexed_option_array(Engine& engine, Out<Index> index, In<std::uint8_t> bits, Index bytes,
                             bool valid_when, bool lsb_order);

}  // namespace serrate::detail::bit_masked_array

namespace serrate::detail::byte_masked_array {

template <class Engine>
void numnull(Engine& engine, Out<Index> count, In<std::int8_t> mask, Index length, bool valid_when);

template <class Engine>
void to_indexed_option_array(Engine& engine, Out<Index> index, In<std::int8_t> mask, Index length,
                             bool valid_when);

template <class Engine>
void overlay_mask(Engine& engine, Out<std::int8_t> combined, In<std::int8_t> overlay,
                  In<std::int8_t> mask, Index length, bool valid_when);

template <class Engine>
void getitem_nextcarry(Engine& engine, Out<Index> carry, In<std::int8_t> mask, Index length,
                       bool valid_when);

template <class Engine>
void getitem_nextcarry_outindex(Engine& engine, Out<Index> carry, Out<Index> next_index,
                                In<std::int8_t> mask, Index length, bool valid_when);

template <class Engine>
void reduce_next(Engine& engine, Out<Index> carry, Out<Index> next_offsets, Out<Index> next_index,
                 In<std::int8_t> mask, In<Index> offsets, Index lists, bool valid_when);

template <class Engine>
void reduce_next_nonlocal_nextshifts(Engine& engine, Out<Index> next_shifts, In<std::int8_t> mask,
                                     Index length, bool valid_when);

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
