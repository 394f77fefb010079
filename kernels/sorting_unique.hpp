// The parallel kernels of reference/sorting_unique.hpp, which has their contracts.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::sorting {

template <class Engine, ItemType T>
void unique_ranges(Engine& engine, InOut<T> items, In<Index> offsets, Index offset_count,
                   Out<Index> kept_offsets);

template <class Engine, IntegerType T>
requires std::is_signed_v<T>
void unique_offsets(Engine& engine, Out<T> restored, Index offset_count, In<Index> offsets,
                    In<Index> starts, Index lists);

}  // namespace serrate::detail::sorting

namespace serrate::detail::numpy_array {

template <class Engine, ItemType T>
void subrange_equal(Engine& engine, In<T> items, In<Index> starts, In<Index> stops, Index length,
                    Out<bool> equal);

}  // namespace serrate::detail::numpy_array

SERRATE_PUBLISH(sorting, unique_ranges)
SERRATE_PUBLISH(sorting, unique_offsets)
SERRATE_PUBLISH(numpy_array, subrange_equal)
