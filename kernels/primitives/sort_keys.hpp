#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <serrate/core/arithmetic.hpp>

namespace serrate::detail {

/// The unsigned integer as wide as `T`.
template <class T>
using BitsOf = std::conditional_t<
    sizeof(T) == 1, std::uint8_t,
    std::conditional_t<sizeof(T) == 2, std::uint16_t,
                       std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

/// Turns the bits of an item into an unsigned key that ascends in the wanted order. Its type is
/// data, so that one instantiation serves all types of a width, without a branch.
template <class Bits>
class SortKeys {
 public:
  template <ItemType T>
  static SortKeys of(bool ascending) {
    SortKeys keys;
    keys.flip_ = std::is_signed_v<T> ? sign : 0;
    if (!ascending) keys.flip_ = static_cast<Bits>(~keys.flip_);
    if constexpr (std::is_same_v<T, bool>) keys.ceiling_ = 1;
    if constexpr (FloatType<T>) {
      keys.magnitude_ = static_cast<Bits>(~sign);
      keys.infinity_ = std::bit_cast<Bits>(std::numeric_limits<T>::infinity());
    }
    return keys;
  }

  SERRATE_FUNCTION Bits operator()(Bits item) const {
    if constexpr (sizeof(Bits) < sizeof(float)) {
      return static_cast<Bits>(lesser(item, ceiling_) ^ flip_);
    } else {
      // A negative float becomes the two's complement of its magnitude, so -0 meets +0. No number
      // then has the key 0, which NaN gets.
      const Bits magnitude = item & magnitude_;
      const Bits negative = (item & (magnitude_ << 1U) & sign) != 0 ? ~Bits{0} : 0;
      const Bits integer = (item ^ (negative & magnitude_)) - negative;
      return magnitude > infinity_ ? 0 : integer ^ flip_;
    }
  }

 private:
  static constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);

  Bits flip_ = 0;
  Bits ceiling_ = static_cast<Bits>(~Bits{0});
  Bits magnitude_ = 0;
  Bits infinity_ = 0;
};

}  // namespace serrate::detail
