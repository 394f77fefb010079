#include <serrate/kernels/masked_slices.hpp>

#include <serrate/kernels/common/missing.hpp>

namespace serrate::detail::content {

template <class Engine>
void getitem_next_missing_jagged_getmaskstartstop(Engine& engine, In<Index> index,
                                                  In<Index> offsets, Out<Index> positions,
                                                  Out<Index> starts, Out<Index> stops,
                                                  Index length) {
  const Selection present = select(engine, over(first_items(index, length)), IsPresent{});
  const auto deal = SERRATE_LAMBDA(Index i, Selected item) {
    return together(or_missing(item.is_kept, i), offsets[item.before],
                    offsets[item.before + Index{item.is_kept}]);
  };
  map(engine, over(present), deal, positions, starts, stops);
}
SERRATE_COMPILE(getitem_next_missing_jagged_getmaskstartstop, SERRATE_NO_TYPES)

}  // namespace serrate::detail::content

namespace serrate::detail::masked_array {

template <class Engine, OffsetType Offset>
void getitem_next_jagged_project(Engine& engine, In<Offset> index, In<Index> starts,
                                 In<Index> stops, Out<Index> next_starts, Out<Index> next_stops,
                                 Index length) {
  const Lists lists(starts, stops, length);
  const auto bounds = SERRATE_LAMBDA(Index i, Index /*slot*/) {
    return together(lists[i].start, lists[i].stop);
  };
  select(engine, over(first_items(index, lists.size())), IsPresent{}, bounds, next_starts,
         next_stops);
}
SERRATE_COMPILE(getitem_next_jagged_project, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::masked_array

namespace serrate::detail::indexing {

template <class Engine>
void missing_repeat(Engine& engine, Out<Index> repeated, In<Index> index, Index length, Index lists,
                    Index size) {
  const Window<const Index> items = first_items(index, lists > 0 ? length : 0);
  const auto shifted = SERRATE_LAMBDA(Index list, Index i) {
    return wrapping_add(items[i], wrapping_multiply(list, size) & -Index{items[i] >= 0});
  };
  map(engine, Grid(over(lists), items.size()), shifted, repeated);
}
SERRATE_COMPILE(missing_repeat, SERRATE_NO_TYPES)

}  // namespace serrate::detail::indexing
