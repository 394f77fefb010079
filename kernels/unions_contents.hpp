// The parallel kernels of reference/unions_contents.hpp, which has their contracts.
#pragma once

#include <serrate/core/union_types.hpp>
#include <serrate/kernels/forward.hpp>

namespace serrate::detail::union_array {

template <class Engine, OffsetType Offset>
void validity(Engine& engine, In<ByteTag> tags, In<Offset> index, Index length, Index contents,
              In<Index> content_sizes);

template <class Engine, OffsetType Offset>
void project(Engine& engine, Out<Index> count, Out<Index> carry, In<ByteTag> tags, In<Offset> index,
             Index length, Index wanted);

template <class Engine, class Tag, class Offset>
requires TagFor<Tag, Offset>
void simplify_one(Engine& engine, Out<ByteTag> new_tags, Out<Index> new_index, In<Tag> tags,
                  In<Offset> index, Index new_tag, Index wanted, Index length, Index base);

template <class Engine, class Tag, class Outer, class Inner>
requires TagFor<Tag, Outer, Inner>
void simplify(Engine& engine, Out<ByteTag> new_tags, Out<Index> new_index, In<Tag> outer_tags,
              In<Outer> outer_index, In<ByteTag> inner_tags, In<Inner> inner_index, Index new_tag,
              Index inner_wanted, Index outer_wanted, Index length, Index base);

template <class Engine, OffsetType Offset>
void flatten_length(Engine& engine, Out<Index> total, In<ByteTag> tags, In<Offset> index,
                    Index length, Table<In<Index>> content_offsets);

template <class Engine, OffsetType Offset>
void flatten_combine(Engine& engine, Out<ByteTag> new_tags, Out<Index> new_index,
                     Out<Index> offsets, In<ByteTag> tags, In<Offset> index, Index length,
                     Table<In<Index>> content_offsets);

}  // namespace serrate::detail::union_array

SERRATE_PUBLISH(union_array, validity)
SERRATE_PUBLISH(union_array, project)
SERRATE_PUBLISH(union_array, simplify_one)
SERRATE_PUBLISH(union_array, simplify)
SERRATE_PUBLISH(union_array, flatten_length)
SERRATE_PUBLISH(union_array, flatten_combine)
