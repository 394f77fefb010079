// The parallel kernels of reference/sorting.hpp, which has their contracts.
#pragma once

#include <serrate/core/sort_types.hpp>
#include <serrate/kernels/forward.hpp>

namespace serrate::detail::sorting {

template <class Engine, ItemType T>
void sort(Engine& engine, Out<T> sorted, In<T> items, Index length, In<Index> offsets,
          Index offset_count, bool ascending, bool stable);

template <class Engine, ItemType T, SortOffsetType Offset>
void argsort(Engine& engine, Out<Index> ranks, In<T> items, Index length, In<Offset> offsets,
             Index offset_count, bool ascending, bool stable);

}  // namespace serrate::detail::sorting

SERRATE_PUBLISH(sorting, sort)
SERRATE_PUBLISH(sorting, argsort)
