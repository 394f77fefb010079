// Kernels that build an index from a few numbers or from another index. An item of an index is
// missing if it is negative, and present otherwise.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::indexing {

/// The integers below `length`: 3 gives [0, 1, 2].
template <class Engine>
void localindex(Engine& engine, Out<Index> index, Index length);

/// An index of `target` items into an array of `length`, which pads or clips it.
/// Target 4 and length 2 give [0, 1, -1, -1].
template <class Engine>
void rpad_and_clip_axis0(Engine& engine, Out<Index> index, Index target, Index length);

/// The starts and stops of `lists` lists of `target` items each.
/// Target 3 and two lists give [0, 3] and [3, 6].
template <class Engine>
void rpad_and_clip_axis1(Engine& engine, Out<Index> starts, Out<Index> stops, Index target,
                         Index lists);

/// Numbers the items that are exactly -1 in order, so that the last becomes `length - 1`.
/// [0, -1, 1, -2, -1] becomes [0, 3, 1, -2, 4].
template <class Engine>
void nones_as_index(Engine& engine, InOut<Index> index, Index length);

}  // namespace serrate::detail::indexing

namespace serrate::detail::indexed_array {

/// Stores `length` integers that count up from `base`, from slot `start` on; other slots are not
/// written. Start 1, length 2 and base 10 give [_, 10, 11].
template <class Engine>
void fill_count(Engine& engine, Out<Index> merged, Index start, Index length, Index base);

/// Stores `index` plus `base`, or -1 for a missing item, from slot `start` on; other slots are not
/// written. Start 2, index [1, -5, 0] and base 10 give [_, _, 11, -1, 10].
template <class Engine, OffsetType Offset>
void fill(Engine& engine, Out<Index> merged, Index start, In<Offset> index, Index length,
          Index base);

/// The integers below `length` and then one missing item: 2 gives [0, 1, -1].
template <class Engine>
void numnull_unique(Engine& engine, Out<Index> index, Index length);

/// The starts of `lists` lists and then `last_stop`: [0, 2] and 5 give [0, 2, 5].
template <class Engine>
void reduce_next_fix_offsets(Engine& engine, Out<Index> offsets, In<Index> starts, Index lists,
                             Index last_stop);

}  // namespace serrate::detail::indexed_array

namespace serrate::detail::indexed_option_array {

/// Numbers the zero bytes of `mask` from 0; the others are missing.
/// [0, 1, 0, -3] gives [0, -1, 1, -1].
template <class Engine>
void rpad_and_clip_mask_axis1(Engine& engine, Out<Index> index, In<std::int8_t> mask, Index length);

}  // namespace serrate::detail::indexed_option_array

SERRATE_PUBLISH(indexing, localindex)
SERRATE_PUBLISH(indexing, rpad_and_clip_axis0)
SERRATE_PUBLISH(indexing, rpad_and_clip_axis1)
SERRATE_PUBLISH(indexing, nones_as_index)
SERRATE_PUBLISH(indexed_array, fill_count)
SERRATE_PUBLISH(indexed_array, fill)
SERRATE_PUBLISH(indexed_array, numnull_unique)
SERRATE_PUBLISH(indexed_array, reduce_next_fix_offsets)
SERRATE_PUBLISH(indexed_option_array, rpad_and_clip_mask_axis1)
