// Finding unique values through the missing items of an index, which are the negative ones.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::indexed_array {

/// Where the present items of each range of `index` are when laid end to end from 0, and how many
/// there are in `total[0]`. Ranges may overlap, and a reversed one is empty. Index [4, -1, 6, 7]
/// and ranges [2,4), [9,3) and [0,3) give [0,2), [2,2), [2,4) and 4.
template <class Engine, OffsetType Offset>
void ranges_next(Engine& engine, In<Offset> index, In<Index> starts, In<Index> stops, Index lists,
                 Out<Index> next_starts, Out<Index> next_stops, Out<Index> total);

/// The present items of each range of `index`, end to end. Ranges may overlap, and a reversed one
/// is empty. Index [4, -1, 6, 7] and ranges [2,4), [9,3) and [0,3) give [6, 7, 4, 6].
template <class Engine, OffsetType Offset>
void ranges_carry_next(Engine& engine, In<Offset> index, In<Index> starts, In<Index> stops,
                       Index lists, Out<Index> carry);

/// Numbers the items of the lists from 0, and appends -1 to each list that is followed, in the
/// result, by a position whose flag is 1; a flag beyond the buffer is not set. `next_offsets` are
/// `offsets` moved by the items gained. An empty result stores `index[0] = 0`. Offsets
/// [0, 1, 1, 3] and flags [0, 1, 1, 0, 0, 0] give [0, -1, -1, 1, 2] and [0, 2, 3, 5].
/// Which flag a list reads depends on all lists before it, so one thread walks the lists.
template <class Engine>
void unique_next_index_and_offsets(Engine& engine, Out<Index> index, Out<Index> next_offsets,
                                   In<Index> offsets, In<Index> flags, Index lists);

}  // namespace serrate::detail::indexed_array

SERRATE_PUBLISH(indexed_array, ranges_next)
SERRATE_PUBLISH(indexed_array, ranges_carry_next)
SERRATE_PUBLISH(indexed_array, unique_next_index_and_offsets)
