// Kernels that follow a union into its contents. Element `i` of a union is item `index[i]` of
// content number `tags[i]`. Tags are compared at 64 bits.
#pragma once

#include <serrate/core/union_types.hpp>
#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::union_array {

/// Checks that every element names an item of one of the `contents` contents. Fails at the first
/// whose tag is negative, index negative, tag too great or index too great, tested in that order.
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

/// The indices of the elements whose tag is `wanted`, and in `count[0]` how many there are.
/// Tags [1, 0, 1] and index [5, 6, 7] give [5, 7] for tag 1.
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

/// Gives each element whose tag is `wanted` the tag `new_tag` and its index plus `base`; other
/// slots are not written. Tags [1, 0] and index [4, 0], from tag 1 to 2 with base 10, give [2, _],
/// [14, _]. Fails if `new_tag` does not fit in a tag.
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

/// As `simplify_one` for a union whose content number `outer_wanted` is itself a union: an element
/// is chosen if it leads to an inner one with tag `inner_wanted`, and takes that one's index.
/// Outer [1, 0, 1], [1, 0, 0] and inner [0, 1], [4, 7], wanting tags 1 and 1, give index [7, _, _].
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

/// For a union of lists, with one row of `content_offsets` for each content: the number of items in
/// all its elements. Tags [1, 0], index [1, 0] and rows [0, 2] and [5, 5, 7] give 4.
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

/// Turns that union of lists into lists of a union: `length + 1` offsets, and a tag and an index
/// for each item. The example above gives tags [1, 1, 0, 0], index [5, 6, 0, 1] and offsets [0, 2,
/// 4]. An element whose list is reversed fails with `Error::out_of_bounds`.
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
