// The parallel kernels of reference/indexed_reduce.hpp, which has their contracts.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::indexed_array {

template <class Engine, OffsetType Offset>
void reduce_next(Engine& engine, Out<Index> carry, Out<Index> next_offsets, Out<Index> next_index,
                 In<Offset> index, In<Index> offsets, Index lists);

template <class Engine, OffsetType Offset>
void reduce_next_nonlocal_nextshifts(Engine& engine, Out<Index> next_shifts, In<Offset> index,
                                     Index length);

template <class Engine, OffsetType Offset>
void reduce_next_nonlocal_nextshifts_fromshifts(Engine& engine, Out<Index> next_shifts,
                                                In<Offset> index, Index length, In<Index> shifts);

template <class Engine, OffsetType Offset>
void index_of_nulls(Engine& engine, Out<Index> nulls, In<Offset> index, In<Index> offsets,
                    Index lists, In<Index> starts);

template <class Engine>
void local_preparenext(Engine& engine, Out<Index> carry, In<Index> starts, In<Index> offsets,
                       In<Index> next_offsets, Index lists);

}  // namespace serrate::detail::indexed_array

SERRATE_PUBLISH(indexed_array, reduce_next)
SERRATE_PUBLISH(indexed_array, reduce_next_nonlocal_nextshifts)
SERRATE_PUBLISH(indexed_array, reduce_next_nonlocal_nextshifts_fromshifts)
SERRATE_PUBLISH(indexed_array, index_of_nulls)
SERRATE_PUBLISH(indexed_array, local_preparenext)
