#include <serrate/kernels/primitives/select.hpp>

#include <array>
#include <bit>

namespace serrate::detail {
namespace {

constexpr unsigned nibble_bits = 4;

/// For four flags, the slots of the set ones among them, and -1 for the others.
template <class T>
constexpr auto nibble_slots = [] {
  std::array<std::array<T, nibble_bits>, 1U << nibble_bits> table{};
  for (unsigned flags = 0; flags < table.size(); ++flags) {
    for (unsigned k = 0; k < nibble_bits; ++k) {
      table[flags][k] = ((flags >> k) & 1U) != 0 ? std::popcount(flags & ((1U << k) - 1)) : -1;
    }
  }
  return table;
}();

/// Stores the slots of the items of a whole word, counted from `before`.
template <class T>
void spread_word(std::uint64_t bits, Index before, const Tiles<T>& tiles) {
  using Unsigned = std::make_unsigned_t<T>;
  for (Index k = 0; k < Selection::word_bits; k += nibble_bits, bits >>= nibble_bits) {
    const std::uint64_t flags = bits % (1U << nibble_bits);
    const auto& own = nibble_slots<std::make_signed_t<T>>[flags];
    SERRATE_INDEPENDENT
    SERRATE_UNROLL_BY(1)
    for (unsigned j = 0; j < nibble_bits; ++j) {
      tiles.store(k + j, together((Unsigned(own[j]) + Unsigned(before)) | -Unsigned{own[j] < 0}));
    }
    before += count_bits(flags);
  }
}

}  // namespace

alignas(cache_line_bytes) constexpr std::array<SetBits, 256> set_bits_of_byte = [] {
  std::array<SetBits, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned bits = byte, k = 0; bits != 0; bits &= bits - 1) {
      table[byte][k++] = std::countr_zero(bits);
    }
  }
  return table;
}();

Selection count_flags(HostEngine& engine, const SelectionScratch& scratch) {
  const auto size = [bits = scratch.bits](Index word) { return Index{count_bits(bits[word])}; };
  const Out<Index> counts(scratch.counts, scratch.words(), engine.fault());
  scan(engine, over(scratch.words() - 1), size, Add{}, counts);
  return scratch.selection();
}

template <OffsetType T>
void run_slots(HostEngine& engine, const Selection& kept, Out<T> slots, Lists<Index> only) {
  constexpr Index word_bits = Selection::word_bits;
  const Range wanted = only.size() == 0 ? Range{0, none} : only[0].range();
  const Index origin = clamp(wanted.begin, 0, kept.size());
  const Index count =
      slots.subspan(origin, distance(origin, lesser(wanted.end, kept.size()))).size();
  const Outputs<T> outputs = outputs_of(slots);
  const Stores stores = stores_for(engine, outputs, count, Stores::direct);
  for_ranges(engine, "slots", count, 1, [=](Index begin, Index end) {
    Stream<word_bits, T> stream(outputs, {origin + begin, origin + end}, stores);
    for (Index at = origin + begin; at < origin + end;) {
      const Index size = lesser(word_bits - at % word_bits, origin + end - at);
      const Tiles<T> tiles = stream.tiles();
      if (size == word_bits) {
        spread_word(kept.bits(at / word_bits), kept[at].before, tiles);
      } else {
        for (Index k = 0; k < size; ++k) tiles.store(k, together(slot_or_missing(kept[at + k])));
      }
      stream.put(size);
      at += size;
    }
  });
}

template void run_slots(HostEngine&, const Selection&, Out<std::int32_t>, Lists<Index>);
template void run_slots(HostEngine&, const Selection&, Out<std::uint32_t>, Lists<Index>);
template void run_slots(HostEngine&, const Selection&, Out<std::int64_t>, Lists<Index>);

}  // namespace serrate::detail
