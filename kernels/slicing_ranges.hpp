// The parallel kernels of reference/slicing_ranges.hpp, which has their contracts.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_array {

template <class Engine, OffsetType Offset>
void getitem_next_range_carrylength(Engine& engine, Out<Index> total, In<Offset> starts,
                                    In<Offset> stops, Index lists, Index start, Index stop,
                                    Index step);

template <class Engine, OffsetType Offset>
void getitem_next_range(Engine& engine, Out<Offset> offsets, Out<Index> carry, In<Offset> starts,
                        In<Offset> stops, Index lists, Index start, Index stop, Index step);

template <class Engine, OffsetType Offset>
void getitem_next_range_counts(Engine& engine, Out<Index> total, In<Offset> offsets, Index lists);

template <class Engine, OffsetType Offset>
void getitem_next_range_spreadadvanced(Engine& engine, Out<Index> new_advanced, In<Index> advanced,
                                       In<Offset> offsets, Index lists);

}  // namespace serrate::detail::list_array

SERRATE_PUBLISH(list_array, getitem_next_range_carrylength)
SERRATE_PUBLISH(list_array, getitem_next_range)
SERRATE_PUBLISH(list_array, getitem_next_range_counts)
SERRATE_PUBLISH(list_array, getitem_next_range_spreadadvanced)
