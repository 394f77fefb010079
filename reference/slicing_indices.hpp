// One index, or an array of them, applied to every list. A negative index counts from a list's end.
#pragma once

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::list_array {

/// The position of item `at` of every list. Lists [4,7) and [0,2) with `at` -1 give [6, 1].
/// Fails at the first list that has no such item.
template <OffsetType Offset>
Check getitem_next_at(Out<Index> carry, In<Offset> starts, In<Offset> stops, Index lists,
                      Index at) {
  lists = within(lists, starts, stops);
  for (Index i = 0; i < lists; ++i) {
    const Index size = list_size(starts[i], stops[i]);
    const Index rank = from_end_if_negative(at, size);
    if (!has_rank(rank, size)) return fail(Error::index_out_of_range, i, at);
    carry.store(i, wrapping_add(starts[i], rank));
  }
  return pass;
}

/// The positions of the items `index` of every list, and the entry of `index` that picked each.
/// Lists [4,7) and [0,2) with index [-1, 0] give carry [6, 4, 1, 0] and advanced [0, 1, 0, 1].
/// Fails at the first list that is reversed, stops beyond the content or lacks one of the items.
template <OffsetType Offset>
Check getitem_next_array(Out<Index> carry, Out<Index> new_advanced, In<Offset> starts,
                         In<Offset> stops, In<Index> index, Index lists, Index index_size,
                         Index content_size) {
  lists = within(lists, starts, stops);
  if (lists == 0) return pass;
  index_size = within(index_size, index);
  for (Index i = 0; i < lists; ++i) {
    const Index start = starts[i];
    const Index stop = stops[i];
    if (stop < start) return fail(Error::stops_before_starts, i);
    if (start != stop && stop > content_size) return fail(Error::stops_beyond_content, i);
    const Index size = list_size(starts[i], stops[i]);
    for (Index k = 0; k < index_size; ++k) {
      const Index rank = from_end_if_negative(index[k], size);
      if (!has_rank(rank, size)) return fail(Error::index_out_of_range, i, index[k]);
      carry.store(i * index_size + k, wrapping_add(start, rank));
      new_advanced.store(i * index_size + k, k);
    }
  }
  return pass;
}

/// The position of item `index[advanced[i]]` of every list `i`; `new_advanced[i]` is `i`. Lists
/// [4,7) and [0,2) with index [-1, 0] and advanced [1, 0] give carry [4, 1] and advanced [0, 1].
/// Fails as `getitem_next_array` does.
template <OffsetType Offset>
Check getitem_next_array_advanced(Out<Index> carry, Out<Index> new_advanced, In<Offset> starts,
                                  In<Offset> stops, In<Index> index, In<Index> advanced,
                                  Index lists, Index content_size) {
  lists = within(lists, starts, stops);
  for (Index i = 0; i < lists; ++i) {
    const Index start = starts[i];
    const Index stop = stops[i];
    if (stop < start) return fail(Error::stops_before_starts, i);
    if (start != stop && stop > content_size) return fail(Error::stops_beyond_content, i);
    const Index size = list_size(starts[i], stops[i]);
    const Index at = index[advanced[i]];
    const Index rank = from_end_if_negative(at, size);
    if (!has_rank(rank, size)) return fail(Error::index_out_of_range, i, at);
    carry.store(i, wrapping_add(start, rank));
    new_advanced.store(i, i);
  }
  return pass;
}

}  // namespace serrate::detail::reference::list_array

SERRATE_PUBLISH_REFERENCE(list_array, getitem_next_at)
SERRATE_PUBLISH_REFERENCE(list_array, getitem_next_array)
SERRATE_PUBLISH_REFERENCE(list_array, getitem_next_array_advanced)
