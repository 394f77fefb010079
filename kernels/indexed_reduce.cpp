#include <serrate/kernels/indexed_reduce.hpp>

#include <serrate/kernels/common/missing.hpp>

namespace serrate::detail::indexed_array {

template <class Engine, OffsetType Offset>
void reduce_next(Engine& engine, Out<Index> carry, Out<Index> next_offsets, Out<Index> next_index,
                 In<Offset> index, In<Index> offsets, Index lists) {
  const Lists all(offsets, lists);
  const KeptItem<Offset> item{first_items(index, index.size())};
  const Selection present =
      select_in_lists(engine, all, index, IsPresent{}, item, carry, next_offsets);
  store_slots(engine, present, next_index, all.joined());
}
SERRATE_COMPILE(reduce_next, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void reduce_next_nonlocal_nextshifts(Engine& engine, Out<Index> next_shifts, In<Offset> index,
                                     Index length) {
  select(engine, over(first_items(index, length)), IsPresent{}, DroppedBefore{}, next_shifts);
}
SERRATE_COMPILE(reduce_next_nonlocal_nextshifts, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void reduce_next_nonlocal_nextshifts_fromshifts(Engine& engine, Out<Index> next_shifts,
                                                In<Offset> index, Index length, In<Index> shifts) {
  select(engine, over(first_items(index, length)), IsPresent{}, ShiftedByDropped{shifts},
         next_shifts);
}
SERRATE_COMPILE(reduce_next_nonlocal_nextshifts_fromshifts, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void index_of_nulls(Engine& engine, Out<Index> nulls, In<Offset> index, In<Index> offsets,
                    Index lists, In<Index> starts) {
  const Lists all(offsets, lists);
  const Out<Index> null_offsets = engine.template scratch<Index>(all.size() + 1);
  const auto is_null = SERRATE_LAMBDA(Index /*i*/, Index item) { return is_missing(item); };
  select_in_lists(engine, all, index, is_null, KeptPosition{}, nulls, null_offsets);

  const auto subtract_start = SERRATE_LAMBDA(Place null) {
    nulls.store(null.slot, wrapping_subtract(nulls[null.slot], starts[null.list]));
  };
  for_each_item(engine, items_of(null_offsets, all.size(), nulls.size()), subtract_start);
}
SERRATE_COMPILE(index_of_nulls, SERRATE_OFFSET_TYPES)

template <class Engine>
void local_preparenext(Engine& engine, Out<Index> carry, In<Index> /*starts*/, In<Index> offsets,
                       In<Index> next_offsets, Index lists) {
  const Lists next(next_offsets, lists);
  const auto padded = SERRATE_LAMBDA(Index i) { return PaddedRun{next[i].start, next[i].items()}; };
  for_each_item(engine, items_in_any_order(offsets, next.size()), padded, carry);
}
SERRATE_COMPILE(local_preparenext, SERRATE_NO_TYPES)

}  // namespace serrate::detail::indexed_array
