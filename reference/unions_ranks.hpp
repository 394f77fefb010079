// Reference kernels for the regular index of a union. kernels/unions_ranks.hpp says what each
// computes.
#pragma once

#include <serrate/core/union_types.hpp>
#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::union_array {

template <TagType Tag>
void regular_index_getsize(Out<Index> contents, In<Tag> tags, Index length) {
  length = within(length, tags);
  Index greatest = 0;
  for (Index i = 0; i < length; ++i) greatest = greater(greatest, tags[i]);
  contents.store(0, wrapping_add(greatest, 1));
}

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
