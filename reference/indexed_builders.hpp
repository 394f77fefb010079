// Reference kernels that build an index. kernels/indexed_builders.hpp says what each computes.
#pragma once

#include <cstdint>

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::indexing {

inline void localindex(Out<Index> index, Index length) {
  length = within(length, index);
  for (Index i = 0; i < length; ++i) index.store(i, i);
}

inline void rpad_and_clip_axis0(Out<Index> index, Index target, Index length) {
  target = within(target, index);
  for (Index i = 0; i < target; ++i) index.store(i, i < length ? i : -1);
}

inline void rpad_and_clip_axis1(Out<Index> starts, Out<Index> stops, Index target, Index lists) {
  lists = within(lists, starts, stops);
  for (Index i = 0; i < lists; ++i) {
    starts.store(i, wrapping_multiply(i, target));
    stops.store(i, wrapping_multiply(i + 1, target));
  }
}

inline void nones_as_index(InOut<Index> index, Index length) {
  length = within(length, index);
  Index next = length;
  for (Index i = length - 1; i >= 0; --i) {
    if (index[i] == -1) index.store(i, --next);
  }
}

}  // namespace serrate::detail::reference::indexing

namespace serrate::detail::reference::indexed_array {

inline void fill_count(Out<Index> merged, Index start, Index length, Index base) {
  const Window<Index> part = merged.subspan(start, length);
  for (Index i = 0; i < part.size(); ++i) part.store(i, wrapping_add(base, i));
}

template <OffsetType Offset>
void fill(Out<Index> merged, Index start, In<Offset> index, Index length, Index base) {
  const Window<Index> part = merged.subspan(start, length);
  for (Index i = 0; i < part.size(); ++i) {
    const Index item = index[i];
    part.store(i, item < 0 ? -1 : wrapping_add(item, base));
  }
}

inline void numnull_unique(Out<Index> index, Index length) {
  length = within(length, index);
  for (Index i = 0; i < length; ++i) index.store(i, i);
  index.store(length, -1);
}

inline void reduce_next_fix_offsets(Out<Index> offsets, In<Index> starts, Index lists,
                                    Index last_stop) {
  lists = within(lists, starts);
  for (Index i = 0; i < lists; ++i) offsets.store(i, starts[i]);
  offsets.store(lists, last_stop);
}

}  // namespace serrate::detail::reference::indexed_array

namespace serrate::detail::reference::indexed_option_array {

inline void rpad_and_clip_mask_axis1(Out<Index> index, In<std::int8_t> mask, Index length) {
  length = within(length, mask);
  Index kept = 0;
  for (Index i = 0; i < length; ++i) index.store(i, mask[i] == 0 ? kept++ : -1);
}

}  // namespace serrate::detail::reference::indexed_option_array

SERRATE_PUBLISH_REFERENCE(indexing, localindex)
SERRATE_PUBLISH_REFERENCE(indexing, rpad_and_clip_axis0)
SERRATE_PUBLISH_REFERENCE(indexing, rpad_and_clip_axis1)
SERRATE_PUBLISH_REFERENCE(indexing, nones_as_index)
SERRATE_PUBLISH_REFERENCE(indexed_array, fill_count)
SERRATE_PUBLISH_REFERENCE(indexed_array, fill)
SERRATE_PUBLISH_REFERENCE(indexed_array, numnull_unique)
SERRATE_PUBLISH_REFERENCE(indexed_array, reduce_next_fix_offsets)
SERRATE_PUBLISH_REFERENCE(indexed_option_array, rpad_and_clip_mask_axis1)
