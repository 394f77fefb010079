#include <serrate/kernels/masked_slices.hpp>

#include <serrate/kernels/primitives/missing.hpp>

namespace serrate::detail::content {

template <class Engine>
void getitem_next_missing_jagged_getmaskstartstop(Engine& engine, In<Index> index,
                                                  In<Index> offsets, Out<Index> positions,
                                                  Out<Index> starts, Out<Index> stops,
                                                  Index length) {
  length = within(length, index, positions, starts, stops);
  const Ranks ranks = rank_present(engine, presence(index, length));
  const Window<Index> all_positions = positions.subspan(0, length);
  const Window<Index> all_starts = starts.subspan(0, length);
  const Window<Index> all_stops = stops.subspan(0, length);
  const auto deal = SERRATE_LAMBDA(Index i, Index dealt, bool present) {
    const Index start = offsets[dealt];
    const Index stop = offsets[dealt + Index{present}];
    return together(or_missing(present, i), start, stop);
  };
  ranked_map(engine, ranks, storing(deal, all_positions, all_starts, all_stops));
}
SERRATE_COMPILE(getitem_next_missing_jagged_getmaskstartstop, SERRATE_NO_TYPES)

}  // namespace serrate::detail::content

namespace serrate::detail::masked_array {

template <class Engine, OffsetType Offset>
void getitem_next_jagged_project(Engine& engine, In<Offset> index, In<Index> starts,
                                 In<Index> stops, Out<Index> next_starts, Out<Index> next_stops,
                                 Index length) {
  const Bounds<Index> lists(starts, stops, length);
  const auto bounds = SERRATE_LAMBDA(Index i, Index /*kept*/) {
    return together(lists.start(i), lists.stop(i));
  };
  const PresentInIndex<Offset> present = presence(index, lists.count());
  compact(engine, present.size(), present,
          storing_kept(reading(engine, bounds, lists), next_starts, next_stops));
}
SERRATE_COMPILE(getitem_next_jagged_project, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::masked_array

namespace serrate::detail::indexing {

template <class Engine>
void missing_repeat(Engine& engine, Out<Index> repeated, In<Index> index, Index length, Index lists,
                    Index size) {
  const Window<const Index> items = first_items(index, lists > 0 ? length : 0);
  const Window<Index> cells = repeated.subspan(0, cells_within(lists, items.size(), repeated));
  const auto value = SERRATE_LAMBDA(Index /*cell*/, Index list, Index i) {
    const Index item = items[i];
    return wrapping_add(item, wrapping_multiply(list, size) & -Index{item >= 0});
  };
  grid_map(engine, cells.size(), items.size(), storing(value, cells));
}
SERRATE_COMPILE(missing_repeat, SERRATE_NO_TYPES)

}  // namespace serrate::detail::indexing
