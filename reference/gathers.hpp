// Moving items. They are not looked at, so an unsigned integer stands for every type of its width.
#pragma once

#include <cstdint>

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::gathers {

/// The first `length` items: [7, 8, 9] with length 2 gives [7, 8].
template <IntegerType Item>
void copy_items(Out<Item> out, In<Item> items, Index length) {
  length = within(length, items);
  for (Index i = 0; i < length; ++i) out.store(i, items[i]);
}

/// The items at `index`, after `shift` is added to its negative entries. A position outside the
/// items gives 0 if `zero_outside`, and is otherwise out of bounds. Items [7, 8, 9] at [1, -1] give
/// [8, 9] with shift 3, and [8, 0] with shift 0 and `zero_outside`.
template <IntegerType Item>
void gather(Out<Item> out, In<Item> items, In<Index> index, Index length, Index shift,
            bool zero_outside) {
  length = within(length, index);
  for (Index i = 0; i < length; ++i) {
    const Index position = from_end_if_negative(index[i], shift);
    out.store(i, zero_outside && !items.has(position) ? 0 : items[position]);
  }
}

/// The items at `index` of `left_size` items followed by `right_size` others, and 0 for a position
/// outside them. Items [7, 8] and [9] at [2, -1, 0] give [9, 0, 7].
template <IntegerType Item>
void gather_joined(Out<Item> out, In<Item> left, Index left_size, In<Item> right, Index right_size,
                   In<Index> index, Index length) {
  left_size = within(left_size, left);
  right_size = within(right_size, right);
  length = within(length, index);
  for (Index i = 0; i < length; ++i) {
    const Index position = index[i];
    if (!has_rank(position, left_size + right_size)) {
      out.store(i, 0);
    } else {
      out.store(i, position < left_size ? left[position] : right[position - left_size]);
    }
  }
}

/// The items of each left list followed by those of the right one, as many as `new_offsets` give
/// the joined list. Items [1, 2, 3] at offsets [0, 2, 3] and [7, 8, 9] at [0, 1, 3], with new
/// offsets [0, 3, 6], give [1, 2, 7, 3, 8, 9].
template <IntegerType Item>
void join_items(Out<Item> out, In<Index> new_offsets, In<Item> left, In<Index> left_offsets,
                In<Item> right, In<Index> right_offsets, Index lists) {
  lists = lists_within(lists_within(lists_within(lists, left_offsets), right_offsets), new_offsets);
  for (Index i = 0; i < lists; ++i) {
    if (new_offsets[i + 1] < new_offsets[i]) return new_offsets.fault().raise();
    const Window<Item> list = out.subspan(distance(new_offsets[0], new_offsets[i]),
                                          distance(new_offsets[i], new_offsets[i + 1]));
    const Index split = distance(left_offsets[i], left_offsets[i + 1]);
    for (Index rank = 0; rank < list.size(); ++rank) {
      list.store(rank, rank < split ? left[wrapping_add(left_offsets[i], rank)]
                                    : right[wrapping_add(right_offsets[i], rank - split)]);
    }
  }
}

/// The item of `if_set` where the mask's byte is not zero, and else that of `if_clear`.
/// Mask [1, 0, -3] with [1, 2, 3] and [7, 8, 9] gives [1, 8, 3].
template <IntegerType Item>
void choose(Out<Item> out, In<std::int8_t> mask, In<Item> if_set, In<Item> if_clear, Index length) {
  length = within(length, mask, if_set, if_clear);
  for (Index i = 0; i < length; ++i) out.store(i, mask[i] != 0 ? if_set[i] : if_clear[i]);
}

}  // namespace serrate::detail::reference::gathers

SERRATE_PUBLISH_REFERENCE(gathers, copy_items)
SERRATE_PUBLISH_REFERENCE(gathers, gather)
SERRATE_PUBLISH_REFERENCE(gathers, gather_joined)
SERRATE_PUBLISH_REFERENCE(gathers, join_items)
SERRATE_PUBLISH_REFERENCE(gathers, choose)
