// Operators for `reduce` and `scan`. Any struct with these three members will do; its `State` must
// be trivially copyable and `combine` associative.
#pragma once

#include <cstdint>
#include <limits>

#include <serrate/core/arithmetic.hpp>

namespace serrate::detail {

/// Addition that wraps.
struct Add {
  using State = Index;

  SERRATE_FUNCTION static State neutral() { return 0; }
  SERRATE_FUNCTION static State combine(State a, State b) { return wrapping_add(a, b); }
};

/// Addition of counts that stops at `too_many`, which no `Index` holds.
inline constexpr std::uint64_t too_many = std::uint64_t{1} << 63U;

struct AddCounts {
  using State = std::uint64_t;

  SERRATE_FUNCTION static State neutral() { return 0; }
  SERRATE_FUNCTION static State combine(State a, State b) { return a + lesser(b, too_many - a); }
};

/// Addition of the counts within a tile.
template <class Count>
struct AddFew {
  using State = Count;

  SERRATE_FUNCTION static State neutral() { return 0; }
  SERRATE_FUNCTION static State combine(State a, State b) { return static_cast<Count>(a + b); }
};

struct Least {
  using State = Index;

  SERRATE_FUNCTION static State neutral() { return INT64_MAX; }
  SERRATE_FUNCTION static State combine(State a, State b) { return lesser(a, b); }
};

template <class T = Index>
struct Greatest {
  using State = T;
  static constexpr T lowest = std::numeric_limits<T>::lowest();

  SERRATE_FUNCTION static State neutral() { return lowest; }
  SERRATE_FUNCTION static State combine(State a, State b) { return greater(a, b); }
};

/// The operator for fewer than 2^16 values. Flags are then counted in narrow lanes.
template <class Operator, class Value>
using ForFew = std::conditional_t<std::is_same_v<Operator, Add> && std::is_same_v<Value, bool>,
                                  AddFew<std::uint16_t>, Operator>;

}  // namespace serrate::detail
