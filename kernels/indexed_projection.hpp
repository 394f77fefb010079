// Counting, checking and projecting an index. An item is missing if it is negative, and present
// otherwise; a uint32 item is always present.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::indexed_array {

/// The number of missing items, in `count[0]`: [2, -1, -7] has 2.
template <class Engine, OffsetType Offset>
void numnull(Engine& engine, Out<Index> count, In<Offset> index, Index length);

/// A flag for each item that is 1 if it is missing, and the number of those in `count[0]`.
/// [2, -1, -7] gives [0, 1, 1] and 2.
template <class Engine, OffsetType Offset>
void numnull_parents(Engine& engine, Out<Index> flags, Out<Index> count, In<Offset> index,
                     Index length);

/// Checks an index into a content of `content_size` items. Fails at the first item that is
/// negative, unless `is_option`, or not below `content_size`: [5, -1] into 3 items fails at 0.
template <class Engine, OffsetType Offset>
void validity(Engine& engine, In<Offset> index, Index length, Index content_size, bool is_option);

/// Widens an index that has no missing items: [2, 0] gives [2, 0].
/// Fails at the first item outside `[0, content_size)`.
template <class Engine, OffsetType Offset>
void getitem_nextcarry(Engine& engine, Out<Index> carry, In<Offset> index, Index length,
                       Index content_size);

/// The present items, in order: [2, -7, 0, 2] gives [2, 0, 2].
/// Fails at the first item that is not below `content_size`.
template <class Engine, OffsetType Offset>
void flatten_nextcarry(Engine& engine, Out<Index> carry, In<Offset> index, Index length,
                       Index content_size);

/// The present items, and an index into them that is -1 at the missing ones.
/// [2, -7, 0, 2] gives [2, 0, 2] and [0, -1, 1, 2].
/// Fails at the first item that is not below `content_size`.
template <class Engine, OffsetType Offset>
void getitem_nextcarry_outindex(Engine& engine, Out<Index> carry, Out<Offset> next_index,
                                In<Offset> index, Index length, Index content_size);

/// Composes two indices: -1 where the outer item is missing, and else the inner item as it is.
/// Outer [1, -5, 0] and inner [7, -3] give [-3, -1, 7].
/// Fails at the first present outer item that is not below `inner_length`.
template <class Engine, OffsetType Outer, OffsetType Inner>
void simplify(Engine& engine, Out<Index> composed, In<Outer> outer, Index outer_length,
              In<Inner> inner, Index inner_length);

/// The index with -1 wherever `mask` is not zero: [2, 0, -4] under [0, 1, 0] gives [2, -1, -4].
template <class Engine, OffsetType Offset>
void overlay_mask(Engine& engine, Out<Index> masked, In<std::int8_t> mask, In<Offset> index,
                  Index length);

/// The `length + 1` offsets, from `offsets[0]`, of the lists that `index` picks; a missing item
/// becomes an empty list. Index [1, -1, 0, 1] and offsets [4, 5, 8] give [4, 7, 7, 8, 11].
/// Fails at the first item that picks no list of the `offsets_length` offsets.
template <class Engine, OffsetType Offset>
void flatten_none2empty(Engine& engine, Out<Index> next_offsets, In<Offset> index, Index length,
                        In<Index> offsets, Index offsets_length);

}  // namespace serrate::detail::indexed_array

SERRATE_PUBLISH(indexed_array, numnull)
SERRATE_PUBLISH(indexed_array, numnull_parents)
SERRATE_PUBLISH(indexed_array, validity)
SERRATE_PUBLISH(indexed_array, getitem_nextcarry)
SERRATE_PUBLISH(indexed_array, flatten_nextcarry)
SERRATE_PUBLISH(indexed_array, getitem_nextcarry_outindex)
SERRATE_PUBLISH(indexed_array, simplify)
SERRATE_PUBLISH(indexed_array, overlay_mask)
SERRATE_PUBLISH(indexed_array, flatten_none2empty)
