// Reducing or sorting along an outer axis, which works down the columns of a table.
//
// The table's rows are lists, and come in groups. Slot `group * columns + column` holds the group's
// items in that column, by ascending row; the transposed order is slot after slot. The examples
// have offsets [0, 2, 2, 5, 6, 8] and group offsets [0, 3, 5]: rows of 2, 0, 3 and of 1, 2 items.
// Parameters whose names begin with `unused` are not read.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_offset_array {

/// The length of the longest row, at least 0, and a copy of the `rows + 1` offsets.
/// The example gives 3.
template <class Engine>
void reduce_nonlocal_maxcount_offsetscopy(Engine& engine, Out<Index> longest, Out<Index> copy,
                                          In<Index> offsets, Index rows);

/// The items' positions in transposed order, the slots' `groups * columns + 1` offsets, and the
/// last slot that has items, or -1. Each of `filled_size` slots is marked with its own number if it
/// has items, else -1. Columns from `columns` on and rows in no group are left out, and a reversed
/// row or group is empty. The example gives carry [0, 2, 1, 3, 4, 5, 6, 7], offsets
/// [0, 2, 4, 5, 7, 8, 8], last slot 4 and marks [0, 1, 2, 3, 4, -1]. Blocks.
template <class Engine>
void reduce_nonlocal_preparenext(Engine& engine, Out<Index> carry, Out<Index> slot_offsets,
                                 Index unused_items, Out<Index> last_slot, Out<Index> filled,
                                 Index filled_size, In<Index> unused_copy, In<Index> offsets,
                                 Index unused_rows, In<Index> group_offsets, Index groups,
                                 Index columns);

/// Cuts the marks of `slots` slots into `groups` equal blocks. Each list starts with its block and
/// stops after the last mark there that is not -1. The example gives [0, 3) and [3, 5).
template <class Engine>
void reduce_nonlocal_outstartsstops(Engine& engine, Out<Index> starts, Out<Index> stops,
                                    In<Index> filled, Index slots, Index groups);

/// For each item of a grouped row, at its position in `skipped`, how many earlier rows of its group
/// are too short for its column; `shifts` is that, gathered by `carry`. `lacking` counts, for each
/// column, the rows of the last group that do not have it. The example gives lacking [0, 1, 2] and
/// skipped [0, 0, 1, 1, 2, 0, 0, 1]. Neither kind of offsets may decrease. Blocks.
template <class Engine>
void reduce_nonlocal_nextshifts(Engine& engine, Out<Index> lacking, Out<Index> skipped,
                                Out<Index> shifts, In<Index> offsets, Index unused_rows,
                                In<Index> unused_starts, In<Index> group_offsets, Index groups,
                                Index columns, Index items, In<Index> carry);

/// The stable permutation that sorts `index`, which for a permutation is its inverse.
/// [7, 5, 6] gives [1, 2, 0]. Blocks.
template <class Engine>
void local_preparenext(Engine& engine, Out<Index> carry, In<Index> index, Index length);

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

/// The transposed order and the slots' offsets when every row has `size` items. Group offsets
/// [0, 2, 2, 3] and size 2 give carry [0, 2, 1, 3, 4, 5] and offsets [0, 2, 4, 4, 4, 5, 6].
template <class Engine>
void reduce_nonlocal_preparenext(Engine& engine, Out<Index> carry, Out<Index> slot_offsets,
                                 In<Index> group_offsets, Index size, Index unused_rows,
                                 Index groups);

}  // namespace serrate::detail::regular_array

SERRATE_PUBLISH(list_offset_array, reduce_nonlocal_maxcount_offsetscopy)
SERRATE_PUBLISH(list_offset_array, reduce_nonlocal_preparenext)
SERRATE_PUBLISH(list_offset_array, reduce_nonlocal_outstartsstops)
SERRATE_PUBLISH(list_offset_array, reduce_nonlocal_nextshifts)
SERRATE_PUBLISH(list_offset_array, local_preparenext)
SERRATE_PUBLISH(regular_array, reduce_nonlocal_preparenext)
