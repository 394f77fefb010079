// Counting the tuples of a list, exactly.
//
// A member's depth is how far it lies below the last position that it can take. Depths never grow
// along a tuple, and `count_tuples(x, k)` sequences of `k` depths stay below `x`. So a tuple of
// depths x[0], ..., x[n-1] is followed in its list by
//     count_tuples(x[0], n) + count_tuples(x[1], n - 1) + ... + count_tuples(x[n-1], 1)
// later ones, whatever the list's length, and taking each term as large as it can be inverts that.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/common/operators.hpp>

namespace serrate::detail {

/// A number of tuples. All beyond an `Index` are `too_many`.
using TupleCount = std::uint64_t;

/// `x (x + 1) ... (x + factors - 1)`, which is `count_tuples(x, factors)` times `factors!`.
template <int factors, class Unsigned>
SERRATE_FUNCTION constexpr Unsigned rising_product(Unsigned x) {
  Unsigned product = 1;
  for (int k = 0; k < factors; ++k) product *= x + k;
  return product;
}

/// `count_tuples` for any arguments, in at most 34 steps: by then it has too many.
SERRATE_FUNCTION TupleCount count_tuples_stepwise(Index depths, Index width) {
  if (depths == 0) return 0;
  const auto steps = static_cast<TupleCount>(lesser(depths - 1, width));
  const auto larger = static_cast<TupleCount>(greater(depths - 1, width));
  TupleCount count = 1;
  for (TupleCount step = 1; step <= steps && count < too_many; ++step) {
    const TupleCount factor = larger + step;
    if ((count | factor) >> 32U == 0) {
      count = count * factor / step;
    } else if (count / step > too_many / factor) {
      count = too_many;
    } else {
      count = count / step * factor + count % step * factor / step;
    }
  }
  return lesser(count, too_many);
}

/// The binomial coefficient of `depths - 1 + width` over `width`, for `depths >= 0`, `width >= 1`.
SERRATE_FUNCTION TupleCount count_tuples(Index depths, Index width) {
  const auto x = static_cast<TupleCount>(depths);
  if (width == 2 && x >> 31U == 0) return rising_product<2>(x) / 2;
  if (width == 3 && x >> 20U == 0) return rising_product<3>(x) / 6;
  if (width == 4 && x >> 15U == 0) return rising_product<4>(x) / 24;
  return count_tuples_stepwise(depths, width);
}

/// Which tuples are wanted.
struct TupleKind {
  Index width;  ///< At least 1.
  Index gap;    ///< The least step from one member to the next: 0 with replacement, else 1.

  [[nodiscard]] SERRATE_FUNCTION TupleCount count(Index list_size) const {
    const Index reserved = gap * (width - 1);
    return count_tuples(greater(list_size, reserved) - reserved, width);
  }
};

}  // namespace serrate::detail
