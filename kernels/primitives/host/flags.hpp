// Turns flags into words, and words into the places of their set bits, with no branch.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include <serrate/kernels/primitives/ranks.hpp>

namespace serrate::detail {

/// Packs 64 bytes, each 0 or 1, into a word. The product gathers eight of them in its top byte.
inline std::uint64_t pack_flags(const std::array<std::uint8_t, Ranks::word_bits>& flags) {
  constexpr std::uint64_t gather = 0x0102040810204080;
  const auto octets = std::bit_cast<std::array<std::uint64_t, 8>>(flags);
  std::uint64_t word = 0;
  for (unsigned k = 0; k < octets.size(); ++k) word |= (octets[k] * gather) >> 56U << (8 * k);
  return word;
}

/// For each byte, the places of its set bits, and then zeros.
using SetBits = std::array<std::int32_t, 8>;
extern const std::array<SetBits, 256> set_bits_of_byte;

/// Stores `base` plus the place of each set bit, and then anything up to 64 numbers in all.
inline void list_set_bits(std::uint64_t bits, std::int32_t base, std::int32_t* places) {
  using Eight [[gnu::vector_size(sizeof(SetBits))]] = std::int32_t;
  Eight bases = Eight{} + base;
  for (int byte = 0; byte < 8; ++byte, bits >>= 8U, bases += 8) {
    Eight own;
    std::memcpy(&own, &set_bits_of_byte[bits & 0xffU], sizeof own);
    own += bases;
    std::memcpy(places, &own, sizeof own);
    places += count_bits(bits & 0xffU);
  }
}

}  // namespace serrate::detail
