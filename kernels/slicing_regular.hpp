// The parallel kernels of reference/slicing_regular.hpp, which has their contracts.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::regular_array {

template <class Engine>
void getitem_next_at(Engine& engine, Out<Index> carry, Index at, Index lists, Index size);

template <class Engine>
void getitem_next_array_regularize(Engine& engine, Out<Index> ranks, In<Index> index,
                                   Index index_size, Index size);

template <class Engine>
void getitem_next_array_advanced(Engine& engine, Out<Index> carry, Out<Index> new_advanced,
                                 In<Index> advanced, In<Index> ranks, Index lists, Index size);

template <class Engine>
void getitem_next_array(Engine& engine, Out<Index> carry, Out<Index> new_advanced, In<Index> ranks,
                        Index lists, Index rank_count, Index size);

template <class Engine>
void getitem_next_range(Engine& engine, Out<Index> carry, Index first, Index step, Index lists,
                        Index size, Index new_size);

template <class Engine>
void getitem_next_range_spreadadvanced(Engine& engine, Out<Index> new_advanced, In<Index> advanced,
                                       Index lists, Index new_size);

template <class Engine>
void getitem_carry(Engine& engine, Out<Index> carry, In<Index> picks, Index pick_count, Index size);

}  // namespace serrate::detail::regular_array

SERRATE_PUBLISH(regular_array, getitem_next_at)
SERRATE_PUBLISH(regular_array, getitem_next_array_regularize)
SERRATE_PUBLISH(regular_array, getitem_next_array_advanced)
SERRATE_PUBLISH(regular_array, getitem_next_array)
SERRATE_PUBLISH(regular_array, getitem_next_range)
SERRATE_PUBLISH(regular_array, getitem_next_range_spreadadvanced)
SERRATE_PUBLISH(regular_array, getitem_carry)
