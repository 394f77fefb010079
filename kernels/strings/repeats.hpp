// Compares strings with the one before them. Huge ones are divided among workers by bytes: the text
// is cut into granules so small that such a string holds the first byte of each that it touches, or
// of the next.
#pragma once

#include <serrate/kernels/strings/text.hpp>

namespace serrate::detail {

struct Neighbours {
  Window<const Byte> bytes;
  Window<const Index> offsets;

  /// The size of a string if the one before it has it too and both lie in the buffer; else -1.
  SERRATE_FUNCTION Index common_size(Index string) const {
    const Index earlier = offsets[greater(string - 1, 0)];
    const Index start = offsets[string];
    const Index stop = offsets[string + 1];
    const Index size = wrapping_subtract(stop, start);
    const int inside =
        int{earlier >= 0} & int{earlier <= start} & int{start <= stop} & int{stop <= bytes.size()};
    const int alike = int{string > 0} & int{size == wrapping_subtract(start, earlier)};
    return size | (Index{alike & (inside | int{size == 0})} - 1);
  }
};

/// For each granule, whether a huge string that begins in it differs from the one before it.
template <class Engine>
static Window<const Byte> compare_huge_strings(Engine& engine, Neighbours strings) {
  if (strings.bytes.size() <= 2 * granule_bytes || strings.offsets.size() < 3) return {};
  const Index granules = divide_up(strings.bytes.size(), granule_bytes);
  const Out<Byte> differs = engine.template scratch<Byte>(granules + 1);
  Range* const holders = engine.template scratch<Range>(granules + 1).data();
  const auto find = SERRATE_LAMBDA(Index number) {
    const auto stops_beyond = [&](Index k) {
      return strings.offsets[k + 1] > number * granule_bytes;
    };
    const Index string = first_where(strings.offsets.size() - 2, stops_beyond);
    const Index start = strings.offsets[string];
    const Index size = strings.common_size(string);
    holders[number] = size > granule_bytes ? Range{start, start + size} : Range{};
    differs.store(number, 0);
  };
  map(engine, over(granules + 1), find);
  const auto compare = SERRATE_LAMBDA(Range piece) {
    for (Index at = piece.begin; at < piece.end; at += granule_bytes - at % granule_bytes) {
      const Index end = lesser(piece.end, at + granule_bytes - at % granule_bytes);
      const Range first = holders[at / granule_bytes];
      const Range second = holders[at / granule_bytes + 1];
      SERRATE_NO_UNROLL
      for (int turn = first.end > at ? 0 : 1; turn < (second.end == first.end ? 1 : 2); ++turn) {
        const Range string = turn == 0 ? first : second;
        const Index begin = greater(string.begin, at);
        const Index count = lesser(string.end, end) - begin;
        if (items_differ(strings.bytes, begin - (string.end - string.begin), begin, count)) {
          atomic_store(differs, string.begin / granule_bytes, 1);
        }
      }
    }
  };
  map(engine, Pieces(strings.bytes.size(), 2 * vector_bytes), compare);
  return {differs.data(), granules};
}

}  // namespace serrate::detail
