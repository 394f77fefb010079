// Reducers that count items or test them against zero.
//
// In every reducer, list `i` is the items from `offsets[i]` up to `offsets[i + 1]`, and is empty if
// those decrease. Complex items are (re, im) pairs, which the offsets count. No reducer has an
// error of its own.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::reducers {

/// The length of each list, negative where the offsets decrease. [0, 3, 3, 5] gives [3, 0, 2].
template <class Engine>
void count(Engine& engine, Out<Index> counts, In<Index> offsets, Index lists);

/// How many items of each list are not zero. NaN is not zero, and -0 is.
/// [[1, 0, NaN], [], [-0]] gives [2, 0, 0].
template <class Engine, ItemType Item>
void countnonzero(Engine& engine, Out<Index> counts, In<Item> items, In<Index> offsets,
                  Index lists);

/// How many items of each list have a part that is not zero. [[(0, 1), (0, 0)]] gives [1].
template <class Engine, FloatType Real>
void countnonzero_complex(Engine& engine, Out<Index> counts, In<Real> items, In<Index> offsets,
                          Index lists);

/// How many items of each list are true. [[true, false, true], []] gives [2, 0].
template <class Engine>
void sum_int64_bool(Engine& engine, Out<Index> counts, In<bool> items, In<Index> offsets,
                    Index lists);

/// As `sum_int64_bool`, modulo 2^32.
template <class Engine>
void sum_int32_bool(Engine& engine, Out<std::int32_t> counts, In<bool> items, In<Index> offsets,
                    Index lists);

/// Whether any item of each list is not zero. [[0, 2], [], [0]] gives [true, false, false].
template <class Engine, ItemType Item>
void sum_bool(Engine& engine, Out<bool> answers, In<Item> items, In<Index> offsets, Index lists);

/// As `sum_bool`; an item is zero if both its parts are.
template <class Engine, FloatType Real>
void sum_bool_complex(Engine& engine, Out<bool> answers, In<Real> items, In<Index> offsets,
                      Index lists);

/// Whether no item of each list is zero. [[0, 2], [], [3]] gives [false, true, true].
template <class Engine, ItemType Item>
void prod_bool(Engine& engine, Out<bool> answers, In<Item> items, In<Index> offsets, Index lists);

/// As `prod_bool`; an item is zero if both its parts are.
template <class Engine, FloatType Real>
void prod_bool_complex(Engine& engine, Out<bool> answers, In<Real> items, In<Index> offsets,
                       Index lists);

}  // namespace serrate::detail::reducers

SERRATE_PUBLISH(reducers, count)
SERRATE_PUBLISH(reducers, countnonzero)
SERRATE_PUBLISH(reducers, countnonzero_complex)
SERRATE_PUBLISH(reducers, sum_int64_bool)
SERRATE_PUBLISH(reducers, sum_int32_bool)
SERRATE_PUBLISH(reducers, sum_bool)
SERRATE_PUBLISH(reducers, sum_bool_complex)
SERRATE_PUBLISH(reducers, prod_bool)
SERRATE_PUBLISH(reducers, prod_bool_complex)
