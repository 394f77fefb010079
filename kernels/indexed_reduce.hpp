// Reducing and sorting through the missing items of an index, which are the negative ones.
// Offsets must not be negative or decrease, and are not read if there are no lists.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::indexed_array {

/// Drops the missing items from lists: `carry` gets the present items and `next_offsets` their
/// `lists + 1` offsets from 0. `next_index` leads from each position of a list to its place in
/// `carry`, or is -1; other slots are not written. Index [7, -1, 2, -2, 4] and offsets
/// [0, 2, 2, 5] give carry [7, 2, 4], offsets [0, 1, 1, 3] and index [0, -1, 1, -1, 2].
template <class Engine, OffsetType Offset>
void reduce_next(Engine& engine, Out<Index> carry, Out<Index> next_offsets, Out<Index> next_index,
                 In<Offset> index, In<Index> offsets, Index lists);

/// For each present item, the number of missing ones before it: [-1, 4, -1, 0, 1] gives [1, 2, 2].
template <class Engine, OffsetType Offset>
void reduce_next_nonlocal_nextshifts(Engine& engine, Out<Index> next_shifts, In<Offset> index,
                                     Index length);

/// For each present item, its entry in `shifts` plus the number of missing items before it.
/// Index [-1, 4, -1, 0] and shifts [10, 20, 30, 40] give [21, 42].
template <class Engine, OffsetType Offset>
void reduce_next_nonlocal_nextshifts_fromshifts(Engine& engine, Out<Index> next_shifts,
                                                In<Offset> index, Index length, In<Index> shifts);

/// For each missing item of each list, its position less the list's entry in `starts`.
/// Index [-1, 0, 1, -1, -1], offsets [0, 2, 5] and starts [0, 2] give [0, 1, 2].
template <class Engine, OffsetType Offset>
void index_of_nulls(Engine& engine, Out<Index> nulls, In<Offset> index, In<Index> offsets,
                    Index lists, In<Index> starts);

/// Gives each list of `offsets` the positions of its list in `next_offsets`, clipped or padded with
/// -1; other slots are not written, and `starts` is not read.
/// Offsets [0, 2, 5] and next offsets [0, 1, 3] give [0, -1, 1, 2, -1].
template <class Engine>
void local_preparenext(Engine& engine, Out<Index> carry, In<Index> starts, In<Index> offsets,
                       In<Index> next_offsets, Index lists);

}  // namespace serrate::detail::indexed_array

SERRATE_PUBLISH(indexed_array, reduce_next)
SERRATE_PUBLISH(indexed_array, reduce_next_nonlocal_nextshifts)
SERRATE_PUBLISH(indexed_array, reduce_next_nonlocal_nextshifts_fromshifts)
SERRATE_PUBLISH(indexed_array, index_of_nulls)
SERRATE_PUBLISH(indexed_array, local_preparenext)
