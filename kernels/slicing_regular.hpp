// Slicing regular lists, where list `i` has the positions from `i * size` up to `(i + 1) * size`.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::regular_array {

/// The position of item `at` of every list; a negative `at` counts from the end. Two lists of
/// size 3 with `at` -1 give [2, 5]. Fails if `at` is out of range, even if there are no lists.
template <class Engine>
void getitem_next_at(Engine& engine, Out<Index> carry, Index at, Index lists, Index size);

/// Counts negative indices from the end of a list. Index [-1, 0] with size 3 gives [2, 0].
/// Fails with the first index that is out of range.
template <class Engine>
void getitem_next_array_regularize(Engine& engine, Out<Index> ranks, In<Index> index,
                                   Index index_size, Index size);

/// The position of item `ranks[advanced[i]]` of every list `i`; `new_advanced[i]` is `i`. Two lists
/// of size 3 with advanced [1, 0] and ranks [2, 0] give carry [0, 5] and advanced [0, 1].
template <class Engine>
void getitem_next_array_advanced(Engine& engine, Out<Index> carry, Out<Index> new_advanced,
                                 In<Index> advanced, In<Index> ranks, Index lists, Index size);

/// The positions of the items `ranks` of every list, and the entry of `ranks` that picked each.
/// Two lists of size 3 with ranks [2, 0] give carry [2, 0, 5, 3] and advanced [0, 1, 0, 1].
template <class Engine>
void getitem_next_array(Engine& engine, Out<Index> carry, Out<Index> new_advanced, In<Index> ranks,
                        Index lists, Index rank_count, Index size);

/// The positions of `new_size` items of every list, `step` apart from rank `first` on.
/// Two lists of size 3 with first 2, step -2 and new size 2 give [2, 0, 5, 3].
template <class Engine>
void getitem_next_range(Engine& engine, Out<Index> carry, Index first, Index step, Index lists,
                        Index size, Index new_size);

/// Repeats each entry of `advanced` `new_size` times. [7, 9] with new size 2 gives [7, 7, 9, 9].
template <class Engine>
void getitem_next_range_spreadadvanced(Engine& engine, Out<Index> new_advanced, In<Index> advanced,
                                       Index lists, Index new_size);

/// The positions of all items of the lists `picks`. Picks [2, 0] with size 2 give [4, 5, 0, 1].
template <class Engine>
void getitem_carry(Engine& engine, Out<Index> carry, In<Index> picks, Index pick_count, Index size);

}  // namespace serrate::detail::regular_array

SERRATE_PUBLISH(regular_array, getitem_next_at)
SERRATE_PUBLISH(regular_array, getitem_next_array_regularize)
SERRATE_PUBLISH(regular_array, getitem_next_array_advanced)
SERRATE_PUBLISH(regular_array, getitem_next_array)
SERRATE_PUBLISH(regular_array, getitem_next_range)
SERRATE_PUBLISH(regular_array, getitem_next_range_spreadadvanced)
SERRATE_PUBLISH(regular_array, getitem_carry)
