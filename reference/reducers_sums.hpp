// Reference sums. kernels/reducers_sums.hpp says what each computes.
#pragma once

#include <cstdint>
#include <type_traits>

#include <serrate/reference/each_list.hpp>

namespace serrate::detail::reference::reducers {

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
