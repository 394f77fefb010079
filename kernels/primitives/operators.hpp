// Operators for `reduce` and `scan`. Any struct with these three members will do; its `State` must
// be trivially copyable and `combine` associative.
#pragma once

#include <serrate/core/arithmetic.hpp>

namespace serrate::detail {

/// Addition that wraps.
struct Add {
  using State = Index;
  SERRATE_FUNCTION static State neutral() { return 0; }
  SERRATE_FUNCTION static State combine(State a, State b) { return wrapping_add(a, b); }
};

struct Least {
  using State = Index;
  SERRATE_FUNCTION static State neutral() { return INT64_MAX; }
  SERRATE_FUNCTION static State combine(State a, State b) { return lesser(a, b); }
};

struct Greatest {
  using State = Index;
  SERRATE_FUNCTION static State neutral() { return INT64_MIN; }
  SERRATE_FUNCTION static State combine(State a, State b) { return greater(a, b); }
};

}  // namespace serrate::detail
