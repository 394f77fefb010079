// The product of each list. reducers_counts.hpp says how reducers take their lists.
#pragma once

#include <cstdint>
#include <type_traits>

#include <serrate/reference/each_list.hpp>

namespace serrate::detail::reference::reducers {

/// The product of each list's items, each converted to `Product` first. [[2, 3], []] gives [6, 1].
/// Integer products wrap. The floating product of a long list carries its exponent apart, so it
/// does not overflow or underflow on the way, where the reference may; its last bits may differ.
template <class Product, class Item>
requires ProductOf<Product, Item>
void prod(Out<Product> products, In<Item> items, In<Index> offsets, Index lists) {
  using Total = std::conditional_t<IntegerType<Product>, std::uint64_t, Product>;
  reduce_each_list(products, items, offsets, lists, [](Window<const Item> list, Index /*i*/) {
    Total total = 1;
    for (Index k = 0; k < list.size(); ++k) total *= static_cast<Total>(list[k]);
    return total;
  });
}

/// (1, 0) times each list's items, with no rescue of infinities; long lists as in `prod`.
/// [[(1, 2), (3, 4)], [], [(inf, 0)]] gives [(-5, 10), (1, 0), (inf, NaN)].
template <FloatType Real>
void prod_complex(Out<Real> products, In<Real> items, In<Index> offsets, Index lists) {
  reduce_each_list(pairs_of(products), pairs_of(items), offsets, lists, [](auto list, Index /*i*/) {
    Complex<Real> total{1, 0};
    for (Index k = 0; k < list.size(); ++k) {
      const Complex<Real> item = list[k];
      total = {rounded_product(total.re, item.re) - rounded_product(total.im, item.im),
               rounded_product(total.re, item.im) + rounded_product(total.im, item.re)};
    }
    return total;
  });
}

}  // namespace serrate::detail::reference::reducers

SERRATE_PUBLISH_REFERENCE(reducers, prod)
SERRATE_PUBLISH_REFERENCE(reducers, prod_complex)
