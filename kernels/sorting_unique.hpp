// Repeated numbers and repeated ranges. Equality is IEEE's: -0 equals +0, and a NaN equals nothing.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::sorting {

/// Drops each item that equals the one before it in its list. The others replace the front of
/// `items`, and `kept_offsets` bounds their lists. Offsets must not be negative or decrease.
/// [1, 1, 2, 2, 2, 5] with offsets [0, 3, 6] gives [1, 2, 2, 5, 2, 5] and [0, 2, 4].
template <class Engine, ItemType T>
void unique_ranges(Engine& engine, InOut<T> items, In<Index> offsets, Index offset_count,
                   Out<Index> kept_offsets);

/// Puts empty lists back. The `k`th run of equal `starts` gets `offsets[k]`, if there is one, and
/// slot `lists` gets the last offset. If more than one offset is left over after the runs, those
/// after the first follow, as far as `restored` reaches. Fails if an offset does not fit in `T`.
/// Offsets [0, 2, 3] and starts [0, 0, 4, 6, 6] give [0, 0, 2, 3, 3, 3].
template <class Engine, IntegerType T>
requires std::is_signed_v<T>
void unique_offsets(Engine& engine, Out<T> restored, Index offset_count, In<Index> offsets,
                    In<Index> starts, Index lists);

}  // namespace serrate::detail::sorting

namespace serrate::detail::numpy_array {

/// Of the first `length - 1` ranges, takes the last that is followed by one of the same size, and
/// says whether the two have equal items; false if there is none. Items [4, 5, 9, 4, 5] in ranges
/// [0,2), [2,3) and [3,5), with length 4, give true. Blocks if there are more than 32 ranges.
template <class Engine, ItemType T>
void subrange_equal(Engine& engine, In<T> items, In<Index> starts, In<Index> stops, Index length,
                    Out<bool> equal);

}  // namespace serrate::detail::numpy_array

SERRATE_PUBLISH(sorting, unique_ranges)
SERRATE_PUBLISH(sorting, unique_offsets)
SERRATE_PUBLISH(numpy_array, subrange_equal)
