// The parallel kernels of reference/reducers_counts.hpp, which has their contracts.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::reducers {

template <class Engine>
void count(Engine& engine, Out<Index> counts, In<Index> offsets, Index lists);

template <class Engine, ItemType Item>
void countnonzero(Engine& engine, Out<Index> counts, In<Item> items, In<Index> offsets,
                  Index lists);

template <class Engine, FloatType Real>
void countnonzero_complex(Engine& engine, Out<Index> counts, In<Real> items, In<Index> offsets,
                          Index lists);

template <class Engine>
void sum_int64_bool(Engine& engine, Out<Index> counts, In<bool> items, In<Index> offsets,
                    Index lists);

template <class Engine>
void sum_int32_bool(Engine& engine, Out<std::int32_t> counts, In<bool> items, In<Index> offsets,
                    Index lists);

template <class Engine, ItemType Item>
void sum_bool(Engine& engine, Out<bool> answers, In<Item> items, In<Index> offsets, Index lists);

template <class Engine, FloatType Real>
void sum_bool_complex(Engine& engine, Out<bool> answers, In<Real> items, In<Index> offsets,
                      Index lists);

template <class Engine, ItemType Item>
void prod_bool(Engine& engine, Out<bool> answers, In<Item> items, In<Index> offsets, Index lists);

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
