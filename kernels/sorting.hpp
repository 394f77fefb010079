// Sorting the numbers of each list. NaNs come first in both directions and tie, as -0 and +0 do.
// Tied items keep their order, also when descending, whatever `stable` says.
#pragma once

#include <serrate/core/sort_types.hpp>
#include <serrate/kernels/forward.hpp>

namespace serrate::detail::sorting {

/// Sorts each list within its span. Offsets are capped at `length`, and must not be negative or
/// decrease. Items before the first list are copied; slots after the last are not written.
/// [9, 3, 1, 2, 8, 7, 5] with offsets [1, 4, 6] gives [9, 1, 2, 3, 7, 8, _]. Blocks.
template <class Engine, ItemType T>
void sort(Engine& engine, Out<T> sorted, In<T> items, Index length, In<Index> offsets,
          Index offset_count, bool ascending, bool stable);

/// As `sort`, but stores where each item was, counted from its list's start. Slots outside the
/// lists get their own position. The same example gives [0, 1, 2, 0, 1, 0, 6]. Blocks.
template <class Engine, ItemType T, SortOffsetType Offset>
void argsort(Engine& engine, Out<Index> ranks, In<T> items, Index length, In<Offset> offsets,
             Index offset_count, bool ascending, bool stable);

}  // namespace serrate::detail::sorting

SERRATE_PUBLISH(sorting, sort)
SERRATE_PUBLISH(sorting, argsort)
