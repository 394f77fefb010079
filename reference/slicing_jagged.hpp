// Jagged slices: list `i` of the slice holds the indices for list `i` of the data. The slice's
// lists may be out of order and may overlap.
#pragma once

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::regular_array {

/// Repeats a slice of `size` lists for every list.
/// Offsets [0, 3, 4] for two lists give starts [0, 3, 0, 3] and stops [3, 4, 3, 4].
inline void getitem_jagged_expand(Out<Index> slice_starts, Out<Index> slice_stops,
                                  In<Index> slice_offsets, Index size, Index lists) {
  lists = rows_within(lists, size, slice_starts, slice_stops);
  for (Index i = 0; i < lists; ++i) {
    for (Index k = 0; k < size; ++k) {
      slice_starts.store(i * size + k, slice_offsets[k]);
      slice_stops.store(i * size + k, slice_offsets[k + 1]);
    }
  }
}

}  // namespace serrate::detail::reference::regular_array

namespace serrate::detail::reference::list_array {

/// The sum of the lengths of the slice's lists, negative ones too. [0,2) and [1,4) give [5].
inline void getitem_jagged_carrylen(Out<Index> total, In<Index> slice_starts, In<Index> slice_stops,
                                    Index lists) {
  lists = within(lists, slice_starts, slice_stops);
  Index sum = 0;
  for (Index i = 0; i < lists; ++i) {
    sum = wrapping_add(sum, list_size(slice_starts[i], slice_stops[i]));
  }
  total.store(0, sum);
}

/// The positions of the items that the slice picks, and their offsets. A negative index counts from
/// its list's end. Slices [0,2), [9,9) and [2,3) of index [-1, 0, 1], on lists [4,7), [8,3) and
/// [0,2), give offsets [0, 2, 2, 3] and carry [6, 4, 1]. Of the lists whose slice is not empty,
/// fails at the first where the slice or the list is reversed or stops beyond its content, or where
/// an index is out of range.
template <OffsetType Offset>
Check getitem_jagged_apply(Out<Index> offsets, Out<Index> carry, In<Index> slice_starts,
                           In<Index> slice_stops, Index lists, In<Index> index, Index index_size,
                           In<Offset> starts, In<Offset> stops, Index content_size) {
  lists = within(lists, slice_starts, slice_stops, starts, stops);
  Index slot = 0;
  for (Index i = 0; i < lists; ++i) {
    offsets.store(i, slot);
    const Index begin = slice_starts[i];
    const Index end = slice_stops[i];
    if (begin == end) continue;
    if (end < begin) return fail(Error::slice_stops_before_starts, i);
    if (end > index_size) return fail(Error::slice_beyond_content, i, end);
    const Index start = starts[i];
    const Index stop = stops[i];
    if (stop < start) return fail(Error::stops_before_starts, i);
    if (start != stop && stop > content_size) return fail(Error::stops_beyond_content, i);
    const Index size = wrapping_subtract(stop, start);
    const Window<const Index> picks = index.subspan(begin, distance(begin, end));
    for (Index k = 0; k < picks.size(); ++k) {
      const Index rank = from_end_if_negative(picks[k], size);
      if (!has_rank(rank, size)) return fail(Error::index_out_of_range, i, picks[k]);
      carry.store(slot++, wrapping_add(start, rank));
    }
  }
  offsets.store(lists, slot);
  return pass;
}

/// The offsets of the slice's lists laid end to end from the first one's start. Slices [5,7) and
/// [0,1) give [5, 7, 8]. Fails at the first list whose length is not that of its slice.
template <OffsetType Offset>
Check getitem_jagged_descend(Out<Index> offsets, In<Index> slice_starts, In<Index> slice_stops,
                             Index lists, In<Offset> starts, In<Offset> stops) {
  lists = within(lists, slice_starts, slice_stops, starts, stops);
  Index offset = lists > 0 ? slice_starts[0] : 0;
  offsets.store(0, offset);
  for (Index i = 0; i < lists; ++i) {
    const Index size = list_size(slice_starts[i], slice_stops[i]);
    if (size != list_size(starts[i], stops[i])) return fail(Error::slice_length_differs, i);
    offset = wrapping_add(offset, size);
    offsets.store(i + 1, offset);
  }
  return pass;
}

/// Repeats a slice of `size` lists for every list, and gives the position of the item that each
/// applies to. Offsets [0, 3, 4] on lists [6,8) and [1,3) give starts [0, 3, 0, 3], stops
/// [3, 4, 3, 4] and carry [6, 7, 1, 2]. Fails at the first list that is reversed or of another
/// size.
template <OffsetType Offset>
Check getitem_jagged_expand(Out<Index> slice_starts, Out<Index> slice_stops,
                            In<Index> slice_offsets, Out<Index> carry, In<Offset> starts,
                            In<Offset> stops, Index size, Index lists) {
  lists = within(lists, starts, stops);
  for (Index i = 0; i < lists; ++i) {
    if (stops[i] < starts[i]) return fail(Error::stops_before_starts, i);
    if (list_size(starts[i], stops[i]) != size) return fail(Error::slice_does_not_fit, i);
    const Window<Index> list = carry.subspan(wrapping_multiply(i, size), size);
    for (Index rank = 0; rank < list.size(); ++rank) list.store(rank, starts[i] + rank);
  }
  regular_array::getitem_jagged_expand(slice_starts, slice_stops, slice_offsets, size, lists);
  return pass;
}

}  // namespace serrate::detail::reference::list_array

SERRATE_PUBLISH_REFERENCE(list_array, getitem_jagged_carrylen)
SERRATE_PUBLISH_REFERENCE(list_array, getitem_jagged_apply)
SERRATE_PUBLISH_REFERENCE(list_array, getitem_jagged_descend)
SERRATE_PUBLISH_REFERENCE(list_array, getitem_jagged_expand)
SERRATE_PUBLISH_REFERENCE(regular_array, getitem_jagged_expand)
