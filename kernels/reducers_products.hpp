// The parallel kernels of reference/reducers_products.hpp, which has their contracts.
#pragma once

#include <serrate/core/reducer_types.hpp>
#include <serrate/kernels/forward.hpp>

namespace serrate::detail::reducers {

template <class Engine, class Product, class Item>
requires ProductOf<Product, Item>
void prod(Engine& engine, Out<Product> products, In<Item> items, In<Index> offsets, Index lists);

template <class Engine, FloatType Real>
void prod_complex(Engine& engine, Out<Real> products, In<Real> items, In<Index> offsets,
                  Index lists);

}  // namespace serrate::detail::reducers

SERRATE_PUBLISH(reducers, prod)
SERRATE_PUBLISH(reducers, prod_complex)
