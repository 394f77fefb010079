// Numbers whose kind is known at run time, so that one kernel converts between all kinds.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <serrate/arrays/detail/node.hpp>

namespace serrate::detail::arrays {

/// Returns `visit(T{})` for the type of a leaf. A bool or a character is its byte.
template <class Visit>
SERRATE_FUNCTION auto with_number(Kind kind, const Visit& visit) {
  // NOLINTBEGIN(bugprone-branch-clone): their types differ
  switch (kind) {
    case Kind::int8:
      return visit(std::int8_t{});
    case Kind::int16:
      return visit(std::int16_t{});
    case Kind::int32:
      return visit(std::int32_t{});
    case Kind::int64:
      return visit(std::int64_t{});
    case Kind::uint16:
      return visit(std::uint16_t{});
    case Kind::uint32:
      return visit(std::uint32_t{});
    case Kind::uint64:
      return visit(std::uint64_t{});
    case Kind::float32:
      return visit(float{});
    case Kind::float64:
      return visit(double{});
    default:
      return visit(std::uint8_t{});
  }
  // NOLINTEND(bugprone-branch-clone)
}

struct AnyNumber {
  double real;
  std::uint64_t bits;  ///< Of an integer.
};

struct AnyNumbers {
  Kind kind;
  void* data;

  [[nodiscard]] SERRATE_FUNCTION AnyNumber load(Index i) const {
    const void* const items = data;
    return with_number(kind, [=](auto zero) {
      using T = decltype(zero);
      const T value = static_cast<const T*>(items)[i];
      AnyNumber number{static_cast<double>(value), 0};
      if constexpr (std::is_integral_v<T>) number.bits = static_cast<std::uint64_t>(value);
      return number;
    });
  }

  /// Rounds a real. Only an integer may be stored as an integer. False if it does not fit, as for a
  /// finite number that becomes infinite.
  [[nodiscard]] SERRATE_FUNCTION bool store(Index i, AnyNumber number) const {
    void* const items = data;
    return with_number(kind, [=](auto zero) {
      using T = decltype(zero);
      T& item = static_cast<T*>(items)[i];
      item = std::is_integral_v<T> ? static_cast<T>(number.bits) : static_cast<T>(number.real);
      if constexpr (std::is_integral_v<T>) {
        return static_cast<std::uint64_t>(item) == number.bits &&
               (static_cast<double>(item) < 0) == (number.real < 0);
      } else {
        return std::isinf(item) == std::isinf(number.real);
      }
    });
  }
};

}  // namespace serrate::detail::arrays
