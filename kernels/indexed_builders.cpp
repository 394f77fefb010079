#include <serrate/kernels/indexed_builders.hpp>

#include <serrate/kernels/primitives/missing.hpp>

namespace serrate::detail::indexing {

template <class Engine>
void localindex(Engine& engine, Out<Index> index, Index length) {
  indexed_array::fill_count(engine, index, 0, length, 0);
}
SERRATE_COMPILE(localindex, SERRATE_NO_TYPES)

template <class Engine>
void rpad_and_clip_axis0(Engine& engine, Out<Index> index, Index target, Index length) {
  const auto value = SERRATE_LAMBDA(Index i) { return or_missing(i < length, i); };
  tabulate(engine, index, target, value);
}
SERRATE_COMPILE(rpad_and_clip_axis0, SERRATE_NO_TYPES)

template <class Engine>
void rpad_and_clip_axis1(Engine& engine, Out<Index> starts, Out<Index> stops, Index target,
                         Index lists) {
  lists = within(lists, starts, stops);
  const Window<Index> all_starts = starts.subspan(0, lists);
  const Window<Index> all_stops = stops.subspan(0, lists);
  const auto bounds = SERRATE_LAMBDA(Index i) {
    const Index start = wrapping_multiply(i, target);
    return together(start, wrapping_add(start, target));
  };
  map(engine, lists, storing(bounds, all_starts, all_stops));
}
SERRATE_COMPILE(rpad_and_clip_axis1, SERRATE_NO_TYPES)

template <class Engine>
void nones_as_index(Engine& engine, InOut<Index> index, Index length) {
  const Window<Index> items = first_items(index, length);
  const auto is_none = SERRATE_LAMBDA(Index i) { return items[i] == -1; };
  const Ranks nones = rank(engine, items.size(), reading(engine, is_none, items));
  const auto emit = SERRATE_LAMBDA(Index i, Index earlier) {
    items.store(i, items.size() - nones.total() + earlier);
  };
  compact(engine, nones, emit);
}
SERRATE_COMPILE(nones_as_index, SERRATE_NO_TYPES)

}  // namespace serrate::detail::indexing

namespace serrate::detail::indexed_array {

template <class Engine>
void fill_count(Engine& engine, Out<Index> merged, Index start, Index length, Index base) {
  const auto value = SERRATE_LAMBDA(Index i) { return wrapping_add(base, i); };
  tabulate(engine, merged.from(start), length, value);
}
SERRATE_COMPILE(fill_count, SERRATE_NO_TYPES)

template <class Engine, OffsetType Offset>
void fill(Engine& engine, Out<Index> merged, Index start, In<Offset> index, Index length,
          Index base) {
  const Window<const Offset> items = first_items(index, length);
  const auto value = SERRATE_LAMBDA(Index i) {
    const Index item = items[i];
    return or_missing(item >= 0, wrapping_add(item, base));
  };
  tabulate(engine, merged.from(start), items.size(), reading(engine, value, items));
}
SERRATE_COMPILE(fill, SERRATE_OFFSET_TYPES)

template <class Engine>
void numnull_unique(Engine& engine, Out<Index> index, Index length) {
  length = within(length, index);
  indexing::rpad_and_clip_axis0(engine, index, length + 1, length);
}
SERRATE_COMPILE(numnull_unique, SERRATE_NO_TYPES)

template <class Engine>
void reduce_next_fix_offsets(Engine& engine, Out<Index> offsets, In<Index> starts, Index lists,
                             Index last_stop) {
  const Window<const Index> all = first_items(starts, lists);
  if constexpr (is_host<Engine>) {
    const auto start = [=](Index i) { return all[i]; };
    tabulate(engine, offsets, all.size(), reading(engine, start, all));
    return offsets.store(all.size(), last_stop);
  }
  const auto value = SERRATE_LAMBDA(Index i) { return i < all.size() ? all[i] : last_stop; };
  tabulate(engine, offsets, all.size() + 1, value);
}
SERRATE_COMPILE(reduce_next_fix_offsets, SERRATE_NO_TYPES)

}  // namespace serrate::detail::indexed_array

namespace serrate::detail::indexed_option_array {

template <class Engine>
void rpad_and_clip_mask_axis1(Engine& engine, Out<Index> index, In<std::int8_t> mask,
                              Index length) {
  store_ranks(engine, index, rank_present(engine, presence(mask, length, false)));
}
SERRATE_COMPILE(rpad_and_clip_mask_axis1, SERRATE_NO_TYPES)

}  // namespace serrate::detail::indexed_option_array
