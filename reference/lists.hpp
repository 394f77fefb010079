// Reference kernels for the structure of lists. kernels/lists.hpp says what each computes.
#pragma once

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::list_array {

template <OffsetType Offset>
Check validity(In<Offset> starts, In<Offset> stops, Index lists, Index content_size) {
  lists = within(lists, starts, stops);
  for (Index i = 0; i < lists; ++i) {
    const Index start = starts[i];
    const Index stop = stops[i];
    if (start == stop) continue;
    if (start > stop) return fail(Error::start_after_stop, i);
    if (start < 0) return fail(Error::start_negative, i);
    if (stop > content_size) return fail(Error::stop_beyond_content, i);
  }
  return pass;
}

template <OffsetType Offset>
Check compact_offsets(Out<Index> offsets, In<Offset> starts, In<Offset> stops, Index lists) {
  lists = within(lists, starts, stops);
  Index total = 0;
  offsets.store(0, total);
  for (Index i = 0; i < lists; ++i) {
    if (stops[i] < starts[i]) return fail(Error::stops_before_starts, i);
    total = wrapping_add(total, list_size(starts[i], stops[i]));
    offsets.store(i + 1, total);
  }
  return pass;
}

template <OffsetType Offset>
void localindex(Out<Index> ranks, In<Offset> offsets, Index lists) {
  lists = lists_within(lists, offsets);
  for (Index i = 0; i < lists; ++i) {
    const Window<Index> list = ranks.subspan(offsets[i], distance(offsets[i], offsets[i + 1]));
    for (Index rank = 0; rank < list.size(); ++rank) list.store(rank, rank);
  }
}

}  // namespace serrate::detail::reference::list_array

SERRATE_PUBLISH_REFERENCE(list_array, validity)
SERRATE_PUBLISH_REFERENCE(list_array, compact_offsets)
SERRATE_PUBLISH_REFERENCE(list_array, localindex)
