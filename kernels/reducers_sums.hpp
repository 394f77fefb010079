// The sum of each list. kernels/reducers_counts.hpp says how reducers take their lists.
#pragma once

#include <serrate/core/reducer_types.hpp>
#include <serrate/kernels/forward.hpp>

namespace serrate::detail::reducers {

/// The sum of each list's items, each converted to `Sum` first. [[1, 2], [], [4]] gives [3, 0, 4].
/// Integer sums wrap. Floating sums start from +0; those of long lists are not taken left to right,
/// so their last bits may differ from the reference's.
template <class Engine, class Sum, class Item>
requires SumOf<Sum, Item>
void sum(Engine& engine, Out<Sum> sums, In<Item> items, In<Index> offsets, Index lists);

/// Sums the real and the imaginary parts as `sum` does. [[(1, 2), (3, NaN)]] gives [(4, NaN)].
template <class Engine, FloatType Real>
void sum_complex(Engine& engine, Out<Real> sums, In<Real> items, In<Index> offsets, Index lists);

}  // namespace serrate::detail::reducers

SERRATE_PUBLISH(reducers, sum)
SERRATE_PUBLISH(reducers, sum_complex)
