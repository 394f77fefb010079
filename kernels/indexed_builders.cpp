#include <serrate/kernels/indexed_builders.hpp>

#include <serrate/kernels/common/missing.hpp>

namespace serrate::detail::indexing {

template <class Engine>
void localindex(Engine& engine, Out<Index> index, Index length) {
  indexed_array::fill_count(engine, index, 0, length, 0);
}
SERRATE_COMPILE(localindex, SERRATE_NO_TYPES)

template <class Engine>
void rpad_and_clip_axis0(Engine& engine, Out<Index> index, Index target, Index length) {
  map(engine, over(target), PaddedRun{0, length}, index);
}
SERRATE_COMPILE(rpad_and_clip_axis0, SERRATE_NO_TYPES)

template <class Engine>
void rpad_and_clip_axis1(Engine& engine, Out<Index> starts, Out<Index> stops, Index target,
                         Index lists) {
  const auto bounds = SERRATE_LAMBDA(Index i) {
    const Index start = wrapping_multiply(i, target);
    return together(start, wrapping_add(start, target));
  };
  map(engine, over(lists), bounds, starts, stops);
}
SERRATE_COMPILE(rpad_and_clip_axis1, SERRATE_NO_TYPES)

template <class Engine>
void nones_as_index(Engine& engine, InOut<Index> index, Index length) {
  const Window<Index> items = first_items(index, length);
  const auto is_none = SERRATE_LAMBDA(Index /*i*/, Index item) { return item == -1; };
  const Selection nones = select(engine, over(items), is_none);
  const auto renumber = SERRATE_LAMBDA(Index i, Index slot) {
    items.store(i, items.size() - nones.total() + slot);
  };
  for_each_kept(engine, nones, renumber);
}
SERRATE_COMPILE(nones_as_index, SERRATE_NO_TYPES)

}  // namespace serrate::detail::indexing

namespace serrate::detail::indexed_array {

template <class Engine>
void fill_count(Engine& engine, Out<Index> merged, Index start, Index length, Index base) {
  const auto number = SERRATE_LAMBDA(Index i) { return wrapping_add(base, i); };
  map(engine, over(length), number, merged.from(start));
}
SERRATE_COMPILE(fill_count, SERRATE_NO_TYPES)

template <class Engine, OffsetType Offset>
void fill(Engine& engine, Out<Index> merged, Index start, In<Offset> index, Index length,
          Index base) {
  const auto shifted = SERRATE_LAMBDA(Index /*i*/, Index item) {
    return or_missing(item >= 0, wrapping_add(item, base));
  };
  map(engine, over(first_items(index, length)), shifted, merged.from(start));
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
  lists = within(lists, starts);
  map(engine, over(lists, starts), Itself{}, offsets);
  const auto close = SERRATE_LAMBDA() { offsets.store(lists, last_stop); };
  once(engine, close);
}
SERRATE_COMPILE(reduce_next_fix_offsets, SERRATE_NO_TYPES)

}  // namespace serrate::detail::indexed_array

namespace serrate::detail::indexed_option_array {

template <class Engine>
void rpad_and_clip_mask_axis1(Engine& engine, Out<Index> index, In<std::int8_t> mask,
                              Index length) {
  store_slots(engine, select(engine, over(first_items(mask, length)), MaskIs{false}), index);
}
SERRATE_COMPILE(rpad_and_clip_mask_axis1, SERRATE_NO_TYPES)

}  // namespace serrate::detail::indexed_option_array
