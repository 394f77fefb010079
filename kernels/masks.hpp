// The parallel kernels of reference/masks.hpp, which has their contracts.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::masks {

template <class Engine>
void mask_of_both(Engine& engine, Out<std::int8_t> mask, In<std::int8_t> left,
                  In<std::int8_t> right, Index length, bool negate);

template <class Engine>
void mask_of_present(Engine& engine, Out<std::int8_t> mask, In<Index> index, Index length);

template <class Engine>
void mask_of_non_empty(Engine& engine, Out<std::int8_t> mask, In<Index> offsets, Index lists);

template <class Engine>
void positions_or(Engine& engine, Out<Index> positions, In<std::int8_t> mask, Index length,
                  Index fallback);

template <class Engine>
void ranks_of_set(Engine& engine, Out<Index> ranks, In<std::int8_t> mask, Index length);

template <class Engine, OffsetType Offset>
void mask_lists(Engine& engine, Out<Index> positions, Out<Index> new_offsets, In<std::int8_t> mask,
                Index length, In<Offset> offsets, Index offset_count);

template <class Engine, IntegerType Item>
void keep_items(Engine& engine, Out<Item> out, In<Item> items, In<std::int8_t> mask, Index length);

template <class Engine>
void offsets_of_kept(Engine& engine, Out<Index> new_offsets, In<std::int8_t> mask, Index length,
                     In<Index> offsets, Index offset_count);

}  // namespace serrate::detail::masks

SERRATE_PUBLISH(masks, mask_of_both)
SERRATE_PUBLISH(masks, mask_of_present)
SERRATE_PUBLISH(masks, mask_of_non_empty)
SERRATE_PUBLISH(masks, positions_or)
SERRATE_PUBLISH(masks, ranks_of_set)
SERRATE_PUBLISH(masks, mask_lists)
SERRATE_PUBLISH(masks, keep_items)
SERRATE_PUBLISH(masks, offsets_of_kept)
