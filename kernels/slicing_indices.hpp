// The parallel kernels of reference/slicing_indices.hpp, which has their contracts.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_array {

template <class Engine, OffsetType Offset>
void getitem_next_at(Engine& engine, Out<Index> carry, In<Offset> starts, In<Offset> stops,
                     Index lists, Index at);

template <class Engine, OffsetType Offset>
void getitem_next_array(Engine& engine, Out<Index> carry, Out<Index> new_advanced,
                        In<Offset> starts, In<Offset> stops, In<Index> index, Index lists,
                        Index index_size, Index content_size);

template <class Engine, OffsetType Offset>
void getitem_next_array_advanced(Engine& engine, Out<Index> carry, Out<Index> new_advanced,
                                 In<Offset> starts, In<Offset> stops, In<Index> index,
                                 In<Index> advanced, Index lists, Index content_size);

}  // namespace serrate::detail::list_array

SERRATE_PUBLISH(list_array, getitem_next_at)
SERRATE_PUBLISH(list_array, getitem_next_array)
SERRATE_PUBLISH(list_array, getitem_next_array_advanced)
