// The greatest or least item of each list, or its position. -0 and +0 tie.
// kernels/reducers_counts.hpp says how reducers take their lists.
#pragma once

#include <type_traits>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::reducers {

/// The greatest of `identity` and each list's items, skipping NaN items. On a tie `identity` wins,
/// then the earliest item. [[NaN, 2], [-0, +0], []] with identity -inf gives [2, -0, -inf].
template <class Engine, NumberType Item>
void max(Engine& engine, Out<Item> extrema, In<Item> items, In<Index> offsets, Index lists,
         std::type_identity_t<Item> identity);

/// As `max`, for the least.
template <class Engine, NumberType Item>
void min(Engine& engine, Out<Item> extrema, In<Item> items, In<Index> offsets, Index lists,
         std::type_identity_t<Item> identity);

/// The position in `items` of the earliest greatest item of each list, skipping NaN items. A list
/// of nothing but NaN gives its first position, and an empty list -1. `starts` is not read.
/// [[NaN, 9], [1, NaN, 4, 4], [NaN, NaN], []] gives [1, 4, 6, -1].
template <class Engine, NumberType Item>
void argmax(Engine& engine, Out<Index> positions, In<Item> items, In<Index> offsets,
            In<Index> starts, Index lists);

/// As `argmax`, for the least.
template <class Engine, NumberType Item>
void argmin(Engine& engine, Out<Index> positions, In<Item> items, In<Index> offsets,
            In<Index> starts, Index lists);

}  // namespace serrate::detail::reducers

SERRATE_PUBLISH(reducers, max)
SERRATE_PUBLISH(reducers, min)
SERRATE_PUBLISH(reducers, argmax)
SERRATE_PUBLISH(reducers, argmin)
