#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <serrate/kernels/primitives/host/scan.hpp>
#include <serrate/kernels/primitives/operators.hpp>
#include <serrate/kernels/primitives/ranks.hpp>

namespace serrate::detail {

/// Packs 64 bytes, each 0 or 1, into a word. The product gathers eight of them in its top byte.
inline std::uint64_t pack_flags(const std::array<std::uint8_t, Ranks::word_bits>& flags) {
  constexpr std::uint64_t gather =
      std::endian::native == std::endian::little ? 0x0102040810204080 : 0x8040201008040201;
  const auto octets = std::bit_cast<std::array<std::uint64_t, 8>>(flags);
  std::uint64_t word = 0;
  for (unsigned k = 0; k < octets.size(); ++k) word |= (octets[k] * gather) >> 56U << (8 * k);
  return word;
}

template <class Keep>
Ranks rank(HostEngine& engine, Index count, Keep keep) {
  count = greater(count, 0);
  const Index words = Ranks::words_for(count);
  std::uint64_t* const bits = engine.scratch<std::uint64_t>(words).data();
  Index* const counts = engine.scratch<Index>(words).data();
  for_ranges(engine, "flags", words, Ranks::word_bits, [=](Index begin, Index end) {
    for (Index word = begin; word < end; ++word) {
      const Index first = word * Ranks::word_bits;
      const Index size = lesser(count - first, Ranks::word_bits);
      std::array<std::uint8_t, Ranks::word_bits> flags{};
      for (Index k = 0; k < size; ++k) flags[k] = static_cast<bool>(keep(first + k));
      bits[word] = pack_flags(flags);
    }
  });
  scan(
      engine, words - 1, Add{}, [=](Index word) { return Index{count_bits(bits[word])}; },
      [=](Index word, Index before) { counts[word] = before; });
  return {bits, counts, count};
}

template <class Emit>
void compact(HostEngine& engine, Ranks ranks, Emit emit) {
  const Index words = Ranks::words_for(ranks.size());
  for_ranges(engine, "compact", words, Ranks::word_bits, [=](Index begin, Index end) {
    Index kept = ranks.before(begin * Ranks::word_bits);
    for (Index word = begin; word < end; ++word) {
      for (std::uint64_t bits = ranks.bits(word); bits != 0; bits &= bits - 1) {
        emit(word * Ranks::word_bits + std::countr_zero(bits), kept++);
      }
    }
  });
}

}  // namespace serrate::detail
