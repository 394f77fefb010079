// The index of a union whose contents hold their items in the order of its elements.
#pragma once

#include <serrate/core/union_types.hpp>
#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::union_array {

/// One more than the greatest tag, and at least 1. [2, 0, -5] gives 3.
template <TagType Tag>
void regular_index_getsize(Out<Index> contents, In<Tag> tags, Index length) {
  length = within(length, tags);
  Index greatest = 0;
  for (Index i = 0; i < length; ++i) greatest = greater(greatest, tags[i]);
  contents.store(0, wrapping_add(greatest, 1));
}

/// For each element, how many earlier ones have its tag; and for each of the `contents` tags, how
/// many elements have it. Tags [2, 0, 2, 2, 0] give index [0, 0, 1, 2, 1] and counts [2, 0, 3].
/// Any other tag fails with `Error::out_of_bounds`. On a GPU it blocks if there are more than 256
/// contents.
template <TagType Tag, OffsetType Offset>
Check regular_index(Out<Offset> index, Out<Offset> counts, Index contents, In<Tag> tags,
                    Index length) {
  contents = within(contents, counts);
  length = within(length, tags);
  for (Index content = 0; content < contents; ++content) counts.store(content, 0);
  for (Index i = 0; i < length; ++i) {
    const Index tag = tags[i];
    if (!is_below(tag, contents)) return fail(Error::out_of_bounds);
    if (counts[tag] == highest_offset<Offset>) return fail(Error::offset_overflow);
    index.store(i, counts[tag]);
    counts.store(tag, wrapping_add(counts[tag], 1));
  }
  return pass;
}

}  // namespace serrate::detail::reference::union_array

SERRATE_PUBLISH_REFERENCE(union_array, regular_index_getsize)
SERRATE_PUBLISH_REFERENCE(union_array, regular_index)
