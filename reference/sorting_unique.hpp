// Repeated numbers and repeated ranges. Equality is IEEE's: -0 equals +0, and a NaN equals nothing.
#pragma once

#include <map>

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::sorting {

/// Drops each item that equals the one before it in its list. The others replace the front of
/// `items`, and `kept_offsets` bounds their lists. Offsets must not be negative or decrease.
/// [1, 1, 2, 2, 2, 5] with offsets [0, 3, 6] gives [1, 2, 2, 5, 2, 5] and [0, 2, 4].
template <ItemType T>
void unique_ranges(InOut<T> items, In<Index> offsets, Index offset_count, Out<Index> kept_offsets) {
  offset_count = within(offset_count, offsets);
  Index kept = 0;
  if (offset_count > 0) kept_offsets.store(0, kept);
  for (Index i = 0; i + 1 < offset_count; ++i) {
    if (offsets[i + 1] < offsets[i]) return offsets.fault().raise();
    const Window<T> list = items.subspan(offsets[i], distance(offsets[i], offsets[i + 1]));
    T previous{};
    for (Index rank = 0; rank < list.size(); ++rank) {
      const T item = list[rank];
      if (rank == 0 || item != previous) items.store(kept++, item);
      previous = item;
    }
    kept_offsets.store(i + 1, kept);
  }
}

/// Puts empty lists back. The `k`th run of equal `starts` gets `offsets[k]`, if there is one, and
/// slot `lists` gets the last offset. If more than one offset is left over after the runs, those
/// after the first follow, as far as `restored` reaches. Fails if an offset does not fit in `T`.
/// Offsets [0, 2, 3] and starts [0, 0, 4, 6, 6] give [0, 0, 2, 3, 3, 3].
template <IntegerType T>
requires std::is_signed_v<T> Check unique_offsets(Out<T> restored, Index offset_count,
                                                  In<Index> offsets, In<Index> starts,
                                                  Index lists) {
  offset_count = within(offset_count, offsets);
  for (Index i = 0; i < offset_count; ++i) {
    if (!fits_in<T>(offsets[i])) return fail(Error::offset_overflow);
  }
  lists = within(lists, starts);
  Index runs = 0;
  for (Index i = 0; i < lists; ++i) {
    if (i == 0 || starts[i] != starts[i - 1]) ++runs;
    if (runs <= offset_count) restored.store(i, offsets[runs - 1]);
  }
  restored.store(lists, offsets[offset_count - 1]);
  for (Index k = 1; runs + k < offset_count && restored.has(lists + k); ++k) {
    restored.store(lists + k, offsets[runs + k]);
  }
  return pass;
}

}  // namespace serrate::detail::reference::sorting

namespace serrate::detail::reference::numpy_array {

/// Of the first `length - 1` ranges, takes the last that is followed by one of the same size, and
/// says whether the two have equal items; false if there is none. Items [4, 5, 9, 4, 5] in ranges
/// [0,2), [2,3) and [3,5), with length 4, give true. On a GPU it blocks if there are more than 32
/// ranges.
template <ItemType T>
void subrange_equal(In<T> items, In<Index> starts, In<Index> stops, Index length, Out<bool> equal) {
  std::map<Index, Index> start_by_size;  // Of the later ranges.
  for (Index i = within(greater(length, 1) - 1, starts, stops) - 1; i >= 0; --i) {
    const Index size = wrapping_subtract(stops[i], starts[i]);
    const auto [later, is_new] = start_by_size.emplace(size, starts[i]);
    if (is_new) continue;
    const Window<const T> a = items.subspan(starts[i], size);
    const Window<const T> b = items.subspan(later->second, size);
    Index same = 0;
    while (same < a.size() && same < b.size() && a[same] == b[same]) ++same;
    return equal.store(0, same == a.size());
  }
  equal.store(0, false);
}

}  // namespace serrate::detail::reference::numpy_array

SERRATE_PUBLISH_REFERENCE(sorting, unique_ranges)
SERRATE_PUBLISH_REFERENCE(sorting, unique_offsets)
SERRATE_PUBLISH_REFERENCE(numpy_array, subrange_equal)
