// The parallel kernels of reference/carries.hpp, which has their contracts.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::carries {

template <class Engine, OffsetType Offset>
void carry_of_ranks(Engine& engine, Out<Index> carry, In<Offset> offsets, In<Index> index,
                    In<std::int8_t> mask, Index lists);

template <class Engine, OffsetType Offset>
void carry_of_firsts(Engine& engine, Out<Index> carry, In<Offset> offsets, Index lists);

template <class Engine>
void carry_of_items(Engine& engine, Out<Index> carry, In<Index> offsets, In<Index> picks,
                    In<Index> ranks, Index length);

template <class Engine, OffsetType Offset>
void offsets_of_picks(Engine& engine, Out<Index> new_offsets, In<Offset> offsets, In<Index> picks,
                      Index length);

template <class Engine, OffsetType Offset>
void carry_of_picks(Engine& engine, Out<Index> carry, In<Index> new_offsets, In<Offset> offsets,
                    In<Index> picks, Index length);

template <class Engine, OffsetType Left, OffsetType Right>
void offsets_of_cross(Engine& engine, Out<Index> new_offsets, In<Left> left, In<Right> right,
                      Index lists);

template <class Engine, OffsetType Left, OffsetType Right>
void carries_of_cross(Engine& engine, Out<Index> left_carry, Out<Index> right_carry,
                      In<Index> new_offsets, In<Left> left, In<Right> right, Index lists);

template <class Engine, OffsetType Left, OffsetType Right>
void join_lists(Engine& engine, Out<Index> new_offsets, Out<Index> carry, In<Left> left,
                In<Right> right, Index lists, Index left_size);

}  // namespace serrate::detail::carries

SERRATE_PUBLISH(carries, carry_of_ranks)
SERRATE_PUBLISH(carries, carry_of_firsts)
SERRATE_PUBLISH(carries, carry_of_items)
SERRATE_PUBLISH(carries, offsets_of_picks)
SERRATE_PUBLISH(carries, carry_of_picks)
SERRATE_PUBLISH(carries, offsets_of_cross)
SERRATE_PUBLISH(carries, carries_of_cross)
SERRATE_PUBLISH(carries, join_lists)
