// The structure of lists: offsets, validity, broadcasting, flattening and local indices.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_array {

/// Checks that every list that is not empty lies inside a content of `content_size` items.
/// Fails at the first list that is reversed, starts below 0 or stops beyond the content.
template <class Engine, OffsetType Offset>
void validity(Engine& engine, In<Offset> starts, In<Offset> stops, Index lists, Index content_size);

/// The `lists + 1` offsets of the lists laid end to end from 0.
/// Lists [4,7), [9,9) and [0,2) give [0, 3, 3, 5]. Fails at the first reversed list.
template <class Engine, OffsetType Offset>
void compact_offsets(Engine& engine, Out<Index> offsets, In<Offset> starts, In<Offset> stops,
                     Index lists);

/// The positions of all items, list after list from slot 0, of lists whose lengths `offsets` gives.
/// Offsets [5, 7, 7, 8] and lists [3,5), [99,99) and [0,1) give [3, 4, 0]. Fails at the first list
/// that stops beyond the content, whose offsets decrease, or whose length is another.
template <class Engine, OffsetType Offset>
void broadcast_tooffsets(Engine& engine, Out<Index> carry, In<Index> offsets, Index offset_count,
                         In<Offset> starts, In<Offset> stops, Index content_size);

/// The length of the shortest list. Lists [4,7) and [0,2) give [2].
/// No lists give [0], or nothing if `shortest` is empty.
template <class Engine, OffsetType Offset>
void min_range(Engine& engine, Out<Index> shortest, In<Offset> starts, In<Offset> stops,
               Index lists);

/// Copies starts and stops, plus `base`, to the slots from `starts_slot` and `stops_slot` on; other
/// slots are kept. Lists [4,7) and [0,2), slots 1 and base 10 give [_, 14, 10] and [_, 17, 12].
template <class Engine, OffsetType Offset>
void fill(Engine& engine, Out<Index> new_starts, Index starts_slot, Out<Index> new_stops,
          Index stops_slot, In<Offset> starts, In<Offset> stops, Index lists, Index base);

/// Each item's place in its list, stored at the item's position; other slots are not written.
/// Offsets [1, 4, 4, 5] give [_, 0, 1, 2, 0]. Where offsets decrease, the last list wins.
template <class Engine, OffsetType Offset>
void localindex(Engine& engine, Out<Index> ranks, In<Offset> offsets, Index lists);

}  // namespace serrate::detail::list_array

namespace serrate::detail::list_offset_array {

/// The length that all lists have, or 0 if there are none. Offsets [1, 4, 7] give [3].
/// Fails at the first list whose offsets decrease or whose length is not that of list 0.
template <class Engine, OffsetType Offset>
void to_regular_array(Engine& engine, Out<Index> size, In<Offset> offsets, Index offset_count);

/// The offsets of lists of lists once the inner lists of each are joined: `inner[outer[i]]`.
/// Outer offsets [0, 2, 3] and inner offsets [0, 1, 5, 6] give [0, 5, 6].
template <class Engine, OffsetType Offset>
void flatten_offsets(Engine& engine, Out<Index> offsets, In<Offset> outer, Index outer_count,
                     In<Index> inner);

/// The offsets once the items with a negative `index` are dropped, those before the first list too.
/// Index [-1, 0, -1, 1, 2] and offsets [1, 3, 5] give [0, 1, 3]. Where offsets decrease, no dropped
/// item comes back. Fails if the last offset exceeds `index_size`.
template <class Engine, OneOf<Index, std::int32_t> Offset>
void drop_none_indexes(Engine& engine, Out<Offset> new_offsets, In<Offset> index,
                       In<Offset> offsets, Index offset_count, Index index_size);

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

/// Each item's place in its list. Two lists of size 3 give [0, 1, 2, 0, 1, 2].
template <class Engine>
void localindex(Engine& engine, Out<Index> ranks, Index size, Index lists);

}  // namespace serrate::detail::regular_array

SERRATE_PUBLISH(list_array, validity)
SERRATE_PUBLISH(list_array, compact_offsets)
SERRATE_PUBLISH(list_array, broadcast_tooffsets)
SERRATE_PUBLISH(list_array, min_range)
SERRATE_PUBLISH(list_array, fill)
SERRATE_PUBLISH(list_array, localindex)
SERRATE_PUBLISH(list_offset_array, to_regular_array)
SERRATE_PUBLISH(list_offset_array, flatten_offsets)
SERRATE_PUBLISH(list_offset_array, drop_none_indexes)
SERRATE_PUBLISH(regular_array, localindex)
