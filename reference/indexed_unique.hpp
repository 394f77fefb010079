// Finding unique values through the missing items of an index, which are the negative ones.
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

/// Where the present items of each range of `index` are when laid end to end from 0, and how many
/// there are in `total[0]`. Ranges may overlap, and a reversed one is empty. Index [4, -1, 6, 7]
/// and ranges [2,4), [9,3) and [0,3) give [0,2), [2,2), [2,4) and 4.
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

/// The present items of each range of `index`, end to end. Ranges may overlap, and a reversed one
/// is empty. Index [4, -1, 6, 7] and ranges [2,4), [9,3) and [0,3) give [6, 7, 4, 6].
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

/// Numbers the items of the lists from 0, and appends -1 to each list that is followed, in the
/// result, by a position whose flag is 1; a flag beyond the buffer is not set. `next_offsets` are
/// `offsets` moved by the items gained. An empty result stores `index[0] = 0`. Offsets
/// [0, 1, 1, 3] and flags [0, 1, 1, 0, 0, 0] give [0, -1, -1, 1, 2] and [0, 2, 3, 5].
/// Which flag a list reads depends on all lists before it, so one thread walks the lists.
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
