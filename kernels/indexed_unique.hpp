// The parallel kernels of reference/indexed_unique.hpp, which has their contracts.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::indexed_array {

template <class Engine, OffsetType Offset>
void ranges_next(Engine& engine, In<Offset> index, In<Index> starts, In<Index> stops, Index lists,
                 Out<Index> next_starts, Out<Index> next_stops, Out<Index> total);

template <class Engine, OffsetType Offset>
void ranges_carry_next(Engine& engine, In<Offset> index, In<Index> starts, In<Index> stops,
                       Index lists, Out<Index> carry);

template <class Engine>
void unique_next_index_and_offsets(Engine& engine, Out<Index> index, Out<Index> next_offsets,
                                   In<Index> offsets, In<Index> flags, Index lists);

}  // namespace serrate::detail::indexed_array

SERRATE_PUBLISH(indexed_array, ranges_next)
SERRATE_PUBLISH(indexed_array, ranges_carry_next)
SERRATE_PUBLISH(indexed_array, unique_next_index_and_offsets)
