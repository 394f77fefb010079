// Bits, and bytes many at a time. A 16-byte vector is the widest access of a GPU's thread, which
// narrow items need to reach the speed of memory.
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

/// The unsigned integer as wide as `T`.
template <class T>
using BitsOf = std::conditional_t<
    sizeof(T) == 1, std::uint8_t,
    std::conditional_t<sizeof(T) == 2, std::uint16_t,
                       std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

/// `std::bit_cast`, which device code cannot call.
template <class To, class From>
SERRATE_FUNCTION To bits_as(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <std::unsigned_integral Bits>
SERRATE_FUNCTION int count_bits(Bits word) {
#ifdef __CUDA_ARCH__
  return sizeof(Bits) == 8 ? __popcll(word) : __popc(static_cast<Word>(word));
#else
  return std::popcount(word);
#endif
}

/// The place of the highest bit that is set, or -1.
SERRATE_FUNCTION int highest_bit(Word word) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(word));
#else
  return 31 - std::countl_zero(word);
#endif
}

/// The lowest `count` bits, for any count.
SERRATE_FUNCTION Word low_bits(int count) {
#ifdef __CUDA_ARCH__
  return __funnelshift_lc(~Word{0}, 0, greater(count, 0));
#else
  return count >= 32 ? ~Word{0} : (Word{1} << greater(count, 0)) - 1;
#endif
}

/// The 32 bits from bit `shift` on, which is below 32, of two words.
SERRATE_FUNCTION Word bits_from(Word low, Word high, unsigned shift) {
  return static_cast<Word>((std::uint64_t{high} << 32U | low) >> (shift % 32));
}

/// The highest bit of each byte that is not 0.
template <class Bits>
SERRATE_FUNCTION Bits nonzero_bytes(Bits word) {
  constexpr auto low = static_cast<Bits>(0x7f7f7f7f7f7f7f7f);
  return (((word & low) + low) | word) & ~low;
}

/// Packs the highest bits of four bytes, whose other bits are clear.
SERRATE_FUNCTION Word pack_highest(Word flags) { return flags * 0x00204081U >> 28U; }

/// Packs eight bytes, each 0 or 1. The product gathers them in its top byte.
SERRATE_FUNCTION Byte pack_lowest(std::uint64_t flags) { return flags * 0x0102040810204080 >> 56U; }

/// Keeps the first `count` bytes of a word, from 0 to 8, and clears the others.
SERRATE_FUNCTION std::uint64_t first_bytes(std::uint64_t word, Index count) {
  return word & ~(~std::uint64_t{0} << (4 * count) << (4 * count));
}

inline constexpr int vector_bytes = 16;

struct alignas(vector_bytes) Vector {
  Word words[4];
};

/// On a GPU, `address` must be aligned for `T`.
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

/// How far an address is past the start of its aligned vector.
SERRATE_FUNCTION int vector_skew(const void* address) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % vector_bytes);
}

template <class T>
SERRATE_FUNCTION Window<const Byte> bytes_of(const T* data, Index size) {
  return {reinterpret_cast<const Byte*>(data), size * Index{sizeof(T)}};
}

/// Item `k` of a vector of `T`. Any non-zero byte is a true bool.
template <class T>
SERRATE_FUNCTION T item_of(const Vector& vector, int k) {
  constexpr int size = sizeof(T);
  if constexpr (size < 4) {
    return static_cast<T>(
        static_cast<BitsOf<T>>(vector.words[k * size / 4] >> (8 * (k * size % 4))));
  } else {
    T item;
    memcpy(&item, vector.words + k * size / 4, sizeof item);
    return item;
  }
}

/// Clears the bytes outside `[begin, end)`.
SERRATE_FUNCTION Vector bytes_between(Vector vector, int begin, int end) {
  SERRATE_UNROLL
  for (int k = 0; k < 4; ++k) {
    vector.words[k] &= low_bits(8 * end - 32 * k) & ~low_bits(8 * begin - 32 * k);
  }
  return vector;
}

/// The vector at any address. It loads the five aligned words from the one that holds `address` on.
SERRATE_FUNCTION Vector unaligned_vector(const Byte* address) {
  const auto skew = static_cast<unsigned>(vector_skew(address) % 4);
  Word words[5];
  SERRATE_UNROLL
  for (Index k = 0; k < 5; ++k) words[k] = load_as<Word>(address - skew + 4 * k);
  Vector vector;
  SERRATE_UNROLL
  for (int k = 0; k < 4; ++k) vector.words[k] = bits_from(words[k], words[k + 1], 8 * skew);
  return vector;
}

/// As `vector_at`, a byte at a time.
SERRATE_FUNCTION Vector edge_vector(Window<const Byte> bytes, Index at) {
  Vector vector{};
  Word* const words = vector.words;
  SERRATE_NO_UNROLL
  for (int k = 0; k < vector_bytes; ++k) {
    const Index position = wrapping_add(at, k);
    const Word byte = is_below(position, bytes.size()) ? bytes.data()[position] : 0;
    SERRATE_UNROLL
    for (int w = 0; w < 3; ++w) words[w] = bits_from(words[w], words[w + 1], 8);
    words[3] = bits_from(words[3], byte, 8);
  }
  return vector;
}

/// As `vector_at`, for a position that is seldom aligned.
SERRATE_FUNCTION Vector skewed_vector_at(Window<const Byte> bytes, Index at) {
  if (at >= 3 && at <= bytes.size() - vector_bytes - 4) return unaligned_vector(bytes.data() + at);
  return edge_vector(bytes, at);
}

/// The bytes from any position `at` on. Those outside the window are 0.
SERRATE_FUNCTION Vector vector_at(Window<const Byte> bytes, Index at) {
  if (at >= 0 && at <= bytes.size() - vector_bytes && vector_skew(bytes.data() + at) == 0) {
    return load_as<Vector>(bytes.data() + at);
  }
  return skewed_vector_at(bytes, at);
}

/// The eight bytes from `at >= 0` on. Those beyond the window are 0.
SERRATE_FUNCTION std::uint64_t uint64_at(Window<const Byte> bytes, Index at) {
#ifdef SERRATE_ON_DEVICE
  const auto skew = static_cast<Index>((reinterpret_cast<std::uintptr_t>(bytes.data()) + at) % 8);
  if (at >= skew && at - skew + 16 <= bytes.size()) {
    const auto* const words = reinterpret_cast<const std::uint64_t*>(bytes.data() + (at - skew));
    return load(words) >> (8 * skew) | load(words + 1) << 1U << (63 - 8 * skew);
  }
#else
  if (at + 8 <= bytes.size()) [[likely]] {
    return load_as<std::uint64_t>(bytes.data() + at);
  }
#endif
  std::uint64_t word = 0;
  SERRATE_NO_UNROLL
  for (Index k = lesser(bytes.size() - at, 8) - 1; k >= 0; --k) word = word << 8U | bytes[at + k];
  return word;
}

/// Whether any of the `count` items from `a` on differs from its twin from `b` on, as `!=` says.
/// Both stretches lie in `items`.
template <class T>
SERRATE_FUNCTION bool items_differ(Window<const T> items, Index a, Index b, Index count) {
  BitsOf<T> any = 0;
#ifdef SERRATE_ON_DEVICE
  constexpr int size = sizeof(T);
  const Window<const Byte> bytes = bytes_of(items.data(), items.size());
  SERRATE_NO_UNROLL
  for (Index at = 0; at < count * size; at += vector_bytes) {
    const auto left = static_cast<int>(lesser(count * size - at, vector_bytes));
    const Vector one = bytes_between(skewed_vector_at(bytes, a * size + at), 0, left);
    const Vector other = bytes_between(skewed_vector_at(bytes, b * size + at), 0, left);
    SERRATE_UNROLL
    for (int k = 0; k < 4; ++k) {
      if constexpr (std::is_same_v<T, bool>) {
        any |= nonzero_bytes(one.words[k]) != nonzero_bytes(other.words[k]);
      } else if constexpr (std::is_integral_v<T>) {
        any |= one.words[k] != other.words[k];
      } else if (k < vector_bytes / size) {
        any |= item_of<T>(one, k) != item_of<T>(other, k);
      }
    }
  }
#else
  for (Index k = 0; k < count; ++k) any |= items[a + k] != items[b + k] ? 1 : 0;
#endif
  return any != 0;
}

}  // namespace serrate::detail
