// Padding lists to a target length. The result is an index into the content, with -1 for a missing
// item. A list of negative length counts as empty wherever such an index is written.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_array {

/// The number of items once every list is padded to `target`; despite the name none is clipped.
/// Lists [4,7), [9,9) and [0,1) with target 2 give [7].
template <class Engine, OffsetType Offset>
void rpad_and_clip_length_axis1(Engine& engine, Out<Index> total, In<Offset> starts,
                                In<Offset> stops, Index target, Index lists);

/// Pads every list to at least `target` items, and lays the lists end to end from 0. Lists [4,7),
/// [9,9) and [0,1) with target 2 give [4, 5, 6, -1, -1, 0, -1], starts [0, 3, 5], stops [3, 5, 7].
/// Fails if the total is too large for `Offset`.
template <class Engine, OffsetType Offset>
void rpad_axis1(Engine& engine, Out<Index> index, In<Offset> starts, In<Offset> stops,
                Out<Offset> new_starts, Out<Offset> new_stops, Index target, Index lists);

}  // namespace serrate::detail::list_array

namespace serrate::detail::list_offset_array {

/// The offsets, and the number of items once every list is padded to `target`. Fails if that is too
/// large for `Offset`. Offsets [1, 4, 4, 5] with target 2 give [0, 3, 5, 7] and [7].
template <class Engine, OffsetType Offset>
void rpad_length_axis1(Engine& engine, Out<Offset> new_offsets, In<Offset> offsets, Index lists,
                       Index target, Out<Index> total);

/// Pads every list to at least `target` items, and lays the lists end to end from 0.
/// Offsets [1, 4, 4, 5] with target 2 give [1, 2, 3, -1, -1, 4, -1].
template <class Engine, OffsetType Offset>
void rpad_axis1(Engine& engine, Out<Index> index, In<Offset> offsets, Index lists, Index target);

/// Pads or cuts every list to exactly `target` items.
/// Offsets [1, 4, 4, 5] with target 2 give [1, 2, -1, -1, 4, -1].
template <class Engine, OffsetType Offset>
void rpad_and_clip_axis1(Engine& engine, Out<Index> index, In<Offset> offsets, Index lists,
                         Index target);

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

/// Pads or cuts every list to exactly `target` items.
/// Two lists of size 2 with target 3 give [0, 1, -1, 2, 3, -1].
template <class Engine>
void rpad_and_clip_axis1(Engine& engine, Out<Index> index, Index target, Index size, Index lists);

}  // namespace serrate::detail::regular_array

SERRATE_PUBLISH(list_array, rpad_and_clip_length_axis1)
SERRATE_PUBLISH(list_array, rpad_axis1)
SERRATE_PUBLISH(list_offset_array, rpad_length_axis1)
SERRATE_PUBLISH(list_offset_array, rpad_axis1)
SERRATE_PUBLISH(list_offset_array, rpad_and_clip_axis1)
SERRATE_PUBLISH(regular_array, rpad_and_clip_axis1)
