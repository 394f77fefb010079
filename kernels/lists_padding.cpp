#include <serrate/kernels/lists_padding.hpp>

#include <serrate/kernels/common/fitting.hpp>
#include <serrate/kernels/common/missing.hpp>

namespace serrate::detail {
namespace {

/// The length of a list once it is padded to `target`.
struct PaddedSize {
  Index target;

  SERRATE_FUNCTION Index operator()(Index /*i*/, ListBounds list) const {
    return greater(list.size, target);
  }
};

template <class Engine, class Offset>
void store_padded(Engine& engine, Out<Index> index, Lists<Offset> lists, In<Index> offsets) {
  const auto padded = SERRATE_LAMBDA(Index i) { return PaddedRun{lists[i].start, lists[i].size}; };
  for_each_item(engine, items_of(offsets, lists.size()), padded, index);
}

/// A target that is too large by itself could make the total wrap.
template <class Offset, class Engine>
void require_padded_fit(Engine& engine, In<Index> total, Index lists, Index target) {
  const auto largest = SERRATE_LAMBDA() { return greater(total[0], lists > 0 ? target : 0); };
  require_fit<Offset>(engine, largest);
}

}  // namespace
}  // namespace serrate::detail

namespace serrate::detail::list_array {

template <class Engine, OffsetType Offset>
void rpad_and_clip_length_axis1(Engine& engine, Out<Index> total, In<Offset> starts,
                                In<Offset> stops, Index target, Index lists) {
  reduce(engine, over(Lists(starts, stops, lists)), PaddedSize{target}, Add{}, total);
}
SERRATE_COMPILE(rpad_and_clip_length_axis1, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void rpad_axis1(Engine& engine, Out<Index> index, In<Offset> starts, In<Offset> stops,
                Out<Offset> new_starts, Out<Offset> new_stops, Index target, Index lists) {
  const Lists all(starts, stops, lists);
  const Out<Index> offsets = engine.template scratch<Index>(all.size() + 1);
  const auto emit = SERRATE_LAMBDA(Index i, Index before) {
    if (i < all.size()) new_starts.store(i, before);
    if (i > 0) new_stops.store(i - 1, before);
    return before;
  };
  scan(engine, over(all), PaddedSize{greater(target, 0)}, Add{}, emit, offsets);
  require_padded_fit<Offset>(engine, offsets.from(all.size()), all.size(), target);
  store_padded(engine, index, all, offsets);
}
SERRATE_COMPILE(rpad_axis1, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::list_array

namespace serrate::detail::list_offset_array {

template <class Engine, OffsetType Offset>
void rpad_length_axis1(Engine& engine, Out<Offset> new_offsets, In<Offset> offsets, Index lists,
                       Index target, Out<Index> total) {
  const Lists all(offsets, lists);
  const Out<Index> sum = engine.template scratch<Index>(1);  // `total` may have no slot.
  const auto emit = SERRATE_LAMBDA(Index i, Index before) {
    if (i == all.size()) {
      total.store(0, before);
      sum.store(0, before);
    }
    return before;
  };
  scan(engine, over(all), PaddedSize{target}, Add{}, emit, new_offsets);
  require_padded_fit<Offset>(engine, sum, all.size(), target);
}
SERRATE_COMPILE(rpad_length_axis1, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void rpad_axis1(Engine& engine, Out<Index> index, In<Offset> offsets, Index lists, Index target) {
  const Lists all(offsets, lists);
  store_padded(engine, index, all,
               running_offsets(engine, over(all), PaddedSize{greater(target, 0)}));
}
SERRATE_COMPILE(rpad_axis1, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void rpad_and_clip_axis1(Engine& engine, Out<Index> index, In<Offset> offsets, Index lists,
                         Index target) {
  const auto position = SERRATE_LAMBDA(Index /*i*/, Index rank, ListBounds list) {
    return PaddedRun{list.start, list.size}(rank);
  };
  map(engine, Grid(over(Lists(offsets, rows_within(lists, target, index))), target), position,
      index);
}
SERRATE_COMPILE(rpad_and_clip_axis1, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

template <class Engine>
void rpad_and_clip_axis1(Engine& engine, Out<Index> index, Index target, Index size, Index lists) {
  const auto position = SERRATE_LAMBDA(Index i, Index rank) {
    return PaddedRun{wrapping_multiply(i, size), size}(rank);
  };
  map(engine, Grid(over(lists), target), position, index);
}
SERRATE_COMPILE(rpad_and_clip_axis1, SERRATE_NO_TYPES)

}  // namespace serrate::detail::regular_array
