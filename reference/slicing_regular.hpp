// Slicing regular lists, where list `i` has the positions from `i * size` up to `(i + 1) * size`.
#pragma once

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::regular_array {

/// The position of item `at` of every list; a negative `at` counts from the end. Two lists of
/// size 3 with `at` -1 give [2, 5]. Fails if `at` is out of range, even if there are no lists.
inline Check getitem_next_at(Out<Index> carry, Index at, Index lists, Index size) {
  const Index rank = from_end_if_negative(at, size);
  if (!has_rank(rank, size)) return fail(Error::index_out_of_range, none, at);
  lists = within(lists, carry);
  for (Index i = 0; i < lists; ++i) carry.store(i, wrapping_add(wrapping_multiply(i, size), rank));
  return pass;
}

/// Counts negative indices from the end of a list. Index [-1, 0] with size 3 gives [2, 0].
/// Fails with the first index that is out of range.
inline Check getitem_next_array_regularize(Out<Index> ranks, In<Index> index, Index index_size,
                                           Index size) {
  index_size = within(index_size, index);
  for (Index k = 0; k < index_size; ++k) {
    const Index rank = from_end_if_negative(index[k], size);
    if (!has_rank(rank, size)) return fail(Error::index_out_of_range, none, index[k]);
    ranks.store(k, rank);
  }
  return pass;
}

/// The position of item `ranks[advanced[i]]` of every list `i`; `new_advanced[i]` is `i`. Two lists
/// of size 3 with advanced [1, 0] and ranks [2, 0] give carry [0, 5] and advanced [0, 1].
inline void getitem_next_array_advanced(Out<Index> carry, Out<Index> new_advanced,
                                        In<Index> advanced, In<Index> ranks, Index lists,
                                        Index size) {
  lists = within(lists, advanced);
  for (Index i = 0; i < lists; ++i) {
    carry.store(i, wrapping_add(wrapping_multiply(i, size), ranks[advanced[i]]));
    new_advanced.store(i, i);
  }
}

/// The positions of the items `ranks` of every list, and the entry of `ranks` that picked each.
/// Two lists of size 3 with ranks [2, 0] give carry [2, 0, 5, 3] and advanced [0, 1, 0, 1].
inline void getitem_next_array(Out<Index> carry, Out<Index> new_advanced, In<Index> ranks,
                               Index lists, Index rank_count, Index size) {
  lists = rows_within(lists, rank_count, carry, new_advanced);
  for (Index i = 0; i < lists; ++i) {
    for (Index k = 0; k < rank_count; ++k) {
      carry.store(i * rank_count + k, wrapping_add(wrapping_multiply(i, size), ranks[k]));
      new_advanced.store(i * rank_count + k, k);
    }
  }
}

/// The positions of `new_size` items of every list, `step` apart from rank `first` on.
/// Two lists of size 3 with first 2, step -2 and new size 2 give [2, 0, 5, 3].
inline void getitem_next_range(Out<Index> carry, Index first, Index step, Index lists, Index size,
                               Index new_size) {
  lists = rows_within(lists, new_size, carry);
  for (Index i = 0; i < lists; ++i) {
    Index position = wrapping_add(wrapping_multiply(i, size), first);
    for (Index k = 0; k < new_size; ++k) {
      carry.store(i * new_size + k, position);
      position = wrapping_add(position, step);
    }
  }
}

/// Repeats each entry of `advanced` `new_size` times. [7, 9] with new size 2 gives [7, 7, 9, 9].
inline void getitem_next_range_spreadadvanced(Out<Index> new_advanced, In<Index> advanced,
                                              Index lists, Index new_size) {
  lists = rows_within(lists, new_size, new_advanced);
  for (Index i = 0; i < lists; ++i) {
    for (Index k = 0; k < new_size; ++k) new_advanced.store(i * new_size + k, advanced[i]);
  }
}

/// The positions of all items of the lists `picks`. Picks [2, 0] with size 2 give [4, 5, 0, 1].
inline void getitem_carry(Out<Index> carry, In<Index> picks, Index pick_count, Index size) {
  pick_count = rows_within(pick_count, size, carry);
  for (Index i = 0; i < pick_count; ++i) {
    const Index start = wrapping_multiply(picks[i], size);
    for (Index rank = 0; rank < size; ++rank) {
      carry.store(i * size + rank, wrapping_add(start, rank));
    }
  }
}

}  // namespace serrate::detail::reference::regular_array

SERRATE_PUBLISH_REFERENCE(regular_array, getitem_next_at)
SERRATE_PUBLISH_REFERENCE(regular_array, getitem_next_array_regularize)
SERRATE_PUBLISH_REFERENCE(regular_array, getitem_next_array_advanced)
SERRATE_PUBLISH_REFERENCE(regular_array, getitem_next_array)
SERRATE_PUBLISH_REFERENCE(regular_array, getitem_next_range)
SERRATE_PUBLISH_REFERENCE(regular_array, getitem_next_range_spreadadvanced)
SERRATE_PUBLISH_REFERENCE(regular_array, getitem_carry)
