// Sorting the numbers of each list. NaNs come first in both directions and tie, as -0 and +0 do.
// Tied items keep their order, also when descending, whatever `stable` says.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include <serrate/core/sort_types.hpp>
#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::sorting {

template <ItemType T>
bool precedes(T a, T b, bool ascending) {
  if constexpr (FloatType<T>) {
    if (std::isnan(a) || std::isnan(b)) return !std::isnan(b);
  }
  return ascending ? a < b : b < a;
}

/// Sorts each list within its span. Offsets are capped at `length`, and must not be negative or
/// decrease. Items before the first list are copied; slots after the last are not written.
/// [9, 3, 1, 2, 8, 7, 5] with offsets [1, 4, 6] gives [9, 1, 2, 3, 7, 8, _]. On a GPU it blocks.
template <ItemType T>
void sort(Out<T> sorted, In<T> items, Index length, In<Index> offsets, Index offset_count,
          bool ascending, bool /*stable*/) {
  offset_count = within(offset_count, offsets);
  Index start = 0;
  for (Index i = 0; i < offset_count; ++i) {
    const Index stop = within(capped(offsets[i], greater(length, 0)), sorted, items);
    if (stop < start || offsets[i] < 0) return offsets.fault().raise();
    for (Index at = start; at < stop; ++at) sorted.store(at, items[at]);
    if (i > 0) {
      std::stable_sort(sorted.data() + start, sorted.data() + stop,
                       [ascending](T a, T b) { return precedes(a, b, ascending); });
    }
    start = stop;
  }
}

/// Sorts the `ranks` of one list by its items.
template <ItemType T>
void rank_list(Window<Index> ranks, Window<const T> list, bool ascending) {
  std::iota(ranks.data(), ranks.data() + list.size(), Index{0});
  std::stable_sort(ranks.data(), ranks.data() + list.size(),
                   [&](Index a, Index b) { return precedes(list[a], list[b], ascending); });
}

/// As `sort`, but stores where each item was, counted from its list's start. Slots outside the
/// lists get their own position. The same example gives [0, 1, 2, 0, 1, 0, 6]. On a GPU it blocks.
template <ItemType T, SortOffsetType Offset>
void argsort(Out<Index> ranks, In<T> items, Index length, In<Offset> offsets, Index offset_count,
             bool ascending, bool /*stable*/) {
  length = within(length, ranks);
  offset_count = within(offset_count, offsets);
  for (Index at = 0; at < length; ++at) ranks.store(at, at);
  for (Index i = 0; i + 1 < offset_count; ++i) {
    const Index start = capped(offsets[i], length);
    const Index stop = capped(offsets[i + 1], length);
    if (start < 0 || stop < start) return offsets.fault().raise();
    rank_list(ranks.subspan(start, stop - start), items.subspan(start, stop - start), ascending);
  }
}

}  // namespace serrate::detail::reference::sorting

SERRATE_PUBLISH_REFERENCE(sorting, sort)
SERRATE_PUBLISH_REFERENCE(sorting, argsort)
