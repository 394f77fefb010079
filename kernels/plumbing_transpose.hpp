// The parallel kernels of reference/plumbing_transpose.hpp, which has their contracts.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_offset_array {

template <class Engine>
void reduce_nonlocal_maxcount_offsetscopy(Engine& engine, Out<Index> longest, Out<Index> copy,
                                          In<Index> offsets, Index rows);

template <class Engine>
void reduce_nonlocal_preparenext(Engine& engine, Out<Index> carry, Out<Index> slot_offsets,
                                 Index unused_items, Out<Index> last_slot, Out<Index> filled,
                                 Index filled_size, In<Index> unused_copy, In<Index> offsets,
                                 Index unused_rows, In<Index> group_offsets, Index groups,
                                 Index columns);

template <class Engine>
void reduce_nonlocal_outstartsstops(Engine& engine, Out<Index> starts, Out<Index> stops,
                                    In<Index> filled, Index slots, Index groups);

template <class Engine>
void reduce_nonlocal_nextshifts(Engine& engine, Out<Index> lacking, Out<Index> skipped,
                                Out<Index> shifts, In<Index> offsets, Index unused_rows,
                                In<Index> unused_starts, In<Index> group_offsets, Index groups,
                                Index columns, Index items, In<Index> carry);

template <class Engine>
void local_preparenext(Engine& engine, Out<Index> carry, In<Index> index, Index length);

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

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
