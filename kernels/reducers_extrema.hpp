// The parallel kernels of reference/reducers_extrema.hpp, which has their contracts.
#pragma once

#include <type_traits>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::reducers {

template <class Engine, NumberType Item>
void max(Engine& engine, Out<Item> extrema, In<Item> items, In<Index> offsets, Index lists,
         std::type_identity_t<Item> identity);

template <class Engine, NumberType Item>
void min(Engine& engine, Out<Item> extrema, In<Item> items, In<Index> offsets, Index lists,
         std::type_identity_t<Item> identity);

template <class Engine, NumberType Item>
void argmax(Engine& engine, Out<Index> positions, In<Item> items, In<Index> offsets,
            In<Index> starts, Index lists);

template <class Engine, NumberType Item>
void argmin(Engine& engine, Out<Index> positions, In<Item> items, In<Index> offsets,
            In<Index> starts, Index lists);

}  // namespace serrate::detail::reducers

SERRATE_PUBLISH(reducers, max)
SERRATE_PUBLISH(reducers, min)
SERRATE_PUBLISH(reducers, argmax)
SERRATE_PUBLISH(reducers, argmin)
