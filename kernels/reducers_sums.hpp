// The parallel kernels of reference/reducers_sums.hpp, which has their contracts.
#pragma once

#include <serrate/core/reducer_types.hpp>
#include <serrate/kernels/forward.hpp>

namespace serrate::detail::reducers {

template <class Engine, class Sum, class Item>
requires SumOf<Sum, Item>
void sum(Engine& engine, Out<Sum> sums, In<Item> items, In<Index> offsets, Index lists);

template <class Engine, FloatType Real>
void sum_complex(Engine& engine, Out<Real> sums, In<Real> items, In<Index> offsets, Index lists);

}  // namespace serrate::detail::reducers

SERRATE_PUBLISH(reducers, sum)
SERRATE_PUBLISH(reducers, sum_complex)
