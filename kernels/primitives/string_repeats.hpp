// Compares strings with the one before them. Huge ones are divided among workers by bytes: the text
// is cut into granules so small that such a string holds the first byte of each that it touches, or
// of the next.
#pragma once

#include <serrate/kernels/primitives/bytes.hpp>

namespace serrate::detail {

/// A longer string is huge.
inline constexpr Index granule_bytes = 4096;

/// The bytes of a granule that one worker compares.
template <class Engine>
inline constexpr Index compared_bytes = is_host<Engine> ? granule_bytes : 2 * quad_bytes;

/// Whether the `count` bytes from `a` and from `b` on differ. They lie in the window.
SERRATE_FUNCTION bool bytes_differ(Window<const Byte> bytes, Index a, Index b, Index count) {
#ifdef SERRATE_ON_DEVICE
  Word any = 0;
  SERRATE_NO_UNROLL
  for (int k = 0; k < static_cast<int>(count); k += quad_bytes) {
    Quad one = quad_at(bytes, a + k);
    const Quad other = quad_at(bytes, b + k);
    SERRATE_UNROLL
    for (int w = 0; w < 4; ++w) one.words[w] ^= other.words[w];
    one = bytes_between(one, 0, static_cast<int>(count) - k);
    any |= one.words[0] | one.words[1] | one.words[2] | one.words[3];
  }
  return any != 0;
#else
  return count > 0 && std::memcmp(bytes.data() + a, bytes.data() + b, count) != 0;
#endif
}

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
  constexpr Index piece = compared_bytes<Engine>;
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
  map(engine, granules + 1, find);
  const auto compare = SERRATE_LAMBDA(Index number, Range /*strip*/) {
    const Index at = number * piece;
    const Range first = holders[at / granule_bytes];
    const Range second = holders[at / granule_bytes + 1];
    SERRATE_NO_UNROLL
    for (int turn = first.end > at ? 0 : 1; turn < (second.end == first.end ? 1 : 2); ++turn) {
      const Range string = turn == 0 ? first : second;
      const Index begin = greater(string.begin, at);
      const Index count = lesser(string.end, at + piece) - begin;
      if (count > 0 &&
          bytes_differ(strings.bytes, begin - (string.end - string.begin), begin, count)) {
        atomic_store(differs, string.begin / granule_bytes, 1);
      }
    }
  };
  strip_map(engine, divide_up(strings.bytes.size(), piece), 1, piece, compare);
  return {differs.data(), granules};
}

}  // namespace serrate::detail
