// The parallel kernels of reference/combinations.hpp, which has their contracts.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_array {

template <class Engine, OffsetType Offset>
void combinations_length(Engine& engine, Out<Index> total, Out<Index> offsets, Index width,
                         bool replacement, In<Offset> starts, In<Offset> stops, Index lists);

template <class Engine, OffsetType Offset>
void combinations(Engine& engine, Table<Out<Index>> columns, Out<Index> totals, In<Index> unused,
                  Index width, bool replacement, In<Offset> starts, In<Offset> stops, Index lists);

}  // namespace serrate::detail::list_array

namespace serrate::detail::regular_array {

template <class Engine>
void combinations(Engine& engine, Table<Out<Index>> columns, Out<Index> totals, In<Index> unused,
                  Index width, bool replacement, Index size, Index lists);

}  // namespace serrate::detail::regular_array

SERRATE_PUBLISH(list_array, combinations_length)
SERRATE_PUBLISH(list_array, combinations)
SERRATE_PUBLISH(regular_array, combinations)
