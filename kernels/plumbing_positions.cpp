#include <serrate/kernels/plumbing_positions.hpp>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::numpy_array {
namespace {

/// `values[i]` if it is `wanted`, else 0. Within the buffer that takes no branch on `wanted`.
SERRATE_FUNCTION Index value_if(bool wanted, In<Index> values, Index i) {
  return values.has(i) || wanted ? values[i] & -Index{wanted} : 0;
}

/// `tabulate` for items that have just been read, which the host must not write past the cache.
/// `value(i)` reads item `i` of `starts` too.
template <class Engine, class Value>
void update(Engine& engine, Window<Index> items, [[maybe_unused]] In<Index> starts, Value value) {
#ifdef SERRATE_FOR_DEVICE
  tabulate(engine, Out<Index>(items.data(), items.size(), engine.fault()), items.size(), value);
#else
  const auto store = [=](Index i) { items.store(i, value(i)); };
  map(engine, items.size(), reading(engine, store, items, starts));
#endif
}

}  // namespace

template <class Engine>
void reduce_adjust_starts(Engine& engine, InOut<Index> positions, Index lists,
                          In<Index> /*unused_offsets*/, In<Index> starts) {
  const Window<Index> found = positions.subspan(0, lists);
  const auto adjusted = SERRATE_LAMBDA(Index list) {
    const Index position = found[list];
    return wrapping_subtract(position, value_if(position >= 0, starts, list));
  };
  update(engine, found, starts, adjusted);
}
SERRATE_COMPILE(reduce_adjust_starts, SERRATE_NO_TYPES)

template <class Engine>
void reduce_adjust_starts_shifts(Engine& engine, InOut<Index> positions, Index lists,
                                 In<Index> /*unused_offsets*/, In<Index> starts, In<Index> shifts) {
  const Window<Index> found = positions.subspan(0, lists);
  const auto adjusted = SERRATE_LAMBDA(Index list) {
    // A position lies near the start of its list, and other threads do not change that.
    prefetch_gather(shifts, starts, list);
    const Index position = found[list];
    const Index shift = value_if(position >= 0, shifts, greater(position, 0));
    return wrapping_subtract(wrapping_add(position, shift), value_if(position >= 0, starts, list));
  };
  update(engine, found, starts, adjusted);
}
SERRATE_COMPILE(reduce_adjust_starts_shifts, SERRATE_NO_TYPES)

template <class Engine>
void rearrange_shifted(Engine& engine, InOut<Index> ranks, In<Index> shifts, Index length,
                       In<Index> offsets, Index lists, In<Index> parents, In<Index> starts) {
  length = within(length, ranks, parents);
  const Bounds bounds(offsets, lists);
  // One list more, with offset 0, holds the ranks that the others leave of the first `length`.
  const Out<Index> places = engine.template scratch<Index>(bounds.count() + 2);
  const auto size = SERRATE_LAMBDA(Index list) {
    return lesser(distance(bounds.start(list), bounds.stop(list)), ranks.size() + 1);
  };
  const auto place = SERRATE_LAMBDA(Index list, Index before) {
    places.store(list, before);
    if (list == bounds.count()) places.store(list + 1, greater(before, length));
  };
  scan(engine, bounds.count(), Add{}, reading(engine, size, bounds), place);
  const auto shift = SERRATE_LAMBDA(Place item) {
    const Index offset = item.list < bounds.count() ? bounds.start(item.list) : 0;
#ifndef SERRATE_FOR_DEVICE
    if (item.slot % (cache_line_bytes / Index{sizeof(Index)}) == 0) {
      prepare_tile(ranks, item.slot, 1);
      prepare_tile(parents, item.slot, 1);
      prepare_tile(shifts, item.slot + host_near_items, 1);
    }
    if (item.rank >= host_near_items) {
      const Index ahead = lesser(item.slot + host_prefetch_distance, ranks.size() - 1);
      const Index later = wrapping_add(atomic_load(ranks, ahead), offset);
      ask_for(shifts.data() + (later & -Index{shifts.has(later)}));
    }
#endif
    Index at = wrapping_add(ranks[item.slot], offset);
    if (item.slot < length) {
      at = wrapping_subtract(wrapping_add(at, shifts[at]), starts[parents[item.slot]]);
    }
    atomic_store(ranks, item.slot, at);
  };
  expand(engine, places, bounds.count() + 1, ranks.size(), shift);
}
SERRATE_COMPILE(rearrange_shifted, SERRATE_NO_TYPES)

template <class Engine>
void reduce_mask_byte_masked_array(Engine& engine, Out<std::int8_t> mask, In<Index> offsets,
                                   Index lists) {
  const Bounds bounds(offsets, lists);
  const auto is_empty = SERRATE_LAMBDA(Index list) {
    return bounds.stop(list) <= bounds.start(list);
  };
  tabulate(engine, mask, bounds.count(), reading(engine, is_empty, bounds));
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
  const auto slot = SERRATE_LAMBDA(Index list) {
    return lesser(distance(given[0], given[list]), length);
  };
  tabulate(engine, cut, lists + 1, reading(engine, slot, given));
  if (lists - 1 > highest_offset<Offset>) {
    const auto last_parent = SERRATE_LAMBDA(Index /*i*/) {
      return first_where(lists, [&](Index list) { return cut[list + 1] >= cut[lists]; });
    };
    require_fit<Offset>(engine, 1, last_parent);
  }
  const auto run = SERRATE_LAMBDA(Index list) { return Progression{list, 0}; };
  fill_lists(engine, parents, cut, lists, run);
}
SERRATE_COMPILE(reduce_local_nextparents, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

template <class Engine>
void reduce_local_nextparents(Engine& engine, Out<Index> parents, Index size, Index lists) {
  const Window<Index> cells = parents.subspan(0, cells_within(lists, size, parents));
  const auto parent = SERRATE_LAMBDA(Index /*cell*/, Index list, Index /*rank*/) { return list; };
  grid_map(engine, cells.size(), size, storing(parent, cells));
}
SERRATE_COMPILE(reduce_local_nextparents, SERRATE_NO_TYPES)

}  // namespace serrate::detail::regular_array
