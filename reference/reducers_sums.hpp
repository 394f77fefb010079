// The sum of each list. reducers_counts.hpp says how reducers take their lists.
#pragma once

#include <cstdint>
#include <type_traits>

#include <serrate/reference/each_list.hpp>

namespace serrate::detail::reference::reducers {

/// The sum of each list's items, each converted to `Sum` first. [[1, 2], [], [4]] gives [3, 0, 4].
/// Integer sums wrap. Floating sums start from +0; those of long lists are not taken left to right,
/// so their last bits may differ from the reference's.
template <class Sum, class Item>
requires SumOf<Sum, Item>
void sum(Out<Sum> sums, In<Item> items, In<Index> offsets, Index lists) {
  using Total = std::conditional_t<IntegerType<Sum>, std::uint64_t, Sum>;
  reduce_each_list(sums, items, offsets, lists, [](Window<const Item> list, Index /*i*/) {
    Total total = 0;
    for (Index k = 0; k < list.size(); ++k) total += static_cast<Total>(list[k]);
    return total;
  });
}

/// Sums the real and the imaginary parts as `sum` does. [[(1, 2), (3, NaN)]] gives [(4, NaN)].
template <FloatType Real>
void sum_complex(Out<Real> sums, In<Real> items, In<Index> offsets, Index lists) {
  reduce_each_list(pairs_of(sums), pairs_of(items), offsets, lists, [](auto list, Index /*i*/) {
    Complex<Real> total{0, 0};
    for (Index k = 0; k < list.size(); ++k) total = {total.re + list[k].re, total.im + list[k].im};
    return total;
  });
}

}  // namespace serrate::detail::reference::reducers

SERRATE_PUBLISH_REFERENCE(reducers, sum)
SERRATE_PUBLISH_REFERENCE(reducers, sum_complex)
