#include <serrate/kernels/masked.hpp>

#include <serrate/kernels/common/missing.hpp>

namespace serrate::detail::bit_masked_array {
namespace {

/// The run of eight positions from `first`, with -1 for those whose bit is clear.
struct ValidPositions {
  Index first;
  std::uint64_t valid;
  std::uint64_t reversal;

  SERRATE_FUNCTION Index operator()(Index rank) const {
    return or_missing((valid >> (rank ^ reversal) & 1U) != 0, first + rank);
  }
};

}  // namespace

template <class Engine>
void to_byte_masked_array(Engine& engine, Out<std::int8_t> mask, In<std::uint8_t> bits, Index bytes,
                          bool valid_when, bool lsb_order) {
  // Each byte of a word gets a copy of the eight bits, and keeps its own.
  constexpr std::uint64_t ones = 0x0101010101010101;
  const std::uint64_t own_bits = lsb_order ? 0x8040201008040201 : 0x0102040810204080;
  const std::uint64_t flip = valid_when ? ones : 0;
  const auto spread = SERRATE_LAMBDA(Index /*i*/, Byte eight) {
    return (nonzero_bytes(eight * ones & own_bits) >> 7U) ^ flip;
  };
  if (vector_skew(mask.data()) % sizeof(std::uint64_t) == 0) {
    return map(engine, over(first_items(bits, bytes)), spread, mask.as<std::uint64_t>());
  }
  const auto byte = SERRATE_LAMBDA(Index i, Index k, Byte eight) {
    return spread(i, eight) >> (8 * k) & 1U;
  };
  map(engine, Grid(over(first_items(bits, bytes)), 8), byte, mask);
}
SERRATE_COMPILE(to_byte_masked_array, SERRATE_NO_TYPES)

template <class Engine>
void to_indexed_option_array(Engine& engine, Out<Index> index, In<std::uint8_t> bits, Index bytes,
                             bool valid_when, bool lsb_order) {
  const Window<const std::uint8_t> all = first_items(bits, bytes);
  const auto positions = SERRATE_LAMBDA(Index i) {
    return ValidPositions{8 * i, all[i] ^ (valid_when ? 0U : 0xffU), lsb_order ? 0U : 7U};
  };
  for_each_item(engine, items_of(RegularOffsets{8, all.size()}), positions, index);
}
SERRATE_COMPILE(to_indexed_option_array, SERRATE_NO_TYPES)

}  // namespace serrate::detail::bit_masked_array

namespace serrate::detail::byte_masked_array {

template <class Engine>
void numnull(Engine& engine, Out<Index> count, In<std::int8_t> mask, Index length,
             bool valid_when) {
  reduce(engine, over(first_items(mask, length)), MaskIs{!valid_when}, Add{}, count);
}
SERRATE_COMPILE(numnull, SERRATE_NO_TYPES)

template <class Engine>
void to_indexed_option_array(Engine& engine, Out<Index> index, In<std::int8_t> mask, Index length,
                             bool valid_when) {
  const MaskIs is_valid{valid_when};
  const auto position = SERRATE_LAMBDA(Index i, std::int8_t byte) {
    return or_missing(is_valid(i, byte), i);
  };
  map(engine, over(first_items(mask, length)), position, index);
}
SERRATE_COMPILE(to_indexed_option_array, SERRATE_NO_TYPES)

template <class Engine>
void overlay_mask(Engine& engine, Out<std::int8_t> combined, In<std::int8_t> overlay,
                  In<std::int8_t> mask, Index length, bool valid_when) {
  const MaskIs is_missing{!valid_when};
  const auto either = SERRATE_LAMBDA(Index i, std::int8_t theirs, std::int8_t ours) {
    return static_cast<std::int8_t>(theirs | int{is_missing(i, ours)});
  };
  map(engine, over(within(length, overlay, mask), overlay, mask), either, combined);
}
SERRATE_COMPILE(overlay_mask, SERRATE_NO_TYPES)

template <class Engine>
void getitem_nextcarry(Engine& engine, Out<Index> carry, In<std::int8_t> mask, Index length,
                       bool valid_when) {
  select(engine, over(first_items(mask, length)), MaskIs{valid_when}, KeptPosition{}, carry);
}
SERRATE_COMPILE(getitem_nextcarry, SERRATE_NO_TYPES)

template <class Engine>
void getitem_nextcarry_outindex(Engine& engine, Out<Index> carry, Out<Index> next_index,
                                In<std::int8_t> mask, Index length, bool valid_when) {
  const Selection present =
      select(engine, over(first_items(mask, length)), MaskIs{valid_when}, KeptPosition{}, carry);
  store_slots(engine, present, next_index);
}
SERRATE_COMPILE(getitem_nextcarry_outindex, SERRATE_NO_TYPES)

template <class Engine>
void reduce_next(Engine& engine, Out<Index> carry, Out<Index> next_offsets, Out<Index> next_index,
                 In<std::int8_t> mask, In<Index> offsets, Index lists, bool valid_when) {
  const Lists all(offsets, lists);
  const Selection present =
      select_in_lists(engine, all, mask, MaskIs{valid_when}, KeptPosition{}, carry, next_offsets);
  store_slots(engine, present, next_index, all.joined());
}
SERRATE_COMPILE(reduce_next, SERRATE_NO_TYPES)

template <class Engine>
void reduce_next_nonlocal_nextshifts(Engine& engine, Out<Index> next_shifts, In<std::int8_t> mask,
                                     Index length, bool valid_when) {
  select(engine, over(first_items(mask, length)), MaskIs{valid_when}, DroppedBefore{}, next_shifts);
}
SERRATE_COMPILE(reduce_next_nonlocal_nextshifts, SERRATE_NO_TYPES)

template <class Engine>
void reduce_next_nonlocal_nextshifts_fromshifts(Engine& engine, Out<Index> next_shifts,
                                                In<std::int8_t> mask, Index length, bool valid_when,
                                                In<Index> shifts) {
  select(engine, over(first_items(mask, length)), MaskIs{valid_when}, ShiftedByDropped{shifts},
         next_shifts);
}
SERRATE_COMPILE(reduce_next_nonlocal_nextshifts_fromshifts, SERRATE_NO_TYPES)

}  // namespace serrate::detail::byte_masked_array
