// The parallel kernels of reference/lists_padding.hpp, which has their contracts.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_array {

template <class Engine, OffsetType Offset>
void rpad_and_clip_length_axis1(Engine& engine, Out<Index> total, In<Offset> starts,
                                In<Offset> stops, Index target, Index lists);

template <class Engine, OffsetType Offset>
void rpad_axis1(Engine& engine, Out<Index> index, In<Offset> starts, In<Offset> stops,
                Out<Offset> new_starts, Out<Offset> new_stops, Index target, Index lists);

}  // namespace serrate::detail::list_array

namespace serrate::detail::list_offset_array {

template <class Engine, OffsetType Offset>
void rpad_length_axis1(Engine& engine, Out<Offset> new_offsets, In<Offset> offsets, Index lists,
                       Index target, Out<Index> total);

template <class Engine, OffsetType Offset>
void rpad_axis1(Engine& engine, Out<Index> index, In<Offset> offsets, Index lists, Index target);

template <class Engine, OffsetType Offset>
void rpad_and_clip_axis1(Engine& engine, Out<Index> index, In<Offset> offsets, Index lists,
                         Index target);

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

template <class Engine>
void rpad_and_clip_axis1(Engine& engine, Out<Index> index, Index target, Index size, Index lists);

}  // namespace serrate::detail::regular_array

SERRATE_PUBLISH(list_array, rpad_and_clip_length_axis1)
SERRATE_PUBLISH(list_array, rpad_axis1)
SERRATE_PUBLISH(list_offset_array, rpad_length_axis1)
SERRATE_PUBLISH(list_offset_array, rpad_axis1)
SERRATE_PUBLISH(list_offset_array, rpad_and_clip_axis1)
SERRATE_PUBLISH(regular_array, rpad_and_clip_axis1)
