// Kernels that fill in the tags and the index of a union. Element `i` of a union is item `index[i]`
// of content number `tags[i]`. Slots that a kernel does not mention keep their values.
#pragma once

#include <type_traits>

#include <serrate/core/union_types.hpp>
#include <serrate/kernels/forward.hpp>

namespace serrate::detail::union_array {

/// Copies `index` into the slots from `slot` on. [4, -1] at slot 1 gives [_, 4, -1].
template <class Engine, OffsetType Offset>
void fillindex(Engine& engine, Out<Index> new_index, Index slot, In<Offset> index, Index length);

/// Counts from 0 in the slots from `slot` on. A length of 2 at slot 1 gives [_, 0, 1].
template <class Engine>
void fillindex_count(Engine& engine, Out<Index> new_index, Index slot, Index length);

/// Stores `tags[i] + base` in the slots from `slot` on. Fails if `base` or a sum does not fit in a
/// tag. [0, 2] with base 3 at slot 1 gives [_, 3, 5].
template <class Engine>
void filltags(Engine& engine, Out<ByteTag> new_tags, Index slot, In<ByteTag> tags, Index length,
              Index base);

/// Stores `base` in `length` slots from `slot` on. Fails if it does not fit in a tag.
/// A length of 2 at slot 1 gives [_, base, base].
template <class Engine>
void filltags_const(Engine& engine, Out<ByteTag> new_tags, Index slot, Index length, Index base);

/// Points missing items at item 0. [3, -1, 2] gives [3, 0, 2].
template <class Engine, OffsetType Offset>
void fillna(Engine& engine, Out<Index> new_index, In<Offset> index, Index length);

/// Adds one array's lists to a concatenation of lists. List `i` owns `counts[i]` slots from
/// `cursors[i]` on, which get `tag` and a running number; its cursor then moves by its count. Where
/// lists overlap, the later wins. Cursors [1, 4], counts [2, 1] and tag 7 give tags [_, 7, 7, _,
/// 7], index [_, 0, 1, _, 2] and cursors [3, 5]. Blocks.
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
