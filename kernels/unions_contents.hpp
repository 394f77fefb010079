// Kernels that follow a union into its contents. Element `i` of a union is item `index[i]` of
// content number `tags[i]`. Tags are compared at 64 bits.
#pragma once

#include <serrate/core/union_types.hpp>
#include <serrate/kernels/forward.hpp>

namespace serrate::detail::union_array {

/// Checks that every element names an item of one of the `contents` contents. Fails at the first
/// whose tag is negative, index negative, tag too great or index too great, tested in that order.
template <class Engine, OffsetType Offset>
void validity(Engine& engine, In<ByteTag> tags, In<Offset> index, Index length, Index contents,
              In<Index> content_sizes);

/// The indices of the elements whose tag is `wanted`, and in `count[0]` how many there are.
/// Tags [1, 0, 1] and index [5, 6, 7] give [5, 7] for tag 1.
template <class Engine, OffsetType Offset>
void project(Engine& engine, Out<Index> count, Out<Index> carry, In<ByteTag> tags, In<Offset> index,
             Index length, Index wanted);

/// Gives each element whose tag is `wanted` the tag `new_tag` and its index plus `base`; other
/// slots are not written. Tags [1, 0] and index [4, 0], from tag 1 to 2 with base 10, give [2, _],
/// [14, _]. Fails if `new_tag` does not fit in a tag.
template <class Engine, class Tag, class Offset>
requires TagFor<Tag, Offset>
void simplify_one(Engine& engine, Out<ByteTag> new_tags, Out<Index> new_index, In<Tag> tags,
                  In<Offset> index, Index new_tag, Index wanted, Index length, Index base);

/// As `simplify_one` for a union whose content number `outer_wanted` is itself a union: an element
/// is chosen if it leads to an inner one with tag `inner_wanted`, and takes that one's index.
/// Outer [1, 0, 1], [1, 0, 0] and inner [0, 1], [4, 7], wanting tags 1 and 1, give index [7, _, _].
template <class Engine, class Tag, class Outer, class Inner>
requires TagFor<Tag, Outer, Inner>
void simplify(Engine& engine, Out<ByteTag> new_tags, Out<Index> new_index, In<Tag> outer_tags,
              In<Outer> outer_index, In<ByteTag> inner_tags, In<Inner> inner_index, Index new_tag,
              Index inner_wanted, Index outer_wanted, Index length, Index base);

/// For a union of lists, with one row of `content_offsets` for each content: the number of items in
/// all its elements. Tags [1, 0], index [1, 0] and rows [0, 2] and [5, 5, 7] give 4.
template <class Engine, OffsetType Offset>
void flatten_length(Engine& engine, Out<Index> total, In<ByteTag> tags, In<Offset> index,
                    Index length, Table<In<Index>> content_offsets);

/// Turns that union of lists into lists of a union: `length + 1` offsets, and a tag and an index
/// for each item. The example above gives tags [1, 1, 0, 0], index [5, 6, 0, 1] and offsets [0, 2,
/// 4]. An element whose list is reversed fails with `Error::out_of_bounds`.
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
