// Jagged slices that drop items: those with missing indices, and those of booleans.
#pragma once

#include <cstdint>

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::list_array {

/// How many entries of the slice's lists are not missing, which a negative one is. Slices [0,3) and
/// [0,3) of index [0, -1, 1] give [4]. Fails at the first slice that is reversed, or that is not
/// empty and stops beyond `index_size`.
inline Check getitem_jagged_numvalid(Out<Index> total, In<Index> slice_starts,
                                     In<Index> slice_stops, Index lists, In<Index> index,
                                     Index index_size) {
  lists = within(lists, slice_starts, slice_stops);
  Index present = 0;
  for (Index i = 0; i < lists; ++i) {
    const Index begin = slice_starts[i];
    const Index end = slice_stops[i];
    if (begin == end) continue;
    if (end < begin) return fail(Error::slice_stops_before_starts, i);
    if (end > index_size) return fail(Error::slice_beyond_content, i, end);
    const Window<const Index> slice = index.subspan(begin, distance(begin, end));
    for (Index k = 0; k < slice.size(); ++k) present += slice[k] >= 0 ? 1 : 0;
  }
  total.store(0, present);
  return pass;
}

/// The positions of the slice's entries that are not missing, and the offsets of its lists without
/// and with the missing ones, both from the first list's start. Slices [1,4) and [0,2) of index
/// [0, -1, 1, 2] give carry [2, 3, 0], small offsets [1, 3, 4] and large offsets [1, 4, 6].
inline void getitem_jagged_shrink(Out<Index> carry, Out<Index> small_offsets,
                                  Out<Index> large_offsets, In<Index> slice_starts,
                                  In<Index> slice_stops, Index lists, In<Index> index) {
  lists = within(lists, slice_starts, slice_stops);
  const Index origin = lists > 0 ? slice_starts[0] : 0;
  Index present = 0;
  Index all = 0;
  small_offsets.store(0, origin);
  large_offsets.store(0, origin);
  for (Index i = 0; i < lists; ++i) {
    const Index begin = slice_starts[i];
    const Index end = slice_stops[i];
    const Window<const Index> slice = index.subspan(begin, distance(begin, end));
    for (Index k = 0; k < slice.size(); ++k) {
      if (slice[k] >= 0) carry.store(present++, begin + k);
    }
    all = wrapping_add(all, list_size(begin, end));
    small_offsets.store(i + 1, wrapping_add(origin, present));
    large_offsets.store(i + 1, wrapping_add(origin, all));
  }
}

}  // namespace serrate::detail::reference::list_array

namespace serrate::detail::reference::list_offset_array {

/// The places in their lists of the mask's bytes that are not 0, and the offsets of those.
/// Mask [1, 0, 1, -3, 0, 1] with offsets [1, 4, 4, 6] gives [0, 2, 2, 3] and ranks [1, 2, 1].
/// Fails at the first list whose offsets decrease, or else unless `rank_count` bytes are selected.
inline Check getitem_boolmask(Out<Index> new_offsets, Out<Index> ranks, In<std::int8_t> mask,
                              In<Index> offsets, Index lists, Index rank_count) {
  lists = lists_within(lists, offsets);
  Index selected = 0;
  new_offsets.store(0, selected);
  for (Index i = 0; i < lists; ++i) {
    if (offsets[i + 1] < offsets[i]) return fail(Error::offsets_decrease, i);
    const Window<const std::int8_t> list =
        mask.subspan(offsets[i], distance(offsets[i], offsets[i + 1]));
    for (Index rank = 0; rank < list.size(); ++rank) {
      if (list[rank] == 0) continue;
      if (selected < rank_count) ranks.store(selected, rank);
      ++selected;
    }
    new_offsets.store(i + 1, selected);
  }
  return selected == rank_count ? pass : fail(Error::carry_length_differs);
}

}  // namespace serrate::detail::reference::list_offset_array

SERRATE_PUBLISH_REFERENCE(list_array, getitem_jagged_numvalid)
SERRATE_PUBLISH_REFERENCE(list_array, getitem_jagged_shrink)
SERRATE_PUBLISH_REFERENCE(list_offset_array, getitem_boolmask)
