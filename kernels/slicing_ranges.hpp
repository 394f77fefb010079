// Python's `start:stop:step` applied to every list. A bound of `none` is an omitted one, and a step
// of 0 keeps nothing.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_array {

/// How many items the range keeps of all lists.
/// Lists [10,15), [7,7) and [0,2) with `::-2` give [4].
template <class Engine, OffsetType Offset>
void getitem_next_range_carrylength(Engine& engine, Out<Index> total, In<Offset> starts,
                                    In<Offset> stops, Index lists, Index start, Index stop,
                                    Index step);

/// The positions of the items that the range keeps, and their offsets, which must fit `Offset`.
/// Lists [10,15), [7,7) and [0,2) with `::-2` give offsets [0, 3, 3, 4] and carry [14, 12, 10, 1].
template <class Engine, OffsetType Offset>
void getitem_next_range(Engine& engine, Out<Offset> offsets, Out<Index> carry, In<Offset> starts,
                        In<Offset> stops, Index lists, Index start, Index stop, Index step);

/// The last offset less the first, or 0 if there are no lists. Offsets [1, 3, 3, 4] give [3].
template <class Engine, OffsetType Offset>
void getitem_next_range_counts(Engine& engine, Out<Index> total, In<Offset> offsets, Index lists);

/// Repeats `advanced[i]` at every position of list `i`; other slots are not written. [7, 8, 9] over
/// offsets [1, 3, 3, 4] gives [_, 7, 7, 9]. Where offsets decrease, the last list wins.
template <class Engine, OffsetType Offset>
void getitem_next_range_spreadadvanced(Engine& engine, Out<Index> new_advanced, In<Index> advanced,
                                       In<Offset> offsets, Index lists);

}  // namespace serrate::detail::list_array

SERRATE_PUBLISH(list_array, getitem_next_range_carrylength)
SERRATE_PUBLISH(list_array, getitem_next_range)
SERRATE_PUBLISH(list_array, getitem_next_range_counts)
SERRATE_PUBLISH(list_array, getitem_next_range_spreadadvanced)
