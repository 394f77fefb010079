// The parallel kernels of reference/unions_fill.hpp, which has their contracts.
#pragma once

#include <type_traits>

#include <serrate/core/union_types.hpp>
#include <serrate/kernels/forward.hpp>

namespace serrate::detail::union_array {

template <class Engine, OffsetType Offset>
void fillindex(Engine& engine, Out<Index> new_index, Index slot, In<Offset> index, Index length);

template <class Engine>
void fillindex_count(Engine& engine, Out<Index> new_index, Index slot, Index length);

template <class Engine>
void filltags(Engine& engine, Out<ByteTag> new_tags, Index slot, In<ByteTag> tags, Index length,
              Index base);

template <class Engine>
void filltags_const(Engine& engine, Out<ByteTag> new_tags, Index slot, Index length, Index base);

template <class Engine, OffsetType Offset>
void fillna(Engine& engine, Out<Index> new_index, In<Offset> index, Index length);

template <class Engine, class Tag, class Offset>
requires TagFor<Tag, Offset>
void nestedfill_tags_index(Engine& engine, Out<Tag> tags, Out<Offset> index, InOut<Index> cursors,
                           std::type_identity_t<Tag> tag, In<Index> counts, Index lists);

}  // namespace serrate::detail::union_array

SERRATE_PUBLISH(union_array, fillindex)
SERRATE_PUBLISH(union_array, fillindex_count)
SERRATE_PUBLISH(union_array, filltags)
SERRATE_PUBLISH(union_array, filltags_const)
SERRATE_PUBLISH(union_array, fillna)
SERRATE_PUBLISH(union_array, nestedfill_tags_index)
