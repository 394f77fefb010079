// Making and checking offsets, and spreading a value over each of their lists.
#pragma once

#include <serrate/reference/add_size.hpp>
#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::list_offsets {

/// `length` integers, `step` apart from `first` on and truncated to their type, such as the offsets
/// of regular lists or a constant mask. Length 3, first 0 and step 5 give [0, 5, 10].
template <IntegerType Item>
void progression(Out<Item> out, Index length, Index first, Index step) {
  length = within(length, out);
  for (Index i = 0; i < length; ++i) out.store(i, wrapping_add(first, wrapping_multiply(i, step)));
}

/// Offsets or positions, for a content that begins `shift` items earlier. A negative one, which
/// marks a missing item, stays. [4, -1, 6] with shift -4 gives [0, -1, 2]. Sums wrap.
template <OffsetType Offset>
void shift_positions(Out<Index> out, In<Offset> positions, Index length, Index shift) {
  length = within(length, positions);
  for (Index i = 0; i < length; ++i) {
    out.store(i, wrapping_add(positions[i], is_missing(positions[i]) ? 0 : shift));
  }
}

/// Checks that lists, even empty ones, lie in order inside a content of `content_size` items. Fails
/// at the first that starts below 0, is reversed or stops beyond it: [0, 2, 9] in 5 fails at 1.
template <OffsetType Offset>
Check check_offsets(In<Offset> offsets, Index lists, Index content_size) {
  lists = lists_within(lists, offsets);
  for (Index i = 0; i < lists; ++i) {
    if (offsets[i] < 0) return fail(Error::start_negative, i);
    if (offsets[i + 1] < offsets[i]) return fail(Error::offsets_decrease, i);
    if (offsets[i + 1] > content_size) return fail(Error::offsets_beyond_content, i);
  }
  return pass;
}

/// Fails at the first place where two buffers of offsets differ: [2, 3, 5] and [2, 4, 6] fail at 1.
/// For the stops of lists that begin alike, that is the first list whose two lengths differ.
template <OffsetType Left, OffsetType Right>
Check check_equal(In<Left> left, In<Right> right, Index length) {
  length = within(length, left, right);
  for (Index i = 0; i < length; ++i) {
    if (Index{left[i]} != Index{right[i]}) return fail(Error::slice_length_differs, i);
  }
  return pass;
}

/// The `lists + 1` offsets from 0 of lists with so many items, and the last again in `total[0]`.
/// Counts [2, 0, 1] give [0, 2, 2, 3] and 3. An offset of 2^63 or more is stored as -2^63.
/// Fails at the first negative count.
template <OffsetType Count>
Check offsets_of_counts(Out<Index> total, Out<Index> offsets, In<Count> counts, Index lists) {
  lists = within(lists, counts);
  Index sum = 0;
  offsets.store(0, sum);
  for (Index i = 0; i < lists; ++i) {
    if (counts[i] < 0) return fail(Error::stops_before_starts, i);
    sum = add_size(sum, counts[i]);
    offsets.store(i + 1, sum);
  }
  total.store(0, sum);
  return pass;
}

/// For each item from slot 0, the value of its list; or with `parents` the list's number, and then
/// `values` is not read. Values [7, 8, 9] and offsets [4, 6, 6, 7] give [7, 7, 9], or [0, 0, 2].
/// Offsets must not decrease.
inline void repeat(Out<Index> out, In<Index> values, In<Index> offsets, Index lists, bool parents) {
  lists = lists_within(parents ? lists : within(lists, values), offsets);
  for (Index i = 0; i < lists; ++i) {
    if (offsets[i + 1] < offsets[i]) return offsets.fault().raise();
    const Window<Index> list =
        out.subspan(distance(offsets[0], offsets[i]), distance(offsets[i], offsets[i + 1]));
    for (Index rank = 0; rank < list.size(); ++rank) list.store(rank, parents ? i : values[i]);
  }
}

}  // namespace serrate::detail::reference::list_offsets

SERRATE_PUBLISH_REFERENCE(list_offsets, progression)
SERRATE_PUBLISH_REFERENCE(list_offsets, shift_positions)
SERRATE_PUBLISH_REFERENCE(list_offsets, check_offsets)
SERRATE_PUBLISH_REFERENCE(list_offsets, check_equal)
SERRATE_PUBLISH_REFERENCE(list_offsets, offsets_of_counts)
SERRATE_PUBLISH_REFERENCE(list_offsets, repeat)
