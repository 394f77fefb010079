// Sums of powers of each list's items. Items become doubles first, and every operation is rounded.
// The terms are added as by `sum`. reducers_counts.hpp says how reducers take their lists.
#pragma once

#include <cmath>

#include <serrate/reference/each_list.hpp>

namespace serrate::detail::reference::reducers {

/// Sums `term(item as a double, number of its list)` over each list.
template <class Item, class Term>
void sum_terms(Out<double> sums, In<Item> items, In<Index> offsets, Index lists, const Term& term) {
  reduce_each_list(sums, items, offsets, lists, [&](Window<const Item> list, Index i) {
    double total = 0;
    for (Index k = 0; k < list.size(); ++k) total += term(static_cast<double>(list[k]), i);
    return total;
  });
}

/// The sum of the squares of each list's items. [[1, -2], []] gives [5, 0].
template <ItemType Item>
void sumofsquares(Out<double> sums, In<Item> items, In<Index> offsets, Index lists) {
  sum_terms(sums, items, offsets, lists,
            [](double item, Index /*i*/) { return rounded_product(item, item); });
}

/// The sum of `(item - means[i])^2` over each list `i`; 0 for an empty one, whatever its mean.
/// [[1, 5], []] with means [3, NaN] gives [8, 0].
template <ItemType Item>
void centered_sumofsquares(Out<double> sums, In<Item> items, In<Index> offsets, Index lists,
                           In<double> means) {
  sum_terms(sums, items, offsets, within(lists, means), [&](double item, Index i) {
    return rounded_product(item - means[i], item - means[i]);
  });
}

/// The sum of `item^exponent` over each list, by repeated squaring; by the space's own `pow` if the
/// exponent is negative. [[NaN, 0], [2, 4]] gives [2, 2] for 0, and [NaN, 0.75] for -1.
template <ItemType Item>
void sumofpowers(Out<double> sums, In<Item> items, In<Index> offsets, Index lists, Index exponent) {
  sum_terms(sums, items, offsets, lists, [&](double item, Index /*i*/) {
    if (exponent < 0) return std::pow(item, static_cast<double>(exponent));
    double power = 1;
    for (Index bits = exponent; bits != 0; bits /= 2) {
      if (bits % 2 != 0) power = rounded_product(power, item);
      item *= item;
    }
    return power;
  });
}

}  // namespace serrate::detail::reference::reducers

SERRATE_PUBLISH_REFERENCE(reducers, sumofsquares)
SERRATE_PUBLISH_REFERENCE(reducers, centered_sumofsquares)
SERRATE_PUBLISH_REFERENCE(reducers, sumofpowers)
