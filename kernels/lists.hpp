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

/// Each item's place in its list, stored at the item's position; other slots are not written.
/// Offsets [1, 4, 4, 5] give [_, 0, 1, 2, 0]. Where offsets decrease, the last list wins.
template <class Engine, OffsetType Offset>
void localindex(Engine& engine, Out<Index> ranks, In<Offset> offsets, Index lists);

}  // namespace serrate::detail::list_array

SERRATE_PUBLISH(list_array, validity)
SERRATE_PUBLISH(list_array, compact_offsets)
SERRATE_PUBLISH(list_array, localindex)
