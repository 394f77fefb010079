// Reference kernels for unique values of an index. kernels/indexed_unique.hpp says what each
// computes.
#pragma once

#include <vector>

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::indexed_array {

/// The present items of an index, so that ranges that overlap need not each walk the missing ones.
template <OffsetType Offset>
class PresentItems {
 public:
  explicit PresentItems(In<Offset> index) : index_(index) {
    for (Index i = 0; i < index.size(); ++i) {
      if (!is_missing(index[i])) items_.push_back(index[i]);
      before_.push_back(static_cast<Index>(items_.size()));
    }
  }

  [[nodiscard]] Window<const Index> between(Index start, Index stop) const {
    if (index_.subspan(start, distance(start, stop)).size() == 0) return {};
    return {items_.data() + before_[start], before_[stop] - before_[start]};
  }

 private:
  In<Offset> index_;
  std::vector<Index> items_;
  std::vector<Index> before_ = {0};
};

template <OffsetType Offset>
void ranges_next(In<Offset> index, In<Index> starts, In<Index> stops, Index lists,
                 Out<Index> next_starts, Out<Index> next_stops, Out<Index> total) {
  lists = within(lists, starts, stops);
  const PresentItems<Offset> present(index);
  Index kept = 0;
  for (Index i = 0; i < lists; ++i) {
    next_starts.store(i, kept);
    kept = wrapping_add(kept, present.between(starts[i], stops[i]).size());
    next_stops.store(i, kept);
  }
  total.store(0, kept);
}

template <OffsetType Offset>
void ranges_carry_next(In<Offset> index, In<Index> starts, In<Index> stops, Index lists,
                       Out<Index> carry) {
  lists = within(lists, starts, stops);
  const PresentItems<Offset> present(index);
  Index kept = 0;
  for (Index i = 0; i < lists; ++i) {
    const Window<const Index> items = present.between(starts[i], stops[i]);
    const Window<Index> slots = carry.subspan(kept, items.size());
    for (Index rank = 0; rank < slots.size(); ++rank) slots.store(rank, items[rank]);
    kept += slots.size();
  }
}

inline void unique_next_index_and_offsets(Out<Index> index, Out<Index> next_offsets,
                                          In<Index> offsets, In<Index> flags, Index lists) {
  lists = lists_within(lists, offsets);
  Index items = 0;
  Index gained = 0;
  index.store(0, 0);
  next_offsets.store(0, offsets[0]);
  for (Index i = 0; i < lists; ++i) {
    const Window<Index> list = index.subspan(items + gained, distance(offsets[i], offsets[i + 1]));
    for (Index rank = 0; rank < list.size(); ++rank) list.store(rank, items++);
    if (flags.has(items + gained) && flags[items + gained] == 1) {
      index.store(items + gained, -1);
      ++gained;
    }
    next_offsets.store(i + 1, wrapping_add(offsets[i + 1], gained));
  }
}

}  // namespace serrate::detail::reference::indexed_array

SERRATE_PUBLISH_REFERENCE(indexed_array, ranges_next)
SERRATE_PUBLISH_REFERENCE(indexed_array, ranges_carry_next)
SERRATE_PUBLISH_REFERENCE(indexed_array, unique_next_index_and_offsets)
