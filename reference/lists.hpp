// The structure of lists: offsets, validity, broadcasting, flattening and local indices.
#pragma once

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::list_array {

/// Checks that every list that is not empty lies inside a content of `content_size` items.
/// Fails at the first list that is reversed, starts below 0 or stops beyond the content.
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

/// The `lists + 1` offsets of the lists laid end to end from 0.
/// Lists [4,7), [9,9) and [0,2) give [0, 3, 3, 5]. Fails at the first reversed list.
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

/// The positions of all items, list after list from slot 0, of lists whose lengths `offsets` gives.
/// Offsets [5, 7, 7, 8] and lists [3,5), [99,99) and [0,1) give [3, 4, 0]. Fails at the first list
/// that stops beyond the content, whose offsets decrease, or whose length is another.
template <OffsetType Offset>
Check broadcast_tooffsets(Out<Index> carry, In<Index> offsets, Index offset_count,
                          In<Offset> starts, In<Offset> stops, Index content_size) {
  const Index lists = within(lists_within(greater(offset_count, 1) - 1, offsets), starts, stops);
  for (Index i = 0; i < lists; ++i) {
    const Index start = starts[i];
    const Index stop = stops[i];
    const Index size = list_size(offsets[i], offsets[i + 1]);
    if (start != stop && stop > content_size) return fail(Error::stops_beyond_content, i, stop);
    if (offsets[i + 1] < offsets[i]) return fail(Error::broadcast_offsets_decrease, i);
    if (wrapping_subtract(stop, start) != size) return fail(Error::cannot_broadcast, i);
    const Window<Index> list =
        carry.subspan(distance(offsets[0], offsets[i]), distance(offsets[i], offsets[i + 1]));
    for (Index rank = 0; rank < list.size(); ++rank) list.store(rank, wrapping_add(start, rank));
  }
  return pass;
}

/// The length of the shortest list. Lists [4,7) and [0,2) give [2].
/// No lists give [0], or nothing if `shortest` is empty.
template <OffsetType Offset>
void min_range(Out<Index> shortest, In<Offset> starts, In<Offset> stops, Index lists) {
  if (lists <= 0 && shortest.size() == 0) return;
  lists = within(lists, starts, stops);
  Index least = 0;
  for (Index i = 0; i < lists; ++i) {
    const Index size = list_size(starts[i], stops[i]);
    if (i == 0 || size < least) least = size;
  }
  shortest.store(0, least);
}

/// Copies starts and stops, plus `base`, to the slots from `starts_slot` and `stops_slot` on; other
/// slots are kept. Lists [4,7) and [0,2), slots 1 and base 10 give [_, 14, 10] and [_, 17, 12].
template <OffsetType Offset>
void fill(Out<Index> new_starts, Index starts_slot, Out<Index> new_stops, Index stops_slot,
          In<Offset> starts, In<Offset> stops, Index lists, Index base) {
  lists = within(lists, starts, stops);
  for (Index i = 0; i < lists; ++i) {
    new_starts.store(wrapping_add(starts_slot, i), wrapping_add(starts[i], base));
    new_stops.store(wrapping_add(stops_slot, i), wrapping_add(stops[i], base));
  }
}

/// Each item's place in its list, stored at the item's position; other slots are not written.
/// Offsets [1, 4, 4, 5] give [_, 0, 1, 2, 0]. Where offsets decrease, the last list wins.
template <OffsetType Offset>
void localindex(Out<Index> ranks, In<Offset> offsets, Index lists) {
  lists = lists_within(lists, offsets);
  for (Index i = 0; i < lists; ++i) {
    const Window<Index> list = ranks.subspan(offsets[i], distance(offsets[i], offsets[i + 1]));
    for (Index rank = 0; rank < list.size(); ++rank) list.store(rank, rank);
  }
}

}  // namespace serrate::detail::reference::list_array

namespace serrate::detail::reference::list_offset_array {

/// The length that all lists have, or 0 if there are none. Offsets [1, 4, 7] give [3].
/// Fails at the first list whose offsets decrease or whose length is not that of list 0.
template <OffsetType Offset>
Check to_regular_array(Out<Index> size, In<Offset> offsets, Index offset_count) {
  const Index lists = lists_within(greater(offset_count, 1) - 1, offsets);
  Index common = 0;
  for (Index i = 0; i < lists; ++i) {
    const Index own = wrapping_subtract(offsets[i + 1], offsets[i]);
    if (own < 0) return fail(Error::offsets_decrease, i);
    if (i > 0 && own != common) return fail(Error::not_regular, i);
    common = own;
  }
  size.store(0, common);
  return pass;
}

/// The offsets of lists of lists once the inner lists of each are joined: `inner[outer[i]]`.
/// Outer offsets [0, 2, 3] and inner offsets [0, 1, 5, 6] give [0, 5, 6].
template <OffsetType Offset>
void flatten_offsets(Out<Index> offsets, In<Offset> outer, Index outer_count, In<Index> inner) {
  outer_count = within(outer_count, outer);
  for (Index i = 0; i < outer_count; ++i) offsets.store(i, inner[outer[i]]);
}

/// The offsets once the items with a negative `index` are dropped, those before the first list too.
/// Index [-1, 0, -1, 1, 2] and offsets [1, 3, 5] give [0, 1, 3]. Where offsets decrease, no dropped
/// item comes back. Fails if the last offset exceeds `index_size`.
template <OneOf<Index, std::int32_t> Offset>
Check drop_none_indexes(Out<Offset> new_offsets, In<Offset> index, In<Offset> offsets,
                        Index offset_count, Index index_size) {
  const Window<const Offset> stops = offsets.subspan(0, offset_count);
  const Index last = stops.size() - 1;
  if (last >= 0 && stops[last] > index_size) return fail(Error::offsets_beyond_content, last);
  Index start = 0;
  Index dropped = 0;
  for (Index i = 0; i <= last; ++i) {
    const Window<const Offset> list = index.subspan(start, distance(start, stops[i]));
    for (Index rank = 0; rank < list.size(); ++rank) dropped += list[rank] < 0 ? 1 : 0;
    new_offsets.store(i, wrapping_subtract(stops[i], dropped));
    start = stops[i];
  }
  return pass;
}

}  // namespace serrate::detail::reference::list_offset_array

namespace serrate::detail::reference::regular_array {

/// Each item's place in its list. Two lists of size 3 give [0, 1, 2, 0, 1, 2].
inline void localindex(Out<Index> ranks, Index size, Index lists) {
  lists = rows_within(lists, size, ranks);
  for (Index i = 0; i < lists; ++i) {
    for (Index rank = 0; rank < size; ++rank) ranks.store(i * size + rank, rank);
  }
}

}  // namespace serrate::detail::reference::regular_array

SERRATE_PUBLISH_REFERENCE(list_array, validity)
SERRATE_PUBLISH_REFERENCE(list_array, compact_offsets)
SERRATE_PUBLISH_REFERENCE(list_array, broadcast_tooffsets)
SERRATE_PUBLISH_REFERENCE(list_array, min_range)
SERRATE_PUBLISH_REFERENCE(list_array, fill)
SERRATE_PUBLISH_REFERENCE(list_array, localindex)
SERRATE_PUBLISH_REFERENCE(list_offset_array, to_regular_array)
SERRATE_PUBLISH_REFERENCE(list_offset_array, flatten_offsets)
SERRATE_PUBLISH_REFERENCE(list_offset_array, drop_none_indexes)
SERRATE_PUBLISH_REFERENCE(regular_array, localindex)
