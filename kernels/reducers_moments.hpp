// Sums of powers of each list's items. Items become doubles first, and every operation is rounded.
// The terms are added as by `sum`. kernels/reducers_counts.hpp says how reducers take their lists.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::reducers {

/// The sum of the squares of each list's items. [[1, -2], []] gives [5, 0].
template <class Engine, ItemType Item>
void sumofsquares(Engine& engine, Out<double> sums, In<Item> items, In<Index> offsets, Index lists);

/// The sum of `(item - means[i])^2` over each list `i`; 0 for an empty one, whatever its mean.
/// [[1, 5], []] with means [3, NaN] gives [8, 0].
template <class Engine, ItemType Item>
void centered_sumofsquares(Engine& engine, Out<double> sums, In<Item> items, In<Index> offsets,
                           Index lists, In<double> means);

/// The sum of `item^exponent` over each list, by repeated squaring; by the space's own `pow` if the
/// exponent is negative. [[NaN, 0], [2, 4]] gives [2, 2] for 0, and [NaN, 0.75] for -1.
template <class Engine, ItemType Item>
void sumofpowers(Engine& engine, Out<double> sums, In<Item> items, In<Index> offsets, Index lists,
                 Index exponent);

}  // namespace serrate::detail::reducers

SERRATE_PUBLISH(reducers, sumofsquares)
SERRATE_PUBLISH(reducers, centered_sumofsquares)
SERRATE_PUBLISH(reducers, sumofpowers)
