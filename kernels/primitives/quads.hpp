// Sixteen bytes at a time: the widest access of a device thread, which narrow items need to reach
// the speed of memory.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <serrate/core/span.hpp>

namespace serrate::detail {

static_assert(std::endian::native == std::endian::little, "a word's first byte is its lowest");

using Byte = std::uint8_t;
using Word = std::uint32_t;
using Octet = std::uint64_t;

inline constexpr int quad_bytes = 16;

struct alignas(quad_bytes) Quad {
  Word words[4];
};

/// `address` must be aligned for `T`.
template <class T>
SERRATE_FUNCTION T load_as(const void* address) {
#ifdef SERRATE_ON_DEVICE
  return *static_cast<const T*>(address);
#else
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
#endif
}

template <class T>
SERRATE_FUNCTION void store_as(void* address, const T& value) {
#ifdef SERRATE_ON_DEVICE
  *static_cast<T*>(address) = value;
#else
  std::memcpy(address, &value, sizeof value);
#endif
}

/// Loads what nothing writes during the launch, which lets a GPU do so ahead of earlier stores.
SERRATE_FUNCTION Word load_word(const void* address) {
#ifdef __CUDA_ARCH__
  return __ldg(static_cast<const Word*>(address));
#else
  return load_as<Word>(address);
#endif
}

SERRATE_FUNCTION Quad load_quad(const void* address) {
#ifdef __CUDA_ARCH__
  const uint4 words = __ldg(static_cast<const uint4*>(address));
  return {{words.x, words.y, words.z, words.w}};
#else
  return load_as<Quad>(address);
#endif
}

/// How far an address is past the start of its quad.
SERRATE_FUNCTION int quad_skew(const void* address) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % quad_bytes);
}

template <class T>
SERRATE_FUNCTION Window<const Byte> bytes_of(const T* data, Index size) {
  return {reinterpret_cast<const Byte*>(data), size * Index{sizeof(T)}};
}

/// The 32 bits from bit `shift` on, which is below 32, of two words.
SERRATE_FUNCTION Word bits_from(Word low, Word high, unsigned shift) {
  return static_cast<Word>((std::uint64_t{high} << 32U | low) >> (shift % 32));
}

/// The lowest `count` bits, for any count.
SERRATE_FUNCTION Word low_bits(int count) {
#ifdef __CUDA_ARCH__
  return __funnelshift_lc(~Word{0}, 0, greater(count, 0));
#else
  return count >= 32 ? ~Word{0} : (Word{1} << greater(count, 0)) - 1;
#endif
}

SERRATE_FUNCTION int count_word_bits(Word word) {
#ifdef SERRATE_ON_DEVICE
  return __popc(word);
#else
  return std::popcount(word);
#endif
}

SERRATE_FUNCTION int leading_zeros(Word word) {
#ifdef SERRATE_ON_DEVICE
  return __clz(static_cast<int>(word));
#else
  return std::countl_zero(word);
#endif
}

/// The highest bit of each byte that is not 0.
template <class Bits>
SERRATE_FUNCTION Bits nonzero_bytes(Bits word) {
  constexpr auto low = static_cast<Bits>(0x7f7f7f7f7f7f7f7f);
  return (((word & low) + low) | word) & ~low;
}

/// Packs the highest bits of four bytes, whose other bits are clear.
SERRATE_FUNCTION Word pack_highest(Word flags) { return flags * 0x00204081U >> 28U; }

/// A bit for each byte that is not 0.
SERRATE_FUNCTION Word nonzero_bits(const Quad& quad) {
  Word bits = 0;
  SERRATE_UNROLL
  for (int k = 0; k < 4; ++k) bits |= pack_highest(nonzero_bytes(quad.words[k])) << (4 * k);
  return bits;
}

/// Clears the bytes outside `[begin, end)`.
SERRATE_FUNCTION Quad bytes_between(Quad quad, int begin, int end) {
  SERRATE_UNROLL
  for (int k = 0; k < 4; ++k) {
    quad.words[k] &= low_bits(8 * end - 32 * k) & ~low_bits(8 * begin - 32 * k);
  }
  return quad;
}

/// Item `k` of a quad of `T`.
template <class T>
SERRATE_FUNCTION T item_of(const Quad& quad, int k) {
  constexpr int size = sizeof(T);
  std::uint64_t bits = quad.words[k * size / 4] >> (8 * (k * size % 4));
  if constexpr (size == 8) bits |= std::uint64_t{quad.words[2 * k + 1]} << 32U;
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(std::is_same_v<T, bool> ? bits & 0xffU : bits);
  } else {
    const auto own = static_cast<std::conditional_t<size == 8, std::uint64_t, Word>>(bits);
    T item;
    memcpy(&item, &own, sizeof item);
    return item;
  }
}

/// The quad at any address. It loads the five aligned words from the one that holds `address` on.
SERRATE_FUNCTION Quad unaligned_quad(const Byte* address) {
  const auto skew = static_cast<unsigned>(quad_skew(address) % 4);
  Word words[5];
  SERRATE_UNROLL
  for (Index k = 0; k < 5; ++k) words[k] = load_as<Word>(address - skew + 4 * k);
  Quad quad;
  SERRATE_UNROLL
  for (int k = 0; k < 4; ++k) quad.words[k] = bits_from(words[k], words[k + 1], 8 * skew);
  return quad;
}

/// As `quad_at`, a byte at a time.
SERRATE_FUNCTION Quad edge_quad(Window<const Byte> bytes, Index at) {
  Quad quad{};
  SERRATE_NO_UNROLL
  for (int k = 0; k < quad_bytes; ++k) {
    const Index position = wrapping_add(at, k);
    const Word byte = is_below(position, bytes.size()) ? bytes.data()[position] : 0;
    SERRATE_UNROLL
    for (int w = 0; w < 3; ++w) quad.words[w] = bits_from(quad.words[w], quad.words[w + 1], 8);
    quad.words[3] = bits_from(quad.words[3], byte, 8);
  }
  return quad;
}

/// The bytes from any position `at` on. Those outside the window are 0.
SERRATE_FUNCTION Quad quad_at(Window<const Byte> bytes, Index at) {
  if (at >= 3 && at <= bytes.size() - quad_bytes - 4) return unaligned_quad(bytes.data() + at);
  return edge_quad(bytes, at);
}

/// As `quad_at`, for a position whose address is aligned.
SERRATE_FUNCTION Quad aligned_quad_at(Window<const Byte> bytes, Index at) {
  if (at >= 0 && at <= bytes.size() - quad_bytes) return load_as<Quad>(bytes.data() + at);
  return edge_quad(bytes, at);
}

}  // namespace serrate::detail
