// The index of a union whose contents hold their items in the order of its elements.
#pragma once

#include <serrate/core/union_types.hpp>
#include <serrate/kernels/forward.hpp>

namespace serrate::detail::union_array {

/// One more than the greatest tag, and at least 1. [2, 0, -5] gives 3.
template <class Engine, TagType Tag>
void regular_index_getsize(Engine& engine, Out<Index> contents, In<Tag> tags, Index length);

/// For each element, how many earlier ones have its tag; and for each of the `contents` tags, how
/// many elements have it. Tags [2, 0, 2, 2, 0] give index [0, 0, 1, 2, 1] and counts [2, 0, 3].
/// Any other tag fails with `Error::out_of_bounds`. Blocks if there are more than 256 contents.
template <class Engine, TagType Tag, OffsetType Offset>
void regular_index(Engine& engine, Out<Offset> index, Out<Offset> counts, Index contents,
                   In<Tag> tags, Index length);

}  // namespace serrate::detail::union_array

SERRATE_PUBLISH(union_array, regular_index_getsize)
SERRATE_PUBLISH(union_array, regular_index)
