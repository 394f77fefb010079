// Arithmetic on input values. It wraps, since no input may cause undefined behaviour.
#pragma once

#include <concepts>
#include <limits>

#include <serrate/core/macros.hpp>
#include <serrate/core/types.hpp>

namespace serrate::detail {

SERRATE_FUNCTION constexpr Index wrapping_add(Index a, Index b) {
  return static_cast<Index>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

SERRATE_FUNCTION constexpr Index wrapping_subtract(Index a, Index b) {
  return static_cast<Index>(static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b));
}

SERRATE_FUNCTION constexpr Index wrapping_multiply(Index a, Index b) {
  return static_cast<Index>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
}

template <class T>
SERRATE_FUNCTION constexpr T lesser(T a, std::type_identity_t<T> b) {
  return b < a ? b : a;
}

template <class T>
SERRATE_FUNCTION constexpr T greater(T a, std::type_identity_t<T> b) {
  return a < b ? b : a;
}

SERRATE_FUNCTION constexpr Index clamp(Index value, Index low, Index high) {
  return lesser(greater(value, low), high);
}

/// `count / divisor` rounded up, for `count >= 0` and `divisor > 0`.
SERRATE_FUNCTION constexpr Index divide_up(Index count, Index divisor) {
  return count / divisor + (count % divisor != 0 ? 1 : 0);
}

/// Whether `0 <= position < size`, for `size >= 0`.
SERRATE_FUNCTION constexpr bool is_below(Index position, Index size) {
  return static_cast<std::uint64_t>(position) < static_cast<std::uint64_t>(size);
}

/// A list's length taken in its offset type and then widened, so that a reversed uint32 list is
/// nearly 2^32 long. `wrapping_subtract(stop, start)` is the length widened first.
template <OffsetType Offset>
SERRATE_FUNCTION constexpr Index list_size(Offset start, Offset stop) {
  return static_cast<Offset>(wrapping_subtract(stop, start));
}

/// Whether a signed type holds `value`.
template <std::signed_integral T>
SERRATE_FUNCTION constexpr bool fits_in(Index value) {
  return static_cast<T>(value) == value;
}

/// Whether offsets or indices of this type can end up too small for a result.
template <OffsetType Offset>
inline constexpr bool is_narrow = sizeof(Offset) < sizeof(Index);

template <OffsetType Offset>
inline constexpr Index highest_offset = std::numeric_limits<Offset>::max();

/// The number of positions from `begin` up to `end`: 0 if reversed, and at most 2^63 - 1.
SERRATE_FUNCTION constexpr Index distance(Index begin, Index end) {
  const Index size = wrapping_subtract(end, begin);
  return end <= begin ? 0 : (size < 0 ? INT64_MAX : size);
}

/// Whether a list of `size` items, which may be negative, has an item at `rank`.
SERRATE_FUNCTION constexpr bool has_rank(Index rank, Index size) {
  return rank >= 0 && rank < size;
}

/// Whether an item of an index stands for a missing value.
SERRATE_FUNCTION constexpr bool is_missing(Index item) { return item < 0; }

SERRATE_FUNCTION constexpr Index from_end_if_negative(Index index, Index size) {
  return wrapping_add(index, size & (index >> 63));  // No branch, so that loops use vectors.
}

}  // namespace serrate::detail
