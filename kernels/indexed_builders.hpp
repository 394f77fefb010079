// The parallel kernels of reference/indexed_builders.hpp, which has their contracts.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::indexing {

template <class Engine>
void localindex(Engine& engine, Out<Index> index, Index length);

template <class Engine>
void rpad_and_clip_axis0(Engine& engine, Out<Index> index, Index target, Index length);

template <class Engine>
void rpad_and_clip_axis1(Engine& engine, Out<Index> starts, Out<Index> stops, Index target,
                         Index lists);

template <class Engine>
void nones_as_index(Engine& engine, InOut<Index> index, Index length);

}  // namespace serrate::detail::indexing

namespace serrate::detail::indexed_array {

template <class Engine>
void fill_count(Engine& engine, Out<Index> merged, Index start, Index length, Index base);

template <class Engine, OffsetType Offset>
void fill(Engine& engine, Out<Index> merged, Index start, In<Offset> index, Index length,
          Index base);

template <class Engine>
void numnull_unique(Engine& engine, Out<Index> index, Index length);

template <class Engine>
void reduce_next_fix_offsets(Engine& engine, Out<Index> offsets, In<Index> starts, Index lists,
                             Index last_stop);

}  // namespace serrate::detail::indexed_array

namespace serrate::detail::indexed_option_array {

template <class Engine>
void rpad_and_clip_mask_axis1(Engine& engine, Out<Index> index, In<std::int8_t> mask, Index length);

}  // namespace serrate::detail::indexed_option_array

SERRATE_PUBLISH(indexing, localindex)
SERRATE_PUBLISH(indexing, rpad_and_clip_axis0)
SERRATE_PUBLISH(indexing, rpad_and_clip_axis1)
SERRATE_PUBLISH(indexing, nones_as_index)
SERRATE_PUBLISH(indexed_array, fill_count)
SERRATE_PUBLISH(indexed_array, fill)
SERRATE_PUBLISH(indexed_array, numnull_unique)
SERRATE_PUBLISH(indexed_array, reduce_next_fix_offsets)
SERRATE_PUBLISH(indexed_option_array, rpad_and_clip_mask_axis1)
