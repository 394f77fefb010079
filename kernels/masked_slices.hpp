// The parallel kernels of reference/masked_slices.hpp, which has their contracts.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::content {

template <class Engine>
void getitem_next_missing_jagged_getmaskstartstop(Engine& engine, In<Index> index,
                                                  In<Index> offsets, Out<Index> positions,
                                                  Out<Index> starts, Out<Index> stops,
                                                  Index length);

}  // namespace serrate::detail::content

namespace serrate::detail::masked_array {

template <class Engine, OffsetType Offset>
void getitem_next_jagged_project(Engine& engine, In<Offset> index, In<Index> starts,
                                 In<Index> stops, Out<Index> next_starts, Out<Index> next_stops,
                                 Index length);

}  // namespace serrate::detail::masked_array

namespace serrate::detail::indexing {

template <class Engine>
void missing_repeat(Engine& engine, Out<Index> repeated, In<Index> index, Index length, Index lists,
                    Index size);

}  // namespace serrate::detail::indexing

SERRATE_PUBLISH(content, getitem_next_missing_jagged_getmaskstartstop)
SERRATE_PUBLISH(masked_array, getitem_next_jagged_project)
SERRATE_PUBLISH(indexing, missing_repeat)
