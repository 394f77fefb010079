// Slices with missing values. An item of an index is missing if it is negative.
#pragma once

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::content {

/// Deals the lists of `offsets` out to the present items in order; a missing item gets an empty
/// list. `positions` has each item's position, or -1 if it is missing. Index [-1, 0, -4, 1] and
/// offsets [3, 5, 9] give [-1, 1, -1, 3] and the lists [3,3), [3,5), [5,5) and [5,9).
inline void getitem_next_missing_jagged_getmaskstartstop(In<Index> index, In<Index> offsets,
                                                         Out<Index> positions, Out<Index> starts,
                                                         Out<Index> stops, Index length) {
  length = within(length, index);
  Index dealt = 0;
  for (Index i = 0; i < length; ++i) {
    positions.store(i, index[i] < 0 ? -1 : i);
    starts.store(i, offsets[dealt]);
    if (index[i] >= 0) ++dealt;
    stops.store(i, offsets[dealt]);
  }
}

}  // namespace serrate::detail::reference::content

namespace serrate::detail::reference::masked_array {

/// The starts and stops at the present items of `index`.
/// Index [5, -1, 0] and lists [0,2), [2,3) and [3,7) give [0,2) and [3,7).
template <OffsetType Offset>
void getitem_next_jagged_project(In<Offset> index, In<Index> starts, In<Index> stops,
                                 Out<Index> next_starts, Out<Index> next_stops, Index length) {
  length = within(length, index, starts, stops);
  Index kept = 0;
  for (Index i = 0; i < length; ++i) {
    if (is_missing(index[i])) continue;
    next_starts.store(kept, starts[i]);
    next_stops.store(kept, stops[i]);
    ++kept;
  }
}

}  // namespace serrate::detail::reference::masked_array

namespace serrate::detail::reference::indexing {

/// Repeats `index` for each of `lists` lists of `size` items; a missing item stays as it is.
/// Index [1, -3, 0] and two lists of 2 give [1, -3, 0, 3, -3, 2].
inline void missing_repeat(Out<Index> repeated, In<Index> index, Index length, Index lists,
                           Index size) {
  lists = rows_within(lists, length, repeated);
  for (Index list = 0; list < lists; ++list) {
    const Index start = wrapping_multiply(list, size);
    for (Index i = 0; i < length; ++i) {
      repeated.store(list * length + i, index[i] < 0 ? index[i] : wrapping_add(start, index[i]));
    }
  }
}

}  // namespace serrate::detail::reference::indexing

SERRATE_PUBLISH_REFERENCE(content, getitem_next_missing_jagged_getmaskstartstop)
SERRATE_PUBLISH_REFERENCE(masked_array, getitem_next_jagged_project)
SERRATE_PUBLISH_REFERENCE(indexing, missing_repeat)
