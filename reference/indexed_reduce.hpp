// Reference kernels for reducing through missing items. kernels/indexed_reduce.hpp says what each
// computes.
#pragma once

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::indexed_array {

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
