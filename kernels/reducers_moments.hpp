// The parallel kernels of reference/reducers_moments.hpp, which has their contracts.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::reducers {

template <class Engine, ItemType Item>
void sumofsquares(Engine& engine, Out<double> sums, In<Item> items, In<Index> offsets, Index lists);

template <class Engine, ItemType Item>
void centered_sumofsquares(Engine& engine, Out<double> sums, In<Item> items, In<Index> offsets,
                           Index lists, In<double> means);

template <class Engine, ItemType Item>
void sumofpowers(Engine& engine, Out<double> sums, In<Item> items, In<Index> offsets, Index lists,
                 Index exponent);

}  // namespace serrate::detail::reducers

SERRATE_PUBLISH(reducers, sumofsquares)
SERRATE_PUBLISH(reducers, centered_sumofsquares)
SERRATE_PUBLISH(reducers, sumofpowers)
