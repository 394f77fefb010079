// The product of each list. kernels/reducers_counts.hpp says how reducers take their lists.
#pragma once

#include <serrate/core/reducer_types.hpp>
#include <serrate/kernels/forward.hpp>

namespace serrate::detail::reducers {

/// The product of each list's items, each converted to `Product` first. [[2, 3], []] gives [6, 1].
/// Integer products wrap. The floating product of a long list carries its exponent apart, so it
/// does not overflow or underflow on the way, where the reference may; its last bits may differ.
template <class Engine, class Product, class Item>
requires ProductOf<Product, Item>
void prod(Engine& engine, Out<Product> products, In<Item> items, In<Index> offsets, Index lists);

/// (1, 0) times each list's items, with no rescue of infinities; long lists as in `prod`.
/// [[(1, 2), (3, 4)], [], [(inf, 0)]] gives [(-5, 10), (1, 0), (inf, NaN)].
template <class Engine, FloatType Real>
void prod_complex(Engine& engine, Out<Real> products, In<Real> items, In<Index> offsets,
                  Index lists);

}  // namespace serrate::detail::reducers

SERRATE_PUBLISH(reducers, prod)
SERRATE_PUBLISH(reducers, prod_complex)
