// Slices with missing values. An item of an index is missing if it is negative.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::content {

/// Deals the lists of `offsets` out to the present items in order; a missing item gets an empty
/// list. `positions` has each item's position, or -1 if it is missing. Index [-1, 0, -4, 1] and
/// offsets [3, 5, 9] give [-1, 1, -1, 3] and the lists [3,3), [3,5), [5,5) and [5,9).
template <class Engine>
void getitem_next_missing_jagged_getmaskstartstop(Engine& engine, In<Index> index,
                                                  In<Index> offsets, Out<Index> positions,
                                                  Out<Index> starts, Out<Index> stops,
                                                  Index length);

}  // namespace serrate::detail::content

namespace serrate::detail::masked_array {

/// The starts and stops at the present items of `index`.
/// Index [5, -1, 0] and lists [0,2), [2,3) and [3,7) give [0,2) and [3,7).
template <class Engine, OffsetType Offset>
void getitem_next_jagged_project(Engine& engine, In<Offset> index, In<Index> starts,
                                 In<Index> stops, Out<Index> next_starts, Out<Index> next_stops,
                                 Index length);

}  // namespace serrate::detail::masked_array

namespace serrate::detail::indexing {

/// Repeats `index` for each of `lists` lists of `size` items; a missing item stays as it is.
/// Index [1, -3, 0] and two lists of 2 give [1, -3, 0, 3, -3, 2].
template <class Engine>
void missing_repeat(Engine& engine, Out<Index> repeated, In<Index> index, Index length, Index lists,
                    Index size);

}  // namespace serrate::detail::indexing

SERRATE_PUBLISH(content, getitem_next_missing_jagged_getmaskstartstop)
SERRATE_PUBLISH(masked_array, getitem_next_jagged_project)
SERRATE_PUBLISH(indexing, missing_repeat)
