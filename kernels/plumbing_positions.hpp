// The parallel kernels of reference/plumbing_positions.hpp, which has their contracts.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::numpy_array {

template <class Engine>
void reduce_adjust_starts(Engine& engine, InOut<Index> positions, Index lists,
                          In<Index> unused_offsets, In<Index> starts);

template <class Engine>
void reduce_adjust_starts_shifts(Engine& engine, InOut<Index> positions, Index lists,
                                 In<Index> unused_offsets, In<Index> starts, In<Index> shifts);

template <class Engine>
void rearrange_shifted(Engine& engine, InOut<Index> ranks, In<Index> shifts, Index length,
                       In<Index> offsets, Index lists, In<Index> parents, In<Index> starts);

template <class Engine>
void reduce_mask_byte_masked_array(Engine& engine, Out<std::int8_t> mask, In<Index> offsets,
                                   Index lists);

}  // namespace serrate::detail::numpy_array

namespace serrate::detail::list_offset_array {

template <class Engine, OffsetType Offset>
void reduce_local_nextparents(Engine& engine, Out<Offset> parents, In<Offset> offsets, Index lists,
                              Index length);

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

template <class Engine>
void reduce_local_nextparents(Engine& engine, Out<Index> parents, Index size, Index lists);

}  // namespace serrate::detail::regular_array

SERRATE_PUBLISH(numpy_array, reduce_adjust_starts)
SERRATE_PUBLISH(numpy_array, reduce_adjust_starts_shifts)
SERRATE_PUBLISH(numpy_array, rearrange_shifted)
SERRATE_PUBLISH(numpy_array, reduce_mask_byte_masked_array)
SERRATE_PUBLISH(list_offset_array, reduce_local_nextparents)
SERRATE_PUBLISH(regular_array, reduce_local_nextparents)
