#include <serrate/kernels/plumbing_positions.hpp>

#include <serrate/kernels/common/fitting.hpp>

namespace serrate::detail::numpy_array {
namespace {

/// `values[i]` if it is `wanted`, else 0. Within the buffer that takes no branch on `wanted`.
SERRATE_FUNCTION Index value_if(bool wanted, In<Index> values, Index i) {
  return values.has(i) || wanted ? values[i] & -Index{wanted} : 0;
}

}  // namespace

template <class Engine>
void reduce_adjust_starts(Engine& engine, InOut<Index> positions, Index lists,
                          In<Index> /*unused_offsets*/, In<Index> starts) {
  const auto adjusted = SERRATE_LAMBDA(Index list, Index position) {
    return wrapping_subtract(position, value_if(position >= 0, starts, list));
  };
  map(engine, over(positions.subspan(0, lists)), adjusted, positions);
}
SERRATE_COMPILE(reduce_adjust_starts, SERRATE_NO_TYPES)

template <class Engine>
void reduce_adjust_starts_shifts(Engine& engine, InOut<Index> positions, Index lists,
                                 In<Index> /*unused_offsets*/, In<Index> starts, In<Index> shifts) {
  const auto adjusted = SERRATE_LAMBDA(Index list, Index position) {
    const Index shift = value_if(position >= 0, shifts, greater(position, 0));
    return wrapping_subtract(wrapping_add(position, shift), value_if(position >= 0, starts, list));
  };
  map(engine, over(positions.subspan(0, lists)), adjusted, positions);
}
SERRATE_COMPILE(reduce_adjust_starts_shifts, SERRATE_NO_TYPES)

template <class Engine>
void rearrange_shifted(Engine& engine, InOut<Index> ranks, In<Index> shifts, Index length,
                       In<Index> offsets, Index lists, In<Index> parents, In<Index> starts) {
  length = within(length, ranks, parents);
  const Lists all(offsets, lists);
  // One list more, with offset 0, holds the ranks that the others leave of the first `length`.
  const Out<Index> places = engine.template scratch<Index>(all.size() + 2);
  const auto size = SERRATE_LAMBDA(Index /*i*/, ListBounds list) {
    return lesser(list.items(), ranks.size() + 1);
  };
  const auto place = SERRATE_LAMBDA(Index i, Index before) {
    if (i == all.size()) places.store(i + 1, greater(before, length));
    return before;
  };
  scan(engine, over(all), size, Add{}, place, places);

  const auto shift = SERRATE_LAMBDA(Place item) {
    Index at = wrapping_add(ranks[item.slot], item.list < all.size() ? all[item.list].start : 0);
    if (item.slot < length) {
      at = wrapping_subtract(wrapping_add(at, shifts[at]), starts[parents[item.slot]]);
    }
    ranks.store(item.slot, at);
  };
  for_each_item(engine, items_of(places, all.size() + 1, ranks.size()), shift);
}
SERRATE_COMPILE(rearrange_shifted, SERRATE_NO_TYPES)

template <class Engine>
void reduce_mask_byte_masked_array(Engine& engine, Out<std::int8_t> mask, In<Index> offsets,
                                   Index lists) {
  const auto is_empty = SERRATE_LAMBDA(Index /*i*/, ListBounds list) {
    return list.stop <= list.start;
  };
  map(engine, over(Lists(offsets, lists)), is_empty, mask);
}
SERRATE_COMPILE(reduce_mask_byte_masked_array, SERRATE_NO_TYPES)

}  // namespace serrate::detail::numpy_array

namespace serrate::detail::list_offset_array {

template <class Engine, OffsetType Offset>
void reduce_local_nextparents(Engine& engine, Out<Offset> parents, In<Offset> offsets, Index lists,
                              Index length) {
  lists = lists_within(lists, offsets);
  if (lists == 0 || length <= 0) return;
  const Window<const Offset> given = offsets.subspan(0, lists + 1);
  const Out<Index> cut = engine.template scratch<Index>(lists + 1);
  const auto slot = SERRATE_LAMBDA(Index /*i*/, Index offset) {
    return lesser(distance(given[0], offset), length);
  };
  map(engine, over(given), slot, cut);

  const auto last_parent = SERRATE_LAMBDA() {
    return first_where(lists, [&](Index i) { return cut[i + 1] >= cut[lists]; });
  };
  if (lists - 1 > highest_offset<Offset>) require_fit<Offset>(engine, last_parent);
  const auto parent = SERRATE_LAMBDA(Index i) { return Progression{i, 0}; };
  for_each_item(engine, items_of(cut, lists), parent, parents);
}
SERRATE_COMPILE(reduce_local_nextparents, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

template <class Engine>
void reduce_local_nextparents(Engine& engine, Out<Index> parents, Index size, Index lists) {
  const auto parent = SERRATE_LAMBDA(Index list, Index /*rank*/) { return list; };
  map(engine, Grid(over(lists), size), parent, parents);
}
SERRATE_COMPILE(reduce_local_nextparents, SERRATE_NO_TYPES)

}  // namespace serrate::detail::regular_array
