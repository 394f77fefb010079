#include <serrate/kernels/lists.hpp>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::list_array {

template <class Engine, OffsetType Offset>
void validity(Engine& engine, In<Offset> starts, In<Offset> stops, Index lists,
              Index content_size) {
  // Empty lists come at random, so only a list that would fail is asked whether it is one.
  const auto check = SERRATE_LAMBDA(Index i, ListBounds list)->Check {
    if (list.is_reversed()) return fail(Error::start_after_stop, i);
    if (list.start < 0 && list.start != list.stop) return fail(Error::start_negative, i);
    if (list.overruns(content_size)) return fail(Error::stop_beyond_content, i);
    return pass;
  };
  map(engine, over(Lists(starts, stops, lists)), check);
}
SERRATE_COMPILE(validity, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void compact_offsets(Engine& engine, Out<Index> offsets, In<Offset> starts, In<Offset> stops,
                     Index lists) {
  const auto size = SERRATE_LAMBDA(Index i, ListBounds list) {
    return checked(list.size, list.is_reversed() ? fail(Error::stops_before_starts, i) : pass);
  };
  scan(engine, over(Lists(starts, stops, lists)), size, Add{}, offsets);
}
SERRATE_COMPILE(compact_offsets, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void broadcast_tooffsets(Engine& engine, Out<Index> carry, In<Index> offsets, Index offset_count,
                         In<Offset> starts, In<Offset> stops, Index content_size) {
  const Lists targets(offsets, greater(offset_count, 1) - 1);
  const Lists lists(starts, stops, targets.size());
  const auto check = SERRATE_LAMBDA(Index i, ListBounds target, ListBounds list)->Check {
    if (list.overruns(content_size)) return fail(Error::stops_beyond_content, i, list.stop);
    if (target.is_reversed()) return fail(Error::broadcast_offsets_decrease, i);
    return list.wide_size() != target.size ? fail(Error::cannot_broadcast, i) : pass;
  };
  map(engine, over(targets, lists), check);

  const auto positions = SERRATE_LAMBDA(Index i) { return Progression{lists[i].start, 1}; };
  for_each_item(engine, items_of(offsets, lists.size()), positions, carry);
}
SERRATE_COMPILE(broadcast_tooffsets, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void min_range(Engine& engine, Out<Index> shortest, In<Offset> starts, In<Offset> stops,
               Index lists) {
  const auto finish = SERRATE_LAMBDA(Index least) {
    if (lists > 0 || shortest.has(0)) shortest.store(0, lists > 0 ? least : 0);
  };
  reduce(engine, over(Lists(starts, stops, lists)), SizeOfList{}, Least{}, finish);
}
SERRATE_COMPILE(min_range, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void fill(Engine& engine, Out<Index> new_starts, Index starts_slot, Out<Index> new_stops,
          Index stops_slot, In<Offset> starts, In<Offset> stops, Index lists, Index base) {
  const auto shifted = SERRATE_LAMBDA(Index /*i*/, ListBounds list) {
    return together(wrapping_add(list.start, base), wrapping_add(list.stop, base));
  };
  map(engine, over(Lists(starts, stops, lists)), shifted, new_starts.from(starts_slot),
      new_stops.from(stops_slot));
}
SERRATE_COMPILE(fill, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void localindex(Engine& engine, Out<Index> ranks, In<Offset> offsets, Index lists) {
  const auto from_zero = SERRATE_LAMBDA(Index /*i*/) { return Progression{0, 1}; };
  for_each_item(engine, items_in_any_order(offsets, lists), from_zero, ranks);
}
SERRATE_COMPILE(localindex, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::list_array

namespace serrate::detail::list_offset_array {

template <class Engine, OffsetType Offset>
void to_regular_array(Engine& engine, Out<Index> size, In<Offset> offsets, Index offset_count) {
  const Lists lists(offsets, greater(offset_count, 1) - 1);
  const auto check = SERRATE_LAMBDA(Index i, ListBounds list)->Check {
    const bool differs = list.wide_size() != lists[0].wide_size();
    if (list.wide_size() < 0) return fail(Error::offsets_decrease, i);
    return differs ? fail(Error::not_regular, i) : pass;
  };
  map(engine, over(lists), check);
  const auto store = SERRATE_LAMBDA() {
    size.store(0, lists.size() > 0 ? lists[0].wide_size() : 0);
  };
  once(engine, store);
}
SERRATE_COMPILE(to_regular_array, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void flatten_offsets(Engine& engine, Out<Index> offsets, In<Offset> outer, Index outer_count,
                     In<Index> inner) {
  const auto pick = SERRATE_LAMBDA(Index /*i*/, Index position) { return inner[position]; };
  map(engine, over(positions_in(inner, outer.subspan(0, outer_count))), pick, offsets);
}
SERRATE_COMPILE(flatten_offsets, SERRATE_OFFSET_TYPES)

template <class Engine, OneOf<Index, std::int32_t> Offset>
void drop_none_indexes(Engine& engine, Out<Offset> new_offsets, In<Offset> index,
                       In<Offset> offsets, Index offset_count, Index index_size) {
  const auto is_none = SERRATE_LAMBDA(Index /*position*/, Index item) { return is_missing(item); };
  const Selection nones = select(engine, over(index), is_none);

  const Window<const Offset> stops = offsets.subspan(0, offset_count);
  const auto dropped = SERRATE_LAMBDA(Index i, Index stop) {
    const bool is_beyond = i == stops.size() - 1 && stop > index_size;
    return checked(nones.count_in({i > 0 ? stops[i - 1] : 0, stop}, index.fault()),
                   is_beyond ? fail(Error::offsets_beyond_content, i) : pass);
  };
  const auto emit = SERRATE_LAMBDA(Index i, Index before) {
    if (i > 0) new_offsets.store(i - 1, wrapping_subtract(stops[i - 1], before));
  };
  scan(engine, over(stops), dropped, Add{}, emit);
}
SERRATE_COMPILE(drop_none_indexes, SERRATE_SIGNED_OFFSET_TYPES)

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

template <class Engine>
void localindex(Engine& engine, Out<Index> ranks, Index size, Index lists) {
  const auto rank = SERRATE_LAMBDA(Index /*list*/, Index column) { return column; };
  map(engine, Grid(over(lists), size), rank, ranks);
}
SERRATE_COMPILE(localindex, SERRATE_NO_TYPES)

}  // namespace serrate::detail::regular_array
