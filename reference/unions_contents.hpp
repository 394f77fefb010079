// Reference kernels for the contents of unions. kernels/unions_contents.hpp says what each
// computes.
#pragma once

#include <serrate/core/union_types.hpp>
#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::union_array {

template <OffsetType Offset>
Check validity(In<ByteTag> tags, In<Offset> index, Index length, Index contents,
               In<Index> content_sizes) {
  length = within(length, tags, index);
  for (Index i = 0; i < length; ++i) {
    const Index tag = tags[i];
    const Index item = index[i];
    if (tag < 0) return fail(Error::tag_negative, i);
    if (item < 0) return fail(Error::index_negative, i);
    if (tag >= contents) return fail(Error::tag_beyond_contents, i);
    if (item >= content_sizes[tag]) return fail(Error::index_beyond_tagged_content, i);
  }
  return pass;
}

template <OffsetType Offset>
void project(Out<Index> count, Out<Index> carry, In<ByteTag> tags, In<Offset> index, Index length,
             Index wanted) {
  length = within(length, tags);
  Index kept = 0;
  for (Index i = 0; i < length; ++i) {
    if (tags[i] == wanted) carry.store(kept++, index[i]);
  }
  count.store(0, kept);
}

template <class Tag, class Offset>
requires TagFor<Tag, Offset> Check simplify_one(Out<ByteTag> new_tags, Out<Index> new_index,
                                                In<Tag> tags, In<Offset> index, Index new_tag,
                                                Index wanted, Index length, Index base) {
  if (!fits_in<ByteTag>(new_tag)) return fail(Error::tag_overflow);
  length = within(length, tags, index);
  for (Index i = 0; i < length; ++i) {
    if (tags[i] != wanted) continue;
    new_tags.store(i, new_tag);
    new_index.store(i, wrapping_add(index[i], base));
  }
  return pass;
}

template <class Tag, class Outer, class Inner>
requires TagFor<Tag, Outer, Inner> Check simplify(Out<ByteTag> new_tags, Out<Index> new_index,
                                                  In<Tag> outer_tags, In<Outer> outer_index,
                                                  In<ByteTag> inner_tags, In<Inner> inner_index,
                                                  Index new_tag, Index inner_wanted,
                                                  Index outer_wanted, Index length, Index base) {
  if (!fits_in<ByteTag>(new_tag)) return fail(Error::tag_overflow);
  length = within(length, outer_tags, outer_index);
  for (Index i = 0; i < length; ++i) {
    if (outer_tags[i] != outer_wanted) continue;
    const Index inner = outer_index[i];
    if (inner_tags[inner] != inner_wanted) continue;
    new_tags.store(i, new_tag);
    new_index.store(i, wrapping_add(inner_index[inner], base));
  }
  return pass;
}

template <OffsetType Offset>
void flatten_length(Out<Index> total, In<ByteTag> tags, In<Offset> index, Index length,
                    Table<In<Index>> content_offsets) {
  length = within(length, tags, index);
  Index items = 0;
  for (Index i = 0; i < length; ++i) {
    const In<Index> own = content_offsets[tags[i]];
    items = wrapping_add(items, wrapping_subtract(own[wrapping_add(index[i], 1)], own[index[i]]));
  }
  total.store(0, items);
}

template <OffsetType Offset>
void flatten_combine(Out<ByteTag> new_tags, Out<Index> new_index, Out<Index> offsets,
                     In<ByteTag> tags, In<Offset> index, Index length,
                     Table<In<Index>> content_offsets) {
  length = within(length, tags, index);
  Index items = 0;
  offsets.store(0, items);
  for (Index i = 0; i < length; ++i) {
    const In<Index> own = content_offsets[tags[i]];
    const Index start = own[index[i]];
    const Index stop = own[wrapping_add(index[i], 1)];
    if (stop < start) return offsets.fault().raise();
    const Window<Index> list = new_index.subspan(items, distance(start, stop));
    for (Index rank = 0; rank < list.size(); ++rank) {
      list.store(rank, start + rank);
      new_tags.store(items++, tags[i]);
    }
    offsets.store(i + 1, items);
  }
}

}  // namespace serrate::detail::reference::union_array

SERRATE_PUBLISH_REFERENCE(union_array, validity)
SERRATE_PUBLISH_REFERENCE(union_array, project)
SERRATE_PUBLISH_REFERENCE(union_array, simplify_one)
SERRATE_PUBLISH_REFERENCE(union_array, simplify)
SERRATE_PUBLISH_REFERENCE(union_array, flatten_length)
SERRATE_PUBLISH_REFERENCE(union_array, flatten_combine)
