// The loop over lists that all reference reducers share.
#pragma once

#include <serrate/core/reducer_types.hpp>
#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference {

/// Stores `reduce(the list's items, its number)` for each list. A reversed list is empty.
template <class Result, class Item, class Reduce>
void reduce_each_list(Out<Result> results, In<Item> items, In<Index> offsets, Index lists,
                      const Reduce& reduce) {
  lists = lists_within(within(lists, results), offsets);
  for (Index i = 0; i < lists; ++i) {
    results.store(i, reduce(items.subspan(offsets[i], distance(offsets[i], offsets[i + 1])), i));
  }
}

/// A product that no compiler can fuse with the sum that it goes into.
template <FloatType Real>
Real rounded_product(Real a, Real b) {
  const volatile Real product = a * b;
  return product;
}

/// A buffer of floats as its (re, im) pairs.
template <template <class> class Span, FloatType Real>
auto pairs_of(Span<Real> parts) {
  return parts.template as<Complex<Real>>();
}

}  // namespace serrate::detail::reference
