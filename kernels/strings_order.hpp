// Sorting strings and dropping repeated ones. The order is that of unsigned bytes, NUL included,
// with a proper prefix first. Equal strings keep their order, whatever `stable` says.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_offset_array {

/// Lists the strings of each group, a stretch of equal `parents`, in order. They are numbered from
/// the group's first if `local`, else from the first of all. "b", "ab", "a", "z", "y" with parents
/// [0, 0, 0, 2, 2] give [2, 1, 0, 4, 3], or locally [2, 1, 0, 1, 0]. Blocks.
template <class Engine, OffsetType Offset>
void argsort_strings(Engine& engine, Out<Index> carry, In<Index> parents, Index strings,
                     In<std::uint8_t> bytes, In<Offset> starts, In<Offset> stops, bool stable,
                     bool ascending, bool local);

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::numpy_array {

/// The strings in order, end to end from 0, and their offsets. A reversed string is empty.
/// "-baba" with offsets [1, 2, 4, 4, 5] gives "aabb" and [0, 0, 1, 3, 4]. Blocks.
template <class Engine>
void sort_asstrings(Engine& engine, Out<std::uint8_t> sorted, In<std::uint8_t> bytes,
                    In<Index> offsets, Index offset_count, Out<Index> sorted_offsets,
                    bool ascending, bool stable);

/// Drops each string that equals the one before it. The others replace the front of `bytes`; their
/// offsets start at 0, and `kept_count` is the number of those offsets. Offsets must not decrease.
/// "aabcbcd" with offsets [0, 1, 2, 4, 6, 7] gives "abcdbcd", [0, 1, 3, 4] and 4.
template <class Engine>
void unique_strings(Engine& engine, InOut<std::uint8_t> bytes, In<Index> offsets,
                    Index offset_count, Out<Index> kept_offsets, Out<Index> kept_count);

}  // namespace serrate::detail::numpy_array

SERRATE_PUBLISH(list_offset_array, argsort_strings)
SERRATE_PUBLISH(numpy_array, sort_asstrings)
SERRATE_PUBLISH(numpy_array, unique_strings)
