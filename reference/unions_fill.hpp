// Kernels that fill in the tags and the index of a union. Element `i` of a union is item `index[i]`
// of content number `tags[i]`. Slots that a kernel does not mention keep their values.
#pragma once

#include <type_traits>

#include <serrate/core/union_types.hpp>
#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::union_array {

/// Copies `index` into the slots from `slot` on. [4, -1] at slot 1 gives [_, 4, -1].
template <OffsetType Offset>
void fillindex(Out<Index> new_index, Index slot, In<Offset> index, Index length) {
  const Window<Index> slots = new_index.subspan(slot, length);
  for (Index i = 0; i < slots.size(); ++i) slots.store(i, index[i]);
}

/// Counts from 0 in the slots from `slot` on. A length of 2 at slot 1 gives [_, 0, 1].
inline void fillindex_count(Out<Index> new_index, Index slot, Index length) {
  const Window<Index> slots = new_index.subspan(slot, length);
  for (Index i = 0; i < slots.size(); ++i) slots.store(i, i);
}

/// Stores `tags[i] + base` in the slots from `slot` on. Fails if `base` or a sum does not fit in a
/// tag. [0, 2] with base 3 at slot 1 gives [_, 3, 5].
inline Check filltags(Out<ByteTag> new_tags, Index slot, In<ByteTag> tags, Index length,
                      Index base) {
  if (!fits_in<ByteTag>(base)) return fail(Error::tag_overflow);
  length = within(length, tags);
  for (Index i = 0; i < length; ++i) {
    if (!fits_in<ByteTag>(tags[i] + base)) return fail(Error::tag_overflow);
    new_tags.store(wrapping_add(slot, i), tags[i] + base);
  }
  return pass;
}

/// Stores `base` in `length` slots from `slot` on. Fails if it does not fit in a tag.
/// A length of 2 at slot 1 gives [_, base, base].
inline Check filltags_const(Out<ByteTag> new_tags, Index slot, Index length, Index base) {
  if (!fits_in<ByteTag>(base)) return fail(Error::tag_overflow);
  const Window<ByteTag> slots = new_tags.subspan(slot, length);
  for (Index i = 0; i < slots.size(); ++i) slots.store(i, static_cast<ByteTag>(base));
  return pass;
}

/// Points missing items at item 0. [3, -1, 2] gives [3, 0, 2].
template <OffsetType Offset>
void fillna(Out<Index> new_index, In<Offset> index, Index length) {
  length = within(length, index);
  for (Index i = 0; i < length; ++i) new_index.store(i, greater(Index{index[i]}, 0));
}

/// Adds one array's lists to a concatenation of lists. List `i` owns `counts[i]` slots from
/// `cursors[i]` on, which get `tag` and a running number; its cursor then moves by its count. Where
/// lists overlap, the later wins. Cursors [1, 4], counts [2, 1] and tag 7 give tags [_, 7, 7, _,
/// 7], index [_, 0, 1, _, 2] and cursors [3, 5]. On a GPU it blocks.
template <class Tag, class Offset>
requires TagFor<Tag, Offset> Check nestedfill_tags_index(Out<Tag> tags, Out<Offset> index,
                                                         InOut<Index> cursors,
                                                         std::type_identity_t<Tag> tag,
                                                         In<Index> counts, Index lists) {
  lists = within(lists, cursors, counts);
  Index number = 0;
  for (Index i = 0; i < lists; ++i) {
    const Window<Tag> owned = tags.subspan(cursors[i], counts[i]);
    for (Index rank = 0; rank < owned.size(); ++rank) {
      owned.store(rank, tag);
      index.store(cursors[i] + rank, number++);
    }
    cursors.store(i, wrapping_add(cursors[i], counts[i]));
  }
  return check_fit<Offset>(number - 1);
}

}  // namespace serrate::detail::reference::union_array

SERRATE_PUBLISH_REFERENCE(union_array, fillindex)
SERRATE_PUBLISH_REFERENCE(union_array, fillindex_count)
SERRATE_PUBLISH_REFERENCE(union_array, filltags)
SERRATE_PUBLISH_REFERENCE(union_array, filltags_const)
SERRATE_PUBLISH_REFERENCE(union_array, fillna)
SERRATE_PUBLISH_REFERENCE(union_array, nestedfill_tags_index)
