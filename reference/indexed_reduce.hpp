// Reducing and sorting through the missing items of an index, which are the negative ones.
// Offsets must not be negative or decrease, and are not read if there are no lists.
#pragma once

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::indexed_array {

/// Drops the missing items from lists: `carry` gets the present items and `next_offsets` their
/// `lists + 1` offsets from 0. `next_index` leads from each position of a list to its place in
/// `carry`, or is -1; other slots are not written. Index [7, -1, 2, -2, 4] and offsets
/// [0, 2, 2, 5] give carry [7, 2, 4], offsets [0, 1, 1, 3] and index [0, -1, 1, -1, 2].
template <OffsetType Offset>
void reduce_next(Out<Index> carry, Out<Index> next_offsets, Out<Index> next_index, In<Offset> index,
                 In<Index> offsets, Index lists) {
  lists = lists_within(lists, offsets);
  Index kept = 0;
  next_offsets.store(0, kept);
  for (Index i = 0; i < lists; ++i) {
    const Index start = offsets[i];
    if (offsets[i + 1] < start) return offsets.fault().raise();
    const Window<const Offset> list = index.subspan(start, distance(start, offsets[i + 1]));
    for (Index rank = 0; rank < list.size(); ++rank) {
      const Index item = list[rank];
      next_index.store(start + rank, item < 0 ? -1 : kept);
      if (item >= 0) carry.store(kept++, item);
    }
    next_offsets.store(i + 1, kept);
  }
}

/// For each present item, the number of missing ones before it: [-1, 4, -1, 0, 1] gives [1, 2, 2].
template <OffsetType Offset>
void reduce_next_nonlocal_nextshifts(Out<Index> next_shifts, In<Offset> index, Index length) {
  length = within(length, index);
  Index missing = 0;
  for (Index i = 0; i < length; ++i) {
    if (is_missing(index[i])) {
      ++missing;
    } else {
      next_shifts.store(i - missing, missing);
    }
  }
}

/// For each present item, its entry in `shifts` plus the number of missing items before it.
/// Index [-1, 4, -1, 0] and shifts [10, 20, 30, 40] give [21, 42].
template <OffsetType Offset>
void reduce_next_nonlocal_nextshifts_fromshifts(Out<Index> next_shifts, In<Offset> index,
                                                Index length, In<Index> shifts) {
  length = within(length, index);
  Index missing = 0;
  for (Index i = 0; i < length; ++i) {
    if (is_missing(index[i])) {
      ++missing;
    } else {
      next_shifts.store(i - missing, wrapping_add(shifts[i], missing));
    }
  }
}

/// For each missing item of each list, its position less the list's entry in `starts`.
/// Index [-1, 0, 1, -1, -1], offsets [0, 2, 5] and starts [0, 2] give [0, 1, 2].
template <OffsetType Offset>
void index_of_nulls(Out<Index> nulls, In<Offset> index, In<Index> offsets, Index lists,
                    In<Index> starts) {
  lists = lists_within(lists, offsets);
  Index found = 0;
  for (Index i = 0; i < lists; ++i) {
    const Index start = offsets[i];
    if (offsets[i + 1] < start) return offsets.fault().raise();
    const Window<const Offset> list = index.subspan(start, distance(start, offsets[i + 1]));
    for (Index rank = 0; rank < list.size(); ++rank) {
      if (is_missing(list[rank])) nulls.store(found++, wrapping_subtract(start + rank, starts[i]));
    }
  }
}

/// Gives each list of `offsets` the positions of its list in `next_offsets`, clipped or padded with
/// -1; other slots are not written, and `starts` is not read.
/// Offsets [0, 2, 5] and next offsets [0, 1, 3] give [0, -1, 1, 2, -1].
inline void local_preparenext(Out<Index> carry, In<Index> /*starts*/, In<Index> offsets,
                              In<Index> next_offsets, Index lists) {
  lists = lists_within(lists_within(lists, offsets), next_offsets);
  for (Index i = 0; i < lists; ++i) {
    const Window<Index> list = carry.subspan(offsets[i], distance(offsets[i], offsets[i + 1]));
    Index next = next_offsets[i];
    for (Index rank = 0; rank < list.size(); ++rank) {
      list.store(rank, next < next_offsets[i + 1] ? next++ : -1);
    }
  }
}

}  // namespace serrate::detail::reference::indexed_array

SERRATE_PUBLISH_REFERENCE(indexed_array, reduce_next)
SERRATE_PUBLISH_REFERENCE(indexed_array, reduce_next_nonlocal_nextshifts)
SERRATE_PUBLISH_REFERENCE(indexed_array, reduce_next_nonlocal_nextshifts_fromshifts)
SERRATE_PUBLISH_REFERENCE(indexed_array, index_of_nulls)
SERRATE_PUBLISH_REFERENCE(indexed_array, local_preparenext)
