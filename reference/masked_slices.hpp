// Reference kernels for slices with missing values. kernels/masked_slices.hpp says what each
// computes.
#pragma once

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::content {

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
