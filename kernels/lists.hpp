// The parallel kernels of reference/lists.hpp, which has their contracts.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_array {

template <class Engine, OffsetType Offset>
void validity(Engine& engine, In<Offset> starts, In<Offset> stops, Index lists, Index content_size);

template <class Engine, OffsetType Offset>
void compact_offsets(Engine& engine, Out<Index> offsets, In<Offset> starts, In<Offset> stops,
                     Index lists);

template <class Engine, OffsetType Offset>
void broadcast_tooffsets(Engine& engine, Out<Index> carry, In<Index> offsets, Index offset_count,
                         In<Offset> starts, In<Offset> stops, Index content_size);

template <class Engine, OffsetType Offset>
void min_range(Engine& engine, Out<Index> shortest, In<Offset> starts, In<Offset> stops,
               Index lists);

template <class Engine, OffsetType Offset>
void fill(Engine& engine, Out<Index> new_starts, Index starts_slot, Out<Index> new_stops,
          Index stops_slot, In<Offset> starts, In<Offset> stops, Index lists, Index base);

template <class Engine, OffsetType Offset>
void localindex(Engine& engine, Out<Index> ranks, In<Offset> offsets, Index lists);

}  // namespace serrate::detail::list_array

namespace serrate::detail::list_offset_array {

template <class Engine, OffsetType Offset>
void to_regular_array(Engine& engine, Out<Index> size, In<Offset> offsets, Index offset_count);

template <class Engine, OffsetType Offset>
void flatten_offsets(Engine& engine, Out<Index> offsets, In<Offset> outer, Index outer_count,
                     In<Index> inner);

template <class Engine, OneOf<Index, std::int32_t> Offset>
void drop_none_indexes(Engine& engine, Out<Offset> new_offsets, In<Offset> index,
                       In<Offset> offsets, Index offset_count, Index index_size);

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

template <class Engine>
void localindex(Engine& engine, Out<Index> ranks, Index size, Index lists);

}  // namespace serrate::detail::regular_array

SERRATE_PUBLISH(list_array, validity)
SERRATE_PUBLISH(list_array, compact_offsets)
SERRATE_PUBLISH(list_array, broadcast_tooffsets)
SERRATE_PUBLISH(list_array, min_range)
SERRATE_PUBLISH(list_array, fill)
SERRATE_PUBLISH(list_array, localindex)
SERRATE_PUBLISH(list_offset_array, to_regular_array)
SERRATE_PUBLISH(list_offset_array, flatten_offsets)
SERRATE_PUBLISH(list_offset_array, drop_none_indexes)
SERRATE_PUBLISH(regular_array, localindex)
