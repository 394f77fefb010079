// The carries that rearrange lists: the positions, in the old content, of the items of new lists.
// A carry is stored from slot 0, and the offsets of its lists must not decrease.
#pragma once

#include <cstdint>

#include <serrate/reference/add_size.hpp>
#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::carries {

/// A list's length, which wraps; 0 if that is negative.
template <OffsetType Offset>
Index items_in(In<Offset> offsets, Index list) {
  return greater(wrapping_subtract(offsets[wrapping_add(list, 1)], offsets[list]), 0);
}

/// The position of item `index[i]` of each list, which counts from the end if it is negative; or -1
/// where the mask is zero. Offsets [0, 3, 3, 5], index [-1, 9, 0] and mask [1, 0, 1] give
/// [2, -1, 3]. Fails at the first list that is not masked and has no such item.
template <OffsetType Offset>
Check carry_of_ranks(Out<Index> carry, In<Offset> offsets, In<Index> index, In<std::int8_t> mask,
                     Index lists) {
  lists = within(lists_within(lists, offsets), index, mask);
  for (Index i = 0; i < lists; ++i) {
    const Index size = wrapping_subtract(offsets[i + 1], offsets[i]);
    const Index rank = from_end_if_negative(index[i], size);
    if (mask[i] != 0 && !has_rank(rank, size)) return fail(Error::index_out_of_range, i, index[i]);
    carry.store(i, mask[i] != 0 ? wrapping_add(offsets[i], rank) : -1);
  }
  return pass;
}

/// The position of the first item of each list, or -1 if it has none. Offsets [0, 3, 3, 5] give
/// [0, -1, 3].
template <OffsetType Offset>
void carry_of_firsts(Out<Index> carry, In<Offset> offsets, Index lists) {
  lists = lists_within(lists, offsets);
  for (Index i = 0; i < lists; ++i) carry.store(i, offsets[i] == offsets[i + 1] ? -1 : offsets[i]);
}

/// The position of item `ranks[i]` of list `picks[i]`; a negative rank counts from the end.
/// Offsets [0, 3, 3, 5], picks [2, 0, 0] and ranks [0, -1, 1] give [3, 2, 1]. Fails at the first
/// pick whose list has no such item.
inline Check carry_of_items(Out<Index> carry, In<Index> offsets, In<Index> picks, In<Index> ranks,
                            Index length) {
  length = within(length, picks, ranks);
  for (Index i = 0; i < length; ++i) {
    const Index start = offsets[picks[i]];
    const Index size = wrapping_subtract(offsets[wrapping_add(picks[i], 1)], start);
    const Index rank = from_end_if_negative(ranks[i], size);
    if (!has_rank(rank, size)) return fail(Error::index_out_of_range, i, ranks[i]);
    carry.store(i, wrapping_add(start, rank));
  }
  return pass;
}

/// The `length + 1` offsets from 0 of the lists `picks`. A negative pick or a reversed list gives
/// an empty list. Offsets [4, 5, 8] and picks [1, -1, 0] give [0, 3, 3, 4]. An offset of 2^63 or
/// more is stored as -2^63.
template <OffsetType Offset>
void offsets_of_picks(Out<Index> new_offsets, In<Offset> offsets, In<Index> picks, Index length) {
  length = within(length, picks);
  Index total = 0;
  new_offsets.store(0, total);
  for (Index i = 0; i < length; ++i) {
    if (picks[i] >= 0) total = add_size(total, items_in(offsets, picks[i]));
    new_offsets.store(i + 1, total);
  }
}

/// The carry of those lists. With the numbers above it is [5, 6, 7, 4].
template <OffsetType Offset>
void carry_of_picks(Out<Index> carry, In<Index> new_offsets, In<Offset> offsets, In<Index> picks,
                    Index length) {
  length = lists_within(within(length, picks), new_offsets);
  for (Index i = 0; i < length; ++i) {
    if (new_offsets[i + 1] < new_offsets[i]) return new_offsets.fault().raise();
    const Index start = offsets[greater(picks[i], 0)];
    const Window<Index> list = carry.subspan(distance(new_offsets[0], new_offsets[i]),
                                             distance(new_offsets[i], new_offsets[i + 1]));
    for (Index rank = 0; rank < list.size(); ++rank) list.store(rank, wrapping_add(start, rank));
  }
}

/// The `lists + 1` offsets from 0 of the pairs of an item of each left list and an item of the
/// right list of the same number. A reversed list is empty. Offsets [0, 2, 3] and [5, 7, 7] give
/// [0, 4, 4]. An offset of 2^63 or more is stored as -2^63.
template <OffsetType Left, OffsetType Right>
void offsets_of_cross(Out<Index> new_offsets, In<Left> left, In<Right> right, Index lists) {
  lists = lists_within(lists_within(lists, left), right);
  Index total = 0;
  new_offsets.store(0, total);
  for (Index i = 0; i < lists; ++i) {
    const Index rows = items_in(left, i);
    const Index columns = items_in(right, i);
    const bool overflows = columns > 0 && rows > INT64_MAX / columns;
    total = add_size(total, overflows ? INT64_MIN : rows * columns);
    new_offsets.store(i + 1, total);
  }
}

/// The two carries of those pairs, in which the right item varies faster. With the numbers above
/// they are [0, 0, 1, 1] and [5, 6, 5, 6].
template <OffsetType Left, OffsetType Right>
void carries_of_cross(Out<Index> left_carry, Out<Index> right_carry, In<Index> new_offsets,
                      In<Left> left, In<Right> right, Index lists) {
  lists = lists_within(lists_within(lists_within(lists, left), right), new_offsets);
  Index slot = 0;
  for (Index i = 0; i < lists; ++i) {
    const Index pairs = distance(new_offsets[i], new_offsets[i + 1]);
    const bool fits = pairs <= left_carry.size() - slot;
    if (!fits || new_offsets[i + 1] < new_offsets[i]) return new_offsets.fault().raise();
    const Index columns = greater(items_in(right, i), 1);
    for (Index rank = 0; rank < pairs; ++rank, ++slot) {
      left_carry.store(slot, wrapping_add(left[i], rank / columns));
      right_carry.store(slot, wrapping_add(right[i], rank % columns));
    }
  }
}

/// Each left list followed by the right list of the same number: the sums of their `lists + 1`
/// offsets, and a carry into the left content, which has `left_size` items, followed by the right.
/// Offsets [0, 2, 3] and [0, 1, 3] with left size 3 give [0, 3, 6] and [0, 1, 3, 2, 4, 5].
template <OffsetType Left, OffsetType Right>
void join_lists(Out<Index> new_offsets, Out<Index> carry, In<Left> left, In<Right> right,
                Index lists, Index left_size) {
  lists = lists_within(lists_within(lists, left), right);
  new_offsets.store(0, wrapping_add(left[0], right[0]));
  Index slot = 0;
  const auto append = [&](Index first, Index size) {
    const Window<Index> part = carry.subspan(slot, size);
    for (Index rank = 0; rank < part.size(); ++rank) part.store(rank, wrapping_add(first, rank));
    slot += part.size();
  };
  for (Index i = 0; i < lists; ++i) {
    append(left[i], distance(left[i], left[i + 1]));
    append(wrapping_add(left_size, right[i]), distance(right[i], right[i + 1]));
    new_offsets.store(i + 1, wrapping_add(left[i + 1], right[i + 1]));
  }
}

}  // namespace serrate::detail::reference::carries

SERRATE_PUBLISH_REFERENCE(carries, carry_of_ranks)
SERRATE_PUBLISH_REFERENCE(carries, carry_of_firsts)
SERRATE_PUBLISH_REFERENCE(carries, carry_of_items)
SERRATE_PUBLISH_REFERENCE(carries, offsets_of_picks)
SERRATE_PUBLISH_REFERENCE(carries, carry_of_picks)
SERRATE_PUBLISH_REFERENCE(carries, offsets_of_cross)
SERRATE_PUBLISH_REFERENCE(carries, carries_of_cross)
SERRATE_PUBLISH_REFERENCE(carries, join_lists)
