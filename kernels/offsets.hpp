// The parallel kernels of reference/offsets.hpp, which has their contracts.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_offsets {

template <class Engine, IntegerType Item>
void progression(Engine& engine, Out<Item> out, Index length, Index first, Index step);

template <class Engine, OffsetType Offset>
void shift_positions(Engine& engine, Out<Index> out, In<Offset> positions, Index length,
                     Index shift);

template <class Engine, OffsetType Offset>
void check_offsets(Engine& engine, In<Offset> offsets, Index lists, Index content_size);

template <class Engine, OffsetType Left, OffsetType Right>
void check_equal(Engine& engine, In<Left> left, In<Right> right, Index length);

template <class Engine, OffsetType Count>
void offsets_of_counts(Engine& engine, Out<Index> total, Out<Index> offsets, In<Count> counts,
                       Index lists);

template <class Engine>
void repeat(Engine& engine, Out<Index> out, In<Index> values, In<Index> offsets, Index lists,
            bool parents);

}  // namespace serrate::detail::list_offsets

SERRATE_PUBLISH(list_offsets, progression)
SERRATE_PUBLISH(list_offsets, shift_positions)
SERRATE_PUBLISH(list_offsets, check_offsets)
SERRATE_PUBLISH(list_offsets, check_equal)
SERRATE_PUBLISH(list_offsets, offsets_of_counts)
SERRATE_PUBLISH(list_offsets, repeat)
