#include <serrate/kernels/lists.hpp>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::list_array {

template <class Engine, OffsetType Offset>
void validity(Engine& engine, In<Offset> starts, In<Offset> stops, Index lists,
              Index content_size) {
  const Bounds bounds(starts, stops, lists);
  // Empty lists come at random, so only a list that would fail is asked whether it is one.
  const auto check = SERRATE_LAMBDA(Index i)->Check {
    const Index start = bounds.start(i);
    const Index stop = bounds.stop(i);
    if (start > stop) return fail(Error::start_after_stop, i);
    if (start < 0 && start != stop) return fail(Error::start_negative, i);
    if (bounds.overruns(i, content_size)) return fail(Error::stop_beyond_content, i);
    return pass;
  };
  checked_map(engine, bounds.count(), reading(engine, check, bounds));
}
SERRATE_COMPILE(validity, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void compact_offsets(Engine& engine, Out<Index> offsets, In<Offset> starts, In<Offset> stops,
                     Index lists) {
  const Bounds bounds(starts, stops, lists);
  const auto size = SERRATE_LAMBDA(Index i) {
    const bool reversed = bounds.stop(i) < bounds.start(i);
    return checked(bounds.size(i), reversed ? fail(Error::stops_before_starts, i) : pass);
  };
  checked_scan(engine, bounds.count(), Add{}, reading(engine, size, bounds), StoreTo(offsets));
}
SERRATE_COMPILE(compact_offsets, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void broadcast_tooffsets(Engine& engine, Out<Index> carry, In<Index> offsets, Index offset_count,
                         In<Offset> starts, In<Offset> stops, Index content_size) {
  const Bounds wanted(offsets, greater(offset_count, 1) - 1);
  const Bounds bounds(starts, stops, wanted.count());
  const auto check = SERRATE_LAMBDA(Index i)->Check {
    const bool decreases = wanted.stop(i) < wanted.start(i);
    const bool differs = bounds.wide_size(i) != wanted.size(i);
    if (bounds.overruns(i, content_size)) {
      return fail(Error::stops_beyond_content, i, bounds.stop(i));
    }
    if (decreases) return fail(Error::broadcast_offsets_decrease, i);
    return differs ? fail(Error::cannot_broadcast, i) : pass;
  };
  checked_map(engine, bounds.count(), reading(engine, check, wanted, bounds));
  const auto positions = SERRATE_LAMBDA(Index i) { return Progression{bounds.start(i), 1}; };
  fill_lists(engine, carry, offsets, bounds.count(), positions);
}
SERRATE_COMPILE(broadcast_tooffsets, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void min_range(Engine& engine, Out<Index> shortest, In<Offset> starts, In<Offset> stops,
               Index lists) {
  const Bounds bounds(starts, stops, lists);
  const auto size = SERRATE_LAMBDA(Index i) { return bounds.size(i); };
  const auto finish = SERRATE_LAMBDA(Index least) {
    if (lists > 0 || shortest.has(0)) shortest.store(0, lists > 0 ? least : 0);
  };
  reduce(engine, bounds.count(), Least{}, reading(engine, size, bounds), finish);
}
SERRATE_COMPILE(min_range, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void fill(Engine& engine, Out<Index> new_starts, Index starts_slot, Out<Index> new_stops,
          Index stops_slot, In<Offset> starts, In<Offset> stops, Index lists, Index base) {
  const Bounds bounds(starts, stops, lists);
  const Window<Index> start_slots = new_starts.subspan(starts_slot, bounds.count());
  const Window<Index> stop_slots = new_stops.subspan(stops_slot, bounds.count());
  const auto copy = SERRATE_LAMBDA(Index i) {
    return together(wrapping_add(bounds.start(i), base), wrapping_add(bounds.stop(i), base));
  };
  map(engine, lesser(start_slots.size(), stop_slots.size()),
      storing(reading(engine, copy, bounds), start_slots, stop_slots));
}
SERRATE_COMPILE(fill, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void localindex(Engine& engine, Out<Index> ranks, In<Offset> offsets, Index lists) {
  const auto from_zero = SERRATE_LAMBDA(Index /*i*/) { return Progression{0, 1}; };
  fill_unordered(engine, ranks, offsets, lists, from_zero);
}
SERRATE_COMPILE(localindex, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::list_array

namespace serrate::detail::list_offset_array {

template <class Engine, OffsetType Offset>
void to_regular_array(Engine& engine, Out<Index> size, In<Offset> offsets, Index offset_count) {
  const Bounds bounds(offsets, greater(offset_count, 1) - 1);
  const auto check = SERRATE_LAMBDA(Index i)->Check {
    const bool differs = bounds.wide_size(i) != bounds.wide_size(0);
    if (bounds.wide_size(i) < 0) return fail(Error::offsets_decrease, i);
    return differs ? fail(Error::not_regular, i) : pass;
  };
  checked_map(engine, bounds.count(), reading(engine, check, bounds));
  const auto store = SERRATE_LAMBDA() {
    size.store(0, bounds.count() > 0 ? bounds.wide_size(0) : 0);
  };
  once(engine, store);
}
SERRATE_COMPILE(to_regular_array, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void flatten_offsets(Engine& engine, Out<Index> offsets, In<Offset> outer, Index outer_count,
                     In<Index> inner) {
  const Window<const Offset> picks = outer.subspan(0, outer_count);
  const auto pick = SERRATE_LAMBDA(Index i) { return inner[picks[i]]; };
  tabulate(engine, offsets, picks.size(), gathering(engine, pick, inner, picks));
}
SERRATE_COMPILE(flatten_offsets, SERRATE_OFFSET_TYPES)

template <class Engine, OneOf<Index, std::int32_t> Offset>
void drop_none_indexes(Engine& engine, Out<Offset> new_offsets, In<Offset> index,
                       In<Offset> offsets, Index offset_count, Index index_size) {
  const Window<const Offset> items = index.subspan(0, index.size());
  const auto is_none = SERRATE_LAMBDA(Index position) { return items[position] < 0; };
  const Ranks nones = rank(engine, items.size(), reading(engine, is_none, items));

  const Window<const Offset> stops = offsets.subspan(0, offset_count);
  const auto dropped = SERRATE_LAMBDA(Index i) {
    const bool beyond = i == stops.size() - 1 && stops[i] > index_size;
    return checked(nones.count_in(i > 0 ? stops[i - 1] : 0, stops[i], index.fault()),
                   beyond ? fail(Error::offsets_beyond_content, i) : pass);
  };
  const auto emit = SERRATE_LAMBDA(Index i, Index before) {
    if (i > 0) new_offsets.store(i - 1, wrapping_subtract(stops[i - 1], before));
  };
  checked_scan(engine, stops.size(), Add{}, reading(engine, dropped, stops), emit);
}
SERRATE_COMPILE(drop_none_indexes, SERRATE_SIGNED_OFFSET_TYPES)

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

template <class Engine>
void localindex(Engine& engine, Out<Index> ranks, Index size, Index lists) {
  const Window<Index> cells = ranks.subspan(0, cells_within(lists, size, ranks));
  const auto rank = SERRATE_LAMBDA(Index /*cell*/, Index /*row*/, Index column) { return column; };
  grid_map(engine, cells.size(), size, storing(rank, cells));
}
SERRATE_COMPILE(localindex, SERRATE_NO_TYPES)

}  // namespace serrate::detail::regular_array
