// The parallel kernels of reference/strings_order.hpp, which has their contracts.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_offset_array {

template <class Engine, OffsetType Offset>
void argsort_strings(Engine& engine, Out<Index> carry, In<Index> parents, Index strings,
                     In<std::uint8_t> bytes, In<Offset> starts, In<Offset> stops, bool stable,
                     bool ascending, bool local);

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::numpy_array {

template <class Engine>
void sort_asstrings(Engine& engine, Out<std::uint8_t> sorted, In<std::uint8_t> bytes,
                    In<Index> offsets, Index offset_count, Out<Index> sorted_offsets,
                    bool ascending, bool stable);

template <class Engine>
void unique_strings(Engine& engine, InOut<std::uint8_t> bytes, In<Index> offsets,
                    Index offset_count, Out<Index> kept_offsets, Out<Index> kept_count);

}  // namespace serrate::detail::numpy_array

SERRATE_PUBLISH(list_offset_array, argsort_strings)
SERRATE_PUBLISH(numpy_array, sort_asstrings)
SERRATE_PUBLISH(numpy_array, unique_strings)
