// Turns flags into words, and words into the places of their set bits, with no branch.
#pragma once

#include <array>
#include <cstdint>

#include <serrate/kernels/primitives/common/selection.hpp>
#include <serrate/kernels/primitives/host/chunks.hpp>

namespace serrate::detail {

/// Packs 64 bytes, each 0 or 1, into a word.
inline std::uint64_t pack_word(const std::array<Byte, Selection::word_bits>& flags) {
  std::uint64_t word = 0;
  for (unsigned k = 0; k < flags.size(); k += 8) {
    word |= std::uint64_t{pack_lowest(load_as<std::uint64_t>(&flags[k]))} << k;
  }
  return word;
}

/// For each byte, the places of its set bits, and then zeros.
using SetBits = std::array<std::int32_t, 8>;
extern const std::array<SetBits, 256> set_bits_of_byte;

/// Stores `base` plus the place of each set bit, and then anything up to 64 numbers in all.
inline void list_set_bits(std::uint64_t bits, std::int32_t base, std::int32_t* places) {
  for (int byte = 0; byte < 8; ++byte, bits >>= 8U, base += 8) {
    const SetBits& own = set_bits_of_byte[bits & 0xffU];
    SERRATE_INDEPENDENT
    SERRATE_UNROLL_BY(1)
    for (int k = 0; k < 8; ++k) places[k] = base + own[k];
    places += count_bits(bits & 0xffU);
  }
}

}  // namespace serrate::detail
