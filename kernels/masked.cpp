#include <serrate/kernels/masked.hpp>

#include <bit>
#include <cstdint>

#include <serrate/kernels/primitives/missing.hpp>
#include <serrate/kernels/primitives/quads.hpp>

namespace serrate::detail {
namespace {

// A GPU reaches the speed of its memory only if a thread moves several bytes at once, so kernels
// that move nothing else take aligned words, and single bytes where there are none.
constexpr Index octet_bytes = sizeof(Octet);
constexpr Octet byte_ones = 0x0101010101010101;

/// How many bytes lie before the next aligned word.
Index bytes_to_octet(const void* address) {
  return static_cast<Index>(-reinterpret_cast<std::uintptr_t>(address) % sizeof(Octet));
}

/// Says which bytes of a mask are missing, with 1 in each of them and 0 in the others.
class MissingBytes {
 public:
  explicit MissingBytes(bool valid_when) : flip_(valid_when ? byte_ones : 0) {}

  SERRATE_FUNCTION Octet operator()(Octet bytes) const {
    return (nonzero_bytes(bytes) >> 7U) ^ flip_;
  }

  SERRATE_FUNCTION std::int8_t operator()(std::int8_t byte) const {
    return static_cast<std::int8_t>((byte != 0 ? 1 : 0) ^ (flip_ & 1U));
  }

 private:
  Octet flip_;
};

#ifndef SERRATE_FOR_DEVICE
/// The run of eight positions from `first`, with -1 for those whose bit is clear.
struct FlaggedPositions {
  Index first;
  Octet bits;
  Octet reversal;

  Index operator()(Index rank) const {
    return (first + rank) | static_cast<Index>(((bits >> (Octet(rank) ^ reversal)) & 1U) - 1);
  }
};
#endif

/// Whether an item of a bit mask is present.
class PresentInBits {
 public:
  PresentInBits(Window<const std::uint8_t> bits, bool valid_when, bool lsb_order)
      : bits_(bits), valid_bit_(valid_when ? 1 : 0), reversal_(lsb_order ? 0 : 7) {}

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return 8 * bits_.size(); }

  SERRATE_FUNCTION bool operator()(Index i) const {
    return ((bits_[i >> 3] >> ((i & 7) ^ reversal_)) & 1) == valid_bit_;
  }

#ifndef SERRATE_FOR_DEVICE
  [[nodiscard]] FlaggedPositions positions_of_byte(Index byte) const {
    return {8 * byte, static_cast<Octet>(bits_[byte] ^ (valid_bit_ - 1)), Octet(reversal_)};
  }
#endif

 private:
  Window<const std::uint8_t> bits_;
  int valid_bit_;
  int reversal_;
};

template <class Engine, class Present>
void store_positions(Engine& engine, Out<Index> index, Present present) {
  const auto value = SERRATE_LAMBDA(Index i) { return or_missing(present(i), i); };
  tabulate(engine, index, present.size(), value);
}

#ifndef SERRATE_FOR_DEVICE
/// The host takes a byte at a time, whose eight positions fill vectors.
void store_positions(HostEngine& engine, Out<Index> index, PresentInBits present) {
  static_assert(fill_width == 8);
  const auto compute = [=](Index first, Index size, Index* items) {
    for (Index at = 0; at < size; at += 8) {
      store_block(present.positions_of_byte((first + at) / 8), 0, items + at);
    }
  };
  write_tiles<8>(engine, index.subspan(0, present.size()), compute);
}
#endif

template <class Engine, class Present>
Ranks store_kept_positions(Engine& engine, Out<Index> carry, Present present) {
  return compact(engine, present.size(), present, storing_kept(KeptPosition{}, carry));
}

/// Overlays the bytes or words from `begin` up to `end`, which all three spans have.
template <class Engine, class Unit>
void overlay_units(Engine& engine, Out<Unit> combined, In<Unit> overlay, In<Unit> mask, Index begin,
                   Index end, MissingBytes missing) {
  const Window<const Unit> theirs = overlay.subspan(begin, end - begin);
  const Window<const Unit> ours = mask.subspan(begin, end - begin);
  const auto value = SERRATE_LAMBDA(Index i) { return theirs[i] | missing(ours[i]); };
  tabulate(engine, combined.from(begin), end - begin, reading(engine, value, theirs, ours));
}

}  // namespace

namespace bit_masked_array {

template <class Engine>
void to_byte_masked_array(Engine& engine, Out<std::int8_t> mask, In<std::uint8_t> bits, Index bytes,
                          bool valid_when, bool lsb_order) {
  const Window<const std::uint8_t> all_bits = first_items(bits, bytes);
  if (bytes_to_octet(mask.data()) != 0) {
    const PresentInBits present(all_bits, valid_when, lsb_order);
    const auto byte = SERRATE_LAMBDA(Index i) { return !present(i); };
    return tabulate(engine, mask, present.size(), byte);
  }
  // Each byte of a word gets a copy of the eight bits, and keeps its own.
  const Octet own_bits = lsb_order ? 0x8040201008040201 : 0x0102040810204080;
  const MissingBytes missing(valid_when);
  const auto word = SERRATE_LAMBDA(Index i) {
    return missing((all_bits[i] * Octet{byte_ones}) & own_bits);
  };
  tabulate(engine, mask.as<Octet>(), all_bits.size(), word);
}
SERRATE_COMPILE(to_byte_masked_array, SERRATE_NO_TYPES)

template <class Engine>
void to_indexed_option_array(Engine& engine, Out<Index> index, In<std::uint8_t> bits, Index bytes,
                             bool valid_when, bool lsb_order) {
  store_positions(engine, index, PresentInBits(first_items(bits, bytes), valid_when, lsb_order));
}
SERRATE_COMPILE(to_indexed_option_array, SERRATE_NO_TYPES)

}  // namespace bit_masked_array

namespace byte_masked_array {

template <class Engine>
void numnull(Engine& engine, Out<Index> count, In<std::int8_t> mask, Index length,
             bool valid_when) {
  const Window<const std::int8_t> bytes = first_items(mask, length);
  const Index head = lesser(bytes_to_octet(bytes.data()), bytes.size());
  const Window<const Octet> words(reinterpret_cast<const Octet*>(bytes.data() + head),
                                  (bytes.size() - head) / octet_bytes);
  const Index tail = head + words.size() * octet_bytes;
  const MissingBytes missing(valid_when);
  const auto in_word = SERRATE_LAMBDA(Index i) { return Index{count_bits(missing(words[i]))}; };
  const auto add_edges = SERRATE_LAMBDA(Index total) {
    for (Index i = 0; i < head; ++i) total += missing(bytes[i]);
    for (Index i = tail; i < bytes.size(); ++i) total += missing(bytes[i]);
    count.store(0, total);
  };
  reduce(engine, words.size(), Add{}, in_word, add_edges);
}
SERRATE_COMPILE(numnull, SERRATE_NO_TYPES)

template <class Engine>
void to_indexed_option_array(Engine& engine, Out<Index> index, In<std::int8_t> mask, Index length,
                             bool valid_when) {
  store_positions(engine, index, presence(mask, length, valid_when));
}
SERRATE_COMPILE(to_indexed_option_array, SERRATE_NO_TYPES)

template <class Engine>
void overlay_mask(Engine& engine, Out<std::int8_t> combined, In<std::int8_t> overlay,
                  In<std::int8_t> mask, Index length, bool valid_when) {
  length = within(length, combined, overlay, mask);
  const bool aligned = bytes_to_octet(combined.data()) == 0 &&
                       bytes_to_octet(overlay.data()) == 0 && bytes_to_octet(mask.data()) == 0;
  const Index words = aligned ? length / octet_bytes : 0;
  const MissingBytes missing(valid_when);
  overlay_units(engine, combined.as<Octet>(), overlay.as<Octet>(), mask.as<Octet>(), 0, words,
                missing);
  overlay_units(engine, combined, overlay, mask, words * octet_bytes, length, missing);
}
SERRATE_COMPILE(overlay_mask, SERRATE_NO_TYPES)

template <class Engine>
void getitem_nextcarry(Engine& engine, Out<Index> carry, In<std::int8_t> mask, Index length,
                       bool valid_when) {
  store_kept_positions(engine, carry, presence(mask, length, valid_when));
}
SERRATE_COMPILE(getitem_nextcarry, SERRATE_NO_TYPES)

template <class Engine>
void getitem_nextcarry_outindex(Engine& engine, Out<Index> carry, Out<Index> next_index,
                                In<std::int8_t> mask, Index length, bool valid_when) {
  const Ranks ranks = store_kept_positions(engine, carry, presence(mask, length, valid_when));
  store_ranks(engine, next_index, ranks);
}
SERRATE_COMPILE(getitem_nextcarry_outindex, SERRATE_NO_TYPES)

template <class Engine>
void reduce_next(Engine& engine, Out<Index> carry, Out<Index> next_offsets, Out<Index> next_index,
                 In<std::int8_t> mask, In<Index> offsets, Index lists, bool valid_when) {
  const Coverage coverage(offsets, lists);
  const Ranks ranks =
      compact_in_lists(engine, next_offsets, coverage, presence(mask, mask.size(), valid_when),
                       true, storing_kept(KeptPosition{}, carry));
  store_ranks(engine, next_index, ranks, coverage);
}
SERRATE_COMPILE(reduce_next, SERRATE_NO_TYPES)

template <class Engine>
void reduce_next_nonlocal_nextshifts(Engine& engine, Out<Index> next_shifts, In<std::int8_t> mask,
                                     Index length, bool valid_when) {
  store_shifts(engine, next_shifts, presence(mask, length, valid_when));
}
SERRATE_COMPILE(reduce_next_nonlocal_nextshifts, SERRATE_NO_TYPES)

template <class Engine>
void reduce_next_nonlocal_nextshifts_fromshifts(Engine& engine, Out<Index> next_shifts,
                                                In<std::int8_t> mask, Index length, bool valid_when,
                                                In<Index> shifts) {
  store_shifts(engine, next_shifts, presence(mask, length, valid_when), shifts);
}
SERRATE_COMPILE(reduce_next_nonlocal_nextshifts_fromshifts, SERRATE_NO_TYPES)

}  // namespace byte_masked_array
}  // namespace serrate::detail
