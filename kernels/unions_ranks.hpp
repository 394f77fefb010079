// The parallel kernels of reference/unions_ranks.hpp, which has their contracts.
#pragma once

#include <serrate/core/union_types.hpp>
#include <serrate/kernels/forward.hpp>

namespace serrate::detail::union_array {

template <class Engine, TagType Tag>
void regular_index_getsize(Engine& engine, Out<Index> contents, In<Tag> tags, Index length);

template <class Engine, TagType Tag, OffsetType Offset>
void regular_index(Engine& engine, Out<Offset> index, Out<Offset> counts, Index contents,
                   In<Tag> tags, Index length);

}  // namespace serrate::detail::union_array

SERRATE_PUBLISH(union_array, regular_index_getsize)
SERRATE_PUBLISH(union_array, regular_index)
