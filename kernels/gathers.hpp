// The parallel kernels of reference/gathers.hpp, which has their contracts.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::gathers {

template <class Engine, IntegerType Item>
void copy_items(Engine& engine, Out<Item> out, In<Item> items, Index length);

template <class Engine, IntegerType Item>
void gather(Engine& engine, Out<Item> out, In<Item> items, In<Index> index, Index length,
            Index shift, bool zero_outside);

template <class Engine, IntegerType Item>
void gather_joined(Engine& engine, Out<Item> out, In<Item> left, Index left_size, In<Item> right,
                   Index right_size, In<Index> index, Index length);

template <class Engine, IntegerType Item>
void join_items(Engine& engine, Out<Item> out, In<Index> new_offsets, In<Item> left,
                In<Index> left_offsets, In<Item> right, In<Index> right_offsets, Index lists);

template <class Engine, IntegerType Item>
void choose(Engine& engine, Out<Item> out, In<std::int8_t> mask, In<Item> if_set, In<Item> if_clear,
            Index length);

}  // namespace serrate::detail::gathers

SERRATE_PUBLISH(gathers, copy_items)
SERRATE_PUBLISH(gathers, gather)
SERRATE_PUBLISH(gathers, gather_joined)
SERRATE_PUBLISH(gathers, join_items)
SERRATE_PUBLISH(gathers, choose)
