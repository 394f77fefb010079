// Python's `start:stop:step` applied to every list. A bound of `none` is an omitted one, and a step
// of 0 keeps nothing.
#pragma once

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::list_array {

/// What a range keeps of one list: `count` items, from rank `first` on.
struct KeptRange {
  Index first;
  Index count;
};

inline KeptRange apply_range(Index size, Index start, Index stop, Index step) {
  if (size <= 0 || step == 0) return {0, 0};
  const Index low = step > 0 ? 0 : -1;
  const Index high = step > 0 ? size : size - 1;
  const auto resolve = [=](Index bound, Index omitted) {
    return bound == none ? omitted : clamp(from_end_if_negative(bound, size), low, high);
  };
  const Index first = resolve(start, step > 0 ? low : high);
  const Index end = resolve(stop, step > 0 ? high : low);
  if (step > 0) return {first, first < end ? 1 + (end - first - 1) / step : 0};
  return {first, first > end ? 1 + (end - first + 1) / step : 0};
}

/// How many items the range keeps of all lists.
/// Lists [10,15), [7,7) and [0,2) with `::-2` give [4].
template <OffsetType Offset>
void getitem_next_range_carrylength(Out<Index> total, In<Offset> starts, In<Offset> stops,
                                    Index lists, Index start, Index stop, Index step) {
  lists = within(lists, starts, stops);
  Index sum = 0;
  for (Index i = 0; i < lists; ++i) {
    sum = wrapping_add(sum, apply_range(list_size(starts[i], stops[i]), start, stop, step).count);
  }
  total.store(0, sum);
}

/// The positions of the items that the range keeps, and their offsets, which must fit `Offset`.
/// Lists [10,15), [7,7) and [0,2) with `::-2` give offsets [0, 3, 3, 4] and carry [14, 12, 10, 1].
template <OffsetType Offset>
Check getitem_next_range(Out<Offset> offsets, Out<Index> carry, In<Offset> starts, In<Offset> stops,
                         Index lists, Index start, Index stop, Index step) {
  lists = within(lists, starts, stops);
  Index slot = 0;
  Index total = 0;
  offsets.store(0, slot);
  for (Index i = 0; i < lists; ++i) {
    const KeptRange kept = apply_range(list_size(starts[i], stops[i]), start, stop, step);
    const Window<Index> list = carry.subspan(slot, kept.count);
    for (Index k = 0; k < list.size(); ++k) {
      list.store(k, wrapping_add(starts[i], kept.first + k * step));
    }
    slot += list.size();
    offsets.store(i + 1, slot);
    total = wrapping_add(total, kept.count);
  }
  return check_fit<Offset>(total);
}

/// The last offset less the first, or 0 if there are no lists. Offsets [1, 3, 3, 4] give [3].
template <OffsetType Offset>
void getitem_next_range_counts(Out<Index> total, In<Offset> offsets, Index lists) {
  total.store(0, lists > 0 ? wrapping_subtract(offsets[lists], offsets[0]) : 0);
}

/// Repeats `advanced[i]` at every position of list `i`; other slots are not written. [7, 8, 9] over
/// offsets [1, 3, 3, 4] gives [_, 7, 7, 9]. Where offsets decrease, the last list wins.
template <OffsetType Offset>
void getitem_next_range_spreadadvanced(Out<Index> new_advanced, In<Index> advanced,
                                       In<Offset> offsets, Index lists) {
  lists = within(lists_within(lists, offsets), advanced);
  for (Index i = 0; i < lists; ++i) {
    const Window<Index> list =
        new_advanced.subspan(offsets[i], distance(offsets[i], offsets[i + 1]));
    for (Index rank = 0; rank < list.size(); ++rank) list.store(rank, advanced[i]);
  }
}

}  // namespace serrate::detail::reference::list_array

SERRATE_PUBLISH_REFERENCE(list_array, getitem_next_range_carrylength)
SERRATE_PUBLISH_REFERENCE(list_array, getitem_next_range)
SERRATE_PUBLISH_REFERENCE(list_array, getitem_next_range_counts)
SERRATE_PUBLISH_REFERENCE(list_array, getitem_next_range_spreadadvanced)
